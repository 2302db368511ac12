import numpy as np
import pytest

import oracles
from frontrace.attainment.box import Box
from frontrace.attainment.difference import Difference
from frontrace.attainment.eaf import Attainment
from frontrace.errors import InputError


def cases(n=120):
    for seed in range(n):
        left, right, _, maximise = oracles.awkward_case(seed)
        yield Difference(left, right, maximise), left, right, maximise


def test_values_and_extremes_follow_the_definition():
    for difference, left, right, maximise in cases():
        points = np.concatenate([oracles.everywhere(left + right, 2), *left, *right])
        expected = oracles.difference(left, right, points, maximise)
        assert np.array_equal(difference.at(points), expected)
        assert np.array_equal(difference.counts(points)[1], oracles.counts(right, points, maximise))
        assert difference.extremes() == (expected.min(), expected.max())


def test_rectangles_tile_the_nonzero_differences():
    for difference, left, right, maximise in cases():
        rows = difference.rectangles()
        points = oracles.everywhere(left + right, 2)
        inside = ((rows[:, :2] < points[:, None]) & (points[:, None] < rows[:, 2:4])).all(axis=2)
        assert (rows[:, :2] < rows[:, 2:4]).all() and rows[:, 4].all()
        assert inside.sum(axis=1).max() <= 1
        assert np.array_equal(
            inside @ rows[:, 4], oracles.difference(left, right, points, maximise)
        )


@pytest.mark.parametrize(
    ("x_range", "y_range", "shape"),
    [((-0.5, 8.5), (-0.5, 7.5), (8, 9)), ((2, 5), (3, 4.5), (16, 7)), ((3, 5), (3, 5), (1, 1))],
)
def test_raster_is_exact_at_pixel_centres(x_range, y_range, shape):
    xs = np.linspace(*x_range, 2 * shape[1] + 1)[1::2]
    ys = np.linspace(*y_range, 2 * shape[0] + 1)[1::2]
    centres = np.stack(np.meshgrid(xs, ys), axis=-1)
    for difference, left, right, maximise in cases(60):
        expected = oracles.difference(left, right, centres, maximise).reshape(shape)
        assert np.array_equal(difference.raster(x_range, y_range, shape), expected)
        alpha = oracles.counts(left, centres, maximise).reshape(shape) / len(left)
        assert np.array_equal(difference.left.raster(x_range, y_range, shape), alpha)


def test_log_raster_spaces_its_centres_in_decades():
    centres = np.stack(np.meshgrid(np.geomspace(0.1, 10, 41)[1::2], np.arange(8) + 0.5), axis=-1)
    for difference, left, right, maximise in cases(20):
        picture = difference.raster((0.1, 10), (0, 8), (8, 20), log=(True, False))
        assert np.array_equal(picture.ravel(), oracles.difference(left, right, centres, maximise))


def test_surfaces_bound_what_enough_runs_attain():
    for difference, left, right, maximise in cases():
        points = oracles.everywhere(left + right, 2)
        own, both = (oracles.counts(runs, points, maximise) for runs in (left, left + right))
        for surface, attained in [
            (difference.best_surface(), both > 0),
            (difference.worst_surface(), both == len(left + right)),
            (difference.left.surface(0), own > 0),
            (difference.left.surface(50), 2 * own >= len(left)),
            (difference.left.surface(100), own == len(left)),
        ]:
            assert np.array_equal(oracles.counts([surface], points, maximise), attained)
            assert (np.diff(surface[:, 0]) > 0).all() and np.diff(surface[:, 1]).all()


def test_a_percentage_that_is_a_whole_number_of_runs_is_not_rounded_up():
    attainment = Attainment([[[k, k]] for k in range(1, 12)])
    assert [attainment.surface(100 * k / 11)[0, 0] for k in range(1, 12)] == list(range(1, 12))


@pytest.mark.parametrize("limits", [(-1, 9), (2, 5.5), (0, 1e12), (-1e12, 9)])
def test_areas_follow_the_definition(limits):
    for difference, left, right, maximise in cases():
        box = Box(*zip(*(limits[::-1] if flag else limits for flag in maximise), strict=True))
        expected = oracles.areas(left, right, box)
        assert difference.areas(box) == pytest.approx(expected, rel=1e-9, abs=0)


def test_sides_without_any_point_do_not_differ():
    difference = Difference([[], np.empty((0, 0))], [np.empty((0, 2))])
    assert difference.rectangles().shape == (0, 5)
    assert difference.extremes() == (0, 0)
    assert difference.best_surface().shape == (0, 2)
    assert difference.test(20).p_value == 1
    assert not difference.raster((0, 1), (0, 1), (2, 2)).any()


def test_arguments_are_neither_changed_nor_kept():
    run = np.array([[3.0, 1.0], [1.0, 3.0]])
    difference = Difference([run], [[]], (True, False))
    assert run.tolist() == [[3, 1], [1, 3]]
    run[:] = 100
    assert difference.at([[3, 1]]) == 1


@pytest.mark.parametrize(
    ("right", "message"),
    [
        ([], "right: .* no runs"),
        ([[[1, 2]], [[1, 2], [np.nan, 2]]], "right: Run 2: point 2"),
        ([[[np.inf, 2]]], "finite"),
        ([[[1, 2, 3]]], r"shape is \(1, 3\)"),
        ([[1, 2]], r"shape is \(2,\)"),
        ([[[1, 2], [3]]], "table of numbers"),
        ([[["a", "b"]]], "table of numbers"),
        (Attainment([[]], (True, True)), "directions"),
    ],
)
def test_bad_runs_are_refused(right, message):
    with pytest.raises(InputError, match=message):
        Difference([[[1, 2]]], right, (False, False))


@pytest.mark.parametrize(
    "call",
    [
        lambda d: d.raster((1, 1), (0, 1), (2, 2)),
        lambda d: d.raster((0, np.nan), (0, 1), (2, 2)),
        lambda d: d.raster((0, 1), (0, 1), (0, 2)),
        lambda d: d.raster((0, 1), (0, 1), (10**6, 10**6)),
        lambda d: d.raster((0, 1), (0, 1), (2, 2), log=(True, False)),
        lambda d: d.left.surface(101),
        lambda d: d.areas(Box((1, 1), (0, 0))),
        lambda d: d.test(permutations=0),
        lambda d: d.test(seed=-1),
    ],
)
def test_bad_requests_are_refused(call):
    with pytest.raises(InputError):
        call(Difference([[[1, 2]]], [[[2, 1]]]))
