"""Reading a journal that is an SQLite database, as the first release wrote them."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

Row = tuple[str, int, bytes]
SIDE_FILES = ("-wal", "-shm", "-journal")


def is_one(path: Path, data: bytes) -> bool:
    return data.startswith(b"SQLite format 3") or os.path.lexists(f"{path}-wal")


def read(path: Path, data: bytes) -> tuple[list[Row | None], Path | None]:
    """Return the rows, with None for damage, and the write-ahead log if that is missing."""
    with TemporaryDirectory() as folder:  # Opening a database changes it, so open a copy.
        (copy := Path(folder, "journal")).write_bytes(data)
        for suffix in SIDE_FILES:
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{path}{suffix}", f"{copy}{suffix}")
        with closing(sqlite3.connect(copy)) as connection:
            rows = _rows(connection)
    log, is_logged = Path(f"{path}-wal"), data[18:19] == b"\x02"
    return rows, log if is_logged and not log.exists() else None


def _rows(connection: sqlite3.Connection) -> list[Row | None]:
    found: dict[int, Row] = {}

    def scan(order: str) -> None:
        query = f"SELECT rowid, list, position, record FROM changes ORDER BY rowid {order}"
        for number, table, position, record in connection.execute(query):
            found[number] = table, position, record

    try:
        query = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = 'changes'"
        if connection.execute(query).fetchone():
            scan("ASC")
    except (sqlite3.Error, UnicodeError):
        before = len(found)
        with suppress(sqlite3.Error, UnicodeError):
            scan("DESC")
        rows = list(found.values())
        return [*rows[:before], None, *reversed(rows[before:])]
    return list(found.values())
