import numpy as np
import pytest
from scipy import stats

from frontrace.metrics.mean_tests import mean_interval
from frontrace.metrics.rank_tests import critical_difference

COSTS = {
    "normal": (lambda random, shape: random.normal(5, 1, shape), 5),
    "exponential": (lambda random, shape: random.exponential(size=shape), 1),
    "lognormal": (lambda random, shape: random.lognormal(size=shape), np.exp(0.5)),
    "negated": (lambda random, shape: -random.lognormal(size=shape), -np.exp(0.5)),
}


@pytest.mark.parametrize("instances", [1, 6])
@pytest.mark.parametrize("kind", COSTS)
def test_intervals_cover_the_true_mean(kind, instances):
    draw, mean = COSTS[kind]
    sizes = np.arange(1, instances + 1)[:, None]
    samples = sizes * draw(np.random.default_rng(1), (1200, instances, 30 // instances))
    low, high = np.array([mean_interval(list(sample)) for sample in samples]).T
    truth = mean * sizes.mean()
    assert 0.925 <= np.mean((low <= truth) & (truth <= high)) <= 0.975


def test_without_clear_skew_the_interval_is_students():
    first, second = (stats.norm(size, size).ppf(np.arange(1, 16) / 16) for size in (1, 3))
    assert mean_interval([first]) == pytest.approx(
        stats.ttest_1samp(first, 0).confidence_interval()
    )
    welch = stats.ttest_ind(first, -second, equal_var=False).confidence_interval()
    assert mean_interval([first, second]) == pytest.approx(np.divide(welch, 2))


def test_too_few_or_equal_values():
    assert mean_interval([np.array([2.0])]) == (-np.inf, np.inf)
    assert mean_interval([np.full(3, 2.0), np.full(3, 4.0)]) == (3, 3)
    assert np.isfinite(mean_interval([np.array([1e300, 3e299, 2e299, 1e299])])).all()


@pytest.mark.parametrize("count", [2, 4, 10, 62])
def test_the_critical_difference_is_nemenyis(count):
    quantile = stats.studentized_range.ppf(0.95, count, np.inf) / np.sqrt(2)
    expected = quantile * np.sqrt(count * (count + 1) / (6 * 14))
    assert critical_difference(count, 14) == pytest.approx(expected, rel=1e-4)
