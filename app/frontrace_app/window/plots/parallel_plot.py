"""Parallel coordinates whose lines can be picked."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from frontrace.arrays import Floats
from frontrace.figures import Parallel
from frontrace_app.window.plots.painting import pen, translucent
from frontrace_app.window.theme import colours, restyles

_NEAR = 8  # Pixels.
_INACTIVE = -0.1


class ParallelPlot(QWidget):
    """The table beside it offers the same choices to the keyboard."""

    picked = Signal(int)
    """A row of the diagram."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Parallel coordinates")
        self.setMinimumHeight(150)
        self.diagram: Parallel | None = None
        self.marked: Collection[int] = ()
        self._background = QPixmap()

    def set_diagram(self, diagram: Parallel) -> None:
        self.diagram, self._background = diagram, QPixmap()
        self.update()

    def mark(self, rows: Collection[int]) -> None:
        self.marked = rows
        self.update()

    def places(self) -> tuple[Floats, Floats]:
        """Return each axis's x, and each line's y on it, in pixels."""
        assert self.diagram
        count = len(self.diagram.dimensions)
        xs = (np.arange(count) + 0.5) * self.width() / count
        return xs, self._heights(np.nan_to_num(self.diagram.units, nan=_INACTIVE))

    def _heights(self, units: Floats) -> Floats:
        top = 2 * self.fontMetrics().height() + 4
        return top + (1 - units) / (1 - _INACTIVE) * (self.height() - top - 8)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.diagram and len(self.diagram.units):
            (xs, ys), at = self.places(), event.position()
            gaps = np.abs([np.interp(at.x(), xs, line) - at.y() for line in ys])
            if gaps.min() <= _NEAR:
                self.picked.emit(int(gaps.argmin()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._background = QPixmap()

    def changeEvent(self, event: QEvent) -> None:
        if restyles(event):
            self._background = QPixmap()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.diagram is None:
            return
        xs, ys = self.places()
        if self._background.isNull():
            self._background = self._paint_all(self.diagram, xs, ys)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._background)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(colours().hues["right"], 2.5))
            for marked in self.marked:
                painter.drawLines(_lines(xs, ys[marked]))
            self._paint_labels(painter, self.diagram, xs)

    def _paint_all(self, diagram: Parallel, xs: Floats, ys: Floats) -> QPixmap:
        ratio, palette = self.devicePixelRatioF(), colours()
        pixmap = QPixmap(self.size() * ratio)
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(QColor(palette.paper))
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for line, rank in zip(ys[::-1], diagram.ranks[::-1].tolist(), strict=True):
                strength = min(1, 0.12 + 3 / len(ys) + 0.7 * (1 - rank) ** 3)
                painter.setPen(pen(translucent(palette.hues["neutral"], strength), 0))
                painter.drawLines(_lines(xs, line))
        return pixmap

    def _paint_labels(self, painter: QPainter, diagram: Parallel, xs: Floats) -> None:
        palette, metrics = colours(), self.fontMetrics()
        room, height = self.width() / len(xs) - 6, metrics.height()
        top, bottom = self._heights(np.array([1.0, 0.0])).tolist()
        for x, dimension in zip(xs.tolist(), diagram.dimensions, strict=True):
            painter.setPen(QColor(palette.muted))
            painter.drawLine(QLineF(x, top, x, bottom))
            for unit, text in dimension.ticks.items():
                short = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(room - 8))
                y = float(self._heights(np.array(unit)))
                box = QRectF(x + 3, y - height / 2, metrics.horizontalAdvance(short) + 4, height)
                box.moveRight(min(box.right(), self.width()))
                painter.fillRect(box, translucent(palette.paper, 0.8))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, short)
            painter.setPen(QColor(palette.ink))
            name = metrics.elidedText(dimension.name, Qt.TextElideMode.ElideMiddle, int(room))
            painter.drawText(
                QRectF(x - room / 2, 6, room, height), Qt.AlignmentFlag.AlignCenter, name
            )


def _lines(xs: Floats, ys: Floats) -> list[QLineF]:
    if len(xs) == 1:
        return [QLineF(xs[0] - 60, ys[0], xs[0], ys[0])]
    return [QLineF(*a, *b) for a, b in pairwise(zip(xs.tolist(), ys.tolist(), strict=True))]
