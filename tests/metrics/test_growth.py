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
