"""Reading an archive, and changing one so that a kill at any moment leaves it whole."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import filelock
from msgspec import structs

from frontrace.errors import InputError, StrPath, checked_path
from frontrace.outcome_checks import with_solutions
from frontrace.storage.contents import Contents
from frontrace.storage.journal import Change, Journal
from frontrace.storage.layout import Tables
from frontrace.storage.loading import load, require
from frontrace.storage.memory import Memory
from frontrace.storage.records import Configuration, Header, Run, can_keep
from frontrace.storage.removal import without_runs
from frontrace.storage.solutions import pack
from frontrace.storage.store import Store

Location = StrPath | Memory
"""Where an archive is."""

_joined: ContextVar["Writer | None"] = ContextVar("joined", default=None)


def read_archive(path: Location) -> Contents:
    """Return what an archive and its journal hold. This works while a tuning writes to it."""
    if archive := _joined_at(path):
        return archive.contents
    if isinstance(path, Memory):
        return _snapshot(path, path.tables())
    stored, notes, _ = load(Path(path))
    return _snapshot(Path(path), stored.tables, notes)


@contextmanager
def edit_archive(path: Location, *, create: bool = False) -> Iterator["Writer"]:
    """Open an archive as its only writer.

    On leaving, all changes are folded into a new HDF5 file. After an error, only the committed ones
    are.
    """
    if archive := _joined_at(path):
        yield archive
        return
    with _locked(path, create) as (location, store):
        archive = Writer(location, store)
        try:
            yield archive
        except BaseException:
            store.abandon()
            raise
        archive.close()


@contextmanager
def one_edit(path: Location, *, create: bool = False) -> Iterator[None]:
    """Join the edits of an archive inside this block, so that a refusal undoes the earlier ones."""
    with edit_archive(path, create=create) as archive:
        token = _joined.set(archive)
        try:
            yield
        finally:
            _joined.reset(token)


def _joined_at(path: Location) -> "Writer | None":
    archive = _joined.get()
    location = path if isinstance(path, Memory) else Path(path)
    return archive if archive and archive.location == location else None


class Writer:
    """An archive that is open for writing. Use it from one thread."""

    def __init__(self, location: Path | Memory, store: Store | Memory) -> None:
        self.location, self._store = location, store
        self.path = Path(str(location))
        self._tables = store.tables()
        self._pending: list[Change] = []
        self._removed = False
        self._index()

    def _index(self) -> None:
        self._instances = {name: k for k, name in enumerate(self._tables["instances"])}
        self._names = {name for c in self._tables["configurations"] for name in (c.name, c.label)}
        self._known = {_identity(c): k for k, c in enumerate(self._tables["configurations"])}

    @property
    def contents(self) -> Contents:
        return _snapshot(self.location, self._tables)

    @property
    def header(self) -> Header:
        header: Header = self._tables["header"][0]
        return header

    def update_header(self, **fields: Any) -> None:
        header = structs.replace(self.header, **fields)
        if not can_keep(header, self._tables["runs"]):
            raise InputError.at(self.path, None, "it has no such solution. Pick one that it lists.")
        self.put("header", 0, header)

    def put(self, table: str, position: int, record: object) -> None:
        """Set one record of a list in `TABLES`, or append it if `position` is the length."""
        records = self._tables[table]
        if records[position : position + 1] != [record]:
            if isinstance(record, Run):
                record = self._packed(record)
            records[position : position + 1] = [record]
            self._pending.append(Change(table, position, record))

    def add(self, table: str, record: object) -> int:
        """Append a record and return its position."""
        position = len(self._tables[table])
        self.put(table, position, record)
        return position

    def run(self, position: int) -> Run:
        """Return a run as it is stored. Hold this one, whose solutions leave memory at a fold."""
        run: Run = self._tables["runs"][position]
        return run

    def replace_all(self, tables: Mapping[str, Iterable[Any]]) -> None:
        """Hold other lists in place of all the present ones."""
        lists = {name: list(records) for name, records in tables.items()}
        self._rewrite(lists | {"runs": list(map(self._packed, lists["runs"]))})
        self._index()

    def remove_runs(self, positions: Iterable[int]) -> None:
        """Delete runs and renumber the rest, unless a choice or a kept solution needs them.

        Like any change, this takes effect at the next commit, together with the others.
        """
        if positions := set(positions):
            self._rewrite(without_runs(self.path, self._tables, positions))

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

    def label_configuration(
        self, configuration: int, label: str | None = None, note: str | None = None
    ) -> None:
        """Set the user's name for a configuration, or their note. "" clears, and None leaves."""
        old: Configuration = self._tables["configurations"][configuration]
        label = old.label if label is None else " ".join(label.split())
        taken = label in self._names or re.fullmatch(r"c\d+", label)
        if taken and label not in ("", old.name, old.label):
            problem = f"the name {label!r} is taken by, or kept for, another configuration."
            raise InputError.at(self.path, None, f"{problem} Choose a different one.")
        label, note = "" if label == old.name else label, old.note if note is None else note
        self.put("configurations", configuration, structs.replace(old, label=label, note=note))
        self._index()

    def commit(self) -> None:
        """Make the changes so far survive a kill."""
        self._store.commit(self._pending, self._tables, removed=self._removed)
        self._pending, self._removed = [], False

    def close(self) -> None:
        """Leave everything in the HDF5 file, and no journal."""
        try:
            self._store.close(self._tables if self._pending else None)
        finally:
            self._tables, self._pending = self._store.tables(), []

    def _rewrite(self, tables: Tables) -> None:
        self._tables = tables
        self._pending.append(Change("header", 0, self.header))
        self._removed = True

    def _packed(self, run: Run) -> Run:
        given = run.outcome
        if given.solutions is None and given.violations is None:
            return run
        outcome = structs.replace(given, solutions=None, violations=None)
        outcome = with_solutions(outcome, given.solutions, given.violations, given.variables)
        if outcome.failed and not given.failed:
            raise InputError.at(self.path, None, f"a run cannot be stored. {outcome.problem}")
        solutions = pack(outcome.solutions, in_memory=isinstance(self.location, Memory))
        return structs.replace(run, outcome=structs.replace(outcome, solutions=solutions))


def _identity(configuration: Configuration) -> object:
    return configuration.name if configuration.values is None else configuration.values


def _snapshot(path: Path | Memory, tables: Tables, notes: tuple[str, ...] = ()) -> Contents:
    lists = {name: tuple(records) for name, records in tables.items() if name != "header"}
    return Contents(path, tables["header"][0], **lists, notes=notes)


@contextmanager
def _locked(path: Location, create: bool) -> Iterator[tuple[Path | Memory, Store | Memory]]:
    if isinstance(path, Memory):
        if path.lock.locked():
            raise InputError(f"{path} is being changed by other work. Finish or close that first.")
        with path.lock:
            yield path, path
        return
    path = checked_path(path)
    if not create:
        require(path)
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError.at(path, None, "it is read-only. Work on a copy that you can write to.")
    checked_path(Journal(path.resolve(), "0" * 8).path)
    with _lock(path):
        yield path, Store(path)


@contextmanager
def _lock(path: Path) -> Iterator[None]:
    lock_file = Path(f"{path.resolve()}.lock")
    new_folders = [folder for folder in lock_file.parents if not folder.exists()]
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
        with suppress(OSError):  # The lock made them, and they are empty unless it was saved.
            for folder in new_folders:
                folder.rmdir()
