"""What a plot shows, as one immutable value that the window and the figure writer both draw."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.figures.marks import Dots, Line, Staircase
from frontrace.figures.palette import BINS, Role, bins
from frontrace.figures.viewport import Log, Range, Shape, Span, View, Viewport
from frontrace.objectives import Objective

Raster = Callable[[Range, Range, Shape, Log], Floats]
"""Exact values in [-1, 1] at the pixel centres of any view. Row 0 is the lowest."""

_PERCENTAGES = ((0.0, "0"), (0.2, "20"), (0.4, "40"), (0.6, "60"), (0.8, "80"), (1.0, "100%"))


@dataclass(frozen=True, slots=True, eq=False)
class Shading:
    """A function of objective space. Panels that share one have it computed once.

    Attributes
    ----------
    name
        What the values are.
    critical
        Values larger than this, of either sign, are outlined.
    rectangles
        Gives the exact (k, 5) regions as x0, y0, x1, y1 and value, where they are few enough.
    shows_all
        Leave only zero blank, and give each of the other bins a quarter of the values above it.
    """

    name: str
    raster: Raster
    critical: float | None = None
    rectangles: Callable[[], Floats] | None = None
    shows_all: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Panel:
    """One frame of a picture.

    Attributes
    ----------
    role
        The side that the panel is about.
    positive, negative
        The hues of the shading's values of each sign. None leaves them blank.
    """

    title: str
    role: Role | None = None
    shading: Shading | None = None
    positive: Role | None = None
    negative: Role | None = None
    curves: tuple[Staircase, ...] = ()
    dots: tuple[Dots, ...] = ()

    def hues(self) -> list[tuple[int, Role]]:
        """Return each sign that is shaded, with its role."""
        return [(sign, role) for sign, role in ((1, self.positive), (-1, self.negative)) if role]


@dataclass(frozen=True, slots=True)
class Scale:
    """The legend of the shading: a strip of bins for each role, over (fraction, text) labels."""

    caption: str
    roles: tuple[Role, ...]
    labels: tuple[tuple[float, str], ...] = _PERCENTAGES


@dataclass(frozen=True, slots=True)
class Key:
    """One entry of the legend."""

    label: str
    symbol: Line | Literal["dot", "patch", "outline", "box"]
    role: Role | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Shaded:
    """A shading in one view: each pixel's signed bin, and whether it is beyond noise."""

    bins: NDArray[np.int8]
    beyond: NDArray[np.int8] | None  # The sign of the value where it is, otherwise 0.


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    """One panel, or two that touch and share their axes. All is in the user's units and signs.

    Attributes
    ----------
    extent
        The range of the data.
    box
        The area that scores are measured in.
    scale, keys
        The legend.
    """

    objectives: tuple[Objective, Objective]
    extent: View
    box: View | None
    panels: tuple[Panel, ...]
    scale: Scale | None = None
    keys: tuple[Key, ...] = ()

    @property
    def log_possible(self) -> Log:
        """Whether each axis can be logarithmic."""
        return self.extent[0][0] > 0, self.extent[1][0] > 0

    def axis_labels(self, brief: bool = False) -> tuple[str, str]:
        """Return the objectives' names with their directions. The second is read upwards."""
        lower, higher = ("", "") if brief else ("lower is ", "higher is ")
        x, y = (
            f"{each.name}  ({higher}better →)"
            if each.maximise
            else f"{each.name}  (← {lower}better)"
            for each in self.objectives
        )
        return x, y

    def home(self, log: Log = (False, False)) -> Viewport:
        """Return the view of all the data, and of the box unless that would dwarf them."""
        box = self.box or self.extent
        x, y = (_home(self.extent[i], box[i], log[i] and self.log_possible[i]) for i in (0, 1))
        return Viewport(x, y)

    def viewport(self, view: View | None, log: Log) -> Viewport:
        """Return the viewport of `view`, or of the home view. Log axes stay above zero."""
        home = self.home(log)
        if view is None:
            return home
        spans = []
        for (low, high), whole in zip(view, (home.x, home.y), strict=True):
            start = whole.low if whole.log and low <= 0 else low
            spans.append(Span(start, high, whole.log) if start < high else whole)
        return Viewport(*spans)

    def checked_viewport(self, view: View | None, log: Log) -> Viewport:
        """Return `viewport` for a user's request, or say why it cannot be drawn."""
        for axis, wanted, possible in zip(self.objectives, log, self.log_possible, strict=True):
            if wanted and not possible:
                raise InputError(f"{axis.name} has values of zero or less. Use a linear axis.")
        if view is not None and not all(0 < high - low < np.inf for low, high in view):
            raise InputError(f"Cannot draw the ranges {view}. Give finite limits, low first.")
        return self.viewport(view, log)

    def shade(self, viewport: Viewport, shape: Shape) -> list[Shaded | None]:
        """Return the shading of each panel. Row 0 is the lowest."""
        done: dict[Shading | None, Shaded] = {}
        for shading in {panel.shading for panel in self.panels if panel.shading}:
            values = shading.raster(*viewport.view, shape, viewport.log)
            beyond = None
            if shading.critical is not None:
                limit = shading.critical + 1e-12
                beyond = (values > limit).view(np.int8) - (values < -limit).view(np.int8)
            found = np.ceil(values * (BINS - 1)) if shading.shows_all else bins(values)
            done[shading] = Shaded(found.astype(np.int8, copy=False), beyond)
        return [done.get(panel.shading) for panel in self.panels]


def _home(data: Range, box: Range, log: bool) -> Span:
    places = Span.around(data, log).fractions(box)
    near = [end for end, place in zip(box, places, strict=True) if -1 <= place <= 2]
    return Span.around([*data, *near], log)
