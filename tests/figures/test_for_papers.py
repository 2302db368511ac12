import numpy as np
import pytest
from matplotlib.path import Path

import frontrace
from frontrace.figures.diagrams import MeanRanks
from frontrace.figures.render.paper import encoded
from frontrace.figures.render.regions import outlines
from fronts import three_aims


def test_outlines_enclose_exactly_the_cells_of_their_level():
    bins = np.random.default_rng(0).integers(-2, 4, (9, 12)).repeat(2, axis=0)
    up, across = np.indices(bins.shape)
    centres = np.column_stack(((across.ravel() + 0.5) / 12, (up.ravel() + 0.5) / 18))
    found = outlines(bins)
    assert list(found) == [1, 2, 3, -1, -2]
    for level, path in found.items():
        winding = 0
        for ring in path.to_polygons():
            x, y = ring.T
            winding += np.sign(x[:-1] @ y[1:] - x[1:] @ y[:-1]) * Path(ring).contains_points(
                centres
            )
        assert (winding == (bins >= level if level > 0 else bins <= level).ravel()).all()
    assert outlines(np.random.default_rng(0).integers(0, 2, (700, 700))) is None


@pytest.mark.parametrize(("width", "points"), [("one-column", 240), ("two-column", 504)])
def test_shading_is_vector_and_fits_the_page(width, points):
    archive = frontrace.Archive()
    archive.add_runs(three_aims(count=6))
    figure = archive.compare(*list(archive.fronts())[:2]).plot(width=width)
    assert b"<image" not in encoded(figure, "svg")
    drawn = figure.get_tightbbox()
    assert 72 * figure.get_figwidth() == points and 0 <= drawn.x0 < drawn.x1 <= points / 72


def test_lines_join_the_largest_groups_within_the_critical_difference():
    ranks = [4.6, 1.0, 2.0, 2.4, 3.1]
    assert MeanRanks("abcde", ranks, 1.45, True, "").cliques() == [(1, 2.4), (2, 3.1)]
    assert MeanRanks("abcde", ranks, 1.45, False, "").cliques() == [(1, 4.6)]
