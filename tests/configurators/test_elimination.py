import json

import numpy as np
import pytest
from scipy import stats

from frontrace.configurators.elimination import judge, merits

# irace drops a rival whenever either column is constant, however noisy the other is.
CONSTANT_COLUMN_DEFECT = {"constant_rival_noisy_best", "tiny_scale"}


def test_irace_recorded_results(data):
    checked = 0
    for case in json.loads((data / "irace" / "race_tests.json").read_text())["cases"]:
        costs = np.array(case["costs"], float)
        columns = np.delete(np.arange(costs.shape[1]), case["rejected"])
        for test, expected in case["results"].items():
            defect = test != "F-test" and case["name"] in CONSTANT_COLUMN_DEFECT
            if "error" in expected or len(columns) < 2 or defect:
                continue
            judgement, where = (
                judge(costs[:, columns], test, case["confidence"]),
                (case["name"], test),
            )
            assert columns[judgement.survivors].tolist() == expected["survivors"], where
            assert columns[merits(costs[:, columns], test).argmin()] == expected["best"], where
            if expected["p_value"] is not None:
                assert judgement.p_values.min() == pytest.approx(expected["p_value"]), where
            checked += 1
    assert checked > 220


@pytest.mark.parametrize("seed", range(10))
def test_p_values_agree_with_scipy(seed):
    costs = np.random.default_rng(seed).normal(np.arange(4) / 3, 1, (15, 4)).round(1)
    friedman = judge(costs, "F-test", 0.95)
    assert friedman.p_values[0] == pytest.approx(stats.friedmanchisquare(*costs.T).pvalue)
    paired = judge(costs, "t-test", 0.95)
    for k in set(range(4)) - {paired.best}:
        expected = stats.ttest_rel(costs[:, k], costs[:, paired.best]).pvalue
        assert paired.p_values[k] == pytest.approx(expected)


def test_t_tests_do_not_depend_on_the_unit_or_on_a_constant_rival():
    costs = np.array([[0.0, 1], [2, 1], [0, 1], [1.5, 1], [0.5, 1]])
    assert judge(costs, "t-test", 0.95).survivors.all()
    assert judge(costs * 1e-9, "t-test", 0.95).survivors.all()
