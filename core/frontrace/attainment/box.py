"""The part of objective space that scores and areas are measured in."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from frontrace.arrays import Floats
from frontrace.attainment.points import Runs, as_point, as_points, directions, pool, signs
from frontrace.errors import InputError

Corner = Sequence[float | None] | None
"""An ideal or reference point. None, as a whole or for one objective, is found from the runs."""

MARGIN = 1.1
"""An automatic box spans this many times the points' range, so that extreme points count."""


@dataclass(frozen=True, slots=True)
class Box:
    """The ideal and the reference point, in the user's units and signs.

    Examples
    --------
    >>> box = Box(ideal=(0.0, 10.0), ref=(4.0, 5.0))
    >>> box.maximise, box.volume
    ((False, True), 20.0)
    """

    ideal: tuple[float, ...]
    ref: tuple[float, ...]

    def __post_init__(self) -> None:
        ideal, ref = as_points([self.ideal, self.ref], len(self.ideal), "Ideal and ref").tolist()
        object.__setattr__(self, "ideal", tuple(ideal))
        object.__setattr__(self, "ref", tuple(ref))
        if not ideal or not 0 < self.volume < math.inf:
            raise InputError(
                f"The box from {self.ideal} to {self.ref} has no measurable size. "
                "Give an ideal and a reference point that differ in every objective."
            )

    @classmethod
    def around(
        cls, runs: Runs, maximise: Sequence[bool] | None, ideal: Corner = None, ref: Corner = None
    ) -> "Box":
        """Return the box of some runs, keeping whichever bounds are given.

        The automatic ideal is the best value of any point, dominated or not, and the automatic
        reference lies 1.1 ranges from that value. A zero range counts as 1, or as a billionth of
        the value if that is more. Where a given bound leaves every point outside, the automatic
        one lies 1.1 ranges from it instead.
        """
        factors = signs(directions(maximise, runs))
        points, _ = pool(runs, len(factors))
        ideals = _bounds(ideal, len(factors), "ideal")
        refs = _bounds(ref, len(factors), "reference")
        for k, sign in enumerate(factors):
            low, high = ideals[k] * sign, refs[k] * sign
            if low >= high:
                raise InputError(
                    f"Objective {k + 1} is {'maximised' if sign < 0 else 'minimised'}, so its "
                    f"ideal ({ideals[k]:g}) must be {'above' if sign < 0 else 'below'} its "
                    f"reference value ({refs[k]:g})."
                )
            if math.isnan(low) or math.isnan(high):
                low, high = _complete(low, high, points[:, k] * sign)
            ideals[k], refs[k] = low * sign, high * sign
        return cls(tuple(ideals), tuple(refs))

    @property
    def maximise(self) -> tuple[bool, ...]:
        return tuple(best > worst for best, worst in zip(self.ideal, self.ref, strict=True))

    @property
    def volume(self) -> float:
        return math.prod(abs(b - a) for a, b in zip(self.ideal, self.ref, strict=True))

    def minimised(self) -> tuple[Floats, Floats]:
        """Return the lower and upper corner once maximised objectives have been negated."""
        factors = signs(self.maximise)
        return factors * self.ideal, factors * self.ref

    def to_unit(self, points: ArrayLike) -> Floats:
        """Map (n, d) points so that the ideal is 0 and the reference 1: all is then minimised."""
        ideal: Floats = np.array(self.ideal)
        return (as_points(points, len(ideal)) - ideal) / (self.ref - ideal)

    def from_unit(self, points: ArrayLike) -> Floats:
        """Undo `to_unit`."""
        ideal: Floats = np.array(self.ideal)
        return as_points(points, len(ideal)) * (self.ref - ideal) + ideal


def _bounds(corner: Corner, objectives: int, name: str) -> Floats:
    """Return a corner's values, with NaN for those left open."""
    if corner is None:
        return np.full(objectives, np.nan)
    if np.shape(np.array(corner, dtype=object)) != (objectives,):
        raise InputError(f"The {name} point is {corner!r}. Give one value for each objective.")
    given = [0.0 if value is None else value for value in corner]
    values = as_point(given, objectives, f"The {name} point")
    return np.where([value is None for value in corner], np.nan, values)


def _complete(low: float, high: float, values: Floats) -> tuple[float, float]:
    """Fill in the NaN bounds of one minimised objective."""
    if not len(values):
        raise InputError("No run has any point. Add runs, or give an ideal and a reference point.")
    best = float(values.min())
    # Beside a huge constant, a range of 1 would be lost in rounding.
    span = MARGIN * (float(values.max()) - best or max(1.0, abs(best) * 1e-9))
    if math.isnan(low):
        low = high - span if high <= best else best
    if math.isnan(high):
        high = best + span if best + span > low else low + span
    return low, high
