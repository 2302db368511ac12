"""The empirical attainment function (EAF) of one configuration."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from frontrace.arrays import Floats, Integers
from frontrace.attainment import sampling
from frontrace.attainment.points import Runs, as_point, as_points, directions, pool, signs
from frontrace.attainment.raster import Range, paint, pixel_centres
from frontrace.attainment.steps import Steps
from frontrace.errors import InputError


class Attainment:
    """One configuration's runs on one instance, prepared for asking what they attain.

    A run attains a point if one of its own is at least as good in every objective (Grunert da
    Fonseca et al. 2001). Arguments and results are in the user's units and signs.

    Parameters
    ----------
    runs
        One (n, d) array a run. A run without points attains nothing, but counts.
    maximise
        For each objective, whether it is maximised. None minimises all.

    Attributes
    ----------
    runs
        The number of runs.
    minimised, sizes
        All points, run after run, with maximised objectives negated; and how many each run has.
    """

    def __init__(self, runs: Runs, maximise: Sequence[bool] | None = None) -> None:
        self.maximise = directions(maximise, runs)
        if len(self.maximise) < 2:
            raise InputError("Attainment needs two or more objectives. Give a column for each.")
        self.signs = signs(self.maximise)
        self.minimised, self.sizes = pool(runs, len(self.maximise))
        self.runs = len(self.sizes)
        if not self.runs:
            raise InputError("A configuration has no runs. Give at least one.")
        for k in np.flatnonzero(self.maximise):
            self.minimised[:, k] *= -1

    @cached_property
    def steps(self) -> Steps:
        """The runs as the two-objective sweeps read them."""
        return Steps.of(self.minimised, self.sizes)

    @cached_property
    def span(self) -> Floats:
        """Each objective's best and worst value, shape (2, d); (0, d) without any point."""
        if not len(self.minimised):
            return self.minimised
        ends = [(column.min(), column.max()) for column in self.minimised.T]
        return np.array(ends, dtype=np.float64).T * self.signs

    def counts(self, points: ArrayLike) -> Integers:
        """Return how many runs attain each of (m, d) points."""
        queries = np.ascontiguousarray(as_points(points, len(self.signs)) * self.signs)
        if len(self.signs) == 2:
            return self.steps.counts(queries)
        return sampling.counts(self.minimised, self.sizes, queries)

    def slice(self, axes: tuple[int, int], at: ArrayLike) -> "Attainment":
        """Return the attainment in two objectives, with each other one, k, held at `at[k]`."""
        objectives = range(len(self.signs))
        if len(axes) != 2 or axes[0] == axes[1] or any(k not in objectives for k in axes):
            raise InputError(
                f"Cannot slice through {axes}. Give two objectives from 0 to {objectives[-1]}."
            )
        shown = list(axes)
        limit = as_point(at, len(objectives), "The slice's position") * self.signs
        limit[shown] = np.inf
        runs = [
            run[(run <= limit).all(axis=1)][:, shown] * self.signs[shown] for run in self.split()
        ]
        return Attainment(runs, [self.maximise[k] for k in shown])

    def split(self) -> list[Floats]:
        """Return `minimised` as one array a run."""
        return np.split(self.minimised, np.cumsum(self.sizes)[:-1])

    def raster(
        self,
        x_range: Range,
        y_range: Range,
        shape: tuple[int, int],
        log: tuple[bool, bool] = (False, False),
    ) -> Floats:
        """Return the fraction of runs attaining each pixel centre; see `Difference.raster`."""
        xs, ys = pixel_centres(x_range, y_range, shape, log)
        return paint([(self.steps, 1)], self.runs, xs, ys, self.signs)

    def surface(self, percent: float) -> Floats:
        """Return the corners of the region that `percent` of the runs attain, sorted by x.

        0 is the best surface and 100 the worst. The shape is (k, 2), with k = 0 if too few runs
        have points.
        """
        if not 0 <= percent <= 100:
            raise InputError(f"There is no {percent}% surface. Give a value from 0 to 100.")
        level = max(1, math.ceil(round(percent * self.runs / 100, 9)))
        return self.as_given(self.steps.surface(level))

    def as_given(self, corners: Floats) -> Floats:
        """Return a minimised staircase in the user's signs, sorted by x."""
        return (corners[::-1] if self.maximise[0] else corners) * self.signs
