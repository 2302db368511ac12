"""Reading an archive, and changing one so that a kill at any moment leaves it whole."""

import os
import platform
import secrets
import shutil
import sqlite3
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import filelock
from msgspec import structs

from frontrace.archive import layout
from frontrace.archive.contents import Contents
from frontrace.archive.journal import Change, Journal
from frontrace.archive.layout import Stored, Tables
from frontrace.archive.records import TABLES, Configuration, Header, is_consistent
from frontrace.archive.removal import without_runs
from frontrace.errors import FrontraceError, InputError, WorkError

StrPath = str | os.PathLike[str]
_PATIENCE = 50  # Tenths of a second.


def read_archive(path: StrPath) -> Contents:
    """Return what an archive and its journal hold. This works while a tuning writes to it."""
    return _snapshot(Path(path), _load(Path(path)).tables)


@contextmanager
def edit_archive(path: StrPath, *, create: bool = False) -> Iterator["Archive"]:
    """Open an archive as its only writer.

    On leaving, all changes are folded into a new HDF5 file. After an error, only the committed ones
    are.
    """
    path = Path(path)
    if not path.exists() and not create:
        raise _missing(path)
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError.at(path, None, "it is read-only. Work on a copy that you can write to.")
    with _lock(path):
        archive = Archive(path)
        try:
            yield archive
        except BaseException:
            with suppress(FrontraceError):
                archive.fold_committed()
            raise
        archive.fold()


class Archive:
    """An archive that is open for writing. Use it from one thread."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = path.resolve()
        self._open()

    def _open(self) -> None:
        if self.path.exists():
            self._stored = _load(self.path)
            Journal(self._file, self._stored.previous_token).delete()  # Left by a kill.
        else:
            self._stored = Stored({name: [] for name in TABLES} | {"header": [Header()]}, "", "")
        self._tables = self._stored.tables
        self._journal = Journal(self._file, self._stored.token)
        self._pending: list[Change] = []
        self._shrunk = False  # A journal cannot say that records have gone.
        self._instances = {name: k for k, name in enumerate(self._tables["instances"])}
        self._names = {c.name for c in self._tables["configurations"]}
        self._known = {_identity(c): k for k, c in enumerate(self._tables["configurations"])}

    @property
    def contents(self) -> Contents:
        return _snapshot(self.path, self._tables)

    @property
    def header(self) -> Header:
        header: Header = self._tables["header"][0]
        return header

    def update_header(self, **fields: Any) -> None:
        self.put("header", 0, structs.replace(self.header, **fields))

    def put(self, table: str, position: int, record: object) -> None:
        """Set one record of a list in `TABLES`, or append it if `position` is the length."""
        records = self._tables[table]
        if records[position : position + 1] != [record]:
            records[position : position + 1] = [record]
            self._pending.append(Change(table, position, record))

    def add(self, table: str, record: object) -> int:
        """Append a record and return its position."""
        position = len(self._tables[table])
        self.put(table, position, record)
        return position

    def remove_runs(self, positions: Iterable[int]) -> None:
        """Delete runs and renumber the rest, unless a choice rests on them.

        Like any change, this takes effect at the next commit, together with the others.
        """
        if positions := set(positions):
            self._tables = without_runs(self.path, self._tables, positions)
            self._pending.append(Change("header", 0, self.header))
            self._shrunk = True

    def instance(self, name: str) -> int:
        """Return the position of an instance, adding it if it is new."""
        if name not in self._instances:
            self._instances[name] = self.add("instances", name)
        return self._instances[name]

    def rename_instance(self, old: str, new: str) -> None:
        self._instances[new] = self._instances.pop(old)
        self.put("instances", self._instances[new], new)

    def name(self, configuration: int) -> str:
        name: str = self._tables["configurations"][configuration].name
        return name

    def configuration(self, name: str, values: tuple[Any, ...] | None = None) -> int:
        """Return the position of a configuration, adding it if it is new.

        Values identify it, or the name if it has none. A new one without a name is named after its
        number, and a name that is taken gets that number appended.
        """
        identity = _identity(Configuration(name, values))
        if identity not in self._known:
            number = f"c{len(self._tables['configurations']) + 1}"
            name = name or number
            while name in self._names:
                name = f"{name} ({number})"
            self._names.add(name)
            self._known[identity] = self.add("configurations", Configuration(name, values))
        return self._known[identity]

    def commit(self) -> None:
        """Make the changes so far survive a kill."""
        if self._shrunk or not self._stored.token:
            self.fold()
        elif self._pending:
            with self._saving():
                self._journal.commit(self._pending)
            self._pending = []

    def fold(self) -> None:
        """Replace the HDF5 file by one that holds everything, and drop the journal."""
        if not self._pending and not self._journal.path.exists():
            return
        self._journal.close()
        self._tables["header"][0] = structs.replace(self.header, software=_software())
        stored = Stored(self._tables, secrets.token_hex(4), self._stored.token)
        with self._saving():
            _replace(self._file, stored)
        self._journal.delete()
        self._stored, self._pending, self._shrunk = stored, [], False
        self._journal = Journal(self._file, stored.token)

    def fold_committed(self) -> None:
        """Forget what was not committed, then fold."""
        self._journal.close()
        if self._pending:
            self._open()
        self.fold()

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except UnicodeEncodeError as error:
            problem = f"cannot hold the name {error.object!r:.200}, which is not UTF-8. Rename it."
            raise InputError.at(self.path, None, problem) from error
        except (OSError, sqlite3.Error) as error:
            raise WorkError(
                f"{self.path}: cannot be saved ({getattr(error, 'strerror', None) or error}). "
                "What was saved before is safe. Free some disk space, then resume or try again."
            ) from error


def _identity(configuration: Configuration) -> object:
    return configuration.name if configuration.values is None else configuration.values


def _snapshot(path: Path, tables: Tables) -> Contents:
    lists = {name: tuple(records) for name, records in tables.items() if name != "header"}
    return Contents(path, tables["header"][0], **lists, notes=())


def _missing(path: Path) -> InputError:
    problem = (
        "no such archive. Check the path; a tuning stopped in pre-flight must be started anew."
    )
    return InputError.at(path, None, problem)


def _load(path: Path) -> Stored:
    if not path.exists():
        raise _missing(path)
    while True:
        written = path.stat().st_mtime_ns
        stored = layout.read(path)
        for table, position, record in Journal(path.resolve(), stored.token).changes():
            stored.tables[table][position : position + 1] = [record]
        if path.stat().st_mtime_ns == written:  # Otherwise a writer folded meanwhile.
            break
    if not is_consistent(stored.tables):
        raise InputError.at(path, None, "this archive refers to missing records. Restore a copy.")
    return stored


@contextmanager
def _lock(path: Path) -> Iterator[None]:
    lock_file = Path(f"{path.resolve()}.lock")
    lock = filelock.FileLock(lock_file, blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout as error:
        problem = (
            "another Frontrace is writing to it. It can be viewed; to change it, stop that one."
        )
        raise InputError.at(path, None, problem) from error
    except OSError as error:
        problem = f"cannot be written ({error.strerror}). Use a folder that you can write to."
        raise InputError.at(path, None, problem) from error
    try:
        yield
    finally:
        with suppress(OSError):
            lock_file.unlink()
        lock.release()


def _replace(path: Path, stored: Stored) -> None:
    temporary = Path(f"{path}.saving")
    try:
        with temporary.open("wb") as file:
            layout.write(file, stored)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, temporary)
        for _ in range(_PATIENCE if sys.platform == "win32" else 0):
            with suppress(PermissionError):  # Windows cannot replace a file that is being read.
                temporary.replace(path)
                return
            time.sleep(0.1)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
    if sys.platform != "win32":
        folder = os.open(path.parent, os.O_RDONLY)
        with suppress(OSError):  # Some file systems cannot; the new file is in place all the same.
            os.fsync(folder)
        os.close(folder)


@cache
def _software() -> dict[str, str]:
    packages = ("frontrace", "numpy", "scipy", "numba", "moocore", "h5py")
    return {"python": platform.python_version()} | {name: version(name) for name in packages}
