"""What a user may say about their files."""

from dataclasses import dataclass
from typing import Literal

# A header name, in any letter case, or a number counted from 1 (as an integer or as digits).
Column = str | int
RunBreaks = Literal["none", "blank", "text"]
Violated = Literal["positive", "negative", "nonzero", "never"]


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportOptions:
    """Choices for `read_results`. None always means "take the file's word".

    Messages name these as command-line options: `run_column` is `--run-column`.

    Attributes
    ----------
    maximise
        The objectives to maximise, counted from 0.
    names
        A name for each objective.
    columns
        The objective columns, in the order wanted. Other columns of unknown meaning are ignored.
    run_column, configuration_column, instance_column, time_column
        An empty string says that there is no such column, whatever the header suggests.
    configuration, instance
        The name to give to all runs.
    decimal
        The decimal mark.
    header
        Whether a first row of numbers, such as `0,1`, names the columns.
    run_breaks
        What ends a run where no column numbers the runs: nothing; a blank or comment line; or
        those and any line of text.
    transpose
        Whether arrays hold one objective a row, as MATLAB and Julia write them.
    violated
        The values at which a constraint is violated.
    """

    maximise: tuple[int, ...] | None = None
    names: tuple[str, ...] | None = None
    columns: tuple[Column, ...] | None = None
    run_column: Column | None = None
    configuration_column: Column | None = None
    instance_column: Column | None = None
    time_column: Column | None = None
    configuration: str | None = None
    instance: str | None = None
    decimal: Literal[".", ","] | None = None
    header: Literal["yes", "no"] | None = None
    run_breaks: RunBreaks | None = None
    transpose: bool | None = None
    violated: Violated | None = None


NO_OPTIONS = ImportOptions()
