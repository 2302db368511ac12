"""Configurations as points between two indicators, to click on."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal

from frontrace.arrays import Floats
from frontrace.figures import Key, Span, Viewport
from frontrace_app.window.plots.graph import Graph
from frontrace_app.window.plots.painting import translucent
from frontrace_app.window.theme import colours

_REACH = 12  # Pixels within which a click counts.
_MOST_OTHERS = 3000


class TradeOffPlot(Graph):
    """The Pareto set as large points on a staircase, and the other configurations as small ones."""

    clicked = Signal(int, bool)
    """A point's position, and whether Ctrl or Shift was held."""

    def __init__(self) -> None:
        super().__init__("Configurations by their indicators", "Measuring…")
        self._points: Floats = np.empty((0, 2))
        self._size = 0
        self._groups: Sequence[int] = ()
        self._group_names: Sequence[str] = ()
        self._marked: dict[int, str] = {}
        self._stairs = pg.PlotCurveItem()
        self._others, self._best, self._rings = (
            pg.ScatterPlotItem(size=size, pen=None, brush=None) for size in (6.4, 12, 20)
        )
        self._names: list[pg.TextItem] = []
        for item in (self._stairs, self._others, self._best, self._rings):
            self.area.addItem(item)
        self.canvas.scene().sigMouseClicked.connect(self._click)
        self.setMinimumSize(260, 200)

    def set_points(
        self, points: Floats, size: int, labels: Sequence[str], everything: bool
    ) -> None:
        """Show (n, 2) points, of which the first `size` are the Pareto set.

        Unless `everything` is wanted, the view leaves out the worst.
        """
        self._points, self._size = points[: size + _MOST_OTHERS], size
        near = np.vstack((points[:size], points.min(axis=0), np.quantile(points, 0.7, axis=0)))
        x, y = (Span.around(c).part(-0.03, 1.03) for c in (points if everything else near).T)
        self._set_axes(Viewport(x, y), *(f"{text} (less is better)" for text in labels))
        self._groups, self._group_names = (), ()
        self.setAccessibleDescription(f"{size} nondominated configurations of {len(points)}")
        self._restyle()

    def set_groups(self, groups: Sequence[int], names: Sequence[str]) -> None:
        """Colour each point by the number of its group; all alike if there are no names."""
        self._groups, self._group_names = groups, names
        self._restyle()

    def mark(self, names: dict[int, str]) -> None:
        """Ring and name some points."""
        self._marked = names
        self._show_marks()

    def place(self, position: int) -> QPointF:
        """Return where a point is on the canvas."""
        return QPointF(self.area.mapViewToScene(QPointF(*self._points[position])))

    def _click(self, event: Any) -> None:
        at = self.area.mapSceneToView(event.scenePos())
        gaps = np.hypot(*((self._points - (at.x(), at.y())) / self.area.viewPixelSize()).T)
        gaps[: self._size] -= _REACH / 3  # The large points lie on top.
        if len(gaps) and gaps.min() <= _REACH:
            held = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
            self.clicked.emit(int(gaps.argmin()), bool(event.modifiers() & held))

    def _restyle(self) -> None:
        keys = [Key(name, "dot") for name in self._group_names]
        self.legend.set_entries(None, keys, [colours().serial(k) for k in range(len(keys))])
        self._show_content(bool(len(self._points)))
        palette, size = colours(), self._size
        best = self._points[:size][np.argsort(self._points[:size, 0])]
        x, y = best[:, 0].repeat(2), np.minimum.accumulate(best[:, 1]).repeat(2)
        self._stairs.setData(x[1:], y[:-1], pen=palette.muted)
        groups = self._groups[: len(self._points)] if keys else [0] * len(self._points)
        hues = {group: palette.serial(group) for group in set(groups)}
        solid = {group: pg.mkBrush(hue) for group, hue in hues.items()}
        faint = {group: pg.mkBrush(translucent(hue, 0.55)) for group, hue in hues.items()}
        self._best.setData(*self._points[:size].T, brush=[solid[g] for g in groups[:size]])
        self._best.setPen(palette.ink)
        self._others.setData(*self._points[size:].T, brush=[faint[g] for g in groups[size:]])
        self._show_marks()

    def _show_marks(self) -> None:
        marked = {k: name for k, name in self._marked.items() if k < len(self._points)}
        self._rings.setData(*self._points[list(marked)].T, pen=pg.mkPen(colours().ink, width=1.5))
        for item in self._names:
            self.area.removeItem(item)
        self._names = []
        for k, name in marked.items():
            x, y = self._points[k]
            to_left = self._viewport.x.fractions(x) > 0.7
            below = self._viewport.y.fractions(y) > 0.9
            item = pg.TextItem(f"  {name}  ", colours().ink, anchor=(int(to_left), int(not below)))
            item.setPos(x, y)
            self.area.addItem(item)
            self._names.append(item)
