"""The page that says what to run, and how to read what it prints."""

import shutil
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFileDialog, QSpinBox, QWidget

from frontrace import Objective
from frontrace.scenarios import PLACEHOLDER, Draft, TargetSettings, command_text, implied_objectives
from frontrace.spaces import shell_words
from frontrace_app.window.dialogs.fields import ObjectiveList, form, line, named
from frontrace_app.window.widgets import button, column, combo, fill_combo, label, row

_USUAL = ("{parameters}", "{instance}")
_GOALS = (
    ("What it prints: find out by trying", None),
    ("The least CPU time, as measured", "cpu"),
    ("The least wall-clock time, as measured", "wall"),
    ("One number that it prints, lowest or highest", "cost"),
    ("A front that it prints: one point a line", "front"),
    ("A trace that it prints: time, then objectives, for each improvement", "trace"),
)
_CLOCKS = ("cpu", "wall")
_COST = (Objective("cost"),)


class ProgramPage(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        edited = self.changed.emit
        self.command = line("Command", edited)
        self.command.editingFinished.connect(self._complete)
        choose = button("Choose…", self._choose_program, accessibleName="Choose a program")
        self.folder = line("Folder that the program runs in", edited)
        browse = button("Choose…", self._choose_folder, accessibleName="Choose its folder")
        self.success_codes = line("Exit statuses that mean success", edited, "0")
        self.deterministic = QCheckBox("The seed makes no difference to its result")
        self.deterministic.clicked.connect(self.changed)
        self.output = combo("What to tune for", self._output_picked)
        self.cost_after = line(
            "Text before the number",
            edited,
            "Its label, unless it is alone on the last line",
        )
        self.cost_after.textEdited.connect(self._show_rows)
        self._shown, self._labels = Draft(), label(role="hint")
        self.constraints = named(QSpinBox(maximum=100_000), "Number of constraints on a line")
        self.constraints.setToolTip("Numbers after the objectives. Above 0 is a violation.")
        self.constraints.valueChanged.connect(self.changed)
        self.solutions = QCheckBox("and the rest of the line is the solution")
        self.solutions.clicked.connect(self.changed)
        self._extras = row(self.constraints, label("constraints", wrap=False), self.solutions, 1)
        self.count = named(QSpinBox(maximum=99), "Number of objectives")
        self.count.setSpecialValueText("As many as it prints")
        self.count.valueChanged.connect(self._count_changed)
        self.objectives = ObjectiveList()
        self.objectives.changed.connect(self.changed)
        hint = (
            "Each run fills in {parameters}, {instance}, {seed} and {output}, a file for results."
        )
        self._form = form(
            ("Command", column(row((self.command, 1), choose), label(hint, "hint", wrap=False))),
            ("Runs in", row((self.folder, 1), browse)),
            ("Exit statuses", row(self.success_codes, (label("mean success", "hint"), 1))),
            ("", self.deterministic),
            ("Tune for", self.output),
            ("Number follows", self.cost_after),
            ("Numbers follow", self._labels),
            ("After the values", self._extras),
            ("Objectives", self.count),
            ("Name and aim", self.objectives),
        )
        self.setLayout(column((self._form, 1), margin=10))

    def show_draft(self, draft: Draft) -> None:
        function = draft.base and draft.base.target.function
        self.command.setPlaceholderText(
            f"The Python function {function}" if function else "solver {parameters} {instance}"
        )
        self.command.setText(draft.command)
        self.command.setCursorPosition(0)
        self.folder.setText(draft.folder)
        self.success_codes.setText(draft.success_codes)
        self.deterministic.setChecked(draft.deterministic)
        self._shown = draft
        fill_combo(self.output, _GOALS, draft.measure or draft.output)
        self._labels.setText(", ".join(f"“{text}”" for text in draft.objectives_after))
        self.constraints.setValue(draft.constraints)
        self.solutions.setChecked(draft.solutions)
        self.cost_after.setText(draft.cost_after)
        objectives = draft.objectives or _unnamed(draft)
        self.objectives.set_objectives(objectives, self.count)
        self.count.setValue(len(objectives))
        self._show_rows()

    def applied_to(self, draft: Draft) -> Draft:
        goal, objectives = self.output.currentData(), self.objectives.objectives
        measure = goal if goal in _CLOCKS else None
        output = goal if not measure else self._shown.output if self._shown.measure else None
        plain = not self._is_labelled() and not measure
        if not self._shown.objectives and objectives in (_unnamed(self._shown), _COST):
            objectives = ()
        return replace(
            draft,
            command=self.command.text(),
            folder=self.folder.text(),
            success_codes=self.success_codes.text(),
            deterministic=self.deterministic.isChecked(),
            output=output,
            measure=measure,
            cost_after=self.cost_after.text() if goal in (None, "cost") else "",
            objectives_after=self._shown.objectives_after,
            constraints=self.constraints.value() if plain else 0,
            solutions=self.solutions.isChecked() and plain,
            objectives=objectives,
        )

    def _is_labelled(self) -> bool:
        single = self.output.currentData() in (None, "cost") and self.cost_after.text()
        return bool(single or self._shown.objectives_after)

    def _show_rows(self) -> None:
        goal, several = self.output.currentData(), bool(self._shown.objectives_after)
        show, count = self._form.setRowVisible, self.count.value()
        show(self.cost_after, goal in (None, "cost") and not several)
        show(self._labels, several)
        show(self._extras, goal not in _CLOCKS and not self._is_labelled())
        show(self.count, (goal not in ("cost", *_CLOCKS) or count > 1) and not several)
        show(self.objectives, goal not in _CLOCKS and count > 0)

    def _output_picked(self) -> None:
        goal, old = self.output.currentData(), self._shown
        if goal == (old.measure or old.output):
            return
        self._shown = replace(old, output=goal, measure=None, objectives_after=())
        if goal in _CLOCKS:
            self._shown = replace(self._shown, output=None, measure=goal)
        if {goal, old.measure or old.output} & {"cost", *_CLOCKS}:  # The old names no longer fit.
            self._shown = replace(self._shown, objectives=())
            self.objectives.set_objectives(_COST if goal == "cost" else (), self.count)
            self.count.setValue(len(self.objectives.objectives))
        self._show_rows()
        self.changed.emit()

    def _count_changed(self, count: int) -> None:
        kept = self.objectives.objectives[:count]
        added = (Objective(f"f{k + 1}") for k in range(len(kept), count))
        self.objectives.set_objectives([*kept, *added], self.count)
        self._show_rows()
        self.changed.emit()

    def _complete(self) -> None:
        """Give a command that was typed without any placeholders the usual ones."""
        text = self.command.text().strip()
        if self.command.isModified() and text and not PLACEHOLDER.search(text):
            self.command.setText(" ".join([text, *_USUAL]))
            self.changed.emit()

    def _choose_program(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Choose the program", self.folder.text())
        if not name:
            return
        path = Path(name)
        installed = shutil.which(path.name)
        if installed and path.samefile(installed):
            program = path.name
        else:
            program = f"./{path.name}"
            self.folder.setText(str(path.parent))
        arguments = (shell_words(self.command.text()) or [])[1:] or _USUAL
        self.command.setText(command_text((program, *arguments)))
        self.command.setFocus()
        self.changed.emit()

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Run the program in", self.folder.text()):
            self.folder.setText(name)
            self.changed.emit()


def _unnamed(draft: Draft) -> tuple[Objective, ...]:
    """Return the objectives to offer for naming, where a draft lists none."""
    target = TargetSettings(cost_after=draft.cost_after, objectives_after=draft.objectives_after)
    return implied_objectives(target) or _COST * (draft.output == "cost" and not draft.measure)
