"""Which files were written and read in some folders, even if they are gone by now."""

import ctypes
import os
import struct
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

# From <sys/inotify.h>: IN_ACCESS, and IN_CLOSE_WRITE | IN_MOVED_TO.
_READ, _WRITTEN = 0x1, 0x8 | 0x80
# IN_EXCL_UNLINK: a file without a name is nobody else's.
_NAMED = 0x4000000
_EVENT = struct.Struct("iIII")
_BUFFER_BYTES, _MOST_BUFFERS = 2**16, 64


class FileEvents:
    """Listens to Linux's inotify. Elsewhere, or past the user's quota, it hears nothing."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self._descriptor = -1
        self._folders: dict[int, Path] = {}
        if sys.platform == "linux":
            libc = ctypes.CDLL(None)
            self._descriptor = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
            wanted = _READ | _WRITTEN | _NAMED
            for folder in folders:
                watch = libc.inotify_add_watch(self._descriptor, bytes(folder), wanted)
                self._folders.setdefault(watch, folder)

    def close(self) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)
        self._descriptor = -1

    def take(self) -> tuple[set[Path], set[Path]]:
        """Return the files written, and those read, since the last call."""
        events = set(self._events())
        written = {path for mask, path in events if mask & _WRITTEN}
        return written, {path for mask, path in events if mask & _READ}

    def _events(self) -> Iterator[tuple[int, Path]]:
        with suppress(BlockingIOError):
            for _ in range(_MOST_BUFFERS if self._descriptor >= 0 else 0):
                data, end = os.read(self._descriptor, _BUFFER_BYTES), 0
                while end < len(data):
                    watch, mask, _, length = _EVENT.unpack_from(data, end)
                    end += _EVENT.size + length
                    if name := data[end - length : end].rstrip(b"\0"):
                        yield mask, self._folders[watch] / os.fsdecode(name)
