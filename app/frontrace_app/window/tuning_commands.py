"""Starting the work that runs targets, as the menus and buttons offer it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QInputDialog

from frontrace.progress import Progress, Work
from frontrace.running.resources import Resources
from frontrace.storage.access import read_archive
from frontrace.storage.contents import Contents
from frontrace.tuning import changes, extra_runs, questions, validation
from frontrace.tuning import starting as tuning
from frontrace.tuning.demo import VALIDATION_RUNS, prepare_demo
from frontrace.tuning.fingerprints import TargetChanged
from frontrace.tuning.moving import located
from frontrace_app.window import trust
from frontrace_app.window.changed_target import ask_way_on
from frontrace_app.window.dialogs.new_tuning import NewTuningDialog
from frontrace_app.window.dialogs.protocol import ProtocolDialog
from frontrace_app.window.dialogs.where_to_run import WhereToRunDialog

if TYPE_CHECKING:
    from frontrace_app.window.commands import Commands
    from frontrace_app.window.main_window import MainWindow

T = TypeVar("T")

_CHEAP_SECONDS = 60


class TuningCommands:
    def __init__(self, window: "MainWindow", commands: "Commands") -> None:
        self._window, self._commands = window, commands
        self._session, self._workspace = commands.session, commands.workspace
        self._demo: Path | None = None
        # A scenario that has not got past pre-flight. New tuning opens on it, ready to be mended.
        self._unproven: Path | None = None
        # The work last started, and what follows it, to take up again if the target has changed.
        self._latest: tuple[Callable[[Resources], Work[Any]], Callable[[Any], object] | None]
        # If that is a new tuning which has not begun yet: the same, for any archive.
        self._new: Callable[[Path, Resources], Work[object]] | None = None
        self._session.progressed.connect(self._note_progress)
        self._session.failed.connect(self._note_failure)

    def demo(
        self, archive: Path | None = None, seed: int | None = None, workers: int | None = None
    ) -> None:
        def ready(contents: Contents) -> None:
            assert contents.scenario
            trust.trust(contents.scenario)
            self._demo = contents.path
            self._workspace.show_pair(0, 1)

        if self._commands.is_free():
            self._session.workers = workers or self._session.workers
            self._latest, self._new = (partial(prepare_demo, archive, seed), ready), None
            self._session.run(*self._latest)

    def where_to_run(self) -> None:
        dialog = WhereToRunDialog(self._window, self._session.workers, self._session.scheduler)
        if dialog.exec():
            self._session.workers, self._session.scheduler = dialog.chosen()
        dialog.deleteLater()

    def build_on(self) -> None:
        """Set up a new tuning that starts from the open archive's runs."""
        self.new_tuning(earlier=self._commands.contents.path)

    def new_tuning(
        self,
        scenario: Path | None = None,
        archive: Path | None = None,
        earlier: Path | None = None,
        *,
        protocol: bool = False,
    ) -> None:
        """Set up a tuning and start it; with `protocol`, as training, validation and test."""
        if not self._commands.is_free():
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
            self._workspace.tabs.setCurrentWidget(self._workspace.race)
            self._new = partial(tuning.tune, dialog.scenario, earlier=earlier)
            self._latest = partial(self._new, dialog.archive), self._tuned
            self._session.run(*self._latest)
        dialog.deleteLater()

    def tune(self, more: float | None = None, *, retry: bool = False) -> None:
        """Resume under the choices now in force, optionally with `more` budget than is spent."""
        contents = self._commands.contents
        if contents.scenario is None:
            self.new_tuning(archive=contents.path)
            return
        if more is None and not retry and contents.stages and contents.stages[-1].ending:
            more = self._workspace.preferences.budget.value()

        def work(resources: Resources) -> Work[object]:
            total = None if more is None else contents.spent() + more
            return tuning.resume(contents.path, resources, total, retry=retry)

        if self.run(work, self._tuned):
            self._workspace.tabs.setCurrentWidget(self._workspace.race)
            self._workspace.race.grid.setFocus()

    def extend(self) -> None:
        contents = self._commands.contents
        unit = "seconds" if contents.scenario and contents.scenario.tuning.time_budget else "runs"
        proposed = round(contents.stages[0].budget)
        more, agreed = QInputDialog.getInt(self._window, "Extend", f"More {unit}:", proposed, 1)
        if agreed:
            self.tune(more)

    def validate(self) -> None:
        def show(_: object) -> None:
            self._workspace.tabs.setCurrentWidget(self._workspace.results)

        runs = VALIDATION_RUNS if self._commands.contents.path == self._demo else None
        self.run(partial(validation.validate, self._commands.contents.path, runs=runs), show)

    def ask(self) -> None:
        """Top up the configurations that differ most, then offer the best pair."""

        def offer(_: Contents) -> None:
            self._workspace.compare.offer_first_pair()
            self._workspace.tabs.setCurrentWidget(self._workspace.compare)

        self.run(
            partial(
                questions.top_up_shortlist, self._commands.contents.path, self._session.instance
            ),
            offer,
        )

    def top_up(self, configurations: Sequence[int], instance: int) -> None:
        self.run(partial(extra_runs.top_up, self._commands.contents.path, configurations, instance))

    def _tuned(self, _: object) -> None:
        """Validate at once if that is quick, or small beside the tuning. A protocol has."""
        seconds = [run.outcome.seconds for run in self._commands.contents.runs[-200:]]
        cheap = fmean(seconds) * 2 * validation.DEFAULT_RUNS < _CHEAP_SECONDS
        small = len(self._commands.contents.runs) >= 10 * validation.DEFAULT_RUNS
        if (cheap or small) and self._commands.contents.stages[-1].training is not None:
            self.validate()
        else:
            self._workspace.tabs.setCurrentWidget(self._workspace.results)

    def run(
        self, work: Callable[[Resources], Work[T]], done: Callable[[T], object] | None = None
    ) -> bool:
        """Do work that runs the open archive's target, and return whether the user allowed it."""
        contents = self._commands.contents
        if agreed := bool(contents.scenario and trust.may_run(located(contents), self._window)):
            self._window.banner.hide()
            self._latest, self._new = (work, done), None
            self._session.run(work, done)
        return agreed

    def _note_failure(self, error: Exception) -> None:
        if isinstance(error, TargetChanged):  # Ask once the session has put the job away.
            QTimer.singleShot(0, self._window, partial(self._go_on, error))

    def _go_on(self, error: TargetChanged) -> None:
        (work, done), tune = self._latest, self._new or tuning.resume

        def accept(resources: Resources) -> Work[object]:
            changes.accept_change(error.archive)
            return work(resources)

        def set_aside(resources: Resources) -> Work[object]:
            # The views know an archive by its path, so here the fresh one gets the new name.
            return tune(changes.start_afresh(read_archive(error.archive)), resources)

        if way := ask_way_on(error.changes, self._window):
            self._window.banner.hide()
            if way == "accept":
                self._session.run(accept, done)
            else:
                self._new = tune
                self._workspace.tabs.setCurrentWidget(self._workspace.race)
                self._session.run(set_aside, self._tuned)

    def _note_progress(self, progress: Progress) -> None:
        if progress.contents:
            self._unproven = None
        if self._new and progress.contents and progress.contents.stages:
            self._latest = partial(tuning.resume, progress.contents.path), self._tuned
            self._new = None
