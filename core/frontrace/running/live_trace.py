"""The trace of a program that is still running."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from frontrace.arrays import Floats
from frontrace.running.expected import Expected
from frontrace.running.output import read_output

# Seconds before the first look, and between looks. A run shorter than this is not looked at.
_INTERVAL = 0.5
_MOST_BYTES = 2**20


class LiveTrace:
    """Passes on the whole lines that a program has added since the last look."""

    def __init__(
        self, expected: Expected, file: Path | None, send: Callable[[Floats], None]
    ) -> None:
        self._expected, self._file, self._send = expected, file, send
        self._read, self._due = 0, time.monotonic() + _INTERVAL

    def look(self, printed: bytearray) -> None:
        if time.monotonic() < self._due:
            return
        new = self._unread(printed)
        new = new[: new.rfind(b"\n") + 1]
        self._read += len(new)
        if new and len(trace := read_output(new, self._expected).feasible_trace):
            self._send(trace)
        self._due = time.monotonic() + _INTERVAL

    def _unread(self, printed: bytearray) -> bytes:
        if self._file is None:
            return bytes(printed[self._read : self._read + _MOST_BYTES])
        with suppress(OSError), self._file.open("rb") as stream:
            stream.seek(self._read)
            return stream.read(_MOST_BYTES)
        return b""
