"""Noticing that an archive has changed, without opening it."""

import os
from contextlib import suppress
from glob import escape
from pathlib import Path


def last_written(path: Path) -> int:
    """Return when the archive or its journal was last written, in nanoseconds; 0 if it is gone."""
    path, times = Path(os.path.realpath(path)), [0]
    for file in (path, *path.parent.glob(f"{escape(path.name)}.*.journal")):
        with suppress(OSError):
            times.append(file.stat().st_mtime_ns)
    return max(times)
