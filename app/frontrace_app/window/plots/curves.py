"""Step curves, such as the best score so far or quality over time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from frontrace.arrays import Floats
from frontrace.figures import Chart, Curve, Key, Span, Viewport
from frontrace_app.window.plots.graph import Graph
from frontrace_app.window.plots.painting import translucent
from frontrace_app.window.theme import colours

_CELLS = 1000  # Along each axis. A cell shows one point, so drawing takes a bounded time.


class CurvePlot(Graph):
    """Curves on shared axes."""

    picked = Signal(float)
    """The x at which the user clicked."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__("Curves", "Progress will appear here once runs finish.", parent)
        self.chart = Chart((), "", "")
        self._names: list[str] = []
        self._tables: list[Floats] = []  # Rows x and y, then low and high if there is a band.
        self._items: list[_CurveItems] = []
        self._cursor = pg.InfiniteLine()
        self._cursor.hide()
        self.area.addItem(self._cursor)
        self.canvas.scene().sigMouseClicked.connect(self._clicked)
        self.setMinimumSize(220, 140)

    def set_curves(
        self, curves: Sequence[Curve], x_label: str, y_label: str, *, log_x: bool = False
    ) -> None:
        """Show these curves instead of the last. A legend names them if there are several."""
        chart = Chart(tuple(curves), x_label, y_label, (log_x, False))
        self.set_chart(chart, legend=len(curves) > 1)

    def set_chart(self, chart: Chart, *, legend: bool = True) -> None:
        self.chart = chart
        self._names = [curve.name for curve in chart.curves] if legend else []
        self._tables = [curve.table() for curve in chart.curves]
        self._set_axes(chart.viewport(), chart.x_label, chart.y_label)
        names = ", ".join(curve.name for curve in chart.curves)
        self.setAccessibleDescription(f"{chart.y_label} against {chart.x_label}: {names}")
        self._restyle()
        self._show_content(any(np.isfinite(table[1:]).any() for table in self._tables))

    def set_cursor(self, x: float | None) -> None:
        """Mark one value of x with an upright line."""
        self._cursor.setVisible(x is not None)
        if x is not None:
            self._cursor.setPos(float(self._viewport.x.scaled(x).clip(*self._viewport.x.ends)))

    def _clicked(self, event: Any) -> None:
        x = self.area.mapSceneToView(event.scenePos()).x()
        self.picked.emit(10**x if self._viewport.x.log else x)

    def _restyle(self) -> None:
        hues = [colours().serial(self.chart.colour_of(n)) for n in range(len(self._tables))]
        keys = [Key(name, "solid") for name in self._names]
        self.legend.set_entries(None, keys, hues[: len(keys)])
        self._cursor.setPen(colours().muted)
        while len(self._items) < len(self._tables):
            self._items.append(_CurveItems(self.area, len(self._items)))
        for items in self._items:
            items.clear()
        for items, table, hue in zip(self._items, self._tables, hues, strict=False):
            show = items.show_dots if self.chart.marks == "dots" else items.show_steps
            show(table, self._viewport, hue)


class _CurveItems:
    """The items of one numbered curve. Earlier curves lie on top, and bands under every line."""

    def __init__(self, area: pg.ViewBox, number: int) -> None:
        self._line, self._low, self._high = (pg.PlotCurveItem(connect="finite") for _ in range(3))
        self._band = pg.FillBetweenItem(self._low, self._high)
        self._dots = pg.ScatterPlotItem(pen=None, size=4)
        for item, layer in ((self._band, 0), (self._line, 1), (self._dots, 1)):
            area.addItem(item)
            item.setZValue(layer + 1 / (number + 2))

    def clear(self) -> None:
        for item in (self._line, self._band, self._dots):
            item.hide()

    def show_dots(self, table: Floats, viewport: Viewport, hue: str) -> None:
        x, y = table[:2, np.isfinite(table[1])]
        cells = _cells(viewport.x, x) * 4 * _CELLS + _cells(viewport.y, y)
        _, kept = np.unique(cells, return_index=True)
        brush = translucent(hue, 0.75)
        self._dots.setData(_near(viewport.x, x[kept]), _near(viewport.y, y[kept]), brush=brush)
        self._dots.show()

    def show_steps(self, table: Floats, viewport: Viewport, hue: str) -> None:
        kept = np.diff(_cells(viewport.x, table[0]), append=np.inf) > 0  # The last in each cell.
        kept[:1] = True
        x, ys = _near(viewport.x, table[0, kept]), viewport.y.scaled(table[1:, kept])
        y, *band = np.where(np.isfinite(ys), ys, ys[0]).repeat(2, axis=1)
        low, high = viewport.x.ends
        treads = np.column_stack((x, np.append(x[1:], x[-1:] + (high - low) / 100))).ravel()
        self._line.setData(treads, y, pen=pg.mkPen(hue, width=2), connect="finite")
        self._line.show()
        if band:
            for edge, values in zip((self._low, self._high), band, strict=True):
                edge.setData(treads, values, connect="finite")
            self._band.setBrush(translucent(hue, 0.16))
            self._band.show()


def _cells(span: Span, values: Floats) -> Floats:
    cells: Floats = (span.fractions(values).clip(-1, 2) * _CELLS).round()
    return cells


def _near(span: Span, values: Floats) -> Floats:
    """Return values on the axis's scale, with those far outside it brought closer."""
    return span.scaled(values).clip(*span.part(-1, 2).ends)
