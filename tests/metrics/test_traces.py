import moocore
import numpy as np
import pytest

from frontrace.metrics.growth_curve import growth
from frontrace.metrics.traces import improvements


def messy_trace(seed, objectives):
    """Unordered lines; on even seeds, with many ties and repeats."""
    random = np.random.default_rng(seed)
    trace = random.random((random.integers(1, 80), 1 + objectives))
    if seed % 3 == 0:
        trace[:, -1] = 1 - trace[:, 1:-1].sum(axis=1) / objectives
    return trace if seed % 2 else np.round(trace * 6) / 6


@pytest.mark.parametrize("objectives", [1, 2, 3, 4])
def test_improvements_are_the_nondominated_lines_in_order(objectives):
    for seed in range(200):
        trace = messy_trace(seed, objectives)
        maximise = [bool((seed // 2 + k) % 2) for k in range(objectives)]
        signs = np.where([False, *maximise], -1, 1)
        lines = np.unique(trace, axis=0)
        covers = ((lines * signs)[:, None] <= lines * signs).all(axis=2)
        found = improvements(trace, maximise)
        assert sorted(found.tolist()) == lines[covers.sum(axis=0) == 1].tolist()
        assert (np.diff(found[:, 0]) >= 0).all()


@pytest.mark.parametrize("objectives", [2, 3, 4])
def test_growth_is_the_hypervolume_of_all_points_so_far(objectives):
    for seed in range(60):
        points = messy_trace(seed, objectives)[:, 1:]
        times, volumes = growth(np.arange(len(points), dtype=float), points, 0.9)
        expected = [moocore.hypervolume(points[: int(t) + 1], ref=0.9) for t in times]
        np.testing.assert_allclose(volumes, expected, atol=1e-12)
        assert (np.diff(volumes) >= 0).all()
        assert times[-1] == len(points) - 1
