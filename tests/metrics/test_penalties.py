import numpy as np
import pytest

import frontrace
from frontrace.attainment.penalties import without_penalties
from frontrace.results.comparing import pairs
from frontrace.storage.access import read_archive
from fronts import three_aims
from projects import function_project


def test_only_huge_bad_values_beyond_a_gap_are_penalties():
    real = np.array([[1.0, 50.0], [2.0, 60.0], [3.0, 70.0]])
    penalties = np.array([[1e30, 55.0], [2.5, -(2.0**31)]])
    assert np.array_equal(without_penalties([real, penalties], [False, True])[0], real)
    for runs in ([real * 1e12], [real * 1e-12, real], [np.array([[0.0, 5e10], [4e10, 0.0]])]):
        kept = without_penalties(runs, [False, False])
        assert np.array_equal(np.concatenate(kept), np.concatenate(runs))


@pytest.mark.parametrize("method", ["race", "guided"])
def test_a_target_that_prints_penalties_is_still_tuned(tmp_path, method):
    front = "np.array([[0, 9], [9, 0]]) + parameters['x'] + seed % 7"
    body = f"return [[1e30, 1e30]] if parameters['y'] > 700 else {front}"
    scenario = function_project(tmp_path, body, output="front", objectives=2, budget=200)
    best = frontrace.tune(scenario, tmp_path / "a.h5", method=method).best
    assert best["x"] < 100 and best["y"] <= 700


def test_a_penalty_does_not_change_the_value_of_other_pairs(tmp_path):
    runs = three_aims()
    frontrace.write_archive(tmp_path / "a.h5", runs | {"infeasible": [[[1e30, 1e30]]]})
    assert pairs(read_archive(tmp_path / "a.h5"), 0)[:3] == frontrace.rank_pairs(runs)
