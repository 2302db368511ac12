"""The journal, which holds every change made since the HDF5 file was written.

It is a plain file that only grows, by one checksummed line for each commit. It needs no locks and
no shared memory, so it works alike on every file system.
"""

import os
import re
import time
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from glob import escape
from io import BufferedWriter
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec import msgpack

from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.outputs import sync, sync_folder
from frontrace.runs import NO_POINTS
from frontrace.storage import sqlite_journal
from frontrace.storage.records import TABLES
from frontrace.storage.solutions import ENCODINGS, PackedSolutions
from frontrace.storage.sqlite_journal import Row

# Every commit survives a kill. Surviving a power cut takes a flush, which costs more than a quick
# run does, so a commit this many seconds after a flush, or sooner, leaves that to the next one.
_FLUSH_INTERVAL = 0.1
_UNFINISHED_LINE = re.compile(rb"[0-9a-f]{0,8}|[0-9a-f]{8} [A-Za-z0-9+/=]*")


class Change(NamedTuple):
    """A record that replaces the one at `position` of a list, or is appended to it."""

    table: str
    position: int
    record: Any


def _pack(value: Floats | PackedSolutions) -> object:
    if isinstance(value, PackedSolutions):
        return msgpack.Ext(0, msgpack.encode((value.encoding, value.rows, value.data())))
    width = value.shape[1] if value.ndim == 2 else None
    return width, value.astype("<f8", copy=False).tobytes()


def _unpack(_: type, packed: tuple[int | None, bytes]) -> Floats:
    width, data = packed
    if width is None:
        return np.frombuffer(data, "<f8")
    return np.frombuffer(data, "<f8").reshape(-1, width) if data else NO_POINTS


def _unpack_solutions(_: int, packed: memoryview) -> PackedSolutions:
    encoding, rows, data = msgpack.decode(packed, type=tuple[str, int, bytes])
    if encoding not in ENCODINGS[1:]:
        raise ValueError(encoding)
    return PackedSolutions.of(encoding, rows, data)


class Journal:
    """The journal of one version of an archive, named after that version's token.

    Every new HDF5 file gets a new token, so a journal can never be applied twice, or to the wrong
    file.
    """

    def __init__(self, archive: Path, token: str) -> None:
        self.path = archive.with_name(f"{archive.name}.{token}.journal")
        self._file: BufferedWriter | None = None
        self._flushed = 0.0
        self._encoder = msgpack.Encoder(enc_hook=_pack)

    @property
    def is_open(self) -> bool:
        return self._file is not None

    def read(self) -> tuple[list[Change | None], Path | None]:
        """Return the changes, with None for damage, and any file of the journal that is missing."""
        if not os.path.lexists(self.path):
            return [], self.path
        try:
            data = self.path.read_bytes()
            if sqlite_journal.is_one(self.path, data):
                rows, missing = sqlite_journal.read(self.path, data)
                return list(_decoded(rows)), missing
        except FileNotFoundError:
            return [], self.path
        except OSError as error:
            problem = (
                f"this journal cannot be read ({error.strerror}). Check the disk and try again, "
                "or move it away to go on without its runs."
            )
            raise InputError.at(self.path, None, problem) from error
        return list(_decoded(_rows(data))), None

    def create(self) -> None:
        self._file = self.path.open("xb")
        sync_folder(self.path.parent)

    def commit(self, changes: Iterable[Change]) -> None:
        """Store the changes: all of them or none. A failure closes the journal."""
        assert self._file
        encode = self._encoder.encode
        text = b64encode(encode([(c.table, c.position, encode(c.record)) for c in changes]))
        try:
            self._file.write(b"\n%08x %b\n" % (zlib.crc32(text), text))
            self._file.flush()
            if time.monotonic() - self._flushed > _FLUSH_INTERVAL:
                sync(self._file.fileno())
                self._flushed = time.monotonic()
        except OSError:
            self.close()
            raise

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            with suppress(OSError):  # A failed write fails again.
                file.close()

    def delete(self, *, damaged: bool = False) -> None:
        """Remove the journal or, if it is damaged, set it aside under another name."""
        self.close()
        for suffix in ("", *sqlite_journal.SIDE_FILES):
            with suppress(OSError):  # It is absent or, on Windows, a reader still has it open.
                if damaged:
                    Path(f"{self.path}{suffix}").rename(f"{self.path.with_suffix('.bad')}{suffix}")
                else:
                    Path(f"{self.path}{suffix}").unlink()


def delete_unused(archive: Path) -> None:
    """Remove the empty journals that kills have left. Only the archive's writer may."""
    for file in archive.parent.glob(f"{escape(archive.name)}.{'[0-9a-f]' * 8}.journal"):
        with suppress(OSError):
            if not file.stat().st_size:
                file.unlink()


def _rows(data: bytes) -> Iterator[Row | None]:
    lines = data.split(b"\n")
    if len(lines) > 1 and _UNFINISHED_LINE.fullmatch(lines[-1]):
        lines.pop()  # A commit that a kill cut short, or that is being written.
    decoder = msgpack.Decoder(list[Row])
    for line in filter(None, lines):
        checksum, _, text = line.partition(b" ")
        try:
            sound = checksum == b"%08x" % zlib.crc32(text)
            yield from decoder.decode(b64decode(text)) if sound else [None]
        except (msgspec.MsgspecError, ValueError):
            yield None


def _decoded(rows: Iterable[Row | None]) -> Iterator[Change | None]:
    decoders: dict[str, msgpack.Decoder[Any]] = {
        name: msgpack.Decoder(kind, dec_hook=_unpack, ext_hook=_unpack_solutions)
        for name, kind in TABLES.items()
    }
    for row in rows:
        try:
            yield Change(row[0], int(row[1]), decoders[row[0]].decode(row[2])) if row else None
        except (msgspec.MsgspecError, KeyError, TypeError, ValueError):
            yield None
