"""The trace of a program that is still running: showing it, and stopping it at a line."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from math import inf
from pathlib import Path

from msgspec import structs

from frontrace.metrics import StopLine
from frontrace.running.expected import Expected
from frontrace.running.output import read_output
from frontrace.running.target import Send
from frontrace.runs import Outcome, Status

INTERVAL = 0.5
"""Seconds before the first look, and between looks. A shorter run is not shown."""

_MOST_BYTES = 2**20
_TIMED_LINE = re.compile(
    rb'^(?:\[1\])?[ \t"]*(\d+(?:\.\d*)?(?:[eE][-+]?\d+)?|\.\d+)[ \t,;"].*\n', re.MULTILINE
)

Unread = Callable[[int], bytes]
"""Returns some of a program's output from an offset on."""


def unread_of(printed: bytes | bytearray, file: Path | None = None) -> Unread:
    def unread(offset: int) -> bytes:
        if file is None:
            return bytes(printed[offset : offset + _MOST_BYTES])
        with suppress(OSError), file.open("rb") as stream:
            stream.seek(offset)
            return stream.read(_MOST_BYTES)
        return b""

    return unread


class LiveTrace:
    """Passes on the whole lines that a program has added since the last look."""

    def __init__(self, expected: Expected, send: Send) -> None:
        self._expected, self._send = expected, send
        self._read, self._due = 0, time.monotonic() + INTERVAL

    def look(self, unread: Unread) -> None:
        if time.monotonic() < self._due:
            return
        new = unread(self._read)
        new = new[: new.rfind(b"\n") + 1]
        self._read += len(new)
        if new and len(trace := read_output(new, self._expected).feasible_trace):
            self._send(trace)
        self._due = time.monotonic() + INTERVAL


class LineWatch:
    """Finds the line of output at which a run crosses a stop line, however the output arrives.

    Attributes
    ----------
    stopped
        The run up to that line, once there is one. What it did afterwards does not count.
    """

    def __init__(self, expected: Expected, stop: StopLine) -> None:
        self._expected, self._stop = expected, stop
        self._seen, self._judged, self._due = bytearray(), 0, stop.times[0]
        self.stopped: Outcome | None = None

    def look(self, unread: Unread) -> None:
        while self._due < inf and (new := unread(len(self._seen))):
            self._seen += new
            if b"\n" in new:
                start, self._judged = self._judged, self._seen.rfind(b"\n") + 1
                for line in _TIMED_LINE.finditer(bytes(self._seen[start : self._judged])):
                    if float(line[1]) >= self._due:
                        self._judge(line[0], start + line.end())

    def _judge(self, line: bytes, end: int) -> None:
        if self._due == inf or not len(read_output(line, self._expected).trace):
            return
        outcome = read_output(bytes(self._seen[:end]), self._expected)
        if outcome.failed:
            self._due = inf
        elif self._stop.stops(outcome.trace):
            self.stopped, self._due = structs.replace(outcome, status=Status.STOPPED), inf
        else:
            self._due = self._stop.due(outcome.trace[-1, 0])
