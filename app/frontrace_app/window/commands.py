"""What the menus and buttons do."""

import gc
from collections.abc import Callable, Generator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, TypeVar, cast

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QFileDialog, QInputDialog

from frontrace.archive.archive import read_archive
from frontrace.archive.contents import Contents
from frontrace.workflows import extra_runs, importing, questions, sharing, tuning, validation
from frontrace.workflows.demo import VALIDATION_RUNS, prepare_demo
from frontrace.workflows.diagnostics import diagnostics
from frontrace.workflows.driver import Resources
from frontrace.workflows.file_kinds import kind_of
from frontrace.workflows.progress import Progress, Work
from frontrace.workflows.stages import spending
from frontrace_app.window import remembered, trust
from frontrace_app.window.dialogs.importing import ImportDialog
from frontrace_app.window.dialogs.new_tuning import NewTuningDialog
from frontrace_app.window.dialogs.protocol import ProtocolDialog
from frontrace_app.window.dialogs.where_to_run import WhereToRunDialog
from frontrace_app.window.jobs import Latest
from frontrace_app.window.reporting import Reporting
from frontrace_app.window.session import Session
from frontrace_app.window.view import View
from frontrace_app.window.workspace import Workspace

if TYPE_CHECKING:
    from frontrace_app.window.main_window import MainWindow

T = TypeVar("T")

_CHEAP_SECONDS = 60
_ARCHIVES = "Archives (*.h5 *.hdf5)"


class Commands:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.session = Session(window)
        self.workspace = Workspace(self.session)
        self._background = Latest(window)
        self._shown: Path | None = None
        self._demo: Path | None = None
        # A scenario that has not got past pre-flight. New tuning opens on it, ready to be mended.
        self._unproven: Path | None = None
        self.say = window.status.say
        self.reporting = Reporting(window, self)

    @classmethod
    def build(cls, window: "MainWindow") -> Generator[None, None, "Commands"]:
        """Create the workspace step by step, and wire it to the window."""
        commands = cls(window)
        session, workspace = commands.session, commands.workspace
        window.pages.addWidget(workspace)
        yield from workspace.build(commands)
        session.failed.connect(window.banner.show_error)
        session.changed.connect(commands._show_archive)
        session.progressed.connect(commands._show_progress)
        session.running_changed.connect(commands._show_running)
        session.undo.indexChanged.connect(window.update_actions)
        for latest in window.findChildren(Latest):
            latest.progressed.connect(partial(window.status.show_progress, latest.cancel))
            latest.refused.connect(window.banner.show_error)
        for k in range(workspace.tabs.count()):
            show = partial(workspace.tabs.setCurrentIndex, k)
            window.view_menu.addAction(
                workspace.tabs.tabText(k), QKeySequence(f"Ctrl+{k + 1}"), show
            )
        gc.freeze()
        return commands

    @property
    def is_open(self) -> bool:
        return self.session.contents is not None

    @property
    def can_edit(self) -> bool:
        return self.is_open and not self.session.running

    @property
    def has_choices(self) -> bool:
        return bool(self.session.scoring.in_force().choices)

    @property
    def has_winner(self) -> bool:
        return self.can_edit and bool(self._contents.elites)

    @property
    def can_undo(self) -> bool:
        return self.can_edit and self.session.undo.canUndo()

    @property
    def can_redo(self) -> bool:
        return self.can_edit and self.session.undo.canRedo()

    @property
    def _contents(self) -> Contents:
        assert self.session.contents
        return self.session.contents

    def browse(self) -> None:
        kinds = f"{_ARCHIVES};;Scenarios (*.toml *.txt);;All files (*)"
        if name := QFileDialog.getOpenFileName(self._window, "Open", filter=kinds)[0]:
            self.open_paths([Path(name)])

    def browse_results(self) -> None:
        if names := QFileDialog.getOpenFileNames(self._window, "Import results")[0]:
            self.import_results([Path(name) for name in names])

    def browse_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._window, "Import a folder of results"):
            self.import_results([Path(name)])

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Open an archive, set up a scenario or import results, whichever these are."""
        actions: dict[str, Callable[[], None]] = {
            "archive": lambda: self.session.load(lambda: read_archive(paths[0])),
            "scenario": lambda: self.new_tuning(paths[0]),
            "results": lambda: self.import_results(paths),
        }
        if self._is_free():
            self._background.request(lambda: kind_of(paths), lambda kind: actions[kind]())

    def import_results(self, paths: Sequence[Path]) -> None:
        if not self._is_free():
            return
        dialog = ImportDialog(self._window, paths, self._shown)
        if dialog.exec():
            archive, results = dialog.archive, dialog.results
            self.session.load(lambda: importing.add_results(archive, results)[0])
        dialog.deleteLater()

    def close_archive(self) -> None:
        self.session.show(None)
        gc.collect()

    def save_figure(self) -> None:
        cast("View", self.workspace.tabs.currentWidget()).save_figure()

    def export_choices(self) -> None:
        proposed = self._contents.path.with_name(f"{self._contents.path.stem}-choices.h5")
        name, _ = QFileDialog.getSaveFileName(
            self._window, "Export choices", str(proposed), _ARCHIVES
        )
        if name:
            export = partial(sharing.export_choices, self._contents, name)
            self._background.request(export, lambda _: self.say(f"Saved {name}"))

    def use_choices(self) -> None:
        if name := QFileDialog.getOpenFileName(self._window, "Use choices from", filter=_ARCHIVES)[
            0
        ]:
            self.session.load(partial(sharing.use_choices, self._contents.path, name))

    def demo(
        self, archive: Path | None = None, seed: int | None = None, workers: int | None = None
    ) -> None:
        def ready(contents: Contents) -> None:
            assert contents.scenario
            trust.trust(contents.scenario)
            self._demo = contents.path
            self.workspace.show_pair(0, 1)

        if self._is_free():
            self.session.workers = workers or self.session.workers
            self.session.run(lambda resources: prepare_demo(archive, seed, resources), ready)

    def where_to_run(self) -> None:
        dialog = WhereToRunDialog(self._window, self.session.workers, self.session.scheduler)
        if dialog.exec():
            self.session.workers, self.session.scheduler = dialog.chosen()
        dialog.deleteLater()

    def copy_diagnostics(self) -> None:
        def copy(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self.say("Diagnostics are on the clipboard.")

        self._background.request(diagnostics, copy)

    def build_on(self) -> None:
        """Set up a new tuning that starts from the open archive's runs."""
        self.new_tuning(earlier=self._contents.path)

    def new_tuning(
        self,
        scenario: Path | None = None,
        archive: Path | None = None,
        earlier: Path | None = None,
        *,
        protocol: bool = False,
    ) -> None:
        """Set up a tuning and start it; with `protocol`, as training, validation and test."""
        if not self._is_free():
            return
        dialog = NewTuningDialog(self._window, scenario or self._unproven, archive)
        agreed = dialog.exec()
        if agreed and protocol:
            phases = ProtocolDialog(self._window, dialog.scenario)
            agreed, dialog.scenario = phases.exec(), phases.scenario
            phases.deleteLater()
        if agreed:
            self._unproven = dialog.scenario_path
            trust.trust(dialog.scenario)
            self.workspace.tabs.setCurrentWidget(self.workspace.race)
            self.session.run(
                partial(tuning.tune, dialog.scenario, dialog.archive, earlier=earlier), self._tuned
            )
        dialog.deleteLater()

    def tune(self, more: float | None = None, *, retry: bool = False) -> None:
        """Resume under the choices now in force, optionally with `more` budget than is spent."""
        contents = self._contents
        if contents.scenario is None:
            self.new_tuning(archive=contents.path)
            return
        if more is None and not retry and contents.stages and contents.stages[-1].ending:
            more = self.workspace.preferences.budget.value()

        def work(resources: Resources) -> Work[object]:
            total = None if more is None else spending(contents, 0).done + more
            return tuning.resume(contents.path, resources, total, retry=retry)

        if self.run(work, self._tuned):
            self.workspace.tabs.setCurrentWidget(self.workspace.race)
            self.workspace.race.grid.setFocus()

    def extend(self) -> None:
        contents = self._contents
        unit = "seconds" if contents.scenario and contents.scenario.tuning.time_budget else "runs"
        proposed = round(contents.stages[0].budget)
        more, agreed = QInputDialog.getInt(self._window, "Extend", f"More {unit}:", proposed, 1)
        if agreed:
            self.tune(more)

    def validate(self) -> None:
        def show(_: object) -> None:
            self.workspace.tabs.setCurrentWidget(self.workspace.results)

        runs = VALIDATION_RUNS if self._contents.path == self._demo else None
        self.run(partial(validation.validate, self._contents.path, runs=runs), show)

    def ask(self) -> None:
        """Top up the configurations that differ most, then offer the best pair."""

        def offer(_: Contents) -> None:
            self.workspace.compare.offer_first_pair()
            self.workspace.tabs.setCurrentWidget(self.workspace.compare)

        self.run(
            partial(questions.top_up_shortlist, self._contents.path, self.session.instance), offer
        )

    def top_up(self, configurations: Sequence[int], instance: int) -> None:
        self.run(partial(extra_runs.top_up, self._contents.path, configurations, instance))

    def _tuned(self, _: object) -> None:
        """Validate at once if that is quick, or small beside the tuning. A protocol has."""
        seconds = [run.outcome.seconds for run in self._contents.runs[-200:]]
        cheap = fmean(seconds) * 2 * validation.DEFAULT_RUNS < _CHEAP_SECONDS
        small = len(self._contents.runs) >= 10 * validation.DEFAULT_RUNS
        if (cheap or small) and self._contents.stages[-1].training is not None:
            self.validate()
        else:
            self.workspace.tabs.setCurrentWidget(self.workspace.results)

    def run(
        self, work: Callable[[Resources], Work[T]], done: Callable[[T], object] | None = None
    ) -> bool:
        """Do work that runs the open archive's target, and return whether the user allowed it."""
        scenario = self._contents.scenario
        if agreed := bool(scenario and trust.may_run(scenario, self._window)):
            self._window.banner.hide()
            self.session.run(work, done)
        return agreed

    def _is_free(self) -> bool:
        if self.session.running:
            self._window.banner.show_notice("Runs are under way. Pause or stop them first.")
        return not self.session.running

    def _show_archive(self) -> None:
        contents, window, workspace = self.session.contents, self._window, self.workspace
        path = contents.path if contents else None
        if contents is None:
            window.show_start_page()
        elif path != self._shown:
            remembered.add_recent(contents.path)
            window.banner.hide()
            window.setWindowTitle(contents.path.name)
            window.pages.setCurrentWidget(workspace)
            if contents.stages or (
                contents.scenario and workspace.tabs.currentWidget() is workspace.race
            ):
                over = contents.stages and contents.stages[-1].ending
                workspace.tabs.setCurrentWidget(workspace.results if over else workspace.race)
            else:
                workspace.tabs.setCurrentWidget(workspace.compare)
        self._shown = path
        window.update_actions()

    def _show_progress(self, progress: Progress) -> None:
        self._window.status.show_progress(self.session.stop, progress)
        if progress.contents:
            self._unproven = None
        if progress.notice:
            self._window.banner.show_notice(progress.notice)

    def _show_running(self) -> None:
        working = Progress("Starting") if self.session.running else None
        self._window.status.show_progress(self.session.stop, working)
        if working:
            self.say("")
        self._window.update_actions()
