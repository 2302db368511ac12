"""What every family of an archive's methods shares."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from contextvars import copy_context
from functools import wraps
from pathlib import Path
from threading import Event
from typing import Any, Concatenate, Literal, ParamSpec, TypedDict, TypeVar, cast

from msgspec import structs

from frontrace.api.bars import is_watched, progress_bars
from frontrace.api.checking import checked
from frontrace.editing import set_scoring, with_metric
from frontrace.errors import InputError
from frontrace.metric_settings import MetricSettings
from frontrace.progress import Progress, Work, finish
from frontrace.running import Binding, Resources
from frontrace.storage import Contents, Memory, one_edit, read_archive
from frontrace.tuning import WayOn, go_on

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


def resources_of(options: Running, binding: Binding | None = None) -> Resources:
    pause = options.get("pause") or Event()
    return Resources(options.get("workers"), options.get("scheduler"), pause, binding)


def known_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """Return a metric's settings, or refuse one that does not exist."""
    names = MetricSettings.__struct_fields__
    for key in settings.keys() - names:
        raise InputError(f"A metric has no setting {key!r}. Use: {', '.join(names)}.")
    return settings


class Handle:
    """Where an archive is: its file, or its place in memory."""

    location: Path | Memory

    @property
    def contents(self) -> Contents:
        """Everything that the archive holds now, as an immutable snapshot."""
        return read_archive(self.location)

    def _change_metric(self, settings: dict[str, Any], reset: bool = False) -> MetricSettings:
        contents = self.contents
        old = contents.scoring
        start = structs.replace(old, metric=None) if reset else old
        new = with_metric(contents, start, **known_settings(settings))
        return (contents if new == old else set_scoring(self.location, old, new)).metric()


class Runner(Handle):
    """A handle that can run the archive's target, and so keeps it if it is a Python callable."""

    def __init__(self, location: Path | Memory) -> None:
        self.location = location
        self.binding: Binding | None = None
        self._placed: Running = {}

    def _resources(self, options: Running) -> Resources:
        placed = "workers" in options or "scheduler" in options
        return resources_of(options if placed else self._placed | options, self.binding)

    @contextmanager
    def _editing(self, on_change: WayOn | None, create: bool = False) -> Iterator[None]:
        """Accept a changed target if asked to, unless the block is refused."""
        with one_edit(self.location, create=create):
            if on_change == "accept":
                go_on(self.location, on_change, binding=self.binding)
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
