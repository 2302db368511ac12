"""Results go to standard output; progress and messages to standard error."""

import logging
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import TypeVar

from frontrace import Progress
from frontrace.progress import Work, finish

T = TypeVar("T")

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def say(message: str) -> None:
    print(_printable(message), file=sys.stderr)


class _Notes(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._say_once = cache(say)

    def emit(self, record: logging.LogRecord) -> None:
        self._say_once(record.getMessage())


@contextmanager
def saying_notes(*, shown: bool) -> Iterator[None]:
    """Say, once each, what the core logs about the archives that it opens."""
    logger, handler = logging.getLogger("frontrace"), _Notes() if shown else logging.NullHandler()
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


def report(arguments: Namespace, result: object, lines: Iterable[str]) -> None:
    """Print a result as one JSON object if that was asked for, and otherwise as text."""
    if arguments.json:
        import msgspec

        sys.stdout.buffer.write(msgspec.json.encode(result) + b"\n")
    else:
        print(_printable("\n".join(lines)))


def _printable(text: str) -> str:
    """Keep names and logs from sending control codes to the terminal."""
    encoding = sys.stdout.encoding or "utf-8"
    text = text.translate(
        {code: "?" for code in (*range(32), *range(127, 160)) if code not in (9, 10)}
    )
    return text.encode(encoding, "replace").decode(encoding)


def progress_shown(delay: float = 0) -> AbstractContextManager[Callable[[Progress], None]]:
    """Yield an observer that draws bars, even into a log, and says each notice."""
    from frontrace.api import progress_bars

    return progress_bars(delay, say)


def follow(work: Work[T]) -> T:
    """Do some work under a progress bar."""
    with progress_shown() as show:
        return finish(work, show)


@contextmanager
def counting(activity: str, unit: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a (done, total) callback that draws a bar once the work proves slow."""
    with progress_shown(delay=0.5) as show:
        yield lambda done, total: show(Progress(activity, done, total, unit))
