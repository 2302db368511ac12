"""The difference between two configurations' attainment functions."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from frontrace.arrays import Floats, Integers
from frontrace.attainment import cells, sampling
from frontrace.attainment.areas import least_visible, pair_areas
from frontrace.attainment.box import Box, Corner
from frontrace.attainment.cells import Lanes, Progress
from frontrace.attainment.eaf import Attainment
from frontrace.attainment.noise import NoiseTest, check_test, permutation_test
from frontrace.attainment.points import Runs, directions
from frontrace.attainment.raster import Range, paint, pixel_centres
from frontrace.attainment.solid import Solid
from frontrace.attainment.steps import Steps
from frontrace.errors import InputError

MAX_EXACT_WORK = 5 * 10**9
"""Three-objective differences are sampled past this: 100 against 100 runs of 625 points."""
MAX_SWEPT_RUNS, MAX_SWEPT_WORK = 1000, 10**7
"""Two-objective extremes are sampled past both of these: the runs in all, and points · runs."""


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
        self._lines: tuple[int, sampling.Rays] | None = None

    @cached_property
    def steps(self) -> Steps:
        """Both sides' runs as the two-objective sweeps read them."""
        return Steps.of(*self._pooled())

    @property
    def work(self) -> int:
        """A measure of what an exact three-objective sweep costs: points · runs²."""
        return (len(self.left.minimised) + len(self.right.minimised)) * len(self.weights) ** 2

    @property
    def exact(self) -> bool:
        """Whether areas and scores are exact rather than sampled."""
        return len(self.maximise) == 2 or (len(self.maximise) == 3 and self.work <= MAX_EXACT_WORK)

    @property
    def _is_swept(self) -> bool:
        """Whether the exact search for extremes, which is quadratic in the runs, is affordable."""
        runs, points = len(self.weights), len(self.left.minimised) + len(self.right.minimised)
        small = runs <= MAX_SWEPT_RUNS or points * runs <= MAX_SWEPT_WORK
        return len(self.maximise) == 2 and small

    def solid(self, favour: int) -> Solid:
        """Return `favour` · Δ · `scale` as the three-objective sweep reads it."""
        return Solid(*self._pooled(), self.weights * favour)

    def slice(self, axes: tuple[int, int], at: ArrayLike) -> "Difference":
        """Return the exact difference in two objectives, with each other one, k, at `at[k]`."""
        return Difference(self.left.slice(axes, at), self.right.slice(axes, at))

    def counts(self, points: ArrayLike) -> tuple[Integers, Integers]:
        """Return how many left runs, and how many right runs, attain each of (m, d) points."""
        return self.left.counts(points), self.right.counts(points)

    def sums(self, points: ArrayLike) -> Integers:
        """Return Δ · `scale` at each of (m, d) points."""
        left, right = self.counts(points)
        return left * int(self.weights[0]) + right * int(self.weights[-1])

    def at(self, points: ArrayLike) -> Floats:
        """Return Δ at each of (m, d) points."""
        return self.sums(points) / self.scale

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
        """Return the smallest and the largest Δ anywhere or, at large sizes, in a sample."""
        if len(self.maximise) == 3 and self.exact:
            return -self.solid(-1).peak() / self.scale, self.solid(1).peak() / self.scale
        least, greatest = self._search(0, None)(self.weights.astype(np.int32)[:, None].copy(), None)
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
        """Return the areas, or volumes, within the box where Δ ≥ 0.2 and where Δ ≤ −0.2."""
        self.check_box(box)
        [[left, right]] = next(measure_pairs([self.left, self.right], box, self.exact))
        return float(left), float(right)

    def test(
        self, permutations: int = 1000, seed: int = 0, progress: Progress | None = None
    ) -> NoiseTest:
        """Test whether the sides differ by more than noise. `progress` may raise to cancel.

        With three or more objectives, or very many runs, the statistic is the maximum over a
        sample of lines. The sample ignores the sides, so the p-value remains valid.
        """
        check_test(permutations, seed)
        search = self._search(seed, progress and (lambda *_: progress(0, permutations)))
        p_value, critical, peak = permutation_test(
            search, self.weights, permutations, seed, progress
        )
        return NoiseTest(p_value, critical / self.scale, peak / self.scale, not self._is_swept)

    def _pooled(self) -> tuple[Floats, Integers]:
        points = np.concatenate([self.left.minimised, self.right.minimised])
        return points, np.concatenate([self.left.sizes, self.right.sizes])

    def _search(
        self, seed: int, progress: Progress | None
    ) -> Callable[[Lanes, Progress | None], tuple[Lanes, Lanes]]:
        """Return a function that finds the extreme sums for each column of weights."""
        if self.scale > np.iinfo(np.int32).max:
            raise InputError("There are too many runs to compare. Use at most 46,000 a side.")
        if self._is_swept:
            return partial(cells.extremes, self.steps)
        if (lines := self._lines) is None or lines[0] != seed:
            lines = self._lines = seed, sampling.Rays(*self._pooled(), seed, progress)
        return lines[1].extremes


def measure_pairs(sides: Sequence[Attainment], box: Box, exact: bool) -> Iterator[Floats]:
    """Yield, for each side in turn, a row of `Difference.areas` for every later side."""
    low, high = box.minimised()
    if len(low) == 2:
        yield from pair_areas([side.steps for side in sides], low, high)
    elif not exact:
        yield from sampling.pair_volumes([(s.minimised, s.sizes) for s in sides], low, high)
    else:
        for i, left in enumerate(sides[:-1]):
            rows = []
            for right in sides[i + 1 :]:
                pair = Difference(left, right)
                least = least_visible(pair.scale)
                rows.append([pair.solid(favour).volume(low, high, least) for favour in (1, -1)])
            yield np.array(rows)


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
