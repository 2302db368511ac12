import itertools
import subprocess
import sys

import numpy as np
import pytest
from matplotlib.path import Path

from frontrace.attainment.eaf import Attainment
from frontrace.errors import InputError
from frontrace.figures import builders
from frontrace.figures.palette import bins
from frontrace.preferences.comparison import eaf_difference
from pictures import NAMES, OBJECTIVES, attaining, fifteenths, picture_of, random_runs

PAIRS = list(itertools.product((False, True), repeat=2))
SHAPE = (41, 53)


def test_bins_start_at_exact_fifths():
    values = np.array([0, 0.199, 0.2, 0.7 - 0.5, 0.4, 0.6, 0.799, 0.8, 1])
    assert bins(values).tolist() == [0, 0, 1, 1, 2, 3, 3, 4, 4]
    assert (bins(-values) == -bins(values)).all()


@pytest.mark.parametrize("maximise", PAIRS)
@pytest.mark.parametrize("log", PAIRS)
def test_shading_and_outline_follow_the_definition(maximise, log):
    picture, left, right = picture_of(maximise=maximise, critical=0.4)
    viewport = picture.home(log)
    lead = fifteenths(left, right, maximise, viewport, SHAPE)
    first, second = picture.shade(viewport, SHAPE)
    assert first is second
    assert (first.bins == np.sign(lead) * np.minimum(abs(lead) // 3, 4)).all()
    assert (first.beyond == np.sign(lead) * (abs(lead) > 6)).all()
    assert [panel.hues() for panel in picture.panels] == [[(1, "left")], [(-1, "right")]]


@pytest.mark.parametrize("maximise", PAIRS)
@pytest.mark.parametrize("log", [(False, False), (True, True)])
def test_staircases_bound_what_is_attained_up_to_the_frame(maximise, log):
    picture, left, right = picture_of(maximise=maximise)
    viewport = picture.home(log)
    both = attaining(left + right, maximise, viewport, SHAPE)
    expected = [both >= 1, both == 8, attaining(left, maximise, viewport, SHAPE) >= 3]
    centres = np.argwhere(np.ones(SHAPE))[:, ::-1] + 0.5
    for curve, attained in zip(picture.panels[0].curves, expected, strict=True):
        path = curve.path(viewport, SHAPE)
        worst = -1000 if maximise[1] else 1000
        region = Path([*path, (path[-1, 0], worst), (path[0, 0], worst)])
        assert (region.contains_points(centres).reshape(SHAPE) == attained).all()


def test_dots_fill_the_pixels_of_a_histogram():
    picture, left, _ = picture_of("fronts", (False, True))
    viewport = picture.viewport(((20, 80), (30, 85)), (False, False))
    x, y = np.concatenate(left).T
    counts = np.histogram2d(y, x, SHAPE, viewport.view[::-1])[0]
    assert 0 < counts.sum() < len(x)
    assert (picture.panels[0].dots[0].pixels(viewport, SHAPE) == (counts > 0)).all()


def test_vorobev_shading_counts_the_runs_that_disagree_with_the_expectation():
    picture, left, _ = picture_of("vorobev", (True, False))
    viewport, panel = picture.home(), picture.panels[0]
    expected = attaining([panel.curves[0].corners], (True, False), viewport, SHAPE)
    straying = [attaining([run], (True, False), viewport, SHAPE) != expected for run in left]
    values = panel.shading.raster(*viewport.view, SHAPE, viewport.log)
    np.testing.assert_allclose(values, np.mean(straying, axis=0), atol=1e-12)


def test_the_weight_map_shows_all_weight_however_small():
    difference = eaf_difference([[[1, 3]]], [[[3, 1]]])
    left, right = (difference.prefer(side, (0, 0), (4, 4)) for side in ("left", "right"))
    picture = builders.weight_picture(
        [(0.01, left.raster), (0.99, right.raster)], OBJECTIVES, left.box
    )
    [shaded] = picture.shade(picture.viewport(picture.box, (False, False)), (4, 4))
    assert shaded.bins.tolist() == [[0, 0, 0, 0], [0, 0, 0, 4], [0, 0, 0, 4], [0, 1, 1, 0]]


@pytest.mark.parametrize("kind", ["attainment", "surfaces", "vorobev", "fronts"])
def test_one_configuration_takes_one_panel(kind):
    picture = builders.PLOTS[kind].build(Attainment(random_runs(1, 4)), ["A"], OBJECTIVES, None)
    assert len(picture.panels) == 1


@pytest.mark.parametrize("kind", builders.PLOTS)
def test_empty_runs_and_a_single_point_have_a_picture(kind):
    difference = eaf_difference([[[5.0, 0.0]], np.empty((0, 2))], [np.empty((0, 2))])
    picture = builders.PLOTS[kind].build(difference, NAMES, OBJECTIVES, difference.box())
    (left, right), (bottom, top) = picture.home((True, True)).view
    assert left < 5 < right and bottom < 0 < top
    assert picture.log_possible == (True, False)


def test_a_distant_reference_point_does_not_dwarf_the_data():
    difference = eaf_difference(random_runs(1, 3), random_runs(2, 3))
    box = difference.box(ref=(1e9, 120))
    (_, right), (_, top) = builders.overlay_picture(difference, NAMES, OBJECTIVES, box).home().view
    assert right < 100 and top > 120


def test_three_objectives_are_refused():
    runs = Attainment([np.ones((2, 3))])
    with pytest.raises(InputError, match="two objectives"):
        builders.fronts_picture(runs, ["A"], OBJECTIVES, None)


def test_describing_and_saving_start_without_the_heavy_libraries():
    check = "import sys, frontrace.figures.render.export;"
    check += "assert not {'numba', 'matplotlib'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", check], check=True)
