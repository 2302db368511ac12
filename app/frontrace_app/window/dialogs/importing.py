"""The dialog that previews result files and settles how to read them."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QCheckBox, QDialog, QHeaderView, QProgressBar, QRadioButton, QWidget

from frontrace import InputError, Objective
from frontrace.formats import ImportOptions, Results
from frontrace.quantities import counted
from frontrace_app.window.dialogs.column_mapper import ColumnMapper
from frontrace_app.window.dialogs.destinations import check_writable, free_path
from frontrace_app.window.dialogs.fields import (
    ARCHIVES,
    Notice,
    ObjectiveList,
    PathField,
    form,
    line,
    named,
)
from frontrace_app.window.dialogs.import_preview import Findings, examine
from frontrace_app.window.state.jobs import Latest, end_jobs
from frontrace_app.window.widgets import (
    button,
    code_box,
    column,
    combo,
    fill_combo,
    fill_table,
    label,
    row,
    table,
)

# By the command-line option that each stands for: its label, and its (text, value) choices.
_CHOICES = {
    "decimal": ("Decimal mark", [("Point: 1.5", "."), ("Comma: 1,5", ",")]),
    "header": ("First row holds", [("Column names", "yes"), ("A point", "no")]),
    "run-breaks": (
        "Runs end at",
        [("Empty rows", "blank"), ("Empty rows or any text", "text"), ("The end only", "none")],
    ),
    "transpose": ("Array rows hold", [("Points", "points"), ("Objectives", "objectives")]),
    "violated": (
        "Constraints are violated",
        [
            ("Above 0", "positive"),
            ("Below 0", "negative"),
            ("Unless 0", "nonzero"),
            ("Never", "never"),
        ],
    ),
}
_MOST_LISTED = 2000


class ImportDialog(QDialog):
    """Reads files, and writes nothing.

    Attributes
    ----------
    results, archive
        Once accepted: the runs, and the archive to add them to.
    """

    results: Results
    archive: Path

    def __init__(
        self, parent: QWidget | None, paths: Sequence[Path], archive: Path | None = None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import results")
        self._paths, self._open_archive = [path.absolute() for path in paths], archive
        self._findings = Findings()
        self._renamed = False  # Whether the names and directions are the user's.
        self._moved = ""
        self._objective_columns: list[str] = []
        self._reading = Latest(self)
        self._pause = QTimer(self, singleShot=True, interval=250)
        self._pause.timeout.connect(self._read)
        self._make_widgets()
        self._lay_out()
        first = self._paths[0]
        folder = first.parent if os.access(first.parent, os.W_OK) else Path.home()
        stem = first.stem if len(paths) == 1 else "results"
        self.archive_field.propose(free_path(folder / f"{stem}.h5"))
        self._read()

    def accept(self) -> None:
        if self.confirm.isEnabled() and self._findings.results:
            self.results = self._findings.results
            self.archive = self._existing_archive() or self.archive_field.path
            super().accept()

    def done(self, result: int) -> None:
        self._pause.stop()
        super().done(result)
        end_jobs(self)

    def _make_widgets(self) -> None:
        self.found = label()
        self.summary = table("Runs found")
        self.notes = code_box("Notes on the files", 3)
        self.notes.setFont(self.font())
        self.mapper = ColumnMapper()
        self.mapper.changed.connect(self._columns_changed)
        self.objectives = ObjectiveList()
        self.objectives.changed.connect(self._name_objectives)
        self.use_objectives = button("&Use these for all files", self._name_objectives)
        self.directions_right = QCheckBox("These &directions are right")
        self.directions_right.toggled.connect(self._judge)
        self.configuration = line("Configuration of all runs", self._changed, "As in the files")
        self.instance = line("Instance of all runs", self._changed, "As in the files")
        self.choices = {}
        for option, (name, items) in _CHOICES.items():
            reshapes = option in ("header", "transpose")
            self.choices[option] = combo(name, self._reshaped if reshapes else self._changed)
            fill_combo(self.choices[option], [("Automatic", None), *items], None)
        name = self._open_archive.name.replace("&", "&&") if self._open_archive else ""
        self.into_open = QRadioButton(f"&Add to {name}")
        self.into_new = QRadioButton("&New archive")
        (self.into_open if self._open_archive else self.into_new).setChecked(True)
        self.into_new.toggled.connect(self._changed)
        self.archive_field = PathField("New archive", ".h5", ARCHIVES)
        self.archive_field.changed.connect(self._judge)
        self.notice = Notice()
        self._busy = named(QProgressBar(maximum=0, textVisible=False), "Reading")
        self._busy.setFixedSize(90, 8)
        self.confirm = button("&Import", self.accept, primary=True, default=True)

    def _lay_out(self) -> None:
        names = ", ".join(path.name for path in self._paths[:3])
        more = f" and {len(self._paths) - 3} more" if len(self._paths) > 3 else ""
        self._options = form(
            ("Configuration", self.configuration),
            ("Instance", self.instance),
            *((_CHOICES[option][0], box) for option, box in self.choices.items()),
        )
        left = column(self.found, (self.summary, 2), self.notes, (self.mapper, 3))
        right = column(
            label("Objectives"),
            (self.objectives, 1),
            self.use_objectives,
            self._options,
        )
        middle = row((left, 5), (right, 3))
        middle.setSpacing(20)
        target = (self.into_open, self.into_new) if self._open_archive else (label("New archive"),)
        cancel = button("Cancel", self.reject)
        self.setLayout(
            column(
                label(f"Import {names}{more}", "title"),
                (middle, 1),
                row(*target, (self.archive_field, 1)),
                row(self._busy, (self.notice, 1), self.directions_right, cancel, self.confirm),
                margin=14,
            )
        )
        for widget in (self.notes, self.mapper, self.use_objectives, self.directions_right):
            widget.hide()
        self._show_options()
        self.resize(self.screen().availableSize().boundedTo(QSize(1040, 600)))

    def _existing_archive(self) -> Path | None:
        return self._open_archive if self.into_open.isChecked() else None

    def _columns_changed(self) -> None:
        self._renamed &= self.mapper.objective_names == self._objective_columns
        self._changed()

    def _reshaped(self) -> None:
        self.mapper.reset()
        self._renamed = False
        self._changed()

    def _name_objectives(self) -> None:
        self._renamed, self._objective_columns = True, self.mapper.objective_names
        self._changed()

    def _changed(self) -> None:
        self._reading.cancel()
        self.confirm.setEnabled(False)
        self._pause.start()

    def _read(self) -> None:
        self.confirm.setEnabled(False)
        self.archive_field.setEnabled(not self._existing_archive())
        self._busy.show()
        self.notice.say("Reading…")
        rows = self.choices["transpose"].currentData()
        options = ImportOptions(
            configuration=self.configuration.text().strip() or None,
            instance=self.instance.text().strip() or None,
            decimal=self.choices["decimal"].currentData(),
            header=self.choices["header"].currentData(),
            run_breaks=self.choices["run-breaks"].currentData(),
            transpose=rows and rows == "objectives",
            violated=self.choices["violated"].currentData(),
        )
        if self._renamed:
            objectives = self.objectives.objectives
            options = replace(
                options,
                names=tuple(each.name.strip() for each in objectives),
                maximise=tuple(k for k, each in enumerate(objectives) if each.maximise),
            )
        options, archive = self.mapper.applied_to(options), self._existing_archive()
        read = partial(examine, self._paths, options, archive)
        self._reading.request(read, self._show, self._fail)

    def _fail(self, error: Exception) -> None:
        self._busy.hide()
        self.notice.fail(error)

    def _show(self, findings: Findings) -> None:
        first = self._findings == Findings()
        if (
            first
            and not self._moved
            and findings.results
            and findings.problem
            and self._existing_archive()
        ):
            self._moved = "These runs do not fit the open archive, so they go into a new one. "
            self.into_new.setChecked(True)
            return
        self._busy.hide()
        self.mapper.show_preview(findings.table, self.notes)
        if question := self.mapper.question:
            findings = Findings(findings.table, problem=question)
        self._findings, results = findings, findings.results
        if not self._renamed:
            guessed = [Objective(name) for name in self.mapper.objective_names]
            after = self.mapper.boxes[-1] if self.mapper.boxes else self.notes
            self.objectives.set_objectives(results.objectives if results else guessed, after)
        self.use_objectives.setVisible(
            findings.option in ("names", "maximise") and not self._renamed and not results
        )
        self.directions_right.setVisible(bool(findings.doubt))
        self._show_runs()
        self._show_options()
        self._judge()
        if first:
            self.choices.get(findings.option, self.confirm).setFocus()
            self.mapper.focus_question()

    def _show_runs(self) -> None:
        results, summary = self._findings.results, self._findings.summary
        header = ("Configuration", "Instances", "Runs", "Points")
        fill_table(self.summary, header, summary[:_MOST_LISTED])
        self.summary.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.summary.setVisible(results is not None or not self._findings.table)
        self.notes.setPlainText("\n".join(results.notes if results else ()))
        self.notes.setVisible(bool(results and results.notes))
        if results is None:
            self.found.setText("No runs can be read yet. The reason is given below.")
            return
        runs = counted(len(results.runs), "run")
        instances = counted(len({run.instance for run in results.runs}), "instance")
        points = counted(sum(points for *_, points in summary), "point")
        configurations = counted(len(summary), "configuration")
        self.found.setText(f"Found {runs} of {configurations} on {instances}, with {points}.")

    def _show_options(self) -> None:
        """Show the choices that suit the files, that were asked about, or that have been made."""
        arrays = any(
            path.suffix.lower() in (".npy", ".npz", ".h5", ".hdf5") for path in self._paths
        )
        for option, box in self.choices.items():
            suits = arrays if option == "transpose" else not arrays and bool(self._findings.table)
            if option == "violated":
                suits = "infeasible" in self.notes.toPlainText()
            shown = suits or option == self._findings.option or box.currentIndex() > 0
            self._options.setRowVisible(box, shown)

    def _judge(self) -> None:
        if self._pause.isActive() or not self._reading.idle:
            return
        try:
            if self._findings.problem:
                raise InputError(self._findings.problem)
            if self._findings.doubt and not self.directions_right.isChecked():
                raise InputError(f"{self._findings.doubt} Change a direction, or confirm them.")
            if not self._existing_archive():
                check_writable(path := self.archive_field.path)
                if os.path.lexists(path):
                    raise InputError(f"{path.name} exists. Give the new archive another name.")
        except InputError as error:
            self.notice.fail(error)
            self.confirm.setEnabled(False)
        else:
            moved = self._moved * self.into_new.isChecked()
            self.notice.say(f"{moved}Check the direction of each objective, then import.")
            self.confirm.setEnabled(True)
