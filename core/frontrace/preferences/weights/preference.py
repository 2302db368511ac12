"""A decision maker's choice of one side of a difference, as a score for any front."""

import copy
import math

import numpy as np
from numpy.typing import ArrayLike

from frontrace.arrays import Flags, Floats
from frontrace.attainment import (
    VISIBLE,
    Box,
    Difference,
    Range,
    as_point,
    as_points,
    least_visible,
    pixel_centres,
)
from frontrace.errors import InputError
from frontrace.preferences.answers import Area
from frontrace.preferences.volumes import hypervolume
from frontrace.preferences.weights.plane import PlaneWeights
from frontrace.preferences.weights.sampled import SampledWeights
from frontrace.preferences.weights.solid import SolidWeights
from frontrace.quantities import readable

DEFAULT_STRENGTH = 10.0
PUBLISHED_FACTOR = 0.1


class Preference:
    """A weighted hypervolume that rewards attaining what the chosen side attains more often.

    The weight w is the difference in favour of `side` where that is at least 0.2, within the box
    and the marked `area`. With `published`, it is every positive difference, and the score is that
    of Diaz and López-Ibáñez (2021). Fronts are (n, d) arrays in the user's units and signs.

    Attributes
    ----------
    error
        The standard error of `share`, at most. It is 0 where the difference is `exact`.
    """

    def __init__(
        self,
        difference: Difference,
        side: str,
        box: Box,
        *,
        area: Area | None = None,
        strength: float = DEFAULT_STRENGTH,
        published: bool = False,
    ) -> None:
        if side not in ("left", "right"):
            raise InputError(f"There is no side {side!r}. Choose 'left' or 'right'.")
        if not 0 <= strength < math.inf:
            raise InputError(f"The strength is {strength}. Give a finite number from 0 up.")
        difference.check_box(box)
        self.side, self.box, self.strength, self.published = side, box, strength, published
        self._difference, self._home = difference, box
        self._favour = 1 if side == "left" else -1
        self._signs = difference.left.signs
        self._least = 1 if published else least_visible(difference.scale)
        self._low, self._high = marked_region(box, area)
        exact = PlaneWeights if len(self._signs) == 2 else SolidWeights
        index = exact if difference.exact else SampledWeights
        self._weights = index(difference, self._favour, self._least, self._low, self._high)
        self.error = self._weights.error
        if not self._weights.total:
            raise InputError(self._why_weightless(marked=area is not None))
        self._mean = self._weights.total / difference.scale / box.volume

    def share(self, front: ArrayLike) -> float:
        """Return the fraction of the weight that the front attains, from 0 to 1."""
        points = self._at_home(as_points(front, len(self._signs), "The front")) * self._signs
        attained = self._weights.attained(np.ascontiguousarray(points))
        return min(max(attained / self._weights.total, 0.0), 1.0)

    def score(self, front: ArrayLike) -> float:
        """Return HV/V + strength · share, or if `published`, HV + 0.1 · V · ∫w. More is better."""
        share, plain = self.share(front), hypervolume(front, self.box)
        if self.published:
            return published_score(self.box, plain, self._mean * share)
        return plain + self.strength * share

    def carried_to(self, box: Box) -> "Preference":
        """Return the same weights, with their box mapped linearly onto another instance's."""
        self._difference.check_box(box)
        carried = copy.copy(self)
        carried.box = box
        return carried

    def raster(
        self,
        x_range: Range,
        y_range: Range,
        shape: tuple[int, int],
        log: tuple[bool, bool] = (False, False),
        *,
        axes: tuple[int, int] = (0, 1),
        at: ArrayLike | None = None,
    ) -> Floats:
        """Return the weight at pixel centres, laid out as by `Difference.raster`.

        Its mean over the box is 1 whatever the units, so several choices can be averaged. With
        three or more objectives, `axes` and `at` give the slice as for `Difference.slice`.
        """
        xs, ys = pixel_centres(x_range, y_range, shape, log)
        plane, inside = self._difference, True
        if at is not None:
            [held] = self._at_home(as_point(at, len(self._signs), "The slice's position")[None])
            plane = plane.slice(axes, held)
            inside = all(self._within(held, k)[k] for k in range(len(held)) if k not in axes)
        elif axes != (0, 1):
            raise InputError("Give the slice's position, `at`, together with its axes.")
        xs, ys = self._axis_at_home(xs, axes[0]), self._axis_at_home(ys, axes[1])
        lead = plane.on_grid(xs, ys) * self._favour
        weighted = (lead >= self._least / plane.scale) & inside
        weighted &= self._within(xs, axes[0]) & self._within(ys, axes[1])[:, None]
        return np.where(weighted, lead / self._mean, 0.0)

    def share_rejected_by(self, other: "Preference") -> float:
        """Estimate the fraction of this weight that is where `other`'s rejected side leads."""
        points, masses = self._weights.sample()
        points = self.box.from_unit(self._home.to_unit(points * self._signs))
        lead = other._difference.at(other._at_home(points)) * other._favour
        unit = other.box.to_unit(points)
        rejected = (lead <= -1 / VISIBLE) & ((unit >= 0) & (unit < 1)).all(axis=1)
        return float(masses[rejected].sum() / masses.sum()) if len(masses) else 0.0

    def _within(self, values: Floats, k: int) -> Flags:
        minimised = values * self._signs[k]
        within: Flags = (self._low[k] <= minimised) & (minimised < self._high[k])
        return within

    def _at_home(self, points: Floats) -> Floats:
        """Return points of `box` in the box that the choice was made in."""
        return points if self.box is self._home else self._home.from_unit(self.box.to_unit(points))

    def _axis_at_home(self, values: Floats, k: int) -> Floats:
        return self._at_home(np.repeat(values[:, None], len(self._signs), axis=1))[:, k]

    def _why_weightless(self, marked: bool) -> str:
        smallest, largest = self._difference.extremes()
        lead = largest if self.side == "left" else -smallest
        if not self._difference.exact:
            why = "it leads at none of the points sampled. Narrow the box, or choose another side"
        elif lead <= 0:
            why = "it is nowhere better than the other. Choose the other side, or another pair"
        elif lead < self._least / self._difference.scale:
            why = (
                f"its largest lead is {lead:.3g}, and differences under 0.2 carry no weight. "
                "Choose the other side, or another pair"
            )
        elif marked:
            why = "it does not lead inside the marked area. Mark an area where it is shaded"
        else:
            why = "it leads only outside the box. Move the ideal or the reference point"
        return f"The {self.side} side cannot be preferred: {why}."


def published_score(box: Box, plain: float, weighted: float) -> float:
    """Return HV + 0.1 · V · ∫w, given HV and ∫w as fractions of the box's volume V."""
    if not 1e-60 < box.volume < 1e60:
        raise InputError(
            "The published formula depends on units, and these are too extreme for it. "
            "Rescale the objectives, or use another preference model."
        )
    return box.volume * (plain + PUBLISHED_FACTOR * box.volume * weighted)


def marked_region(box: Box, area: Area | None) -> tuple[Floats, Floats]:
    """Return the minimised corners of the part of the box that is marked."""
    low, high = box.minimised()
    if area is None:
        return low, high
    limits = as_points(area, 2, "The marked area")
    if len(limits) != len(low) or not (limits[:, 0] < limits[:, 1]).all():
        raise InputError(f"The marked area is {area}. Give (low, high) for each objective.")
    limits = limits * np.where(box.maximise, -1, 1)[:, None]
    low, high = np.maximum(low, limits.min(axis=1)), np.minimum(high, limits.max(axis=1))
    if not (low < high).all():
        ends = np.sort([box.ideal, box.ref], axis=0).T.tolist()
        sides = " by ".join(f"{readable(a, b - a)} to {readable(b, b - a)}" for a, b in ends)
        raise InputError(f"The marked area lies outside the box, {sides}. Mark an area inside it.")
    return low, high
