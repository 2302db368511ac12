"""A limit on each objective, by slider or by typing."""

import re
from contextlib import suppress
from functools import partial
from math import isfinite

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSlider, QWidget

from frontrace.quantities import readable
from frontrace.results import SolutionSet
from frontrace_app.window.widgets import label, tip

_STEPS = 200
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


class Limits(QWidget):
    """`values` holds the worst value accepted in each objective that has a limit, by name."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.values: dict[str, float] = {}
        self.sliders: list[QSlider] = []
        self.fields: list[QLineEdit] = []
        self._plans: SolutionSet | None = None
        self._ends: list[list[float]] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(2)

    def set_plans(self, plans: SolutionSet) -> None:
        """Span the plans' ranges."""
        if self._plans is None or self._plans.objectives != plans.objectives:
            self.values = {}
            self._build(plans)
        self._plans = plans
        self._ends = [[float(values.min()), float(values.max())] for values in plans.points.T]
        self._show()

    def drag(self, k: int, value: float) -> None:
        """Set a limit to a round value, or lift it at the worse end of the range."""
        assert self._plans
        (low, high), maximise = self._ends[k], self._plans.objectives[k].maximise
        rounded = float(readable(value, (high - low) / 20).replace(",", ""))
        if value <= low if maximise else value >= high:
            self._set(k, None)
        else:
            self._set(k, min(max(rounded, low), high))

    def _build(self, plans: SolutionSet) -> None:
        for old in self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            old.hide()
            old.deleteLater()
        self.sliders, self.fields = [], []
        across = 1 + (len(plans.objectives) > 4)
        for k, objective in enumerate(plans.objectives):
            bound = "at least" if objective.maximise else "at most"
            room = 170 // across
            short = self.fontMetrics().elidedText(objective.name, Qt.TextElideMode.ElideRight, room)
            name = label(f"{short} {bound}", wrap=False)
            name.setToolTip(tip(objective.name))
            slider = QSlider(Qt.Orientation.Horizontal)
            slider.setMaximum(_STEPS)
            slider.setInvertedAppearance(objective.maximise)  # Its filled part is what is accepted.
            slider.setInvertedControls(objective.maximise)
            slider.valueChanged.connect(partial(self._slide, k))
            field = QLineEdit(placeholderText="any", alignment=Qt.AlignmentFlag.AlignRight)
            field.setFixedWidth(self.fontMetrics().horizontalAdvance("0,000,000") + 14)
            field.editingFinished.connect(partial(self._read, k))
            for place, widget in enumerate((name, slider, field)):
                widget.setAccessibleName(f"{objective.name} {bound}")
                self._grid.addWidget(widget, k // across, 3 * (k % across) + place)
            self.sliders.append(slider)
            self.fields.append(field)

    def _slide(self, k: int, step: int) -> None:
        assert self._plans
        best, worst = self._ends[k][:: -1 if self._plans.objectives[k].maximise else 1]
        self.drag(k, worst if step == _STEPS else best + (worst - best) * step / _STEPS)

    def _read(self, k: int) -> None:
        if self.fields[k].isModified():
            text = self.fields[k].text().strip()
            text = text.replace(",", "" if _THOUSANDS.fullmatch(text) else ".")
            with suppress(ValueError):
                if not text or isfinite(float(text)):
                    self._set(k, float(text) if text else None)
            self._show()

    def _set(self, k: int, value: float | None) -> None:
        assert self._plans
        name = self._plans.objectives[k].name
        self.values = {key: old for key, old in self.values.items() if key != name}
        self.values |= {} if value is None else {name: value}
        self._show()
        self.changed.emit()

    def _show(self) -> None:
        assert self._plans
        controls = zip(self._plans.objectives, self._ends, self.sliders, self.fields, strict=True)
        for objective, (low, high), slider, field in controls:
            value = self.values.get(objective.name)
            field.setText("" if value is None else f"{value:,.12g}")
            field.setCursorPosition(0)
            share = 1.0
            if value is not None and high > low:
                gap = high - value if objective.maximise else value - low
                share = min(max(gap / (high - low), 0), 1)
            slider.setEnabled(high > low)
            if not slider.isSliderDown():
                slider.blockSignals(True)
                slider.setValue(round(_STEPS * share))
                slider.blockSignals(False)
