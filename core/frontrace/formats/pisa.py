"""The PISA files that are not plain sets of points."""

import re
from collections.abc import Sequence
from pathlib import Path

from frontrace.formats.sources import NoResultsError
from frontrace.text import read_text

_DIRECTIONS = re.compile(r"\A\s*dim\s+\d+\s+obj((?:[ \t]+[-+])+)")
_MONITOR_FILE = re.compile(r"\w+_\w+\.\d+")


def is_monitor_file(path: Path) -> bool:
    """Whether a file is named like `problem_selector.200`."""
    return _MONITOR_FILE.fullmatch(path.name) is not None


def read_directions(path: Path) -> tuple[bool, ...] | None:
    """Return which objectives a parameter file maximises, or None for any other file."""
    if "param" not in path.name.lower() or not path.is_file() or path.stat().st_size > 4096:
        return None
    match = _DIRECTIONS.match(read_text(path))
    return tuple(sign == "+" for sign in match[1].split()) if match else None


def refuse_exchange_file(path: Path, text: str, lines: Sequence[str]) -> None:
    if lines and lines[0].strip().isdigit() and text[-20:].split()[-1:] == ["END"]:
        problem = "is a PISA exchange file, not a result. Import the monitor's output files."
        raise NoResultsError.at(path, None, problem)
