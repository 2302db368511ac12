"""What every reader returns."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.formats.sources import RawRun
from frontrace.formats.trials import Trials
from frontrace.objectives import Objective
from frontrace.runs import Outcome


@dataclass(frozen=True, slots=True)
class ImportedRun:
    """One run found in a file, in the file's own signs.

    Attributes
    ----------
    instance
        Empty when the file names none.
    outcome
        For an evaluation log, its front holds the nondominated points.
    log
        Every row that the front and the trace of a log were drawn from.
    file
        Its resolved path.
    parts
        Where the configuration is named after the file: the sheet or dataset, if that matters.
    variant
        Tells apart algorithms that have the same name.
    """

    configuration: str
    instance: str
    outcome: Outcome
    log: RawRun | None = None
    file: Path | None = None
    parts: tuple[str, ...] | None = None
    variant: str = ""
    seed: int = 0

    @property
    def front(self) -> Floats:
        """The feasible points, of shape (points, objectives)."""
        return self.outcome.feasible_front

    @property
    def trace(self) -> Floats:
        """Shape (improvements, 1 + objectives), where the file has a time axis."""
        return self.outcome.feasible_trace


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
    tunings
        What a tuner tried, by the resolved path of its file.
    """

    objectives: tuple[Objective, ...]
    runs: tuple[ImportedRun, ...]
    notes: tuple[str, ...] = ()
    directed: bool = True
    files: Mapping[Path, str] = field(default_factory=dict)
    configuration: str = ""
    instance: str = ""
    tunings: Mapping[Path, Trials] = field(default_factory=dict)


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
