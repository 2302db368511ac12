"""What one file, sheet or dataset holds, before it is combined with the others."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.text import MEGABYTE

# The most data in one file, after decompression.
SIZE_LIMIT = 1024 * MEGABYTE


class NoResultsError(InputError):
    """A file holds no results at all. Within a folder it is passed over."""


class RawRun(NamedTuple):
    """The rows of one run. Names are empty where the file gives none.

    Attributes
    ----------
    values
        Shape (rows, objectives).
    times
        Shape (rows,), where the rows are a log.
    parts
        As in `ImportedRun`, once the run is named.
    """

    configuration: str
    instance: str
    values: Floats
    times: Floats | None = None
    parts: tuple[str, ...] | None = None


@dataclass(frozen=True, slots=True)
class Source:
    """Runs with the same objectives.

    Attributes
    ----------
    parts
        The name of the sheet, or the path of the dataset, within the file.
    names, maximise
        Of the objectives, where the file states them.
    variant
        Tells apart algorithms that have the same name.
    """

    path: Path
    runs: tuple[RawRun, ...]
    parts: tuple[str, ...] = ()
    names: tuple[str, ...] | None = None
    maximise: tuple[bool, ...] | None = None
    variant: str = ""
    notes: tuple[str, ...] = ()

    @property
    def objective_count(self) -> int:
        return int(self.runs[0].values.shape[1])


def describe(path: Path, parts: tuple[str, ...]) -> str:
    """Name a file, and the sheet or dataset within it, for a message."""
    return f"{path} [{'/'.join(parts)}]" if parts else str(path)
