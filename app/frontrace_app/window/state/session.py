"""The open archive, and the one job at a time that may write to it."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any, TypeVar

from msgspec import structs
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoStack

from frontrace import Paused, Progress
from frontrace.api import Archive, Running
from frontrace.preferences import DEFAULT_MODEL, USUAL_ANSWERS, Scoring
from frontrace.progress import Work
from frontrace.results import own_settings
from frontrace.storage import Contents, last_written, read_archive
from frontrace_app.window.state.jobs import Job, Latest
from frontrace_app.window.state.undoing import Done

T = TypeVar("T")

_WATCH_INTERVAL = 1500
# What `Contents` works out once from all its runs, whatever the scoring.
_INDEXES = ("groups", "busiest_instance", "by_configuration", "axes", "has_traces", "over_time")


@dataclass(frozen=True, slots=True)
class _Task:
    function: Callable[[], Any]
    done: Callable[[Any], object] | None
    pause: Event | None  # Only work that runs targets has one.


class Session(QObject):
    """What the views share. Use it from the GUI thread.

    Attributes
    ----------
    scoring
        The choices as the user last left them, which may not have been saved yet.
    instance
        The instance on show.
    stories
        Words on the problem, for the archives that have any.
    """

    changed = Signal()
    """`contents` was replaced, other than by a running job's progress."""
    switched = Signal()
    """Another archive, or none, is about to be shown. `changed` follows."""
    scoring_changed = Signal()
    instance_changed = Signal()
    progressed = Signal(object)
    run_started = Signal()
    running_changed = Signal()
    failed = Signal(object)
    noted = Signal(str)
    """There is something to say about the state of the archive."""
    said = Signal(str)
    """A passing remark, for the status bar."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.contents: Contents | None = None
        self.scoring = Scoring()
        self.instance, self._instance_picked = 0, False
        self._asked_enough: tuple[Path | None, Scoring, str] = None, Scoring(), ""
        self.stories: dict[Path, str] = {}
        self.workers: int | None = None
        self.scheduler: str | None = None
        self.undo = QUndoStack(self)
        self._tasks: deque[_Task] = deque()
        self._job: Job | None = None
        self._watcher = Latest(self)
        self._stamp: object = None
        timer = QTimer(self, interval=_WATCH_INTERVAL)
        timer.timeout.connect(self._watch)
        timer.start()

    @property
    def idle(self) -> bool:
        return not self._tasks

    @property
    def running(self) -> bool:
        """Whether targets are being run, or are about to be."""
        return any(task.pause for task in self._tasks)

    @property
    def is_open(self) -> bool:
        return self.contents is not None

    @property
    def can_edit(self) -> bool:
        return self.is_open and not self.running

    @property
    def has_winner(self) -> bool:
        return self.can_edit and bool(self.opened.elites)

    @property
    def opened(self) -> Contents:
        """The contents, where an archive is known to be open."""
        assert self.contents
        return self.contents

    @property
    def question_due(self) -> str:
        """Words for the question that comes next, if a tuning of fronts has had too few."""
        contents, given = self.contents, self.scoring
        tuned = contents and contents.elites and len(contents.axes) > 1 and not contents.over_time
        enough = given.statement or len(given.choices) >= USUAL_ANSWERS or self.why_no_question
        if not tuned or enough:
            return ""
        return f"question {len(given.choices) + 1} of up to {USUAL_ANSWERS}"

    @property
    def why_no_question(self) -> str:
        """Why the questions ended early, as long as the archive and the answers stay the same."""
        *when, why = self._asked_enough
        return why if self.contents and when == [self.contents.path, self.scoring] else ""

    def stop_asking(self, why: str) -> None:
        self._asked_enough = self.opened.path, self.scoring, why

    @property
    def story(self) -> str:
        return self.stories.get(self.contents.path, "") if self.contents else ""

    @property
    def archive(self) -> Archive:
        """The handle through which the open archive is changed."""
        return Archive(self.opened.location, create=False)

    def as_shown(self) -> Contents:
        """Return the open archive with the choices on show, which may not have been saved yet."""
        if self.scoring == self.opened.scoring:
            return self.opened
        header = structs.replace(self.opened.header, scoring=self.scoring)
        shown = replace(self.opened, header=header)
        vars(shown).update({k: v for k, v in vars(self.opened).items() if k in _INDEXES})
        return shown

    def is_free(self) -> bool:
        """Whether nothing is running. If something is, say so."""
        if self.running:
            self.noted.emit("Runs are under way. Pause or stop them first.")
        return not self.running

    def show(self, contents: Contents | None) -> None:
        """Take newer contents of this archive, or open another."""
        old, self.contents = self.contents, contents
        if contents is None or old is None or old.path != contents.path:
            self.undo.clear()
            self.scoring, self.instance = contents.scoring if contents else Scoring(), -1
            self._instance_picked = False
            self.switched.emit()
        elif len(self._tasks) <= 1 and contents.scoring != self.scoring:  # Changed elsewhere.
            self.undo.clear()
            self.scoring = contents.scoring
        if contents and (self.instance not in contents.groups or not self._instance_picked):
            self.instance = _usual_instance(contents, self.instance)
        self.changed.emit()
        if contents and contents.notes and (old is None or old.notes != contents.notes):
            self.noted.emit(" ".join(contents.notes))

    def pick_instance(self, instance: int) -> None:
        self._instance_picked = True
        if instance != self.instance:
            self.instance = instance
            self.instance_changed.emit()

    def load(self, function: Callable[[], Contents]) -> None:
        """Read or change an archive in the background, then show it."""
        self._queue(_Task(lambda: _indexed(function()), self.show, None))

    def run(
        self, work: Callable[[Running], Work[T]], done: Callable[[T], object] | None = None
    ) -> None:
        """Do work that runs targets. `done` is not called if it fails, pauses or is stopped."""
        pause = Event()
        options = Running(workers=self.workers, scheduler=self.scheduler, pause=pause)
        self._queue(_Task(lambda: work(options), done, pause))
        self.run_started.emit()
        self.running_changed.emit()

    def pause(self) -> None:
        for task in self._tasks:
            if task.pause:
                task.pause.set()

    def stop(self) -> None:
        self.pause()
        if self._job and self._tasks[0].pause:
            self._job.cancel()

    def shut_down(self) -> None:
        """Stop running targets, and finish saving."""
        self.stop()
        if self._job:
            self._job.finished.disconnect(self._finished)
            self._job.wait()
        for task in list(self._tasks)[1:]:
            if task.pause is None:
                task.function()
        self._tasks.clear()
        self._job = None

    def change_scoring(self, scoring: Scoring, description: str) -> None:
        """Change the choices or their strength, so that the change can be undone."""
        if scoring.entries and not (self.scoring.model_name or scoring.model or scoring.published):
            scoring = scoring.with_model(DEFAULT_MODEL)  # As saving would, so views agree at once.
        if scoring != self.scoring:
            do, undo = (partial(self.apply_scoring, each) for each in (scoring, self.scoring))
            do()
            self.undo.push(Done(description, do, undo))

    def edit(
        self, description: str, do: Callable[[], Contents], undo: Callable[[], Contents]
    ) -> None:
        """Change the archive in the background. Once that has worked, it can be undone."""

        def done(contents: Contents) -> None:
            self.show(contents)
            self.undo.push(Done(description, partial(self.load, do), partial(self.load, undo)))

        self._queue(_Task(lambda: _indexed(do()), done, None))

    def apply_scoring(self, scoring: Scoring) -> None:
        archive, old, self.scoring = self.archive, self.scoring, scoring
        self._queue(_Task(lambda: _indexed(archive.set_scoring(scoring, old)), self._saved, None))
        self.scoring_changed.emit()

    def _saved(self, contents: Contents) -> None:
        if self.contents and self.contents.path == contents.path:
            self.contents = contents

    def _queue(self, task: _Task) -> None:
        self._tasks.append(task)
        self._watcher.cancel()
        self._start()

    def _start(self) -> None:
        if self._job is None and self._tasks:
            self._job = Job(self._tasks[0].function, self)
            self._job.progressed.connect(self._progress)
            self._job.finished.connect(self._finished)
            self._job.start()

    def _progress(self, progress: Progress) -> None:
        if progress.contents and (
            not self.contents or self.contents.path != progress.contents.path
        ):
            self.show(progress.contents)
        self.contents = progress.contents or self.contents
        self.progressed.emit(progress)

    def _finished(self) -> None:
        job, task = self._job, self._tasks[0]
        assert job is not None
        job.wait()
        job.deleteLater()
        if task.pause:
            self.show(self.contents)
        if job.error and not isinstance(job.error, Paused):
            self.failed.emit(job.error)
        succeeded = job.error is None and not job.cancelled
        if succeeded and task.done:
            task.done(job.result)
        self._tasks.popleft()
        self._job, self._stamp = None, _stamp(self.contents) if succeeded else None
        self._start()
        self.running_changed.emit()
        self._watch()

    def _watch(self) -> None:
        """Read the archive again if another process, or work cut short, has changed it."""
        contents = self.contents
        if contents and self.idle and (stamp := _stamp(contents)) != self._stamp:
            self._stamp = stamp
            if contents.path.exists():
                self._watcher.refresh(lambda: _indexed(read_archive(contents.path)), self.show)


def _indexed(contents: Contents) -> Contents:
    """Build the indexes on the worker's time rather than the window's."""
    for name in _INDEXES:
        getattr(contents, name)
    return contents


def _usual_instance(contents: Contents, current: int) -> int:
    """Return an instance with runs of the winner and the user's settings: this, or a busy one."""
    groups, wanted = contents.groups, {*contents.elites[:1], own_settings(contents)}

    def merit(k: int) -> tuple[int, bool, bool, int]:
        busiest = k == contents.busiest_instance
        return sum(c in groups[k] for c in wanted), k == current, busiest, len(groups[k])

    return max(groups, key=merit, default=0)


def _stamp(contents: Contents | None) -> object:
    return contents and last_written(contents.path)
