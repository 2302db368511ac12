"""Starting work that runs targets: with the user's consent, and again if the target changed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from frontrace import Progress
from frontrace.api import DEFAULT_RUNS, Archive, Running, Steps, TargetChanged, located
from frontrace.progress import Work
from frontrace.results import has_trade_off
from frontrace_app.window.dialogs import trust
from frontrace_app.window.dialogs.changed_target import ask_way_on
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.session import Session

_Start = Callable[[Running], Work[Any]]
_Tune = Callable[[Path, Running], Work[object]]
_Done = Callable[[Any], object] | None

_CHEAP_SECONDS = 60


class Launcher(QObject):
    """Hands work to the session.

    Attributes
    ----------
    demo
        The archive that the demo made.
    unproven
        A scenario that has not got past pre-flight. New tuning opens on it, ready to be mended.
    """

    view_wanted = Signal(str)

    def __init__(self, parent: QWidget, session: Session, actions: Actions) -> None:
        super().__init__(parent)
        self._parent, self._session, self._actions = parent, session, actions
        self.demo: Path | None = None
        self.unproven: Path | None = None
        # The work last started, and what follows it, to take up again if the target has changed.
        self._latest: tuple[_Start, _Done]
        # If that is a new tuning which has not begun yet: the same, for any archive.
        self._new: _Tune | None = None
        session.progressed.connect(self._note_progress)
        session.failed.connect(self._note_failure)

    def start(self, work: _Start, done: _Done = None) -> None:
        """Do work whose target the user has set up or agreed to."""
        self._latest, self._new = (work, done), None
        self._session.run(work, done)

    def start_new(self, tune: _Tune, archive: Path) -> None:
        self.view_wanted.emit("tune")
        self.start(partial(tune, archive), self.conclude)
        self._new = tune

    def run(self, work: _Start, done: _Done = None) -> bool:
        """Do work that runs the open archive's target, and return whether the user allowed it."""
        contents, window = self._session.opened, self._parent.window()
        if agreed := bool(contents.scenario and trust.may_run(located(contents), window)):
            self.start(work, done)
        return agreed

    def conclude(self, _: object) -> None:
        """Go on from a finished tuning. While a question is due, that comes before deciding."""
        contents = self._session.opened
        if has_trade_off(contents):
            self.judge("pareto")
        elif not self._session.question_due:
            self.judge("decide")
        elif contents.path == self.demo:
            self._actions.trigger("ask", if_worthwhile=True)
        elif not contents.scoring.entries:
            self.judge("tune")

    def judge(self, then: str) -> None:
        """Show a view, after validating if that is quick or small. A protocol has validated."""
        contents = self._session.opened
        seconds = [run.outcome.seconds for run in contents.runs[-200:]]
        cheap = fmean(seconds) * 2 * DEFAULT_RUNS < _CHEAP_SECONDS
        small = len(contents.runs) >= 10 * DEFAULT_RUNS
        if (cheap or small) and contents.stages[-1].training is not None:
            self._actions.trigger("validate", then=then)
        else:
            self.view_wanted.emit(then)

    def _note_failure(self, error: Exception) -> None:
        if isinstance(error, TargetChanged):  # Ask once the session has put the job away.
            QTimer.singleShot(0, self, partial(self._go_on, error))

    def _go_on(self, error: TargetChanged) -> None:
        (work, done), tune = self._latest, self._new or _resume
        archive = Archive(error.archive, create=False)

        def accept(options: Running) -> Work[object]:
            archive.accept_change()
            return work(options)

        def set_aside(options: Running) -> Work[object]:
            # The views know an archive by its path, so here the fresh one gets the new name.
            return tune(archive.start_afresh(), options)

        way = ask_way_on(error.changes, self._parent.window())
        if way == "accept":
            self._session.run(accept, done)
        elif way:
            self._new = tune
            self.view_wanted.emit("tune")
            self._session.run(set_aside, self.conclude)

    def _note_progress(self, progress: Progress) -> None:
        if progress.contents:
            self.unproven = None
        if self._new and progress.contents and progress.contents.stages:
            self._latest = partial(_resume, progress.contents.path), self.conclude
            self._new = None


def _resume(path: Path, options: Running) -> Work[object]:
    return Steps(path).resume(**options)
