"""One frame of a picture on screen. It reports the mouse in fractions of itself."""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsSceneWheelEvent

Place = tuple[float, float]
"""A position in a panel, from (0, 0) at its lower left to (1, 1) at its upper right."""


class Painted(pg.GraphicsWidget):  # type: ignore[misc]
    """A cell of the canvas that `draw` paints, given a painter and the cell's frame."""

    def __init__(self, draw: Callable[[QPainter, QRectF], None]) -> None:
        super().__init__()
        self._draw = draw

    def boundingRect(self) -> QRectF:
        return QRectF(self.rect().adjusted(-1, -1, 2, 2))

    def paint(self, painter: QPainter, *_: object) -> None:
        # Whole pixels on screen, so that the image is copied and never resampled.
        origin = self.scenePos()
        shift = QPointF(origin.toPoint()) - origin
        frame = QRectF(shift, self.size().toSize())
        painter.setClipRect(frame.adjusted(0, 0, 1, 1), Qt.ClipOperation.IntersectClip)
        self._draw(painter, frame)


class PanelItem(Painted):
    """A painted frame that takes the mouse."""

    pointed = Signal(object)
    """The place under the pointer, or None once it has left."""
    boxed = Signal(object, object, bool)
    """Two corners of a dragged box, and whether the button has been released."""
    panned = Signal(float, float)
    wheeled = Signal(object, float)
    """A place, and the notches turned there."""
    clicked = Signal(object)
    double_clicked = Signal()

    def hoverEvent(self, event: Any) -> None:
        self.pointed.emit(None if event.isExit() else self._place(event.pos()))

    def mouseClickEvent(self, event: Any) -> None:
        if event.double():
            event.accept()
            self.double_clicked.emit()
        elif event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self.clicked.emit(self._place(event.pos()))

    def mouseDragEvent(self, event: Any) -> None:
        event.accept()
        if event.button() == Qt.MouseButton.LeftButton:
            start, end = self._place(event.buttonDownPos()), self._place(event.pos())
            self.boxed.emit(start, end, event.isFinish())
        else:
            moved = event.pos() - event.lastPos()
            self.panned.emit(-moved.x() / self.width(), moved.y() / self.height())

    def wheelEvent(self, event: QGraphicsSceneWheelEvent) -> None:
        self.wheeled.emit(self._place(event.pos()), event.delta() / 120)

    def _place(self, point: QPointF) -> Place:
        return inside((point.x() / self.width(), 1 - point.y() / self.height()))


def inside(place: Place) -> Place:
    """Return the nearest place within the panel."""
    return min(max(place[0], 0.0), 1.0), min(max(place[1], 0.0), 1.0)
