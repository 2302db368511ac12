"""What a box plot shows of a sample (Tukey 1977)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from frontrace.arrays import Floats
from frontrace.figures.viewport import Span


@dataclass(frozen=True, slots=True, eq=False)
class Spread:
    """Quartiles, and whiskers to the furthest values within 1.5 interquartile ranges of them."""

    low: float
    lower_quartile: float
    median: float
    upper_quartile: float
    high: float
    outliers: Floats


def spreads(samples: Mapping[str, ArrayLike]) -> dict[str, Spread | None]:
    """Return the spread of each sample's finite values, or None where it has none."""
    return {name: _spread(np.asarray(values, np.float64)) for name, values in samples.items()}


def common_span(found: Iterable[Spread | None]) -> Span:
    """Return an axis that shows all of these."""
    return Span.around([end for s in found if s for end in (s.low, s.high, *s.outliers)])


def _spread(values: Floats) -> Spread | None:
    values = values[np.isfinite(values)]
    if not len(values):
        return None
    lower, median, upper = np.quantile(values, (0.25, 0.5, 0.75)).tolist()
    reach = 1.5 * (upper - lower)
    near = (lower - reach <= values) & (values <= upper + reach)
    low, high = float(values[near].min(initial=lower)), float(values[near].max(initial=upper))
    return Spread(low, lower, median, upper, high, values[~near])
