"""Quality over time, and the measures that sum it up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import expm1

import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment import MARGIN

STEEPNESS = 5.0
TARGETS = 100


def _plain(x: Floats) -> Floats:
    return x


def _fading(x: Floats) -> Floats:
    return np.expm1(-STEEPNESS * x) * (MARGIN / expm1(-STEEPNESS * MARGIN))


def _growing(x: Floats) -> Floats:
    return np.expm1(STEEPNESS * x) * (MARGIN / expm1(STEEPNESS * MARGIN))


# The cumulative weight along time and along quality. Each maps 0 to 0 and 1.1 to 1.1.
WEIGHTINGS: dict[str, tuple[Callable[[Floats], Floats], Callable[[Floats], Floats]]] = {
    "none": (_plain, _plain),
    "early": (_fading, _plain),
    "late": (_growing, _plain),
    "quality": (_plain, _fading),
}


def anytime_hypervolume(times: Floats, costs: Floats, weighting: str = "none") -> float:
    """Return the area between a falling curve and (1.1, 1.1) (López-Ibáñez and Stützle 2014).

    Times and costs are scaled to 0–1.

    Examples
    --------
    >>> round(anytime_hypervolume(np.array([0.1, 0.5]), np.array([0.5, 0.2])), 9)
    0.78
    """
    along_time, along_quality = WEIGHTINGS[weighting]
    edges = along_time(np.concatenate((times, [MARGIN])))
    return float(((edges[1:] - edges[:-1]) * (MARGIN - along_quality(costs))).sum())


def expected_running_time(hits: Floats, horizons: Floats | float) -> Floats:
    """Return the time spent for each success, over axis 0 of hitting times; ∞ without a success."""
    successes = np.isfinite(hits).sum(axis=0)
    spent = np.where(np.isfinite(hits), hits, horizons).sum(axis=0)
    return np.where(successes, spent / np.maximum(successes, 1), np.inf)


@dataclass(frozen=True, slots=True, eq=False)
class Trajectory:
    """One run's best quality so far: `values[k]` holds from `times[k]`."""

    times: Floats
    values: Floats
    maximise: bool

    def at(self, times: Floats | Sequence[float]) -> Floats:
        """Return the quality at each time; infinitely bad before the first line."""
        values = np.concatenate(([-np.inf if self.maximise else np.inf], self.values))
        return values[np.searchsorted(self.times, times, "right")]

    def hits(self, targets: Floats | Sequence[float]) -> Floats:
        """Return when each target was first reached, or ∞."""
        sign = 1 if self.maximise else -1
        first = np.searchsorted(sign * self.values, np.multiply(sign, targets))
        return np.concatenate((self.times, [np.inf]))[first]
