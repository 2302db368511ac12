import numpy as np
import pytest

from frontrace.metrics.effects import adjusted_means, scaled_means


def test_differences_are_those_of_least_squares():
    random = np.random.default_rng(0)
    members, groups = random.integers(6, size=80), random.integers(5, size=80)
    values = members + 10.0 * groups + random.normal(size=80)
    fit = np.linalg.lstsq(np.hstack([np.eye(6)[members], np.eye(5)[groups]]), values)[0][:6]
    assert np.diff(adjusted_means(members, groups, values)) == pytest.approx(np.diff(fit), abs=1e-4)


def test_one_group_gives_plain_means_and_no_runs_give_nan():
    means = adjusted_means(np.array([0, 0, 2]), np.zeros(3, int), np.array([1.0, 3.0, 5.0]))
    assert means == pytest.approx([2, np.nan, 5], nan_ok=True)


@pytest.mark.parametrize("sign", [1, -1])
def test_instances_that_multiply_the_cost_are_divided_out(sign):
    configurations, groups = np.array([0, 0, 1, 2, 2]), np.array([0, 1, 1, 0, 1])
    values = sign * np.array([2.0, 1.0, 8.0])[configurations] * np.array([1.0, 100.0])[groups]
    means = scaled_means(configurations, groups, values)
    assert means / means[1] == pytest.approx([2, 1, 8], rel=1e-4)
    assert (sign * means > 0).all()
    plain = [values[configurations == k].mean() for k in range(3)]
    assert scaled_means(configurations, 0 * groups, values) == pytest.approx(plain)
