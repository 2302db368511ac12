"""Progress bars, on standard error or in a notebook."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from frontrace.progress import Progress, describe_duration


def is_watched() -> bool:
    """Whether this is a notebook or a terminal, rather than a log or a pipe."""
    return _in_notebook() or bool(sys.stderr and sys.stderr.isatty())


@contextmanager
def progress_bars(
    delay: float = 0, say: Callable[[str], None] | None = None
) -> Iterator[Callable[[Progress], None]]:
    """Yield an observer that draws a bar for each activity that outlasts `delay` seconds."""
    with warnings.catch_warnings(action="ignore"):  # Without ipywidgets, a text bar serves.
        from tqdm.auto import tqdm

    bars: dict[str, Any] = {}
    stream = sys.stdout if _in_notebook() else sys.stderr  # A notebook shows errors in red.

    def show(progress: Progress) -> None:
        if progress.notice and progress.activity not in bars:
            close()  # Or the notice would go on that bar's line.
        if progress.notice and say:
            say(progress.notice)
        elif progress.notice:
            tqdm.write(progress.notice, stream)
        if not progress.total:
            return
        if progress.activity not in bars:
            close()
            bars[progress.activity] = tqdm(
                desc=progress.activity,
                total=round(progress.total),
                initial=round(progress.done),
                bar_format=f"{{l_bar}}{{bar}}| {{n}}/{{total}} {progress.unit}{{postfix}}",
                mininterval=0.1 if is_watched() else 10,
                miniters=0,
                delay=delay,
                file=stream,
            )
        bar, left = bars[progress.activity], progress.seconds_left
        remarks = [f"{progress.failed} failed"] if progress.failed else []
        if left:
            remarks.append(f"{describe_duration(left)} left")
        bar.set_postfix_str(", ".join(remarks), refresh=False)
        bar.update(min(bar.total, round(progress.done)) - bar.n)

    def close() -> None:
        while bars:
            bars.popitem()[1].close()

    try:
        yield show
    finally:
        close()


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")
