"""What every family of an archive's methods shares."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from contextvars import copy_context
from functools import wraps
from pathlib import Path
from threading import Event
from typing import Any, Concatenate, Literal, ParamSpec, TypedDict, TypeVar, cast

from frontrace.api.bars import is_watched, progress_bars
from frontrace.api.checking import checked
from frontrace.progress import Progress, Work, finish
from frontrace.running.in_process import InProcess
from frontrace.running.resources import Resources
from frontrace.storage.access import one_edit, read_archive
from frontrace.storage.contents import Contents
from frontrace.storage.memory import Memory
from frontrace.tuning.changes import go_on

P = ParamSpec("P")
T = TypeVar("T")

Observer = Callable[[Progress], object] | None
Workers = int | Literal["here"] | None


class Watching(TypedDict, total=False):
    """The keyword that all long work takes."""

    progress: Observer


class Running(Watching, total=False):
    """The keywords of work that runs a target. `Archive` describes them."""

    workers: Workers
    scheduler: str | None
    pause: Event | None


def resources_of(options: Running, binding: Any = None) -> Resources:
    workers, scheduler = options.get("workers"), options.get("scheduler")
    pause = options.get("pause") or Event()
    if workers == "here":
        return Resources(None, scheduler, pause) if scheduler else InProcess(pause=pause)
    return Resources(workers, scheduler, pause)


class Handle:
    """Where an archive is: its file, or its place in memory."""

    location: Path | Memory

    @property
    def contents(self) -> Contents:
        """Everything that the archive holds now, as an immutable snapshot."""
        return read_archive(self.location)


class Runner(Handle):
    """A handle that can run the archive's target, and so keeps it if it is a Python callable."""

    def __init__(self, location: Path | Memory) -> None:
        self.location = location
        self.binding: Any = None

    def _resources(self, options: Running) -> Resources:
        return resources_of(options, self.binding)

    @contextmanager
    def _editing(self, on_change: Literal["accept"] | None) -> Iterator[None]:
        """Accept a changed target if asked to, unless the block is refused."""
        with one_edit(self.location):
            if on_change:
                go_on(self.location, on_change)
            yield


def step(function: Callable[P, Work[T]]) -> Callable[P, Work[T]]:
    """Check the arguments of long work at once, and tell its `progress` of each step."""
    start = checked(function)

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> Work[T]:
        return _observed(start(*args, **kwargs), cast("Observer", kwargs.get("progress")))

    return call


def _observed(work: Work[T], observe: Observer) -> Work[T]:
    context = copy_context()  # Or the caller's own edits, between two steps, would join the work's.
    try:
        while True:
            try:
                progress = context.run(next, work)
            except StopIteration as stop:
                return cast("T", stop.value)
            if observe:
                observe(progress)
            yield progress
    finally:
        context.run(work.close)


def complete(work: Work[T], progress: object = None) -> T:
    """Do some work. Unless it has its own observer, show a bar to whoever is watching."""
    if progress or not is_watched():
        return finish(work)
    with closing(work), progress_bars(delay=0.5) as show:
        return finish(work, show)


def blocking(
    method: Callable[Concatenate[Any, P], Work[T]],
) -> Callable[Concatenate[Any, P], T]:
    """Turn a method of `archive.steps` into the archive's own, which returns when it is done."""

    @wraps(method)
    def call(archive: Any, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return complete(method(archive.steps, *args, **kwargs), kwargs.get("progress"))

    return call
