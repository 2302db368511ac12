"""One run's solutions as bytes, which stay on disk until they are asked for.

They are found by their digest. So they are still found after a fold has replaced the file and
moved them, no file is held open, and damage is never read as data.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO

import h5py
import msgspec
import numpy as np

from frontrace.errors import InputError
from frontrace.runs import DeferredSolutions, Solutions
from frontrace.storage.records import Run

_INTEGERS = ("|i1", "<i2", "<i4", "<i8")
ENCODINGS = ("none", "json", "<f8", "|b1", *_INTEGERS)
_BLOCK_BYTES = 2**22
_JSON = msgspec.json.Decoder(list[str | list[bool | int | float] | None])


class SolutionFile:
    """The solutions in whichever version of an archive is at a path."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._offsets: dict[int, int] = {}

    def read(self, solutions: "PackedSolutions") -> bytes:
        with self._open() as file:
            if solutions.digest in self._offsets and (data := self._read(file, solutions)):
                return data
            self._offsets = _offsets(file)
            if data := self._read(file, solutions):
                return data
        raise InputError.at(self._path, None, "a run's solutions are damaged. Restore a copy.")

    def blocks(self, runs: Iterable["PackedSolutions"]) -> Iterator[bytes]:
        """Yield the bytes of many runs in little memory. Their digests go with them, unchecked."""
        with self._open() as file:
            offsets = _offsets(file)
            spans: list[list[int]] = []
            for each in runs:
                start = offsets[each.digest]
                if not spans or spans[-1][1] != start:
                    spans.append([start, start])
                spans[-1][1] += each.size
            for start, end in spans:
                file.seek(start)
                for position in range(start, end, _BLOCK_BYTES):
                    size = min(_BLOCK_BYTES, end - position)
                    yield file.read(size).ljust(size, b"\0")

    def _read(self, file: BinaryIO, solutions: "PackedSolutions") -> bytes | None:
        file.seek(self._offsets[solutions.digest])
        data = file.read(solutions.size)
        return data if _digest(data) == solutions.digest else None

    @contextmanager
    def _open(self) -> Iterator[BinaryIO]:
        try:
            with self._path.open("rb") as file:
                yield file
        except (OSError, LookupError, TypeError, ValueError, RuntimeError) as error:
            cause = getattr(error, "strerror", None) or "their run has been removed"
            problem = f"some solutions can no longer be read ({cause}). Open the archive again."
            raise InputError.at(self._path, None, problem) from error


class PackedSolutions(DeferredSolutions):
    """`source` is the bytes themselves until a fold has put them in a file."""

    __slots__ = ("digest", "encoding", "rows", "size", "source")

    def __init__(
        self, encoding: str, rows: int, size: int, digest: int, source: bytes | SolutionFile
    ) -> None:
        self.encoding, self.rows, self.size, self.digest = encoding, rows, size, digest
        self.source = source

    @classmethod
    def of(cls, encoding: str, rows: int, data: bytes) -> "PackedSolutions":
        return cls(encoding, rows, len(data), _digest(data), data)

    def __len__(self) -> int:
        return self.rows

    def __repr__(self) -> str:
        return f"<{self.rows} solutions>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Take the bytes along, since another machine may not see the file."""
        return self.of, (self.encoding, self.rows, self.data())

    def data(self) -> bytes:
        source = self.source
        return source if isinstance(source, bytes) else source.read(self)

    def load(self) -> Solutions:
        return _load(self)


@lru_cache(maxsize=2)  # Rows are asked for one at a time.
def _load(solutions: PackedSolutions) -> Solutions:
    data = solutions.data()
    try:
        if solutions.encoding != "json":
            table = np.frombuffer(data, solutions.encoding).reshape(solutions.rows, -1)
            table = table.astype(np.int64) if solutions.encoding in _INTEGERS else table
            table.flags.writeable = False
            return table
        if len(found := _JSON.decode(data)) != solutions.rows:
            raise ValueError("they do not match its points")
    except ValueError as error:
        raise InputError(f"A run's solutions are damaged ({error}). Restore a copy.") from error
    return tuple(found)


def pack(given: Solutions | None, *, in_memory: bool) -> PackedSolutions | None:
    """Return checked solutions as a new object, which no other archive's fold will move."""
    if given is None:
        return None
    if isinstance(given, PackedSolutions):
        source = given.data() if in_memory else given.source
        return PackedSolutions(given.encoding, given.rows, given.size, given.digest, source)
    if isinstance(given, np.ndarray):
        if given.dtype.kind == "i":
            largest = max(given.max(), ~given.min())
            given = given.astype(next(t for t in _INTEGERS if largest <= np.iinfo(t).max))
        return PackedSolutions.of(given.dtype.str, len(given), given.tobytes())
    return PackedSolutions.of("json", len(given), msgspec.json.encode(given))


def solutions_of(runs: Iterable[Run]) -> list[PackedSolutions]:
    return [run.outcome.solutions for run in runs if run.outcome.solutions is not None]


def blocks(runs: Iterable[Run]) -> Iterator[bytes]:
    """Yield the bytes of all the runs' solutions, in order."""
    for source, group in groupby(solutions_of(runs), lambda each: each.source):
        if isinstance(source, SolutionFile):
            yield from source.blocks(group)
        else:
            yield from (source for _ in group)


def _digest(data: bytes) -> int:
    return int.from_bytes(sha256(data).digest()[:8], signed=True)


def _offsets(file: BinaryIO) -> dict[int, int]:
    """Return where each digest's bytes begin in an open archive."""
    with h5py.File(file, "r") as root:
        group = root["solutions"]
        starts = group["offsets"][:-1] + group["data"].id.get_offset()
        return dict(zip(group["digest"][()].tolist(), starts.tolist(), strict=True))
