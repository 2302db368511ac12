"""Finding out whether runs that overlap spoil each other, as they do through a scratch file."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from frontrace.progress import Work
from frontrace.running import FileEvents, TargetFiles
from frontrace.runs import Outcome, Status
from frontrace.scenarios import Scenario
from frontrace.tuning.trials import is_fine, result_of

_MOST_FOLDERS, _MOST_FILES = 50, 2000
_NOT_SCRATCH = {".git", ".venv", "venv", "__pycache__"}


class ScratchWatch:
    """Looks, after each run, for a file that several runs write and read.

    It covers the target's folder and, on Linux, files that are soon deleted, the folder for
    temporary files, and the folders of the paths that the scenario and its scripts name.
    A log is written but not read, so it is no such file.
    """

    def __init__(self, scenario: Scenario, *, watch: bool = True) -> None:
        self._folder = scenario.folder if watch else ""
        folders = [Path(folder) for folder, _ in self._walk()]
        if watch:
            named = islice(TargetFiles(scenario).folders(), _MOST_FOLDERS)
            folders += [Path(tempfile.gettempdir()), *named]
        self._events, self._stamps = FileEvents(folders), self._read_stamps()
        self._written: set[Path] = set()
        self._suspects: set[Path] = set()

    def close(self) -> None:
        self._events.close()

    def look(self, *, repeat: bool) -> None:
        """Take note of a run. One that repeats another may reuse that one's own files."""
        written, read = self._changes()
        if not repeat:
            written = {path for path in written if ".h5" not in path.name}  # Another tuning's.
            self._suspects |= written & read & self._written
            self._written |= written

    def shared(self, seconds: float) -> str:
        """Return such a file, or "", after listening for some seconds while nothing runs.

        A file that is written meanwhile belongs to another program.
        """
        if self._suspects:
            time.sleep(seconds)
            self._suspects -= self._changes()[0]
        if not self._suspects:
            return ""
        path = min(self._suspects)
        return str(path.relative_to(self._folder) if path.is_relative_to(self._folder) else path)

    def _changes(self) -> tuple[set[Path], set[Path]]:
        """Return the files written, and those read, since the last call."""
        before, self._stamps = self._stamps, self._read_stamps()
        written, read = self._events.take()
        for path, stamps in self._stamps.items():
            for found, old, new in zip(
                (written, read), before.get(path, (0, 0)), stamps, strict=True
            ):
                if old != new:
                    found.add(path)
        return written, read

    def _walk(self) -> Iterator[tuple[str, list[str]]]:
        for folder, folders, names in islice(os.walk(self._folder), _MOST_FOLDERS):
            folders[:] = [name for name in folders if name not in _NOT_SCRATCH]
            yield folder, names

    def _read_stamps(self) -> dict[Path, tuple[int, int]]:
        paths = (Path(folder, name) for folder, names in self._walk() for name in names)
        stamps = {}
        for path in islice(paths, _MOST_FILES):
            with suppress(OSError):
                status = path.stat()
                stamps[path] = status.st_mtime_ns, status.st_atime_ns
        return stamps


def interfere(alone: Sequence[Outcome], run: Callable[..., Work[list[Outcome]]]) -> Work[bool]:
    """Whether two successful runs give other results when they overlap.

    A measured time changes too. But it does not repeat to many digits, nor become the other's.

    Parameters
    ----------
    run
        Repeats the runs with the given numbers, 0 and 1, at the same moment.
    """
    own = [result_of(outcome) for outcome in alone]

    def spoiled(together: Sequence[Outcome]) -> list[int]:
        return [
            k
            for k, outcome in enumerate(together)
            if (result := result_of(outcome)) != own[k]
            and outcome.status is not Status.TIMEOUT
            and (outcome.failed or result == own[1 - k] or is_fine(own[k]))
        ]

    together = yield from run(0, 1)
    first, second = map(result_of, together)
    if own[0] != own[1] and first == second and is_fine(first):
        return True
    if not (suspects := spoiled(together)):
        return False
    (again,) = yield from run(suspects[0])
    return result_of(again) == own[suspects[0]] and bool(spoiled((yield from run(0, 1))))
