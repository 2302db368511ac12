"""Staircases and points, reduced to what the pixels of a view can show."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from frontrace.arrays import Floats
from frontrace.figures.palette import Role
from frontrace.figures.viewport import Shape, Viewport

Line = Literal["solid", "dashed", "dotted"]

DASHES: dict[Line, tuple[float, ...]] = {"solid": (), "dashed": (6, 4), "dotted": (1.5, 2.5)}
"""The lengths of dash and gap, in line widths."""

FEW_DOTS = 2000
"""With more points than this in view, they are drawn smaller."""


@dataclass(frozen=True, slots=True, eq=False)
class Staircase:
    """The boundary of what some points attain. Its `corners` are (n, 2), sorted by x."""

    name: str
    corners: Floats
    maximise: tuple[bool, bool]
    line: Line = "solid"
    role: Role | None = None

    def path(self, viewport: Viewport, shape: Shape) -> Floats:
        """Return (k, 2) vertices in pixels from the lower left, running out of the frame.

        The path follows the edges of the attained pixels, so it has at most two vertices a column.
        """
        rows, columns = shape
        if not len(self.corners):
            return np.empty((0, 2))
        x, y = self.corners.T
        centres = viewport.x.centres(columns)
        if self.maximise[0]:
            corner = np.searchsorted(x, centres, "left")
        else:
            corner = np.searchsorted(x, centres, "right") - 1
        heights = y.take(corner, mode="clip")
        heights[(corner < 0) | (corner == len(x))] = -np.inf if self.maximise[1] else np.inf
        outside = 10 + rows // 50
        heights = np.rint(viewport.y.fractions(heights).clip(-1, 2) * rows)
        heights = heights.clip(-outside, rows + outside)
        steps = np.flatnonzero(np.diff(heights)) + 1
        across = np.concatenate(([-outside], steps.repeat(2), [columns + outside]))
        return np.column_stack((across, heights[np.append(0, steps)].repeat(2)))


class Dots:
    """Points of one colour, ordered once so that a view of a million takes milliseconds."""

    def __init__(self, name: str, points: Floats, role: Role | None) -> None:
        self.name = name
        self.role = role
        self.points = np.asfortranarray(points[np.argsort(points[:, 0])])
        upwards = np.argsort(self.points[:, 1])
        self._heights = self.points[upwards, 1]
        self._ranks = np.empty_like(upwards)
        self._ranks[upwards] = np.arange(len(upwards))

    def pixels(self, viewport: Viewport, shape: Shape) -> NDArray[np.bool_]:
        """Return which pixels hold a point. Row 0 is the lowest."""
        rows, columns = shape
        by_x = np.searchsorted(self.points[:, 0], viewport.x.values(np.linspace(0, 1, columns + 1)))
        by_y = np.searchsorted(self._heights, viewport.y.values(np.linspace(0, 1, rows + 1)))
        # Two extra rows take the points below and above the view.
        in_row = np.diff(by_y, prepend=0, append=len(self.points))
        row = np.arange(rows + 2, dtype=np.uint16).repeat(in_row)
        place = (np.arange(columns) * (rows + 2)).repeat(np.diff(by_x))
        place += row.take(self._ranks[by_x[0] : by_x[-1]])
        held = np.zeros(columns * (rows + 2), np.bool_)
        held[place] = True
        return held.reshape(columns, rows + 2).T[1:-1]
