"""The SQLite journal, which holds every change made since the HDF5 file was written."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec
import numpy as np
import psutil

from frontrace.archive.records import TABLES
from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.runs import NO_POINTS

# A write-ahead log needs shared memory, which these file systems do not share between machines.
_NETWORKED = ("nfs", "cifs", "smb", "afs", "lustre", "gpfs", "beegfs", "ceph", "fuse", "9p")
# Every commit survives a kill. Surviving a power cut takes a flush, which costs more than a quick
# run does, so a commit this many seconds after a flush, or sooner, leaves that to the next one.
_FLUSH_INTERVAL = 0.1


class Change(NamedTuple):
    """A record that replaces the one at `position` of a list, or is appended to it."""

    table: str
    position: int
    record: Any


def _pack(array: Floats) -> tuple[int, bytes]:
    return array.shape[1], array.astype("<f8", copy=False).tobytes()


def _unpack(_: type, packed: tuple[int, bytes]) -> Floats:
    width, data = packed
    return np.frombuffer(data, "<f8").reshape(-1, width) if data else NO_POINTS


class Journal:
    """The journal of one version of an archive, named after that version's token.

    Every new HDF5 file gets a new token, so a journal can never be applied twice, or to the wrong
    file.
    """

    def __init__(self, archive: Path, token: str) -> None:
        self.path = archive.with_name(f"{archive.name}.{token}.journal")
        self._connection: sqlite3.Connection | None = None
        self._networked, self._flushed = False, 0.0
        self._encoder = msgspec.msgpack.Encoder(enc_hook=_pack)

    def changes(self) -> Iterator[Change]:
        """Yield the committed changes, oldest first."""
        if not self.path.exists():
            return
        decoders: dict[str, msgspec.msgpack.Decoder[Any]] = {
            n: msgspec.msgpack.Decoder(t, dec_hook=_unpack) for n, t in TABLES.items()
        }
        try:
            try:
                rows = self._rows("mode=rw")  # After a kill, the first reader recovers the log.
            except sqlite3.OperationalError:  # The disk is full or read-only, so nobody is writing.
                logged = Path(f"{self.path}-shm").exists()
                rows = self._rows("mode=ro&readonly_shm=1" if logged else "immutable=1")
            for table, position, record in rows:
                yield Change(table, int(position), decoders[table].decode(record))
        except (sqlite3.Error, msgspec.MsgspecError, KeyError, TypeError, ValueError) as error:
            if self.path.exists():
                problem = f"this journal cannot be read ({error}). Check the disk and try again."
                raise InputError.at(self.path, None, problem) from error

    def commit(self, changes: Iterable[Change]) -> None:
        """Store the changes: all of them or none."""
        if self._connection is None:
            self._connection = self._connect()
        rows = [(c.table, c.position, self._encoder.encode(c.record)) for c in changes]
        flush = not self._networked and time.monotonic() - self._flushed > _FLUSH_INTERVAL
        if flush:
            self._connection.execute("PRAGMA synchronous = FULL")
        with self._connection:
            self._connection.executemany("INSERT INTO changes VALUES (?, ?, ?)", rows)
        if flush:
            self._connection.execute("PRAGMA synchronous = NORMAL")
            self._flushed = time.monotonic()

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def delete(self) -> None:
        self.close()
        for suffix in ("", "-wal", "-shm", "-journal"):
            with suppress(PermissionError):  # On Windows, a reader still has it open.
                Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def _rows(self, options: str) -> list[tuple[str, int, bytes]]:
        uri = f"file:{quote(bytes(self.path), safe='')}?{options}"  # Also right for UNC paths.
        with closing(sqlite3.connect(uri, timeout=60, uri=True)) as connection:
            query = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = 'changes'"
            if not connection.execute(query).fetchone():
                return []
            query = "SELECT list, position, record FROM changes ORDER BY rowid"
            return connection.execute(query).fetchall()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=60)
        self._networked = _is_networked(self.path)
        if self._networked:
            connection.execute("PRAGMA synchronous = EXTRA")
        else:
            connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("CREATE TABLE IF NOT EXISTS changes (list, position, record)")
        return connection


def _is_networked(path: Path) -> bool:
    mounts = [m for m in psutil.disk_partitions(all=True) if path.is_relative_to(m.mountpoint)]
    mount = max(mounts, key=lambda m: len(m.mountpoint), default=None)
    return mount is None or mount.fstype.startswith(_NETWORKED) or "remote" in mount.opts
