"""The legend under a plot. Its entries wrap onto further lines where the plot is narrow."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from frontrace.figures import BINS, Key, Scale
from frontrace_app.window.plots.painting import pen
from frontrace_app.window.theme import colours

_SYMBOL = 28  # Widths in pixels.
_BIN = 34
_GAP = 18
_LONGEST_LABEL = 280
_MARGIN = 10


@dataclass(frozen=True, slots=True)
class _Layout:
    scale: QRectF
    keys: list[QRectF]
    height: int


class Legend(QWidget):
    """A scale of shades, if any, and keys beside or below it."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Legend")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._scale: Scale | None = None
        self._keys: Sequence[Key] = ()
        self._hues: Sequence[str] = ()

    def set_entries(
        self, scale: Scale | None, keys: Sequence[Key], hues: Sequence[str] = ()
    ) -> None:
        """Show these entries. `hues`, if given, replace the colours of the keys' roles."""
        if (scale, keys, hues) == (self._scale, self._keys, self._hues):
            return
        self._scale, self._keys, self._hues = scale, keys, hues
        words = ([scale.caption] if scale else []) + [key.label for key in keys]
        self.setAccessibleDescription(". ".join(words))
        self.setFixedHeight(self._arrange().height)
        self.update()

    def is_empty(self) -> bool:
        """Return whether there is nothing to explain."""
        return not (self._scale or self._keys)

    def sizeHint(self) -> QSize:
        return QSize(200, self.minimumHeight())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setFixedHeight(self._arrange().height)

    def paintEvent(self, event: QPaintEvent) -> None:
        layout = self._arrange()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().paper))
            painter.setFont(self._font())
            if self._scale:
                self._draw_scale(painter, self._scale, layout.scale)
            for index, (key, room) in enumerate(zip(self._keys, layout.keys, strict=True)):
                hue = self._hues[index] if self._hues else colours().hue(key.role)
                _draw_symbol(painter, key, hue, QPointF(room.left(), round(room.center().y())))
                _write(painter, room.adjusted(_SYMBOL, 0, 0, 0), key.label, colours().ink)

    def _font(self) -> QFont:
        font = QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * 0.92)
        return font

    def _arrange(self) -> _Layout:
        """Place the keys in columns two deep beside the scale, or else in lines below it."""
        metrics = QFontMetricsF(self._font())
        line, room = round(metrics.height()) + 3, self.width() - 2 * _MARGIN
        widths = [
            min(_SYMBOL + min(metrics.horizontalAdvance(key.label) + 2, _LONGEST_LABEL), room)
            for key in self._keys
        ]
        scale = QRectF(0, 4, 0, 0)
        if self._scale:
            width = max(metrics.horizontalAdvance(self._scale.caption) + 2, (BINS + 1) * _BIN)
            scale = QRectF(0, 4, min(width, room), 2 * line + 12)
            columns = [max(widths[n : n + 2]) + _GAP for n in range(0, len(widths), 2)]
            spare = room - width - sum(columns) - _GAP
            if columns and spare >= 0:
                scale.moveLeft(round(_MARGIN + spare / 2))
                left = scale.right() + 2 * _GAP
                keys = [
                    QRectF(left + sum(columns[: n // 2]), 6 + n % 2 * (line + 2), width, line)
                    for n, width in enumerate(widths)
                ]
                return _Layout(scale, keys, round(scale.bottom()) + 4)
            scale.moveLeft(round((self.width() - scale.width()) / 2))
        lines: list[list[float]] = []
        for width in widths:
            if not lines or sum(lines[-1]) + width > room:
                lines.append([])
            lines[-1].append(width + _GAP)
        keys = []
        for number, row in enumerate(lines):
            left = round((self.width() - sum(row) + _GAP) / 2)
            top = scale.bottom() + number * line
            keys += [QRectF(left + sum(row[:n]), top, w - _GAP, line) for n, w in enumerate(row)]
        return _Layout(scale, keys, round(scale.bottom()) + len(lines) * line + 4)

    def _draw_scale(self, painter: QPainter, scale: Scale, room: QRectF) -> None:
        line = (room.height() - 12) / 2
        centred = Qt.AlignmentFlag.AlignCenter
        _write(painter, room.adjusted(0, 0, 0, -line - 12), scale.caption, colours().ink, centred)
        strip = QRectF(round(room.center().x() - BINS * _BIN / 2), room.top() + line, 0, 12)
        strip.setWidth(BINS * _BIN)
        height = strip.height() / len(scale.roles)
        for row, role in enumerate(scale.roles):
            for n, shade in enumerate(colours().shades(role)):
                cell = QRectF(strip.left() + n * _BIN, strip.top() + row * height, _BIN, height)
                painter.fillRect(cell, QColor(shade))
        painter.setPen(QColor(colours().frame))
        painter.drawRect(strip)
        for fraction, label in scale.labels:
            centre = strip.left() + strip.width() * fraction
            place = QRectF(centre - 40, strip.bottom(), 80, line)
            _write(painter, place, label, colours().muted, centred)


def _write(
    painter: QPainter,
    room: QRectF,
    text: str,
    colour: str,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignVCenter,
) -> None:
    metrics = QFontMetricsF(painter.font())
    painter.setPen(QColor(colour))
    shortened = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, room.width())
    painter.drawText(room, align | Qt.TextFlag.TextSingleLine, shortened)


def _draw_symbol(painter: QPainter, key: Key, hue: str, start: QPointF) -> None:
    patch = QRectF(start.x() + 2, start.y() - 5, _SYMBOL - 12, 10)
    painter.save()
    match key.symbol:
        case "dot":
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(hue))
            painter.drawEllipse(patch.center(), 3.5, 3.5)
        case "patch":
            painter.fillRect(patch, QColor(colours().shades(key.role)[3]))
        case "outline":
            half = patch.adjusted(0, 0, -patch.width() / 2 - 1, 0)
            for role in ("left", "right"):
                painter.setPen(pen(colours().outlines[role]))
                painter.setBrush(QColor(colours().shades(role)[1]))
                painter.drawRect(half)
                half.moveRight(patch.right())
        case "box":
            painter.setPen(pen(colours().muted, 1, "dotted"))
            painter.drawRect(patch)
        case line:
            painter.setPen(pen(hue, 1 if hue == colours().ink else 2, line))
            painter.drawLine(start, start + QPointF(_SYMBOL - 8, 0))
    painter.restore()
