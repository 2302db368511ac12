"""An archive that lives in this process, and writes no file."""

from collections.abc import Sequence
from threading import Lock

from frontrace.storage.journal import Change
from frontrace.storage.layout import Tables
from frontrace.storage.records import TABLES, Header


class Memory:
    """The committed lists. It stands wherever an archive's path can."""

    def __init__(self) -> None:
        self._tables: Tables = {name: [] for name in TABLES} | {"header": [Header()]}
        self.lock = Lock()

    def __str__(self) -> str:
        return "The archive in memory"

    def tables(self) -> Tables:
        """Return a copy of the committed lists."""
        return {name: list(records) for name, records in self._tables.items()}

    def commit(self, changes: Sequence[Change], tables: Tables, *, removed: bool) -> None:
        if removed:
            self.close(tables)
            return
        for table, position, record in changes:
            self._tables[table][position : position + 1] = [record]

    def abandon(self) -> None:
        """What was not committed is simply not here."""

    def close(self, tables: Tables | None = None) -> None:
        if tables:
            self._tables = {name: list(records) for name, records in tables.items()}
