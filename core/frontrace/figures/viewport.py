"""The part of objective space that a plot shows, and how it maps to the plot's frame."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from frontrace.arrays import Floats

Range = tuple[float, float]
View = tuple[Range, Range]
"""The low and high end of x, then of y, in the user's units."""
Log = tuple[bool, bool]
Shape = tuple[int, int]
"""Rows and columns of pixels."""

_FINEST = 1e-9  # Narrowest range relative to its values: pixel centres stay distinct floats.
_MARGIN = 2.0  # How far one can stray from the home range, in multiples of it.


@dataclass(frozen=True, slots=True)
class Span:
    """The visible range of one axis. Fractions run from 0 at `low` to 1 at `high`."""

    low: float
    high: float
    log: bool = False

    @classmethod
    def around(cls, values: ArrayLike, log: bool = False) -> "Span":
        """Return a span that holds the finite values, with a margin."""
        finite = np.asarray(values, np.float64)
        finite = finite[np.isfinite(finite)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
        if high - low <= _FINEST * abs(high):
            margin = abs(high) / 20 or 1.0
            low, high = low - margin, high + margin
        return cls(low, high, log).part(-0.04, 1.04)

    @property
    def ends(self) -> Range:
        """Both ends on the axis's own scale: their decimal logarithms, if it is logarithmic."""
        if self.log:
            return float(np.log10(self.low)), float(np.log10(self.high))
        return self.low, self.high

    def scaled(self, values: ArrayLike) -> Floats:
        """Return values on the axis's own scale. Those that a log axis lacks are minus infinity."""
        array = np.asarray(values, np.float64)
        with np.errstate(divide="ignore"):
            return np.log10(np.maximum(array, 0.0)) if self.log else array

    def fractions(self, values: ArrayLike) -> Floats:
        """Return where values lie."""
        low, high = self.ends
        with np.errstate(divide="ignore", over="ignore"):
            return (self.scaled(values) - low) / (high - low)

    def values(self, fractions: ArrayLike) -> Floats:
        """Return the values at fractions of the range."""
        low, high = self.ends
        scaled = low + np.asarray(fractions, np.float64) * (high - low)
        return 10.0 ** np.clip(scaled, -300, 300) if self.log else scaled

    def centres(self, pixels: int) -> Floats:
        """Return the value at the centre of each pixel."""
        return self.values((np.arange(pixels) + 0.5) / pixels)

    def part(self, start: float, stop: float) -> "Span":
        """Return the span between two fractions, which may lie outside this one."""
        low, high = self.values((start, stop)).tolist()
        return Span(low, high, self.log)

    def moved(self, start: float, stop: float, home: "Span") -> "Span":
        """Return `part`, kept near `home`. A zoom too deep to draw leaves the span as it is."""
        wanted = self.part(start, stop)
        size = max(abs(wanted.low), abs(wanted.high), 0 if self.log else home.high - home.low)
        if wanted.high - wanted.low < _FINEST * size:
            return self
        start, stop = home.fractions((wanted.low, wanted.high)).tolist()
        if start >= -_MARGIN and stop <= 1 + _MARGIN:
            return wanted
        width = min(stop - start, 1 + 2 * _MARGIN)
        start = min(max(start, -_MARGIN), 1 + _MARGIN - width)
        return home.part(start, start + width)


@dataclass(frozen=True, slots=True)
class Viewport:
    """The visible ranges of both axes."""

    x: Span
    y: Span

    @classmethod
    def of(cls, view: View, log: Log) -> "Viewport":
        """Return the viewport that shows `view`."""
        return cls(Span(*view[0], log[0]), Span(*view[1], log[1]))

    @property
    def view(self) -> View:
        """Both ranges, in the user's units."""
        return (self.x.low, self.x.high), (self.y.low, self.y.high)

    @property
    def log(self) -> Log:
        """Whether each axis is logarithmic."""
        return self.x.log, self.y.log

    def fractions(self, area: View) -> View:
        """Return where an area lies, cut off just outside the frame so that it can be drawn."""
        left, right = self.x.fractions(area[0]).clip(-0.1, 1.1).tolist()
        bottom, top = self.y.fractions(area[1]).clip(-0.1, 1.1).tolist()
        return (left, right), (bottom, top)
