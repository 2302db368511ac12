import moocore
import numpy as np
import pytest

from frontrace.metrics.growth_curve import growth


@pytest.mark.parametrize("objectives", [2, 3])
def test_points_on_or_beyond_the_reference_add_nothing(objectives):
    random = np.random.default_rng(0)
    for _ in range(100):
        points = random.integers(0, 7, (12, objectives)) / 4
        _, volumes = growth(np.arange(12.0), points, 1.0)
        expected = [moocore.hypervolume(points[: k + 1], ref=1.0) for k in range(12)]
        assert volumes == pytest.approx(expected)


@pytest.mark.parametrize("objectives", [4, 5])
def test_a_long_trace_is_estimated_at_the_same_checkpoints(objectives, monkeypatch):
    points = np.random.default_rng(0).dirichlet(np.ones(objectives), 150)
    times, exact = growth(np.arange(150.0), points, 1.1)
    monkeypatch.setattr("frontrace.metrics.growth_curve._MOST_SWEPT", 149)
    same_times, estimates = growth(np.arange(150.0), points, 1.1)
    assert same_times.tolist() == times.tolist()
    assert estimates.tolist() != exact.tolist()
    assert estimates == pytest.approx(exact, rel=0.003)
