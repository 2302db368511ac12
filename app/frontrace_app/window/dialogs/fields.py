"""The pieces of a form that both dialogs use."""

import os
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from msgspec import structs
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QFormLayout,
    QFrame,
    QLabel,
    QLayout,
    QLineEdit,
    QScrollArea,
    QWidget,
)

from frontrace import FrontraceError, Objective
from frontrace_app.window.icons import icon
from frontrace_app.window.widgets import button, column, combo, fill_combo, holder, label, row

ARCHIVES = "Archives (*.h5)"

W = TypeVar("W", bound=QWidget)


def named(widget: W, name: str) -> W:
    """Give a widget the name that screen readers announce."""
    widget.setAccessibleName(name)
    return widget


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    """Return labelled fields."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(8)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for text, field in rows:
        layout.addRow(text, field)
    return layout


def line(name: str, changed: Callable[[], object], placeholder: str = "") -> QLineEdit:
    """Return a text field that calls `changed` when the user, not the program, changes it."""
    widget = named(QLineEdit(placeholderText=placeholder), name)
    widget.textEdited.connect(lambda _: changed())
    return widget


def tab_through(*widgets: QWidget) -> None:
    for first, second in pairwise(widgets):
        QWidget.setTabOrder(first, second)


class PathField(QWidget):
    """The name of a file to write. It follows proposals until the user gives one."""

    changed = Signal()

    def __init__(self, name: str, suffix: str, kinds: str) -> None:
        super().__init__()
        self._suffix, self._kinds = suffix, kinds
        self._proposal = Path.cwd() / f"untitled{suffix}"
        self.chosen = False
        self.edit = line(name, self._edited)
        self.browse = button("Browse…", self._browse, accessibleName=f"Browse for: {name}")
        self.setLayout(row((self.edit, 1), self.browse))
        self.setFocusProxy(self.edit)

    @property
    def path(self) -> Path:
        """A bare name is taken to be beside the proposal, which also stands in for no name."""
        text = self.edit.text().strip()
        if not text:
            return self._proposal
        path = self._proposal.parent / os.path.expanduser(text)  # noqa: PTH111
        return path if path.suffix or not path.name else path.with_suffix(self._suffix)

    def propose(self, path: Path) -> None:
        if not self.chosen:
            self._proposal = path
            self.edit.setText(str(path))
            self.edit.setPlaceholderText(str(path))

    def _edited(self) -> None:
        self.chosen = True
        self.changed.emit()

    def _browse(self) -> None:
        title, quiet = self.edit.accessibleName(), QFileDialog.Option.DontConfirmOverwrite
        name, _ = QFileDialog.getSaveFileName(self, title, str(self.path), self._kinds, "", quiet)
        if name:
            self.edit.setText(name)
            self._edited()


class Notice(QWidget):
    """One sentence on what stands in the way, or on what happens next."""

    def __init__(self) -> None:
        super().__init__()
        self._icon, self._label = QLabel(), label()
        self._icon.setPixmap(icon("mdi6.alert-outline", "right").pixmap(18))
        self._icon.hide()
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._label.setMinimumSize(1, 2 * self.fontMetrics().lineSpacing())
        self.setLayout(row(self._icon, (self._label, 1)))

    @property
    def text(self) -> str:
        return self._label.text()

    def say(self, text: str, *, problem: bool = False) -> None:
        self._label.setText(text if len(text) < 600 else f"{text[:300]} … {text[-250:]}")
        self._icon.setVisible(problem)

    def fail(self, error: Exception) -> None:
        """Show an expected error. Any other is a bug, and is raised."""
        if not isinstance(error, FrontraceError | OSError):
            raise error
        self.say(str(error), problem=True)


class ObjectiveList(QScrollArea):
    """A name and a direction for each objective. Their other settings are kept."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName("Objectives")
        self._shown: Sequence[Objective] = ()
        self.rows: list[tuple[QLineEdit, QComboBox]] = []

    @property
    def objectives(self) -> tuple[Objective, ...]:
        return tuple(
            structs.replace(old, name=name.text(), maximise=direction.currentIndex() == 1)
            for old, (name, direction) in zip(self._shown, self.rows, strict=True)
        )

    def set_objectives(self, objectives: Sequence[Objective], after: QWidget) -> None:
        """Show these objectives, which the Tab key reaches from `after`."""
        if tuple(objectives) == self.objectives:
            return
        self._shown, self.rows = objectives, []
        for number, objective in enumerate(objectives, 1):
            name = line(f"Name of objective {number}", self.changed.emit)
            name.setText(objective.name)
            direction = combo(f"Direction of objective {number}", self.changed.emit, 14)
            fill_combo(direction, [("Lower is better", 0), ("Higher is better", 1)], 0)
            direction.setCurrentIndex(objective.maximise)
            self.rows.append((name, direction))
        self.setWidget(holder(column(*(row((name, 1), way) for name, way in self.rows), 1)))
        tab_through(after, *(widget for pair in self.rows for widget in pair))
