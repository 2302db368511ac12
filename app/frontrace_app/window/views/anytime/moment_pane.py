"""The fronts at one moment of the runs."""

from dataclasses import replace
from itertools import combinations

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from frontrace.arrays import Floats
from frontrace.figures import Chart
from frontrace.metrics import written
from frontrace.results import Study
from frontrace_app.window.plots.curves import CurvePlot
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.widgets import column, combo, fill_combo, label, row


class MomentPane(QWidget):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.finder = Latest(self)
        self.chart: Chart | None = None
        self._study: Study | None = None
        self._hues: list[int] = []
        self._times: Floats = np.zeros(1)
        self.plot, self.caption = CurvePlot(), label(wrap=False)
        self.plot.setAccessibleName("The fronts at the time cursor")
        self.plot.set_empty_text("No run has found anything by this time.")
        self.caption.setMinimumWidth(self.fontMetrics().horizontalAdvance("Fronts at 0,000,000"))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(0)
        self.slider.setAccessibleName("Time cursor")
        self.slider.valueChanged.connect(self._find)
        self.pair = combo("Objectives on show", self._find, 8)
        self.setLayout(column((self.plot, 1), row(self.caption, (self.slider, 1), self.pair)))

    @property
    def time(self) -> float:
        return float(self._times[self.slider.value()])

    def move_to(self, time: float) -> None:
        self.slider.setValue(int(np.abs(self._times - time).argmin()))

    def set_study(self, study: Study, times: Floats, hues: list[int]) -> None:
        """Show another study. The cursor keeps its time, or stays at the end if it was there."""
        time = times[-1] if self.slider.value() == self.slider.maximum() else self.time
        names = [objective.name for objective in study.contents.header.objectives]
        pairs = enumerate(combinations(names, 2))
        fill_combo(self.pair, ((f"{x} × {y}", k) for k, (x, y) in pairs), self.pair.currentData())
        self.pair.setVisible(len(names) > 2)
        self._study, self._times, self._hues = study, times, hues
        self.slider.setMaximum(len(times) - 1)
        self.move_to(time)
        self._find()

    def _find(self) -> None:
        if study := self._study:
            pairs = list(combinations(range(len(study.scale.fixed)), 2))
            time, axes = self.time, pairs[self.pair.currentData()]
            self.caption.setText(f"Fronts at {written(time)}")
            self.finder.request(lambda: study.fronts_chart(time, axes), self._show)
            self.moved.emit()

    def _show(self, chart: Chart) -> None:
        curves = zip(chart.curves, self._hues, strict=True)
        self.chart = chart = replace(chart, curves=tuple(replace(c, colour=k) for c, k in curves))
        self.plot.set_chart(chart, legend=False)
