"""Configurations as points between two indicators, to click on."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from frontrace.arrays import Floats
from frontrace.figures.picture import Key
from frontrace.figures.viewport import Span
from frontrace_app.window.plots.canvas import Axis, Caption, Painted, Plot
from frontrace_app.window.plots.painting import pen, polyline, translucent
from frontrace_app.window.theme import colours

_REACH = 12  # Pixels within which a click counts.
_MOST_OTHERS = 3000


class TradeOffPlot(Plot):
    """The Pareto set as large points on a staircase, and the other configurations as small ones."""

    clicked = Signal(int, bool)
    """A point's position, and whether Ctrl or Shift was held."""

    def __init__(self) -> None:
        super().__init__("Configurations by their indicators", "Measuring…", None)
        self._points: Floats = np.empty((0, 2))
        self._size, self._spans = 0, (Span(0, 1), Span(0, 1))
        self._groups: Sequence[int] = ()
        self._group_names: Sequence[str] = ()
        self._marked: dict[int, str] = {}
        self._axes, self._labels = (
            (Axis("bottom"), Axis("left")),
            (Caption(), Caption(upright=True)),
        )
        self._area = Painted(self._paint)
        for column, item in enumerate((self._labels[1], self._axes[1], self._area)):
            self.canvas.addItem(item, 0, column)
        self.canvas.addItem(self._axes[0], 1, 2)
        self.canvas.addItem(self._labels[0], 2, 2)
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
        self._spans = x, y
        for axis, caption, span, text in zip(
            self._axes, self._labels, self._spans, labels, strict=False
        ):
            axis.set_span(span)
            caption.set_text(f"{text} (less is better)")
        self.setAccessibleDescription(f"{size} nondominated configurations of {len(points)}")
        self._show_content(bool(len(points)))
        self._area.update()

    def set_groups(self, groups: Sequence[int], names: Sequence[str]) -> None:
        """Colour each point by the number of its group; all alike if there are no names."""
        self._groups, self._group_names = groups, names
        self._restyle()

    def mark(self, names: dict[int, str]) -> None:
        """Ring and name some points."""
        self._marked = names
        self._area.update()

    def place(self, position: int) -> QPointF:
        """Return where a point is on the canvas."""
        return QPointF(self._area.mapToScene(*self._pixels(self._area.rect())[position]))

    def _pixels(self, frame: QRectF) -> Floats:
        across, up = (s.fractions(c) for s, c in zip(self._spans, self._points.T, strict=True))
        x, y = across.clip(-1, 2) * frame.width(), up.clip(-1, 2) * frame.height()
        return np.column_stack((frame.left() + x, frame.bottom() - y))

    def _click(self, event: Any) -> None:
        at = self._area.mapFromScene(event.scenePos())
        gaps = np.hypot(*(self._pixels(self._area.rect()) - (at.x(), at.y())).T)
        gaps[: self._size] -= _REACH / 3  # The large points lie on top.
        if len(gaps) and gaps.min() <= _REACH:
            held = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
            self.clicked.emit(int(gaps.argmin()), bool(event.modifiers() & held))

    def _restyle(self) -> None:
        keys = [Key(name, "dot") for name in self._group_names]
        self.legend.set_entries(None, keys, [colours().serial(k) for k in range(len(keys))])
        self._show_content(bool(len(self._points)))
        self._area.update()

    def _paint(self, painter: QPainter, frame: QRectF) -> None:
        palette, pixels = colours(), self._pixels(frame)
        painter.setPen(pen(translucent(palette.frame, 0.6)))
        painter.drawRect(frame)
        best = pixels[: self._size][np.argsort(pixels[: self._size, 0])]
        stairs = np.column_stack((best[:, 0], np.maximum.accumulate(best[:, 1]))).repeat(2, axis=0)
        stairs[1:-1:2, 0] = best[1:, 0]
        painter.setPen(pen(palette.muted))
        painter.drawPolyline(polyline(stairs))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for k in reversed(range(len(pixels))):
            hue = palette.serial(self._groups[k] if self._group_names else 0)
            large = k < self._size
            painter.setPen(pen(palette.ink) if large else Qt.PenStyle.NoPen)
            painter.setBrush(translucent(hue, 1 if large else 0.55))
            painter.drawEllipse(QPointF(*pixels[k]), *[6 if large else 3.2] * 2)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setFont(self.font())
        painter.setPen(pen(palette.ink, 1.5))
        for k, name in self._marked.items():
            if k < len(pixels):
                x, y = pixels[k]
                painter.drawEllipse(QPointF(x, y), 10, 10)
                width = self.fontMetrics().horizontalAdvance(name)
                left = x + 13 if x + 13 + width < frame.right() else x - 13 - width
                painter.drawText(QPointF(left, max(y - 7, frame.top() + 14)), name)
