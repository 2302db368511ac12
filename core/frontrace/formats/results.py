"""What every reader returns."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.objectives import Objective
from frontrace.runs import NO_POINTS


@dataclass(frozen=True, slots=True)
class ImportedRun:
    """One run found in a file, in the file's own signs.

    Attributes
    ----------
    instance
        Empty when the file names none.
    front
        Shape (points, objectives). For an evaluation log, its nondominated points.
    trace
        Shape (improvements, 1 + objectives), where the file has a time axis.
    log
        Every row that the front and the trace were drawn from, in the trace's columns.
    file
        Its resolved path.
    parts
        Where the configuration is named after the file: the sheet or dataset, if that matters.
    variant
        Tells apart algorithms that have the same name.
    """

    configuration: str
    instance: str
    front: Floats
    trace: Floats = field(default_factory=lambda: NO_POINTS)
    log: Floats | None = None
    file: Path | None = None
    parts: tuple[str, ...] | None = None
    variant: str = ""


@dataclass(frozen=True, slots=True)
class Results:
    """The runs of one or more files.

    Attributes
    ----------
    objectives
        Called f1, f2, … where the files give no names.
    notes
        Sentences for the user on what was skipped or assumed.
    directed
        Whether the files or the user gave the directions. If not, an archive's apply.
    files
        The digest of every file that was used, by its resolved path.
    configuration, instance
        The name that the user gave to all runs, if any.
    """

    objectives: tuple[Objective, ...]
    runs: tuple[ImportedRun, ...]
    notes: tuple[str, ...] = ()
    directed: bool = True
    files: Mapping[Path, str] = field(default_factory=dict)
    configuration: str = ""
    instance: str = ""


def digests(paths: Iterable[Path]) -> dict[Path, str]:
    """Return each file's SHA-256, by its resolved path."""
    found = {}
    for path in paths:
        try:
            with path.open("rb") as file:
                found[path.resolve()] = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise InputError.at(path, None, f"{error.strerror}. Check the path.") from error
    return found
