"""Curves on shared axes, as a value that the window and the saved figures both draw."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from frontrace.arrays import Floats
from frontrace.figures.palette import Hue
from frontrace.figures.table import Row
from frontrace.figures.viewport import Log, Span, View, Viewport


@dataclass(frozen=True, slots=True, eq=False)
class Curve:
    """Values `y`, each holding from its ascending `x` until the next, with an optional band.

    Values that are not finite leave a gap. Without a `colour`, its position gives one.
    """

    name: str
    x: ArrayLike
    y: ArrayLike
    low: ArrayLike | None = None
    high: ArrayLike | None = None
    colour: Hue | None = None

    def table(self) -> Floats:
        """Return the rows x and y, then low and high if there is a band."""
        band = [] if self.low is None or self.high is None else [self.low, self.high]
        table = np.array([self.x, self.y, *band], np.float64)
        return table[:, np.isfinite(table[0])]


@dataclass(frozen=True, slots=True, eq=False)
class Chart:
    """Curves on shared axes.

    Attributes
    ----------
    view
        The ranges to show. By default, everything.
    """

    curves: tuple[Curve, ...]
    x_label: str
    y_label: str
    log: Log = (False, False)
    marks: Literal["steps", "dots"] = "steps"
    view: View | None = None

    def colour_of(self, position: int) -> Hue:
        """Return a curve's hue, for `Palette.serial`."""
        colour = self.curves[position].colour
        return position if colour is None else colour

    def viewport(self) -> Viewport:
        tables = [curve.table() for curve in self.curves]
        xs, ys = self.view or (
            np.concatenate([[], *(table[0] for table in tables)]),
            np.concatenate([[], *(table[1:].ravel() for table in tables)]),
        )
        return Viewport(_span(np.asarray(xs), self.log[0]), _span(np.asarray(ys), self.log[1]))

    def rows(self) -> Iterator[Row]:
        band = ["low", "high"] if any(curve.low is not None for curve in self.curves) else []
        yield ["name", self.x_label, self.y_label, *band]
        for curve in self.curves:
            yield from ([curve.name, *values] for values in curve.table().T.tolist())


def _span(values: Floats, log: bool) -> Span:
    positive = values[(values > 0) & (values < np.inf)]
    return Span.around(positive, True) if log and len(positive) else Span.around(values)
