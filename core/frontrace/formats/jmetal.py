"""jMetal's files: each FUN file is one run, and its place in a study says of what."""

import re
from collections.abc import Sequence
from pathlib import Path

_FRONT = re.compile(r"FUN([._\d].*)?")
_NUMBERED = re.compile(r"FUN[._]?\d+(\.\w+)*")
_COMPANION = re.compile(r"VAR.*|(BEST|MEDIAN)_.*|(N?HVR?|IGD.*|GD|EP|G?SPREAD|TIME.*)(\.\w+)?")


def is_front(path: Path) -> bool:
    return _FRONT.fullmatch(path.name) is not None


def companions(files: Sequence[Path]) -> set[Path]:
    """Return the variables, indicators and copies of the best runs that lie beside FUN files."""
    folders = {path.parent for path in files if is_front(path)}
    return {path for path in files if path.parent in folders and _COMPANION.fullmatch(path.name)}


def place_in_study(path: Path, depth: int) -> tuple[str, str] | None:
    """Return the algorithm and problem of `data/<algorithm>/<problem>/FUN<k>`.

    Parameters
    ----------
    depth
        How many folders lie between the folder being imported and the file.
    """
    folders = path.resolve().parts[:-1]
    if _NUMBERED.fullmatch(path.name) and (depth >= 2 or folders[-3:-2] == ("data",)):
        return folders[-2], folders[-1]
    return None
