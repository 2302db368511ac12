"""The plans of three or more objectives, as lines across an axis for each."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from frontrace.arrays import Floats
from frontrace.quantities import readable
from frontrace_app.window.plots.painting import pen, polyline, translucent
from frontrace_app.window.theme import colours
from frontrace_app.window.views.plans.scatter import Marks, badge

_MOST_LINES = 400
_REACH = 12  # Pixels.
_USAGE = "Higher up is better. Click a line, or drag a handle up to set a limit."


class Parallel(QWidget):
    picked = Signal(int)
    limit_dragged = Signal(int, float)

    def __init__(self) -> None:
        super().__init__(accessibleName="The best plans", accessibleDescription=_USAGE)
        self.setMinimumSize(300, 160)
        self._marks: Marks
        self._dragged: int | None = None
        self._worst = self._best = np.empty(0)

    def set_marks(self, marks: Marks) -> None:
        self._marks, points = marks, marks.plans.points
        maximise = [each.maximise for each in marks.plans.objectives]
        low, high = points.min(axis=0), points.max(axis=0)
        self._worst, self._best = np.where(maximise, low, high), np.where(maximise, high, low)
        self.update()

    def pixels_of(self, points: Floats) -> tuple[Floats, Floats]:
        """Return where the axes stand, and the height of each point on each."""
        frame, span = self._frame(), self._best - self._worst
        shares = np.where(span, (points - self._worst) / np.where(span, span, 1), 0.5).clip(0, 1)
        across = frame.left() + (np.arange(len(span)) + 0.5) * frame.width() / len(span)
        return across, frame.bottom() - shares * frame.height()

    def _frame(self) -> QRectF:
        line = self.fontMetrics().height()
        return QRectF(self.rect()).adjusted(0, 2 * line + 14, 0, -2 * line - 16)

    def _handles(self) -> list[QPointF]:
        pairs = zip(self._marks.plans.objectives, self._worst, strict=True)
        limits = [self._marks.limits.get(each.name, worst) for each, worst in pairs]
        return list(map(QPointF, *self.pixels_of(np.array(limits))))

    def _drawn(self, accepted: bool) -> list[int]:
        """Return lines from all through the order, since more would only be a blot."""
        found = np.flatnonzero(self._marks.accepted == accepted)
        drawn: list[int] = found[:: 1 + len(found) // _MOST_LINES].tolist()
        return drawn

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        near = [(at - handle).manhattanLength() < 1.5 * _REACH for handle in self._handles()]
        self._dragged = near.index(True) if any(near) else None
        if self._dragged is None and (lines := self._drawn(True)):
            across, heights = self.pixels_of(self._marks.plans.points[lines])
            gaps = [abs(np.interp(at.x(), across, each) - at.y()) for each in heights]
            if min(gaps) < _REACH:
                self.picked.emit(lines[int(np.argmin(gaps))])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (k := self._dragged) is not None:
            share = (self._frame().bottom() - event.position().y()) / self._frame().height()
            self.limit_dragged.emit(k, self._worst[k] + share * (self._best[k] - self._worst[k]))

    def paintEvent(self, event: QPaintEvent) -> None:
        marks, palette = self._marks, colours()
        inside = self._drawn(True)
        strength = min(0.8, max(0.2, 30 / max(1, len(inside))))
        layers = (
            (self._drawn(False), pen(translucent(palette.frame, 0.35), 0)),
            (inside, pen(translucent(palette.hues["neutral"], strength), 0)),
            (list(marks.letters), pen(palette.ink, 1.5)),
            ([] if marks.current is None else [marks.current], pen(palette.series[3], 3)),
        )
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(palette.paper))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for lines, stroke in layers:
                painter.setPen(stroke)
                across, heights = self.pixels_of(marks.plans.points[lines])
                for each in heights:
                    painter.drawPolyline(polyline(np.column_stack([across, each])))
            self._paint_axes(painter)
            for position, letter in marks.letters.items():
                across, up = self.pixels_of(marks.plans.points[position])
                badge(painter, QPointF(across[0] - 22, up[0]), letter, False)

    def _paint_axes(self, painter: QPainter) -> None:
        palette, frame, line = colours(), self._frame(), self.fontMetrics().height()
        width = frame.width() / len(self._best)

        def write(text: str, middle: float, top: float, colour: str, room: float = width) -> None:
            short = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(room))
            painter.setPen(QColor(colour))
            box = QRectF(middle - room / 2, top, room, line)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, short)

        for k, handle in enumerate(self._handles()):
            x, fine = handle.x(), abs(self._best[k] - self._worst[k]) / 10
            write(self._marks.plans.objectives[k].name, x, 6, palette.ink)
            write(readable(self._best[k], fine), x, 8 + line, palette.muted)
            write(readable(self._worst[k], fine), x, frame.bottom() + 8, palette.muted)
            painter.setPen(pen(palette.muted))
            painter.drawLine(QPointF(x, frame.top()), QPointF(x, frame.bottom()))
            refused = QRectF(x - 4, handle.y(), 8, frame.bottom() - handle.y())
            painter.fillRect(refused, translucent(palette.muted, 0.4))
            painter.setPen(pen(palette.ink, 1.5))
            painter.setBrush(QColor(palette.paper))
            painter.drawRoundedRect(QRectF(x - 11, handle.y() - 4, 22, 8), 4, 4)
        write(_USAGE, frame.center().x(), self.height() - line - 4, palette.muted, frame.width())
