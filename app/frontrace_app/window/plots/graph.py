"""A plot of pyqtgraph's items, between two axes."""

import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from frontrace.figures import Span, Viewport
from frontrace_app.window.plots.canvas import Axis, Caption, Plot


class Graph(Plot):
    """Items in `area` are in the data's units, or their logarithms on a log axis."""

    def __init__(self, name: str, empty_text: str, parent: QWidget | None = None) -> None:
        super().__init__(name, empty_text, parent)
        self.area = pg.ViewBox(enableMouse=False, enableMenu=False)
        self.area.disableAutoRange()
        self._viewport = Viewport(Span(0, 1), Span(0, 1))
        self._x_axis, self._y_axis = Axis("bottom"), Axis("left")
        self._x_label, self._y_label = Caption(), Caption(upright=True)
        for column, item in enumerate((self._y_label, self._y_axis, self.area)):
            self.canvas.addItem(item, 0, column)
        self.canvas.addItem(self._x_axis, 1, 2)
        self.canvas.addItem(self._x_label, 2, 2)
        self._y_axis.linkToView(self.area)
        self._y_axis.setGrid(100)
        self._y_axis.setStyle(tickAlpha=100)
        self._y_axis.setZValue(self.area.zValue() - 1)

    def _set_axes(self, viewport: Viewport, x_label: str, y_label: str) -> None:
        self._viewport = viewport
        self.area.setRange(xRange=viewport.x.ends, yRange=viewport.y.ends, padding=0)
        self._x_axis.set_span(viewport.x)
        self._y_axis.set_span(viewport.y)
        self._x_label.set_text(x_label)
        self._y_label.set_text(y_label)
