"""Noting when, where and by which command runs are made."""

import os
import platform
import shlex
import sys
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from frontrace.storage import Sitting, Writer, software


def note_sitting(archive: Writer, scheduler: str | None) -> None:
    """Record the present one, unless the last is the same command on the same machine and day."""
    program, *words = sys.argv or [""]
    program = "frontrace" if Path(program).name == "__main__.py" else Path(program).name
    now = Sitting(
        first_run=len(archive.contents.runs),
        date=datetime.now(UTC).date().isoformat(),
        command=shlex.join([program or "python", *words]).encode(errors="replace").decode(),
        processor=_processor() + (f"; runs were sent to {scheduler}" if scheduler else ""),
        system=platform.platform(),
        software=software(),
    )
    earlier = archive.header.sittings
    if not earlier or earlier[-1].conditions != now.conditions:
        archive.update_header(sittings=(*earlier, now))


@cache
def _processor() -> str:
    name = ""
    with suppress(OSError), Path("/proc/cpuinfo").open(encoding="utf-8") as lines:
        name = next((x.partition(":")[2].strip() for x in lines if x.startswith("model name")), "")
    return f"{name or platform.processor() or platform.machine()}, {os.cpu_count()} logical cores"
