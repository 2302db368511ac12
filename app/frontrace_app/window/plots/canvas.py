"""What every plot is built from: a themed canvas, axes with round ticks, and plain captions."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QVBoxLayout, QWidget

from frontrace.figures import Role, Span, level_ticks, ticks
from frontrace_app.window.plots.legend import Legend
from frontrace_app.window.theme import colours, restyles


class Plot(QWidget):
    """A pyqtgraph canvas over a legend, or a sentence while there is nothing to show."""

    def __init__(self, name: str, empty_text: str, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.canvas = pg.GraphicsLayoutWidget()
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.setAcceptDrops(False)
        self.canvas.ci.setSpacing(0)
        self.canvas.ci.setContentsMargins(6, 6, 14, 2)
        self.legend = Legend()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.canvas, 1)
        layout.addWidget(self.legend)
        self._empty_text = empty_text
        self._show_content(False)
        self.canvas.setBackground(colours().paper)

    def set_empty_text(self, text: str) -> None:
        """Set the sentence that says what to do while there is nothing to show."""
        self._empty_text = text
        self.update()

    def _show_content(self, shown: bool) -> None:
        self.canvas.setVisible(shown)
        self.legend.setVisible(shown and not self.legend.is_empty())

    def _restyle(self) -> None:
        """Draw again in the current colours."""

    def changeEvent(self, event: QEvent) -> None:
        if restyles(event):
            self.canvas.setBackground(colours().paper)
            for item in self.canvas.scene().items():
                if isinstance(item, Axis):
                    item.restyle()
            self._restyle()
        super().changeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(colours().paper))
            if self.canvas.isHidden():
                painter.setPen(QColor(colours().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(16, 4, -16, -4), flags, self._empty_text)


class Axis(pg.AxisItem):  # type: ignore[misc]
    """An axis whose labels are round numbers that differ at any zoom."""

    def __init__(self, orientation: str) -> None:
        super().__init__(orientation, maxTickLength=4)
        self._span = Span(0.0, 1.0)
        self._neighbours = (False, False)
        self._labels: dict[float, str] = {}
        self._metrics = QFontMetricsF(self.font())
        self.setStyle(tickAlpha=255, hideOverlappingLabels=False)
        if orientation == "bottom":
            self.setHeight(self._metrics.height() + 8)
        self.restyle()

    def restyle(self) -> None:
        """Take the current colours."""
        self.setPen(QPen(Qt.PenStyle.NoPen))
        self.setTickPen(colours().frame)
        self.setTextPen(colours().muted)

    def set_neighbours(self, left: bool, right: bool) -> None:
        """Say which ends touch another axis, so that labels keep clear of it."""
        self._neighbours = (left, right)
        self.setRange(*self._span.ends)

    def set_span(self, span: Span, least_width: float = 0) -> None:
        """Show `span`. An upright axis widens to fit its labels."""
        if span != self._span:
            self._span = span
            self.setRange(*span.ends)
        if self.orientation == "left":
            width = max(self.width_for(span), least_width)
            if width != self.minimumWidth():
                self.setWidth(width)

    def width_for(self, span: Span) -> int:
        """Return the width that an upright axis needs for any labels of `span`."""
        labels = [label for _, label in ticks(span, 1, lambda _: 0)]
        return round(max(map(self._metrics.horizontalAdvance, labels), default=0)) + 14

    def tickValues(self, *_: float) -> list[tuple[float, list[float]]]:
        if self.orientation == "left":
            found = ticks(self._span, self.height(), lambda _: 2.2 * self._metrics.height())
        else:
            width = self._metrics.horizontalAdvance
            found = level_ticks(self._span, self.width(), width, self._neighbours)
        self._labels = {float(self._span.scaled(value)): label for value, label in found}
        return [(1, list(self._labels))]

    def tickStrings(self, values: list[float], *_: float) -> list[str]:
        return [self._labels[value] for value in values]


class Caption(pg.GraphicsWidget):  # type: ignore[misc]
    """One line of plain text, shortened to fit. pyqtgraph's own labels would read it as HTML."""

    def __init__(self, *, upright: bool = False, bold: bool = False) -> None:
        super().__init__()
        self.text = ""
        self._role: Role | None = None
        self._upright = upright
        self._font = QFont(self.font())
        self._font.setBold(bold)
        thickness = round(QFontMetricsF(self._font).height()) + (10 if bold else 4)
        (self.setFixedWidth if upright else self.setFixedHeight)(thickness)

    def set_text(self, text: str, role: Role | None = None) -> None:
        """Show `text` in the hue of `role`."""
        if (text, role) != (self.text, self._role):
            self.text, self._role = text, role
            self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        room = QRectF(self.rect())
        if self._upright:
            painter.rotate(-90)
            room = QRectF(-room.height(), 0, room.height(), room.width())
        metrics = QFontMetricsF(self._font)
        text = metrics.elidedText(self.text, Qt.TextElideMode.ElideMiddle, room.width() - 4)
        painter.setFont(self._font)
        painter.setPen(QColor(colours().hue(self._role)))
        painter.drawText(room, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine, text)
