"""The difference between two configurations' attainment functions."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from frontrace.arrays import Floats, Integers
from frontrace.attainment import cells
from frontrace.attainment.areas import areas
from frontrace.attainment.box import Box, Corner
from frontrace.attainment.cells import Lanes, Progress
from frontrace.attainment.eaf import Attainment
from frontrace.attainment.noise import NoiseTest, permutation_test
from frontrace.attainment.points import Runs, directions
from frontrace.attainment.raster import Range, paint, pixel_centres
from frontrace.attainment.steps import Steps
from frontrace.errors import InputError


class Difference:
    """Δ = the fraction of left runs attaining a point − the fraction of right runs.

    After López-Ibáñez et al. (2010). Arguments and results are in the user's units and signs.
    Each side is a sequence of runs, or an `Attainment` that is already prepared.

    Attributes
    ----------
    weights, scale
        Δ is the sum of the attaining runs' whole-number weights, left runs first, over `scale`.
    """

    def __init__(
        self,
        left: Attainment | Runs,
        right: Attainment | Runs,
        maximise: Sequence[bool] | None = None,
    ) -> None:
        self.left, self.right = prepare({"left": left, "right": right}, maximise)
        self.maximise = self.left.maximise
        self.scale = math.lcm(self.left.runs, self.right.runs)
        self.weights = np.repeat(
            [self.scale // self.left.runs, -self.scale // self.right.runs],
            [self.left.runs, self.right.runs],
        )

    @cached_property
    def steps(self) -> Steps:
        """Both sides' runs as the two-objective sweeps read them."""
        return self.left.steps.merged(self.right.steps)

    def counts(self, points: ArrayLike) -> tuple[Integers, Integers]:
        """Return how many left runs, and how many right runs, attain each of (m, d) points."""
        return self.left.counts(points), self.right.counts(points)

    def at(self, points: ArrayLike) -> Floats:
        """Return Δ at each of (m, d) points."""
        left, right = self.counts(points)
        values: Floats = (left * self.weights[0] + right * self.weights[-1]) / self.scale
        return values

    def rectangles(self) -> Floats:
        """Return disjoint rectangles covering Δ ≠ 0, as rows x0, y0, x1, y1, Δ.

        x0 < x1 and y0 < y1; the outer ones end at ±∞. Their number grows with runs × points, so
        draw from `raster` instead.
        """
        rows = cells.rectangles(self.steps, self.weights, self.scale)
        for k in np.flatnonzero(self.maximise):
            rows[:, k], rows[:, k + 2] = -rows[:, k + 2], -rows[:, k]
        return rows

    def raster(
        self,
        x_range: Range,
        y_range: Range,
        shape: tuple[int, int],
        log: tuple[bool, bool] = (False, False),
    ) -> Floats:
        """Return Δ at pixel centres, with `shape` = (rows, columns) and row 0 lowest.

        Ranges are (low, high) in data units. On a `log` axis the centres are evenly spaced in
        log10. Values are correctly rounded, so a difference of one fifth equals 0.2.
        """
        return self.on_grid(*pixel_centres(x_range, y_range, shape, log))

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """Return Δ with a row for each of the monotonic `ys` and a column for each of `xs`."""
        sides = [(self.left.steps, self.weights[0]), (self.right.steps, self.weights[-1])]
        return paint(sides, self.scale, xs, ys, self.left.signs)

    def extremes(self) -> tuple[float, float]:
        """Return the smallest and the largest Δ anywhere."""
        least, greatest = cells.extremes(self.steps, self.weights.astype(np.int32)[:, None].copy())
        return int(least[0]) / self.scale, int(greatest[0]) / self.scale

    def best_surface(self) -> Floats:
        """Return the corners of what any run of either side attains, sorted by x."""
        return self.left.as_given(self.steps.surface(1))

    def worst_surface(self) -> Floats:
        """Return the corners of what every run of both sides attains, sorted by x."""
        return self.left.as_given(self.steps.surface(self.steps.runs))

    def box(self, ideal: Corner = None, ref: Corner = None) -> Box:
        """Return the box around both sides; see `Box.around`."""
        return Box.around([self.left.span, self.right.span], self.maximise, ideal, ref)

    def check_box(self, box: Box) -> None:
        """Refuse a box that was made for other objectives."""
        if box.maximise != self.maximise:
            raise InputError("The box's objectives or directions differ from those of the runs.")

    def areas(self, box: Box) -> tuple[float, float]:
        """Return the areas within the box where Δ ≥ 0.2 and where Δ ≤ −0.2."""
        self.check_box(box)
        return areas(self.left.steps, self.right.steps, *box.minimised())

    def test(
        self, permutations: int = 1000, seed: int = 0, progress: Progress | None = None
    ) -> NoiseTest:
        """Test whether the sides differ by more than noise. `progress` may raise to cancel."""

        def peaks(weights: Lanes, report: Progress) -> Lanes:
            least, greatest = cells.extremes(self.steps, weights, report)
            return np.maximum(-least, greatest)

        return permutation_test(peaks, self.weights, self.scale, permutations, seed, progress)


def prepare(
    configurations: dict[str, Attainment | Runs], maximise: Sequence[bool] | None
) -> list[Attainment]:
    """Return each configuration as an `Attainment`, all with the same objectives."""
    given = configurations.values()
    if maximise is None:
        maximise = next((c.maximise for c in given if isinstance(c, Attainment)), None)
    maximise = directions(maximise, *(c for c in given if not isinstance(c, Attainment)))
    prepared = []
    for name, runs in configurations.items():
        try:
            prepared.append(runs if isinstance(runs, Attainment) else Attainment(runs, maximise))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        if prepared[-1].maximise != maximise:
            raise InputError(f"{name}: its objectives or directions differ from the others'.")
    return prepared
