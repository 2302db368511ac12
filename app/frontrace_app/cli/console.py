"""Results go to standard output; progress and messages to standard error."""

import logging
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from frontrace.progress import Progress, Work, describe_duration, finish

T = TypeVar("T")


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


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """Return aligned lines: text to the left, numbers to the right."""
    body = list(rows)
    cells = [header, *(list(map(_cell, row)) for row in body)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    aligns = ["<" if isinstance(value, str) else ">" for value in (body[0] if body else header)]
    return [
        "  ".join(f"{c:{a}{w}}" for c, a, w in zip(row, aligns, widths, strict=True)).rstrip()
        for row in cells
    ]


def _cell(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else "-" if value is None else str(value)


def follow(work: Work[T]) -> T:
    """Do some work under a progress bar."""
    with _bars() as show:
        return finish(work, show)


@contextmanager
def counting(activity: str, unit: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a (done, total) callback that draws a bar once the work proves slow."""
    with _bars(delay=0.5) as show:
        yield lambda done, total: show(Progress(activity, done, total, unit))


@contextmanager
def _bars(delay: float = 0) -> Iterator[Callable[[Progress], None]]:
    from tqdm import tqdm

    bars: dict[str, Any] = {}

    def show(progress: Progress) -> None:
        if progress.notice:
            say(progress.notice)
        if not progress.total:
            return
        if progress.activity not in bars:
            close()
            bars[progress.activity] = tqdm(
                desc=progress.activity,
                total=round(progress.total),
                initial=round(progress.done),
                bar_format=f"{{l_bar}}{{bar:30}}| {{n}}/{{total}} {progress.unit}{{postfix}}",
                mininterval=0.1 if sys.stderr.isatty() else 10,
                miniters=0,
                delay=delay,
            )
        bar, left = bars[progress.activity], progress.seconds_left
        remarks = [f"{progress.failed} failed"] * bool(progress.failed)
        remarks += [f"{describe_duration(left)} left"] if left else []
        bar.set_postfix_str(", ".join(remarks), refresh=False)
        bar.update(min(bar.total, round(progress.done)) - bar.n)

    def close() -> None:
        while bars:
            bars.popitem()[1].close()

    try:
        yield show
    finally:
        close()
