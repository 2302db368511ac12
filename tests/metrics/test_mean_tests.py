import numpy as np
import pytest
from scipy import stats

from frontrace.metrics.mean_tests import paired_gain, unpaired_gain


@pytest.mark.parametrize("count", [2, 5, 30])
@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
def test_intervals_and_p_values_agree_with_scipy(count, scale):
    before, after = np.random.default_rng(count).normal([[1], [0]], [[1], [3]], (2, count + 3))
    for gain, oracle in (
        (
            paired_gain(before[:count] * scale, after[:count] * scale),
            stats.ttest_rel(before[:count], after[:count]),
        ),
        (
            unpaired_gain(before[:count] * scale, after * scale),
            stats.ttest_ind(before[:count], after, equal_var=False),
        ),
    ):
        assert gain.p_value == pytest.approx(oracle.pvalue)
        assert (gain.low / scale, gain.high / scale) == pytest.approx(oracle.confidence_interval())


@pytest.mark.parametrize("test", [paired_gain, unpaired_gain])
@pytest.mark.parametrize("noise", ["normal", "exponential"])
def test_the_interval_covers_the_true_gain_and_agrees_with_the_p_value(test, noise):
    draws = getattr(np.random.default_rng(0), noise)(size=(2000, 2, 30))
    gains = [test(before + 0.3, after) for before, after in draws]
    assert np.mean([g.low <= 0.3 <= g.high for g in gains]) == pytest.approx(0.95, abs=0.015)
    assert all(bool(gain.sign) == (gain.p_value < 0.05) for gain in gains)


@pytest.mark.parametrize(("count", "sign"), [(1, 0), (5, 0), (6, 1)])
def test_equal_gaps_are_judged_by_the_sign_test(count, sign):
    gain = paired_gain([3] * count, [1] * count)
    assert (gain.sign, gain.p_value) == (sign, pytest.approx(stats.binomtest(count, count).pvalue))
    assert paired_gain([1] * count, [1] * count).p_value == 1
