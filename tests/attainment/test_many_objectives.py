import itertools

import numpy as np
import pytest

import oracles
from frontrace.attainment.box import Box
from frontrace.attainment.difference import Difference
from frontrace.errors import InputError


@pytest.mark.parametrize("objectives", [3, 4, 6])
def test_values_follow_the_definition(objectives):
    for seed in range(10):
        left, right, _, maximise = oracles.awkward_case(seed, objectives)
        grid = np.random.default_rng(seed).integers(-1, 9, (2500, objectives))
        points = np.concatenate([grid, *left, *right])
        expected = oracles.difference(left, right, points, maximise)
        assert np.array_equal(Difference(left, right, maximise).at(points), expected)


def test_three_objective_extremes_and_volumes_are_exact():
    for seed in range(60):
        left, right, _, maximise = oracles.awkward_case(seed, 3, 7, 25 if seed % 2 else 5)
        difference = Difference(left, right, maximise)
        values = oracles.difference(left, right, oracles.everywhere(left + right, 3), maximise)
        assert difference.exact
        assert difference.extremes() == (values.min(), values.max())
        box = Box(np.where(maximise, 6.5, 1), np.where(maximise, -1, 1e9 if seed % 3 else 7))
        assert difference.areas(box) == pytest.approx(oracles.areas(left, right, box), 1e-9, 0)


def test_sampled_extremes_are_values_that_occur():
    for seed in range(1, 20, 2):
        left, right, _, maximise = oracles.awkward_case(seed, 4)
        difference = Difference(left, right, maximise)
        values = oracles.difference(left, right, oracles.everywhere(left + right, 4), maximise)
        smallest, largest = difference.extremes()
        assert not difference.exact
        assert {smallest, largest} <= set(values)
        assert largest - smallest >= np.ptp(values) / 2


def test_a_slice_agrees_with_the_whole():
    for seed, axes in enumerate(itertools.permutations(range(4), 2)):
        left, right, _, maximise = oracles.awkward_case(seed, 4)
        at = np.where(maximise, 2, 5)
        plane = np.array(list(itertools.product(range(9), repeat=2)))
        points = np.tile(at, (len(plane), 1))
        points[:, axes] = plane
        sliced = Difference(left, right, maximise).slice(axes, at)
        assert np.array_equal(sliced.at(plane), oracles.difference(left, right, points, maximise))


def test_plane_figures_ask_for_a_slice():
    difference = Difference([[[1, 2, 3]]], [[[3, 2, 1]]])
    with pytest.raises(InputError, match="Take a slice"):
        difference.rectangles()
    for axes in (0, 0), (0, 3), (0, 1, 2):
        with pytest.raises(InputError, match="Cannot slice"):
            difference.slice(axes, (0, 0, 0))
