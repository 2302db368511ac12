"""Controls for looking at three or more objectives through a slice."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QSlider, QWidget

from frontrace import Objective
from frontrace.attainment import Box
from frontrace.quantities import readable
from frontrace.results import Slice
from frontrace_app.window.widgets import column, combo, fill_combo, label, row

_STEPS = 200


class SliceControls(QWidget):
    """Picks the two objectives on show, and how good any others must be."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._objectives: tuple[Objective, ...] = ()
        self._box: Box | None = None
        self.across = combo("Objective across", lambda: self._picked(self.across))
        self.up = combo("Objective up", lambda: self._picked(self.up))
        self.sliders: list[QSlider] = []
        self._labels: list[QLabel] = []
        self._grid = QGridLayout()
        pickers = row(label("Show", wrap=False), self.across, label("and", wrap=False), self.up)
        self.setLayout(row(column(pickers, 1), (self._grid, 1)))
        self.hide()

    def set_space(self, objectives: tuple[Objective, ...], box: Box) -> None:
        self._box = box
        if objectives != self._objectives:
            self._objectives = objectives
            for picker, current in ((self.across, 0), (self.up, 1)):
                fill_combo(picker, ((o.name, k) for k, o in enumerate(objectives)), current)
            for widget in (*self.sliders, *self._labels):
                widget.deleteLater()
            self._labels = [label(wrap=False) for _ in objectives]
            self.sliders = [self._new_slider(k) for k in range(len(objectives))]
        self.setVisible(len(objectives) > 2)
        self._describe()

    def slice(self) -> Slice | None:
        if self._box is None:
            return None
        units = np.array([[slider.value() / _STEPS for slider in self.sliders]])
        axes = self.across.currentIndex(), self.up.currentIndex()
        return Slice(axes, tuple(self._box.from_unit(units)[0].tolist()))

    def _new_slider(self, k: int) -> QSlider:
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setAccessibleName(f"The worst {self._objectives[k].name} to count")
        slider.setRange(0, _STEPS)
        slider.setValue(_STEPS // 2)
        slider.valueChanged.connect(self._changed)
        self._labels[k].setMinimumWidth(170)
        self._grid.addWidget(self._labels[k], k, 0)
        self._grid.addWidget(slider, k, 1)
        return slider

    def _picked(self, picker: QWidget) -> None:
        if (taken := self.across.currentIndex()) == self.up.currentIndex():
            (self.up if picker is self.across else self.across).setCurrentIndex(0 if taken else 1)
        self._changed()

    def _changed(self) -> None:
        self._describe()
        self.moved.emit()

    def _describe(self) -> None:
        cut = self.slice()
        assert cut
        for k, objective in enumerate(self._objectives):
            limit = "at least" if objective.maximise else "at most"
            self._labels[k].setText(f"with {objective.name} {limit} {readable(cut.at[k])}")
            self._labels[k].setVisible(k not in cut.axes)
            self.sliders[k].setVisible(k not in cut.axes)
