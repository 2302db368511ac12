"""Box plots of one quantity for several configurations."""

from collections.abc import Mapping

from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter
from PySide6.QtWidgets import QWidget

from frontrace.figures.palette import Role
from frontrace.figures.spread import Spread, common_span, spreads
from frontrace_app.window.plots.canvas import Axis, Caption, Painted, Plot
from frontrace_app.window.plots.painting import pen, translucent
from frontrace_app.window.theme import colours

_LONGEST_NAME = 200  # Pixels.
_THICKEST_BOX = 30


class BoxPlot(Plot):
    """A horizontal box for each name, the first on top. It asks for a line of text for each."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__("Box plot", "Results will appear here once there are runs.", parent)
        self._spreads: dict[str, Spread | None] = {}
        self._roles: Mapping[str, Role] = {}
        self._span = common_span([])
        self._names, self._boxes = Painted(self._paint_names), Painted(self._paint_boxes)
        self._axis, self._label = Axis("bottom"), Caption()
        self.canvas.addItem(self._names, 0, 0)
        for row, item in enumerate((self._boxes, self._axis, self._label)):
            self.canvas.addItem(item, row, 1)

    def set_data(
        self,
        samples: Mapping[str, ArrayLike],
        label: str,
        roles: Mapping[str, Role] | None = None,
    ) -> None:
        """Show each named sample of the quantity `label`, in the hue of its role if it has one."""
        self._spreads, self._roles = spreads(samples), dict(roles or {})
        self._span = common_span(self._spreads.values())
        self._axis.set_span(self._span)
        self._label.set_text(label)
        metrics = self.fontMetrics()
        widest = max(map(metrics.horizontalAdvance, samples), default=0)
        self._names.setFixedWidth(min(widest, _LONGEST_NAME) + 14)
        self.setMinimumHeight((len(samples) + 4) * metrics.height())
        medians = [f"{name}: {s.median:.4g}" for name, s in self._spreads.items() if s]
        self.setAccessibleDescription(f"Median {label}. " + "; ".join(medians))
        self._show_content(bool(medians))
        self.canvas.scene().update()

    def _rows(self, frame: QRectF) -> list[QRectF]:
        height = frame.height() / max(len(self._spreads), 1)
        tops = (frame.top() + row * height for row in range(len(self._spreads)))
        return [QRectF(frame.left(), top, frame.width(), height) for top in tops]

    def _paint_names(self, painter: QPainter, frame: QRectF) -> None:
        painter.setFont(self.font())
        painter.setPen(QColor(colours().ink))
        metrics = QFontMetricsF(self.font())
        flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        for name, row in zip(self._spreads, self._rows(frame.adjusted(0, 0, -8, 0)), strict=True):
            text = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, row.width())
            painter.drawText(row, flags | Qt.TextFlag.TextSingleLine, text)

    def _paint_boxes(self, painter: QPainter, frame: QRectF) -> None:
        painter.setPen(pen(translucent(colours().frame, 0.4)))
        for place, _ in self._axis.places():
            x = frame.left() + place * frame.width()
            painter.drawLine(QLineF(x, frame.top(), x, frame.bottom()))
        for (name, spread), row in zip(self._spreads.items(), self._rows(frame), strict=True):
            if spread is not None:
                self._paint_box(painter, spread, self._roles.get(name, "neutral"), row)

    def _paint_box(self, painter: QPainter, spread: Spread, role: Role, row: QRectF) -> None:
        values = spread.low, spread.lower_quartile, spread.median, spread.upper_quartile
        places = self._span.fractions((*values, spread.high, *spread.outliers))
        across = (row.left() + places * row.width()).round().tolist()
        low, lower, median, upper, high, *outliers = across
        y, half = round(row.center().y()), round(min(0.6 * row.height(), _THICKEST_BOX) / 2)
        painter.setPen(pen(colours().hue(role)))
        painter.drawLine(QLineF(low, y, high, y))
        for end in (low, high):
            painter.drawLine(QLineF(end, y - half // 2, end, y + half // 2))
        painter.setBrush(QColor(colours().shades(role)[1]))
        painter.drawRect(QRectF(lower, y - half, upper - lower, 2 * half))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for x in set(outliers):
            painter.drawEllipse(QPointF(x, y + 0.5), 2.5, 2.5)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(pen(colours().ink, 2))
        painter.drawLine(QLineF(median, y - half, median, y + half + 1))
