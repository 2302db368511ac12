"""The winner against one rival at one place, with an interval that assumes no distribution."""

from dataclasses import dataclass
from math import floor, inf, sqrt

import numpy as np
from scipy.special import bdtr, betaincinv, ndtri

from frontrace.arrays import Floats
from frontrace.metrics import LEVEL
from frontrace.results.verdicts.places import MOST_RUNS, Gauge, Place, typical
from frontrace.results.verdicts.sides import Side

# Of an objective's range. A percentage of a smaller value would make nothing look like much.
_AS_GOOD_AS_ZERO = 1e-6


@dataclass(frozen=True, slots=True)
class Reading:
    """How much better a typical run of the winner is. Either end of the interval may be infinite.

    Attributes
    ----------
    gain, low, high
        In the objective's units on one instance. On several, as a share of the rival's value if
        `relative`, and otherwise of the objective's range.
    before, after
        On one instance, the rival's and the winner's typical values, minimised.
    met
        For each of the two, the runs that met the limits, and all runs.
    """

    place: Place
    instances: tuple[int, ...]
    gain: float
    low: float
    high: float
    met: tuple[tuple[int, int], ...]
    before: float = inf
    after: float = inf
    relative: bool = False

    @property
    def sign(self) -> int:
        """1 for a gain beyond noise, -1 for such a loss, and otherwise 0."""
        return (self.low > 0 and self.gain > 0) - (self.high < 0 and self.gain < 0)

    @property
    def tested(self) -> bool:
        return (self.low, self.high) != (-inf, inf)


def reading(gauge: Gauge, rival: Side, place: Place, comparisons: int = 1) -> Reading:
    """Compare at a place. The intervals of so many `comparisons` all hold with 95% confidence."""
    field, level = gauge.field, LEVEL / comparisons
    instances = tuple(field.shared(rival))
    groups = [
        [gauge.values(place, side.by_instance[k][:MOST_RUNS]) for side in (rival, field.winner)]
        for k in instances
    ]
    pooled = [np.concatenate(side) for side in zip(*groups, strict=True)]
    met = tuple((int(np.isfinite(side).sum()), len(side)) for side in pooled)
    if len(instances) == 1:
        before, after = map(typical, pooled)
        low, high = shift_interval(pooled[0], pooled[1], level)
        gain = 0.0 if before == after else before - after
        return Reading(place, instances, gain, low, high, met, before, after)
    finite = np.concatenate(pooled)[np.isfinite(np.concatenate(pooled))]
    relative = bool((finite > 0).all() or (finite < 0).all())
    widths = [np.ptp(gauge.range(instance)[:, place.read]) or 1.0 for instance in instances]
    sizes = (abs(typical(old)) / width for width, (old, _) in zip(widths, groups, strict=True))
    relative &= bool(min(sizes) > _AS_GOOD_AS_ZERO)
    shares = []
    for width, (old, new) in zip(widths, groups, strict=True):
        old, new = old[: len(new)], new[: len(old)]
        shares.append(_gaps(old, new) / (np.where(old < inf, abs(old), 1) if relative else width))
    gaps = np.concatenate(shares)
    low, high = median_interval(gaps, level)
    return Reading(place, instances, typical(gaps), low, high, met, relative=relative)


def shift_interval(old: Floats, new: Floats, level: float = LEVEL) -> tuple[float, float]:
    """Return the shifts between two samples that the rank-sum test does not reject (Moses 1965)."""
    gaps, spread = np.sort(_gaps(old[:, None], new), axis=None), (len(old) + len(new) + 1) / 12
    outside = floor(len(gaps) / 2 + ndtri(level / 2) * sqrt(len(gaps) * spread) + 0.5)
    return _ends(gaps, outside)


def median_interval(gaps: Floats, level: float = LEVEL) -> tuple[float, float]:
    """Return the medians that the sign test does not reject."""
    chances = bdtr(np.arange(len(gaps)), len(gaps), 0.5)
    return _ends(np.sort(gaps), int((chances <= level / 2).sum()))


def share_interval(count: int, runs: int) -> tuple[float, float]:
    """Return Clopper and Pearson's 95% interval of a proportion."""
    low = betaincinv(count, runs - count + 1, LEVEL / 2) if count else 0.0
    high = betaincinv(count + 1, runs - count, 1 - LEVEL / 2) if count < runs else 1.0
    return float(low), float(high)


def _ends(ordered: Floats, rank: int) -> tuple[float, float]:
    return (float(ordered[rank - 1]), float(ordered[-rank])) if rank > 0 else (-inf, inf)


def _gaps(old: Floats, new: Floats) -> Floats:
    """Two runs that both miss the limits tie."""
    with np.errstate(invalid="ignore"):
        return np.where(old == new, 0.0, old - new)
