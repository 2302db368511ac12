"""Step curves, such as the best score so far or quality over time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from frontrace.arrays import Floats
from frontrace.figures.picture import Key
from frontrace.figures.viewport import Span, Viewport
from frontrace_app.window.plots.canvas import Axis, Caption, Painted, Plot
from frontrace_app.window.plots.painting import pen, polyline, translucent
from frontrace_app.window.theme import colours


@dataclass(frozen=True, slots=True, eq=False)
class Curve:
    """Values `y`, each holding from its ascending `x` until the next, with an optional band.

    Values that are not finite leave a gap.
    """

    name: str
    x: ArrayLike
    y: ArrayLike
    low: ArrayLike | None = None
    high: ArrayLike | None = None


class CurvePlot(Plot):
    """Curves on shared axes. Painting takes time in proportion to its width, not to the data."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__("Curves", "Progress will appear here once runs finish.", parent)
        self._names: list[str] = []
        self._tables: list[Floats] = []  # Rows x and y, then low and high if there is a band.
        self._viewport = Viewport(Span(0, 1), Span(0, 1))
        self._x_axis, self._y_axis = Axis("bottom"), Axis("left")
        self._x_label, self._y_label = Caption(), Caption(upright=True)
        self._area = Painted(self._paint)
        for column, item in enumerate((self._y_label, self._y_axis, self._area)):
            self.canvas.addItem(item, 0, column)
        self.canvas.addItem(self._x_axis, 1, 2)
        self.canvas.addItem(self._x_label, 2, 2)
        self.setMinimumSize(220, 140)

    def set_curves(
        self, curves: Sequence[Curve], x_label: str, y_label: str, *, log_x: bool = False
    ) -> None:
        """Show these curves instead of the last. A legend names them if there are several."""
        self._names = [curve.name for curve in curves]
        self._tables = [_table(curve) for curve in curves]
        xs = np.concatenate([[], *(table[0] for table in self._tables)])
        ys = np.concatenate([[], *(table[1:].ravel() for table in self._tables)])
        log_x = log_x and bool((xs > 0).any())
        self._viewport = Viewport(Span.around(xs[xs > 0] if log_x else xs, log_x), Span.around(ys))
        self._x_axis.set_span(self._viewport.x)
        self._y_axis.set_span(self._viewport.y)
        self._x_label.set_text(x_label)
        self._y_label.set_text(y_label)
        self.setAccessibleDescription(f"{y_label} against {x_label}: " + ", ".join(self._names))
        self._restyle()
        self._show_content(bool(np.isfinite(ys).any()))

    def _restyle(self) -> None:
        keys = [Key(name, "solid") for name in self._names] if len(self._names) > 1 else []
        self.legend.set_entries(None, keys, [colours().serial(n) for n in range(len(keys))])
        self._area.update()

    def _paint(self, painter: QPainter, frame: QRectF) -> None:
        painter.setPen(pen(translucent(colours().frame, 0.4)))
        for place, _ in self._y_axis.places():
            y = frame.bottom() - place * frame.height()
            painter.drawLine(QLineF(frame.left(), y, frame.right(), y))
        ratio = painter.device().devicePixelRatioF()
        # Last to first, so that the first curve lies on top, and every band under every line.
        numbered = list(enumerate(self._tables))[::-1]
        pieces = [(n, piece) for n, table in numbered for piece in self._steps(table, frame, ratio)]
        painter.setPen(Qt.PenStyle.NoPen)
        for number, (x, _, *band) in pieces:
            if band:
                painter.setBrush(translucent(colours().serial(number), 0.16))
                outline = np.append(x, x[::-1]), np.append(band[0], band[1][::-1])
                painter.drawPolygon(polyline(np.column_stack(outline)))
        for number, (x, y, *_) in pieces:
            painter.setPen(pen(colours().serial(number), 2))
            painter.drawPolyline(polyline(np.column_stack((x, y))))

    def _steps(self, table: Floats, frame: QRectF, ratio: float) -> list[Floats]:
        """Return each unbroken stretch of a table as the vertices of its steps, in `frame`."""
        x = np.rint(self._viewport.x.fractions(table[0]).clip(0, 1) * frame.width() * ratio)
        shown = np.diff(x, append=np.inf) > 0  # The last value in each column of pixels.
        shown[:1] = True
        x = frame.left() + x[shown] / ratio
        up = self._viewport.y.fractions(table[1:, shown])
        ys = frame.bottom() - np.rint(up * frame.height() * ratio) / ratio
        ys[1:] = np.where(np.isfinite(ys[1:]), ys[1:], ys[0])
        treads = np.column_stack((x, np.append(x[1:], x[-1:] + 4))).ravel()
        vertices = np.vstack((treads, ys.repeat(2, axis=1)))
        breaks = np.flatnonzero(np.diff(np.isfinite(vertices[1]), prepend=False, append=False))
        return [vertices[:, start:stop] for start, stop in breaks.reshape(-1, 2)]


def _table(curve: Curve) -> Floats:
    band = [] if curve.low is None or curve.high is None else [curve.low, curve.high]
    table = np.array([curve.x, curve.y, *band], np.float64)
    return table[:, np.isfinite(table[0])]
