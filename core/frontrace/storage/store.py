"""Keeping what has been committed on disk: first in the journal, then in a new HDF5 file."""

import os
import platform
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from threading import Lock, Timer

from msgspec import structs

from frontrace.errors import FrontraceError, InputError, WorkError
from frontrace.outputs import replacing
from frontrace.storage import layout
from frontrace.storage.journal import Change, Journal, delete_unused
from frontrace.storage.layout import Stored, Tables
from frontrace.storage.loading import Loaded, load
from frontrace.storage.origins import protect_origins
from frontrace.storage.records import TABLES, Header
from frontrace.storage.solutions import SolutionFile, solutions_of

# A commit is folded after this many seconds, or after this many times the length of the last fold
# if that is more. So folding takes a bounded share of the time, however large the archive grows.
FOLD_AFTER = 30.0
_FOLD_RATIO = 30
# Solutions wait in memory for a fold, so one comes at once when they take this many bytes, or this
# share of those in the file if that is more.
WAITING_BYTES = 2**25
_WAITING_SHARE = 1 / 8


class Store:
    """The files of an archive whose lock is held. A timer folds them while the writer waits."""

    def __init__(self, path: Path) -> None:
        self._path, self._file = path, path.resolve()
        empty = Stored({name: [] for name in TABLES} | {"header": [Header()]}, "", "")
        self._stored, _, self._damaged = load(path) if path.exists() else Loaded(empty)
        self._journal = Journal(self._file, self._stored.token)
        if self._stored.token:
            Journal(self._file, self._stored.previous_token).delete()  # Left by a kill.
        self._lock, self._fold_seconds = Lock(), 0.0
        self._written = False
        self._room = WAITING_BYTES
        self._timer: Timer | None = None

    def tables(self) -> Tables:
        """Return a copy of the committed lists."""
        return _copy(self._stored.tables)

    def commit(self, changes: Sequence[Change], tables: Tables, *, removed: bool) -> None:
        """Store the changes that led to `tables`. A journal cannot say that runs were removed."""
        if self._stored.token and not changes:
            return
        with self._lock, self._saving():
            runs = (change.record for change in changes if change.table == "runs")
            self._room -= sum(each.size for each in solutions_of(runs))
            if removed or self._room < 0 or not self._journal.is_open:
                self._fold(tables, journalled=True)
                return
            self._journal.commit([*changes, *_context(changes, tables)])
            for table, position, record in changes:
                self._stored.tables[table][position : position + 1] = [record]
            if self._timer is None:
                delay = max(FOLD_AFTER, _FOLD_RATIO * self._fold_seconds)
                self._timer = Timer(delay, self._fold_meanwhile)
                self._timer.daemon = True
                self._timer.start()

    def abandon(self) -> None:
        """Close after an error. If nothing has been committed, the files stay as they were."""
        if self._written:
            with suppress(FrontraceError):
                self.close()

    def close(self, tables: Tables | None = None) -> None:
        """Leave `tables`, by default the committed ones, in the HDF5 file, and no journal."""
        with self._lock, self._saving():
            if self._timer:
                self._timer.cancel()
            self._journal.close()
            if tables or self._stored.journalled or os.path.lexists(self._journal.path):
                self._fold(tables or self._stored.tables, journalled=False)
                delete_unused(self._file)

    def _fold_meanwhile(self) -> None:
        with self._lock, suppress(FrontraceError), self._saving():  # The journal has it all anyway.
            self._timer = None
            if self._journal.is_open:
                self._fold(self._stored.tables, journalled=True)

    def _fold(self, tables: Tables, *, journalled: bool) -> None:
        began = time.monotonic()
        header = structs.replace(tables["header"][0], software=software())
        tables = _copy(tables) | {"header": [header]}
        stored = Stored(tables, secrets.token_hex(4), self._stored.token, journalled)
        journal = Journal(self._file, stored.token)
        try:
            if journalled:
                journal.create()  # First, so that it is never taken to be missing.
            with replacing(self._file, Path(f"{self._file}.saving")) as stream:
                layout.write(stored, stream)
        except (OSError, FrontraceError, UnicodeEncodeError):
            journal.delete()
            raise
        old, self._stored, self._journal = self._journal, stored, journal
        old.delete(damaged=self._damaged)
        file, solutions = SolutionFile(self._file), solutions_of(tables["runs"])
        for each in solutions:
            each.source = file
        self._room = max(WAITING_BYTES, int(_WAITING_SHARE * sum(each.size for each in solutions)))
        self._written, self._damaged = True, False
        self._fold_seconds = time.monotonic() - began
        protect_origins(self._file, header)

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except UnicodeEncodeError as error:
            problem = f"cannot hold the name {error.object!r:.200}, which is not UTF-8. Rename it."
            raise InputError.at(self._path, None, problem) from error
        except OSError as error:
            raise WorkError(
                f"{self._path}: cannot be saved ({error.strerror or error}). "
                "What was saved before is safe. Free some disk space, then resume or try again."
            ) from error


def _copy(tables: Tables) -> Tables:
    return {name: list(records) for name, records in tables.items()}


def _context(changes: Sequence[Change], tables: Tables) -> Iterator[Change]:
    """Repeat what each run refers to, so that damage elsewhere in the journal does not cost it."""
    for run in (change.record for change in changes if change.table == "runs"):
        for table, position in (("configurations", run.configuration), ("instances", run.instance)):
            yield Change(table, position, tables[table][position])


@cache
def software() -> dict[str, str]:
    packages = ("frontrace", "numpy", "scipy", "numba", "moocore", "h5py")
    return {"python": platform.python_version()} | {name: version(name) for name in packages}
