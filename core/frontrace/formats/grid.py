"""Rows and columns, whichever kind of file they came from."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from frontrace.arrays import Flags, Floats, Integers
from frontrace.errors import InputError
from frontrace.formats.headings import Role
from frontrace.formats.options import RunBreaks
from frontrace.formats.sources import describe
from frontrace.formats.trials import Trials

SAMPLE_ROWS = 60
# Work is done in chunks this long, so that other threads get their turn.
CHUNK_ROWS = 10_000


@dataclass(frozen=True, kw_only=True, eq=False)
class Preset:
    """What a format knows of a grid. The user's options come first.

    Attributes
    ----------
    roles
        In place of guesses. A column that is not listed is ignored.
    question
        Why the grid cannot be read unless the objectives are named.
    times, solutions, variables, violations
        As in `RawRun`, for all rows, where no column holds them plainly.
    titled, doubt
        As in `Source`.
    tuning
        Makes the record of a tuning from the objective values of all rows.
    """

    roles: Mapping[int, Role] | None = None
    question: str = ""
    run_breaks: RunBreaks | None = None
    times: Floats | None = None
    solutions: NDArray[Any] | None = None
    variables: tuple[str, ...] = ()
    violations: Floats | None = None
    titled: bool = False
    doubt: str = ""
    tuning: Callable[[Floats], Trials] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Grid(ABC):
    """Columns are counted from 0, and converted only when asked for.

    Attributes
    ----------
    parts
        The name of the sheet, or the path of the dataset, within the file.
    header
        A name for each column, empty where there is none.
    like_spreadsheet
        It has a header row, and separators other than spaces.
    numeric
        Whether each column seems to hold numbers.
    lines
        The line number of each row.
    breaks
        For each line that lies between rows: the index of the next row, and the line's text.
    top
        The number and the cells of the last few lines of headings, and of the first row.
    commented
        The header is a comment, with nothing to show that it is more than a remark.
    """

    path: Path
    parts: tuple[str, ...] = ()
    header: tuple[str, ...]
    like_spreadsheet: bool = False
    numeric: tuple[bool, ...]
    lines: Integers
    breaks: tuple[tuple[int, str], ...] = ()
    top: tuple[tuple[int, list[str]], ...] = ()
    commented: bool = False
    notes: tuple[str, ...] = ()
    preset: Preset = field(default_factory=Preset)

    def __len__(self) -> int:
        return len(self.lines)

    @abstractmethod
    def sample(self) -> list[list[str]]:
        """Return the first rows, as text."""

    @abstractmethod
    def where(self, keep: Flags) -> "Grid":
        """Return the table with some of its rows, and no breaks."""

    @abstractmethod
    def values(self, columns: Sequence[int], *, gaps: bool = False) -> Floats:
        """Return shape (rows, columns). With `gaps`, an empty cell is NaN and not an error."""

    @abstractmethod
    def texts(self, column: int) -> Iterable[list[str]]:
        """Yield a column's cells, some thousands at a time."""

    def prefetched(self, columns: Sequence[int]) -> "Grid":
        """Return a grid that has these columns' values at hand, to be asked for several times."""
        return self

    def knowing(self, **known: Any) -> "Grid":
        """Return the grid with more in its preset."""
        return replace(self, preset=replace(self.preset, **known))

    def noting(self, *notes: str) -> "Grid":
        return replace(self, notes=(*self.notes, *notes))

    def numbers(self, columns: Sequence[int]) -> Floats:
        """Return finite values, of shape (rows, columns)."""
        values = self.values(columns)
        if not (finite := np.isfinite(values)).all():
            row, column = np.argwhere(~finite)[0]
            raise self.error(
                f"{self.title(columns[column])} holds {values[row, column]}, not a finite number. "
                "Correct or delete that row.",
                row,
            )
        return values

    def labels(self, column: int) -> tuple[Integers, list[str]]:
        """Return each row's index into the column's distinct texts, and those texts."""
        found: dict[str, int] = {}
        pieces = [np.empty(0, dtype=np.int64)]
        for cells in self.texts(column):
            # Labels mostly come in long stretches, and only the first of each is looked up.
            column_cells = np.fromiter(cells, object, len(cells))
            starts = np.flatnonzero(np.append(True, column_cells[1:] != column_cells[:-1]))
            firsts = column_cells[starts].tolist()
            codes = {c: found.setdefault(_tidy(c), len(found)) for c in dict.fromkeys(firsts)}
            each = np.fromiter(map(codes.__getitem__, firsts), np.int64, len(firsts))
            pieces.append(np.repeat(each, np.diff(starts, append=len(cells))))
        return np.concatenate(pieces), list(found)

    def blocks(self) -> Integers:
        """Return the first row of each stretch between breaks."""
        starts = np.unique([0, *(row for row, _ in self.breaks)])
        return starts[starts < len(self)]

    def title(self, column: int) -> str:
        name = self.header[column]
        return f"column {column + 1} ('{name[:40]}')" if name else f"column {column + 1}"

    def error(self, problem: str, row: int | np.integer | None = None) -> InputError:
        line = None if row is None else int(self.lines[row])
        return InputError.at(describe(self.path, self.parts), line, problem)


@dataclass(frozen=True, kw_only=True, eq=False)
class ArrayGrid(Grid):
    """A table whose columns are arrays already.

    Attributes
    ----------
    shape
        (points,) of the matrix that it came from, or (runs, points) of the stack.
    """

    columns: tuple[NDArray[Any], ...]
    shape: tuple[int, ...] = ()

    @classmethod
    def of(
        cls, path: Path, parts: tuple[str, ...], named: Sequence[tuple[str, NDArray[Any]]]
    ) -> "ArrayGrid":
        columns = tuple(column for _, column in named)
        return cls(
            path=path,
            parts=parts,
            header=tuple(name for name, _ in named),
            numeric=tuple(column.dtype.kind in "iuf" for column in columns),
            lines=np.arange(1, len(columns[0]) + 1),
            columns=columns,
        )

    def sample(self) -> list[list[str]]:
        texts = (_as_text(column[:SAMPLE_ROWS]) for column in self.columns)
        return [list(row) for row in zip(*texts, strict=True)]

    def where(self, keep: Flags) -> Grid:
        columns = tuple(column[keep] for column in self.columns)
        return replace(self, columns=columns, lines=self.lines[keep], breaks=())

    def values(self, columns: Sequence[int], *, gaps: bool = False) -> Floats:
        for column in columns:
            if not self.numeric[column]:
                raise self.error(f"{self.title(column)} holds no numbers. Check --columns.")
        return np.column_stack([self.columns[column].astype(np.float64) for column in columns])

    def texts(self, column: int) -> Iterable[list[str]]:
        for start in range(0, len(self), CHUNK_ROWS):
            yield _as_text(self.columns[column][start : start + CHUNK_ROWS])

    def error(self, problem: str, row: int | np.integer | None = None) -> InputError:
        return super().error(problem if row is None else f"row {self.lines[row]}, {problem}")


def cell_text(cell: object) -> str:
    """Return a stored value as a person would type it."""
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _tidy(label: str) -> str:
    """Make labels that look the same be the same."""
    return " ".join(unicodedata.normalize("NFC", label).replace("\0", "").split())


def _as_text(column: NDArray[Any]) -> list[str]:
    return [cell_text(cell) for cell in column.tolist()]
