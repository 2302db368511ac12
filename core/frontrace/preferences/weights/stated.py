"""Preferences that are stated rather than chosen (after Auger et al. 2009).

Each is a probability distribution over the box, and a front's share is the probability that it
attains a point drawn from it. Others estimate that by sampling; here it is a hypervolume.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from frontrace.arrays import Floats
from frontrace.attainment import Box, Range, as_point, pixel_centres
from frontrace.errors import InputError
from frontrace.preferences.answers import DEFAULT_MEAN, Kind, Statement
from frontrace.preferences.volumes import volume

KINDS: tuple[Kind, ...] = ("goal", "exponential", "uniform")

GOAL_SPREAD = 0.25
# A goal's weight lies on a line, which the map draws this wide.
_LINE_WIDTH = 0.03
# The map shades any weight, however small, so it leaves out the last 1% of an exponential.
_DRAWN_MEANS = 4.6


@dataclass(frozen=True, slots=True)
class StatedPreference:
    """Where in the box a decision maker wants solutions. The box is taken as the unit cube.

    Attributes
    ----------
    kind
        "goal" draws points along the diagonal through `goal`, normally distributed around it.
        "exponential" picks an objective, and draws it exponentially and the others uniformly.
        "uniform" draws them from the whole box.
    goal
        A point in the user's units and signs.
    mean
        Of the exponential distribution. The smaller it is, the more only the extremes count.
    """

    kind: Kind
    box: Box
    goal: tuple[float, ...] | None = None
    mean: float = DEFAULT_MEAN

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise InputError(f"There is no preference {self.kind!r}. Use {', '.join(KINDS)}.")
        if (self.goal is None) == (self.kind == "goal"):
            raise InputError("A goal point goes with the preference 'goal', and with no other.")
        if self.goal is not None:
            if np.shape(self.goal) != (count := len(self.box.ideal),):
                raise InputError(f"The goal needs {count} values: one for each objective.")
            goal = as_point(self.goal, count, "The goal")
            object.__setattr__(self, "goal", tuple(goal.tolist()))
        if not 1e-6 <= self.mean <= 1:
            raise InputError(f"The mean is {self.mean}. Give a fraction from 0.000001 to 1.")

    @classmethod
    def of(cls, said: Statement, box: Box) -> "StatedPreference":
        """Return a statement's weights. Limits are a goal whose other values are the best."""
        if said.limits is None:
            return cls(said.kind, box, said.goal, said.mean)
        ends = zip(said.limits, box.ideal, strict=True)
        return cls("goal", box, tuple(best if limit is None else limit for limit, best in ends))

    def share(self, front: ArrayLike) -> float:
        """Return the fraction of the weight that an (n, d) front attains, from 0 to 1."""
        unit = self.box.to_unit(front)
        if not len(unit):
            return 0.0
        if self.goal:
            shortfall = (unit - self.box.to_unit([self.goal])).max(axis=1).min()
            return math.erfc(shortfall / GOAL_SPREAD / math.sqrt(2)) / 2
        unit = np.maximum(unit, 0)
        if self.kind == "uniform":
            return volume(unit)
        quantiles = -np.expm1(-unit / self.mean)
        picks = np.eye(unit.shape[1], dtype=bool)
        return sum(volume(np.where(pick, quantiles, unit)) for pick in picks) / len(picks)

    def carried_to(self, box: Box) -> "StatedPreference":
        """Return the same weights in another box."""
        goal = self.goal and tuple(box.from_unit(self.box.to_unit([self.goal]))[0])
        return replace(self, box=box, goal=goal)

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
        """Return the density at pixel centres, as `Preference.raster` does.

        With three or more objectives it is summed over those not on show, so `at` has no effect.
        """
        ideal, ref = self.box.ideal, self.box.ref
        xs, ys = (
            (values - ideal[k]) / (ref[k] - ideal[k])
            for values, k in zip(pixel_centres(x_range, y_range, shape, log), axes, strict=True)
        )
        x, y = np.meshgrid(xs, ys)
        inside = (np.minimum(x, y) >= 0) & (np.maximum(x, y) < 1)
        if self.goal:
            goal = self.box.to_unit([self.goal])[0]
            x, y = x - goal[axes[0]], y - goal[axes[1]]
            along = np.exp(-(((x + y) / 2 / GOAL_SPREAD) ** 2) / 2) / math.sqrt(2 * math.pi)
            density = (abs(x - y) < _LINE_WIDTH) * along / (GOAL_SPREAD * 2 * _LINE_WIDTH)
        elif self.kind == "exponential":
            depths = abs(np.array([x, y])) / self.mean
            edges = (np.exp(-depths) * (depths < _DRAWN_MEANS)).sum(axis=0) / self.mean
            density = (edges + len(ideal) - 2) / len(ideal)
        else:
            density = np.ones(shape)
        return np.where(inside, density, 0.0)
