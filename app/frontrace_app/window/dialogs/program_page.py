"""The page that says what to run, and how to read what it prints."""

import shutil
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFileDialog, QSpinBox, QWidget

from frontrace.objectives import Objective
from frontrace.scenarios.checks import PLACEHOLDER
from frontrace.scenarios.drafting import Draft, command_text
from frontrace.spaces.words import shell_words
from frontrace_app.window.dialogs.fields import ObjectiveList, form, line, named
from frontrace_app.window.widgets import button, column, combo, fill_combo, label, row

_USUAL = ("{parameters}", "{instance}")
_OUTPUTS = (
    ("A cost or a front: find out by trying", None),
    ("A cost: one number, and lower is better", "cost"),
    ("A front: one point a line", "front"),
    ("A trace: time, then objectives, for each improvement", "trace"),
)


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
        self.output = combo("What the program prints", self._output_picked)
        self.cost_after = line(
            "Text before the cost", edited, "Leave empty if the last line holds only the cost"
        )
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
            ("It prints", self.output),
            ("Cost comes after", self.cost_after),
            ("Objectives", self.count),
            ("", self.objectives),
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
        fill_combo(self.output, _OUTPUTS, draft.output)
        self.cost_after.setText(draft.cost_after)
        self.objectives.set_objectives(draft.objectives, self.count)
        self.count.setValue(len(draft.objectives))
        self._show_rows()

    def applied_to(self, draft: Draft) -> Draft:
        output = self.output.currentData()
        return replace(
            draft,
            command=self.command.text(),
            folder=self.folder.text(),
            success_codes=self.success_codes.text(),
            deterministic=self.deterministic.isChecked(),
            output=output,
            cost_after=self.cost_after.text() if output in (None, "cost") else "",
            objectives=self.objectives.objectives,
        )

    def _show_rows(self) -> None:
        output = self.output.currentData()
        self._form.setRowVisible(self.cost_after, output in (None, "cost"))
        for widget in (self.count, self.objectives):
            self._form.setRowVisible(widget, output != "cost" or self.count.value() > 0)

    def _output_picked(self) -> None:
        if self.output.currentData() == "cost":
            self.count.setValue(0)
        self._show_rows()
        self.changed.emit()

    def _count_changed(self, count: int) -> None:
        kept = self.objectives.objectives[:count]
        added = (Objective(f"f{k + 1}") for k in range(len(kept), count))
        self.objectives.set_objectives([*kept, *added], self.count)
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
