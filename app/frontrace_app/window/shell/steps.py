"""The path through the work, as a row of buttons."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QButtonGroup, QToolButton, QWidget

from frontrace.storage import Contents
from frontrace_app.window.icons import icon
from frontrace_app.window.widgets import label, row


class Step(NamedTuple):
    title: str
    tip: str
    applies: Callable[[Contents], bool] = lambda _: True
    done: Callable[[Contents], bool] = lambda _: False


STEPS = {
    "set_up": Step("Set up", "The problem and its objectives", done=lambda _: True),
    "tune": Step(
        "Tune",
        "Search for better settings",
        lambda contents: contents.scenario is not None,
        lambda contents: contents.is_up_to_date and bool(contents.stages[-1].ending),
    ),
    "answer": Step(
        "Answer",
        "Say which results you would rather have",
        lambda contents: len(contents.axes) > 1,
        lambda contents: bool(contents.scoring.entries),
    ),
    "decide": Step(
        "Decide",
        "What you gain, what it costs, and the plan to take",
        done=lambda contents: contents.header.decision is not None,
    ),
    "evidence": Step("Evidence", "Every configuration, instance and indicator"),
}
*PATH, APART = STEPS


def next_step(contents: Contents) -> str:
    """Return the step at which there is most to do."""
    if contents.scenario:
        return "decide" if STEPS["tune"].done(contents) else "tune"
    unasked = STEPS["answer"].applies(contents) and not STEPS["answer"].done(contents)
    return "answer" if unasked else "decide"


class StepBar(QWidget):
    def __init__(self, show: Callable[[str], None]) -> None:
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        self._arrows = {name: label("›", "hint", wrap=False) for name in PATH[1:]}
        self._state: list[tuple[bool, bool]] = []
        layout, group = row(1), QButtonGroup(self)
        for name, step in STEPS.items():
            self.buttons[name] = made = QToolButton()
            made.setObjectName("step")
            made.setText(step.title)
            made.setToolTip(step.tip)
            made.setCheckable(True)
            made.setIconSize(QSize(20, 20))
            made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            made.clicked.connect(partial(lambda name, *_: show(name), name))
            group.addButton(made)
            if name == APART:
                layout.addStretch(1)
            elif name in self._arrows:
                layout.addWidget(self._arrows[name])
            layout.addWidget(made)
        self.buttons[APART].setIcon(icon("mdi6.chart-box-outline"))
        self.setLayout(layout)

    def fit(self, contents: Contents) -> None:
        """Leave out the steps that do not apply, number the others, and tick those done."""
        state = [(STEPS[name].applies(contents), STEPS[name].done(contents)) for name in PATH]
        if state == self._state:
            return
        self._state, number = state, 0
        for name in PATH:
            step, made = STEPS[name], self.buttons[name]
            for widget in (made, self._arrows.get(name, made)):
                widget.setVisible(step.applies(contents))
            number += step.applies(contents)
            done = step.done(contents)
            numbered = f"mdi6.numeric-{number}-circle-outline"
            made.setIcon(icon("mdi6.check-circle", "neutral") if done else icon(numbered))
            made.setAccessibleName(f"Step {number}: {step.title}" + ", done" * done)
