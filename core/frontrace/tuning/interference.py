"""Finding out whether runs that overlap spoil each other, as they do through a scratch file."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from frontrace.progress import Work
from frontrace.runs import Outcome, Status
from frontrace.tuning.trials import is_fine, result_of

_MOST_FOLDERS, _MOST_FILES = 50, 2000


class ScratchWatch:
    """Looks in the target's folder, after each run, for a file that several runs write and read.

    Attributes
    ----------
    shared
        Such a file, or "". A log is written but not read, so it is none.
    """

    def __init__(self, folder: str) -> None:
        self._folder, self.shared = folder, ""
        self._stamps = self._read_stamps()
        self._written: set[Path] = set()

    def look(self, *, repeat: bool) -> None:
        """Take note of a run. One that repeats another may reuse that one's own files."""
        before, self._stamps = self._stamps, self._read_stamps()
        for path, (written, read) in self._stamps.items():
            old_written, old_read = before.get(path, (0, 0))
            if written != old_written and not repeat:
                if path in self._written and read != old_read:
                    self.shared = str(path.relative_to(self._folder))
                self._written.add(path)

    def _read_stamps(self) -> dict[Path, tuple[int, int]]:
        folders = islice(os.walk(self._folder), _MOST_FOLDERS)
        paths = (Path(folder, name) for folder, _, names in folders for name in names)
        stamps = {}
        for path in islice(paths, _MOST_FILES):
            if ".h5" not in path.name:  # Another tuning may be at work here.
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
