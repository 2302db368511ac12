"""The dialog that sets up a tuning and saves it as a scenario file."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QMenu, QTabWidget, QWidget

from frontrace import Outcome
from frontrace.algorithms import EXAMPLES, write_example
from frontrace.api import first_command
from frontrace.scenarios import Clock, Draft, Scenario, read_scenario, scenario_file, write_scenario
from frontrace.spaces import read_parameter_text, split_words
from frontrace_app.window.dialogs.budget_page import BudgetPage
from frontrace_app.window.dialogs.destinations import check_scenario_file, check_tunable, free_path
from frontrace_app.window.dialogs.fields import (
    ARCHIVES,
    Notice,
    PathField,
    form,
    named,
)
from frontrace_app.window.dialogs.instances_page import InstancesPage
from frontrace_app.window.dialogs.parameters_page import ParametersPage
from frontrace_app.window.dialogs.program_page import ProgramPage
from frontrace_app.window.dialogs.trial_panel import TrialPanel
from frontrace_app.window.state.jobs import Latest, end_jobs
from frontrace_app.window.widgets import button, column, label, row

T = TypeVar("T")


class NewTuningDialog(QDialog):
    """Edits a scenario. Nothing runs until the user asks for a trial.

    Parameters
    ----------
    earlier
        The scenario of a tuning to go on from, which fills in the form.

    Attributes
    ----------
    scenario, scenario_path, archive
        Once accepted: what to tune, the file that holds it, and where the runs are to go.
    """

    scenario: Scenario
    archive: Path

    def __init__(
        self,
        parent: QWidget | None,
        scenario_path: Path | None = None,
        archive: Path | None = None,
        earlier: Scenario | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("New tuning")
        self.scenario_path: Path | None = None
        self._base: Scenario | None = None
        self._title, self._kept = label("New tuning", "title"), ""
        self._saved_here: set[Path] = set()
        self._files, self._checking = Latest(self), Latest(self)
        self._pause = QTimer(self, singleShot=True, interval=150)
        self._pause.timeout.connect(self._check)
        self._lay_out()
        self._connect()
        if archive:
            self.archive_field.propose(archive)
            self.archive_field.chosen = True
            self.archive_field.setEnabled(False)
        folder = Path.cwd() if os.access(Path.cwd(), os.W_OK) else Path.home()
        self._show(Draft(folder=str(archive.absolute().parent if archive else folder)))
        self.program.command.setFocus()
        if earlier and not earlier.target.callable:
            self._title.setText("New tuning from these runs")
            self._kept = "The runs so far are kept, wherever they fit this set-up."
            self._show(Draft.following(earlier))
        elif scenario_path:
            self._open(scenario_path.absolute)

    @property
    def draft(self) -> Draft:
        draft = Draft(base=self._base)
        for page in self._pages:
            draft = page.applied_to(draft)
        return draft

    def accept(self) -> None:
        self._save(super().accept, tuning=True)

    def done(self, result: int) -> None:
        self._pause.stop()
        end_jobs(self)
        super().done(result)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # These keys end an entry in a cell. One press too many must neither discard the form nor
        # start hours of work.
        if event.key() == Qt.Key.Key_Escape and self.draft != self._clean:
            self.cancel.setFocus()
            self.notice.say("There are unsaved changes. Press Cancel to discard them.")
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        self.opener = button("&Open a scenario…", self._choose_scenario, "Frontrace's or irace's")
        self.examples = button("Start from an &example", lambda: None)
        menu = QMenu(self.examples)
        for name, example in EXAMPLES.items():
            menu.addAction(example.summary, partial(self._choose_example, name))
        self.examples.setMenu(menu)
        self.program, self.parameters = ProgramPage(), ParametersPage()
        self.instances, self.budget = InstancesPage(), BudgetPage()
        self._pages = (self.program, self.parameters, self.instances, self.budget)
        self.tabs = named(QTabWidget(), "Steps")
        titles = ("&1  Program", "&2  Parameters", "&3  Instances", "&4  Budget")
        for page, title in zip(self._pages, titles, strict=True):
            self.tabs.addTab(page, title)
        self.trial = TrialPanel(lambda: self.draft.scenario)
        self.scenario_field = PathField("Scenario file", ".toml", "Scenarios (*.toml)")
        self.overwrite = named(QCheckBox("Replace it"), "Replace the scenario file")
        self.archive_field = PathField("Archive for the runs", ".h5", ARCHIVES)
        self.notice = Notice()
        self.cancel = button("Cancel", self.reject)
        self.save = button("Sa&ve", lambda: self._save(self._check), "Save without tuning")
        self.start = button("&Start tuning", self.accept, primary=True)
        files = form(
            ("Save the scenario as", row((self.scenario_field, 1), self.overwrite)),
            ("Keep the runs in", self.archive_field),
        )
        self.setLayout(
            column(
                row((self._title, 1), self.opener, self.examples),
                (row((column((self.tabs, 1), files), 3), (self.trial, 2)), 1),
                row((self.notice, 1), self.cancel, self.save, self.start),
                margin=14,
            )
        )
        self.resize(self.screen().availableSize().boundedTo(QSize(1180, 660)))

    def _connect(self) -> None:
        for part in (*self._pages, self.scenario_field, self.archive_field):
            part.changed.connect(self._pause.start)
        self.scenario_field.changed.connect(lambda: self.overwrite.setChecked(False))
        self.overwrite.clicked.connect(self._check)
        self.parameters.file_chosen.connect(self._load_parameters)
        for instances in (self.instances.training, self.instances.testing):
            instances.failed.connect(self.notice.fail)
        self.trial.codes_accepted.connect(
            lambda codes: self._amend(success_codes=", ".join(map(str, codes)))
        )
        self.trial.labels_picked.connect(self._read_after)
        self.trial.clock_picked.connect(lambda clock: self._read_after([], False, clock))
        self.trial.ended.connect(self._trial_ended)

    def _show(self, draft: Draft) -> None:
        self._base = draft.base
        for page in self._pages:
            page.show_draft(draft)
        self._clean = self.draft
        self._check()

    def _amend(self, **fields: Any) -> None:
        self.program.show_draft(replace(self.draft, **fields))
        self._check()

    def _read_after(self, labels: list[str], maximise: bool, clock: Clock | None = None) -> None:
        self.program.show_draft(self.draft.aiming_at(labels, clock))
        for _, direction in self.program.objectives.rows[-1:] if labels else ():
            direction.setCurrentIndex(maximise)
        self._check()

    def _trial_ended(self, outcome: Outcome) -> None:
        """Offer the objectives of a new program for naming, now that their number is known."""
        if not self._base and not self.program.count.value() and not self.draft.measure:
            self.program.count.setValue(max(outcome.front.shape[1], outcome.trace.shape[1] - 1))
            if outcome.cost is not None:
                self._amend(output="cost")
        self._check()

    def _choose_scenario(self) -> None:
        kinds = "Scenarios (*.toml *.txt);;All files (*)"
        if name := QFileDialog.getOpenFileName(self, "Open a scenario", "", kinds)[0]:
            self._open(lambda: Path(name))

    def _choose_example(self, name: str) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Put the example's folder in"):
            self._open(lambda: write_example(name, free_path(Path(folder, name))))

    def _open(self, locate: Callable[[], Path]) -> None:
        def read() -> tuple[Path, Draft]:
            path = scenario_file(locate())
            return path, Draft.of(read_scenario(path))

        def show(result: tuple[Path, Draft]) -> None:
            self.scenario_path, draft = result
            self.scenario_field.chosen = False
            self.trial.reset()
            self._show(draft)

        self._request(read, show)
        self.notice.say("Reading the scenario…")

    def _load_parameters(self, path: Path) -> None:
        def read() -> Draft:
            text, default = read_parameter_text(path)
            return Draft().with_parameters(text, (default,) if default else ())

        self._request(read, self.parameters.show_draft)

    def _request(self, function: Callable[[], T], done: Callable[[T], object]) -> None:
        """Read or write files. No check that is under way may replace the message of a failure."""
        self._pause.stop()
        self._checking.cancel()
        self._files.request(function, done, self.notice.fail)

    def _check(self) -> None:
        self._pause.stop()
        draft = self.draft

        def describe() -> tuple[Scenario, str]:
            scenario = draft.outline()
            return scenario, first_command(scenario)

        self._checking.request(describe, partial(self._show_command, draft), self._show_problem)

    def _show_problem(self, error: Exception) -> None:
        self._propose_files(None)
        self.trial.command.clear()
        self.notice.fail(error)

    def _show_command(self, draft: Draft, result: tuple[Scenario, str]) -> None:
        scenario, command = result
        self.trial.command.setPlainText(command)
        self._propose_files(scenario)
        path, archive = self._destination(scenario), self.archive_field.path
        overwrite = self._may_overwrite()

        def check() -> None:
            check_tunable(draft.scenario(), archive)
            check_scenario_file(path, overwrite)

        ready = "Ready." if path else f"Ready. {self.scenario_field.path.name} holds this scenario."
        said, failed = (
            " ".join([ready, *_advice(scenario)[:1], self._kept]).strip(),
            self.trial.failed,
        )
        said = "The trial run gave no result yet: see why, on the right." if failed else said
        self._checking.request(
            check, lambda _: self.notice.say(said, problem=failed), self.notice.fail
        )

    def _propose_files(self, scenario: Scenario | None) -> None:
        source = self.scenario_path
        if source is None:
            program = Path(next(iter(split_words(self.program.command.text())), "")).stem
            folder = Path(os.path.expanduser(self.program.folder.text())).absolute()  # noqa: PTH111
            proposal = free_path(folder / f"{program or 'scenario'}.toml")
        elif scenario == self._base or source in self._saved_here:
            proposal = source
        else:
            proposal = free_path(source.with_suffix(".toml"))
        self.scenario_field.propose(proposal)
        path = self.scenario_field.path
        name = path.parent.name if re.fullmatch(r"scenario(-\d+)?", path.stem) else path.stem
        self.archive_field.propose(free_path(path.parent / f"{name or 'runs'}.h5"))
        taken = self._destination(scenario) and os.path.lexists(path)
        self.overwrite.setVisible(bool(taken) and path not in self._saved_here)

    def _destination(self, scenario: Scenario | None) -> Path | None:
        """Return the file to write, or None if the named file holds the scenario already."""
        path = self.scenario_field.path
        return None if path == self.scenario_path and scenario == self._base else path

    def _may_overwrite(self) -> bool:
        return self.overwrite.isChecked() or self.scenario_field.path in self._saved_here

    def _save(self, then: Callable[[], None], *, tuning: bool = False) -> None:
        self._request(self.draft.scenario, partial(self._write, then, tuning))

    def _write(self, then: Callable[[], None], tuning: bool, scenario: Scenario) -> None:
        self._propose_files(scenario)
        path, archive = self._destination(scenario), self.archive_field.path
        overwrite = self._may_overwrite()

        def write() -> None:
            check_scenario_file(path, overwrite)
            if tuning:
                check_tunable(scenario, archive)
            if path:
                write_scenario(scenario, path)

        def written(_: None) -> None:
            self.scenario, self.archive, self._base = scenario, archive, scenario
            self._clean = self.draft
            if path:
                self.scenario_path = path
                self._saved_here.add(path)
            then()

        self._request(write, written)


def _advice(scenario: Scenario) -> list[str]:
    advice = list(scenario.notes)
    if scenario.target.measure and not scenario.target.timeout:
        advice.append("Without a time-out, under Budget, one poor setting can run for very long.")
    if scenario.target.measure and not scenario.initial:
        advice.append("To see the gain over your own settings, give them under Parameters.")
    return advice
