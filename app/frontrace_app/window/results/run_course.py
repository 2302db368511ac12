"""What a local search does as a run goes on: a schedule's stages, or each arm's share."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from frontrace.figures.picture import Key
from frontrace.figures.viewport import Span
from frontrace.results.portrait import Portrait
from frontrace_app.window.plots.canvas import Axis, Caption, Painted, Plot
from frontrace_app.window.plots.painting import pen, polyline, translucent
from frontrace_app.window.theme import colours

_EXPLORATIONS = ("all", "all_imp", "imp", "imp_ndom", "ndom")
_GAP = 6  # Pixels between two configurations.


class RunCourse(Plot):
    """A band for each configuration, coloured by exploration strategy. Hidden if none has one."""

    def __init__(self) -> None:
        super().__init__("The course of a run", "", None)
        self.portraits: list[Portrait] = []
        self._names, self._bands = Painted(self._paint_names), Painted(self._paint_bands)
        self._axis, self._label = Axis("bottom"), Caption()
        self._axis.set_span(Span(0, 100))
        self.canvas.addItem(self._names, 0, 0)
        for row, item in enumerate((self._bands, self._axis, self._label)):
            self.canvas.addItem(item, row, 1)
        self.hide()

    def set_portraits(self, portraits: Sequence[Portrait]) -> None:
        self.portraits = [each for each in portraits if each.stages or each.arm_use]
        self.setVisible(bool(self.portraits))
        scheduled, metrics = any(each.stages for each in self.portraits), self.fontMetrics()
        what = "Each stage's selection, exploration and perturbation" if scheduled else "Arm use"
        self._label.set_text(f"{what}, by % of the run")
        widest = max((metrics.horizontalAdvance(each.name) for each in self.portraits), default=0)
        self._names.setFixedWidth(min(widest, 160) + 12)
        stages = (stage.description for each in self.portraits for stage in each.stages)
        self.setAccessibleDescription("; ".join(stages) or what)
        self.setFixedHeight((6 if scheduled else 10) * metrics.height() + 16)
        self._restyle()

    def _restyle(self) -> None:
        arms = {arm for each in self.portraits for arm in each.arm_use}
        shown = [arm for arm in _EXPLORATIONS if arm in arms]
        self.legend.set_entries(None, [Key(a, "dot") for a in shown], [*map(_hue, shown)])
        self._show_content(bool(self.portraits))
        self.canvas.scene().update()

    def _rows(self, frame: QRectF) -> list[tuple[Portrait, QRectF]]:
        height = frame.height() / max(1, len(self.portraits))
        return [
            (each, QRectF(frame.left(), frame.top() + k * height, frame.width(), height - _GAP))
            for k, each in enumerate(self.portraits)
        ]

    def _paint_names(self, painter: QPainter, frame: QRectF) -> None:
        for each, row in self._rows(frame):
            self._write(painter, row, each.name)

    def _paint_bands(self, painter: QPainter, frame: QRectF) -> None:
        for each, row in self._rows(frame):
            for stage in each.stages:
                left, width = stage.start * row.width(), (stage.end - stage.start) * row.width()
                box = QRectF(row.left() + left, row.top(), width - 2, row.height())
                search = stage.configuration
                painter.setPen(pen(_hue(search.explor_strat)))
                painter.setBrush(translucent(_hue(search.explor_strat), 0.3))
                painter.drawRect(box)
                text = f"{search.select_strat} · {search.explor_strat} · {search.perturb_strat}"
                self._write(painter, box, text)
            painter.setPen(Qt.PenStyle.NoPen)
            tops = np.cumsum(list(each.arm_use.values()), axis=0)
            for arm, top in reversed(list(zip(each.arm_use, tops, strict=True))):
                x = np.linspace(row.left(), row.right(), len(top) + 1).repeat(2)
                y = row.bottom() - np.pad(top.repeat(2), 1) * row.height()
                painter.setBrush(QColor(_hue(arm)))
                painter.drawPolygon(polyline(np.column_stack((x, y))))

    def _write(self, painter: QPainter, box: QRectF, text: str) -> None:
        text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
        painter.setFont(self.font())
        painter.setPen(QColor(colours().ink))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine, text)


def _hue(exploration: str) -> str:
    return colours().serial(_EXPLORATIONS.index(exploration))
