"""What one file, sheet or dataset holds, before it is combined with the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from frontrace.arrays import Floats, Integers
from frontrace.errors import InputError
from frontrace.formats.trials import Trials
from frontrace.text import MEGABYTE

# The most data in one file, after decompression.
SIZE_LIMIT = 1024 * MEGABYTE


class NoResultsError(InputError):
    """A file holds no results at all. Within a folder it is passed over."""


class BlankError(NoResultsError):
    """A file holds at most headings. Among numbered runs, it is one that found nothing."""


class RawRun(NamedTuple):
    """The rows of one run. Names are empty where the file gives none.

    Attributes
    ----------
    values
        Shape (rows, objectives).
    times
        Shape (rows,), where the rows are a log.
    solutions
        Shape (rows, variables), with a row of NaN for none; or a text for each row.
    violations
        Shape (rows,). Above 0 is infeasible.
    parts
        As in `ImportedRun`, once the run is named.
    failed
        Whether the tuner that made the run says so. It then has no rows.
    """

    configuration: str
    instance: str
    values: Floats
    times: Floats | None = None
    solutions: NDArray[Any] | None = None
    variables: tuple[str, ...] = ()
    violations: Floats | None = None
    parts: tuple[str, ...] | None = None
    seed: int = 0
    failed: bool = False

    def take(self, rows: Integers | slice, configuration: str = "", instance: str = "") -> "RawRun":
        """Return some of the rows, under other names if any are given."""
        return self._replace(
            configuration=configuration or self.configuration,
            instance=instance or self.instance,
            values=self.values[rows] if isinstance(rows, slice) else self.values.take(rows, axis=0),
            times=None if self.times is None else self.times[rows],
            solutions=None if self.solutions is None else self.solutions[rows],
            violations=None if self.violations is None else self.violations[rows],
        )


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
    tentative
        The names come from a comment, which may be a mere remark.
    titled
        The last part names a configuration, even if it ends in a number.
    doubt
        Why it may lie on its side. Another source with as many objectives settles it.
    tuning
        What the tuner that wrote the file tried.
    """

    path: Path
    runs: tuple[RawRun, ...]
    parts: tuple[str, ...] = ()
    names: tuple[str, ...] | None = None
    maximise: tuple[bool, ...] | None = None
    variant: str = ""
    notes: tuple[str, ...] = ()
    tentative: bool = False
    titled: bool = False
    doubt: str = ""
    tuning: Trials | None = None

    @property
    def objective_count(self) -> int:
        return int(self.runs[0].values.shape[1])


def trial_run(configuration: str, instance: str, seed: int, costs: Sequence[float]) -> RawRun:
    """Return one of a tuner's runs, which failed unless its costs are finite."""
    values = np.array([costs], float)
    failed, seed = not np.isfinite(values).all(), seed if 0 <= seed < 2**63 else 0
    return RawRun(configuration, instance, values[failed:], seed=seed, failed=failed)


def describe(path: Path, parts: tuple[str, ...]) -> str:
    """Name a file, and the sheet or dataset within it, for a message."""
    return f"{path} [{'/'.join(parts)}]" if parts else str(path)
