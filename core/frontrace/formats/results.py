"""What every reader returns."""

from dataclasses import dataclass, field

from frontrace.arrays import Floats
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
    """

    configuration: str
    instance: str
    front: Floats
    trace: Floats = field(default_factory=lambda: NO_POINTS)


@dataclass(frozen=True, slots=True)
class Results:
    """The runs of one or more files.

    Attributes
    ----------
    objectives
        Called f1, f2, … where the files give no names.
    notes
        Sentences for the user on what was skipped or assumed.
    """

    objectives: tuple[Objective, ...]
    runs: tuple[ImportedRun, ...]
    notes: tuple[str, ...] = ()
