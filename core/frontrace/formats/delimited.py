"""Tables in text files: eaf/moocore sets, PISA, CSV and their relatives."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, compress, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from frontrace.arrays import Flags, Floats
from frontrace.errors import InputError
from frontrace.formats.grid import SAMPLE_ROWS, Grid
from frontrace.formats.layout import (
    COMMENT_MARKS,
    FILLING,
    LONGEST_LINE,
    Layout,
    announces_run,
    find_layout,
    is_blank_or_comment,
    split_cells,
)
from frontrace.formats.numerals import (
    fitting_marks,
    is_gap,
    is_number,
    parse_number,
    parse_number_or_gap,
)
from frontrace.formats.options import ImportOptions
from frontrace.formats.sources import describe

# Text is handled in pieces of this many characters, so that other threads get their turn.
_PIECE = 200_000
_LINE_END = re.compile(r"\r{0,2}\n|\r")
_FIRST_LINES = 5000
_OPENS_CELL = re.compile(r'^(?![#%]).*?(^|[,;\t])"([^"]|"")*$')
_LONGEST_CELL = 200  # Lines.
# Stands for a line that has become part of the one above.
_JOINED = "#\0"


class Chunk(NamedTuple):
    """Consecutive rows: the index of the first, and their lines."""

    start: int
    text: str


@dataclass(frozen=True, kw_only=True, eq=False)
class TextGrid(Grid):
    """numpy parses each chunk. One that it refuses is read cell by cell, to cope or to explain."""

    layout: Layout
    decimal: str | None
    chunks: tuple[Chunk, ...]
    parsed: Mapping[int, Floats] = field(default_factory=dict)

    def prefetched(self, columns: Sequence[int]) -> Grid:
        try:
            values = self.values(columns, gaps=True).T
        except InputError:
            return self  # It is raised again, if that column matters.
        pairs = zip(columns, values, strict=True)
        return replace(self, parsed={k: each for k, each in pairs if not np.isnan(each).any()})

    def sample(self) -> list[list[str]]:
        lines = (line for chunk in self.chunks for line in chunk.text.split("\n"))
        width = len(self.header)
        rows = (split_cells(line, self.layout.separator) for line in islice(lines, SAMPLE_ROWS))
        return [(row + [""] * width)[:width] for row in rows]

    def where(self, keep: Flags) -> Grid:
        if keep.all():
            return replace(self, breaks=())
        chunks, count = [], 0
        for start, text in self.chunks:
            if lines := list(compress(text.split("\n"), keep[start:])):
                chunks.append(Chunk(count, "\n".join(lines)))
                count += len(lines)
        return replace(self, chunks=tuple(chunks), lines=self.lines[keep], breaks=(), parsed={})

    def texts(self, column: int) -> Iterable[list[str]]:
        return (self._cells(chunk, [column])[0] for chunk in self.chunks)

    def values(self, columns: Sequence[int], *, gaps: bool = False) -> Floats:
        if self.parsed and self.parsed.keys() >= set(columns):
            return np.column_stack([self.parsed[column] for column in columns])
        decimal = self.decimal or self._find_decimal(columns)
        values = np.empty((len(self), len(columns)))
        for chunk in self.chunks:
            # Where commas start decimals, a point is no part of a plain number.
            plain = chunk.text if decimal == "." else chunk.text.replace(".", "!").replace(",", ".")
            quick = decimal == "." or self.layout.separator != ","
            loaded = self._load(plain, columns, float) if quick else None
            parsed = loaded or self._parse_slowly(chunk, columns, decimal, gaps)
            values[chunk.start : chunk.start + len(parsed[0])] = np.transpose(parsed)
        return values

    def _load(self, text: str, columns: Sequence[int], kind: type) -> list[NDArray[Any]] | None:
        width = max(columns) + 1 if self.layout.ragged else len(self.header)
        fields = np.dtype([(str(k), kind if k in columns else "U1") for k in range(width)])
        lines = text.split("\n")
        if text.isspace():
            return None
        try:
            rows = np.loadtxt(
                lines,
                dtype=fields,
                delimiter=self.layout.separator,
                comments=None,
                quotechar='"',
                usecols=range(width) if self.layout.ragged else None,
                ndmin=1,
            )
        except ValueError:
            return None
        return [rows[str(k)] for k in columns] if len(rows) == len(lines) else None

    def _cells(self, chunk: Chunk, columns: Sequence[int]) -> list[list[str]]:
        # numpy would keep a quote that follows a blank.
        spaced = self.layout.separator and f'{self.layout.separator} "' in chunk.text
        if not spaced and (loaded := self._load(chunk.text, columns, object)) is not None:
            return [column.tolist() for column in loaded]
        lines = chunk.text.split("\n")
        rows = [self._split(line, row) for row, line in enumerate(lines, chunk.start)]
        return [[row[k] for row in rows] for k in columns]

    def _split(self, line: str, row: int) -> list[str]:
        if len(line) > LONGEST_LINE:
            raise self.error(f"over {LONGEST_LINE:,} characters. Put one point on a line.", row)
        width, separator = len(self.header), self.layout.separator
        cells = split_cells(line, separator)
        too_few = (separator is None and not self.layout.ragged) or any(self.numeric[len(cells) :])
        if (len(cells) < width and too_few) or (any(cells[width:]) and not self.layout.ragged):
            remedy = "Correct it, or start it with # to skip it."
            if all(self.numeric) and not any(map(is_number, cells[:1])):
                remedy = "Correct it or, if such lines separate runs, give --run-breaks text."
            problem = f"expected {width} values, but '{line.strip()[:60]}' has {len(cells)}."
            raise self.error(f"{problem} {remedy}", row)
        return cells + [""] * (width - len(cells))

    def _parse_slowly(
        self, chunk: Chunk, columns: Sequence[int], decimal: str, gaps: bool
    ) -> Floats:
        rows, parse = [], parse_number_or_gap if gaps else parse_number
        for row, cells in enumerate(zip(*self._cells(chunk, columns), strict=True), chunk.start):
            rows.append([parse(cell.strip(), decimal) for cell in cells])
            if None in rows[-1]:
                k = rows[-1].index(None)
                cell = cells[k].strip()
                found = f"holds '{cell[:40]}', which is not a number" if cell else "is empty"
                if is_number(cell):
                    found += f" with '{decimal}' as the decimal mark (see --decimal)"
                raise self.error(f"{self.title(columns[k])} {found}. Correct or delete it.", row)
        return np.array(rows).T

    def _find_decimal(self, columns: Sequence[int]) -> str:
        """Return the mark of the first number that can be read in only one way."""
        separator = self.layout.separator
        # Only spreadsheets group thousands with a point, and they write semicolons or tabs.
        trust_point = separator != ";" and not (separator == "\t" and self.like_spreadsheet)
        signs = ('"' if separator == "," else ",") + ("" if trust_point else ".")
        if not any(sign in chunk.text for chunk in self.chunks for sign in signs):
            return "."
        doubt = None
        for chunk in self.chunks:
            for cells in self._cells(chunk, columns):
                for row in [k for k, cell in enumerate(cells) if "," in cell or "." in cell]:
                    cell = cells[row].strip()
                    marks = fitting_marks(cell)
                    if len(marks) == 1:
                        return marks
                    if marks and ("," in cell or not trust_point):
                        doubt = doubt or (cell, chunk.start + row)
        if doubt is None:
            return "."
        problem = (
            f"the mark in '{doubt[0]}' may start decimals or group thousands. "
            "Name the decimal mark with --decimal . or --decimal ,"
        )
        raise self.error(problem, doubt[1])


def parse_table(
    path: Path,
    text: str,
    options: ImportOptions,
    parts: tuple[str, ...] = (),
    layout: Layout | None = None,
) -> Grid:
    """Find the rows of a text. Its cells are converted later, once their roles are known."""
    layout = layout or find_layout(describe(path, parts), first_lines(text), options)
    heading = layout.header_line.strip(FILLING)
    chunks, numbers = [], [np.empty(0, dtype=np.int64)]
    breaks: list[tuple[int, str]] = []
    doubtful = _doubtful_lines(layout, heading)
    seen = count = 0
    for piece in _pieces(text):
        total = piece.count("\n") + 1
        above = min(max(layout.start - seen, 0), total)
        seen, total = seen + above, total - above
        if not total:
            continue
        piece = "\n" + piece.split("\n", above)[-1]
        keep, kept = np.ones(total, dtype=bool), []
        end = line = 0
        for match in doubtful.finditer(piece):
            if _is_break(match[1], heading, layout, options):
                kept.append(piece[end : match.start()])
                rows = kept[-1].count("\n")
                keep[line + rows] = False
                end, line, count = match.end(), line + rows + 1, count + rows
                if match[1] != _JOINED:
                    breaks.append((count, match[1]))
        count += total - line
        if len(filled := np.flatnonzero(keep)):
            chunks.append(Chunk(count - len(filled), "".join([*kept, piece[end:]])[1:]))
            numbers.append(seen + 1 + filled)
        seen += total
    return TextGrid(
        path=path,
        parts=parts,
        header=layout.header,
        like_spreadsheet=bool(heading and layout.separator),
        numeric=layout.numeric,
        lines=np.concatenate(numbers),
        breaks=tuple(breaks),
        top=layout.top,
        commented=layout.commented,
        layout=layout,
        decimal=options.decimal,
        chunks=tuple(chunks),
    )


def first_lines(text: str) -> list[str]:
    lines = chain.from_iterable(piece.split("\n") for piece in _pieces(text))
    return list(islice(lines, _FIRST_LINES))


def _doubtful_lines(layout: Layout, heading: str) -> re.Pattern[str]:
    """Match the few lines whose start does not show that they are rows."""
    filling = f"[{FILLING}]*+"
    row = r"[-+]?\.?[0-9]" if all(layout.numeric) else rf"[^\n{COMMENT_MARKS}]"
    repeat = f"(?!{re.escape(heading)})" if heading else ""
    return re.compile(rf"\n(?!{filling}{repeat}{row})(.*)")


def _is_break(line: str, heading: str, layout: Layout, options: ImportOptions) -> bool:
    content = line.strip(FILLING)
    if is_blank_or_comment(content) or content == heading:
        return True
    if not all(layout.numeric):
        return False
    first = split_cells(line, layout.separator)[0]
    if is_number(first) or is_gap(first):
        return False
    return options.run_breaks == "text" or announces_run(content, layout)


def _pieces(text: str) -> Iterator[str]:
    """Yield a few thousand lines at a time, with plain line ends and none after the last."""
    start = 0
    while start < len(text):
        end = _line_end(text, start + _PIECE)
        for _ in range(_LONGEST_CELL):
            if text.find('"', start, end) < 0 or text.count('"', start, end) % 2 == 0:
                break
            end = _line_end(text, end)
        piece = text[start:end]
        if "\r" in piece:
            piece = piece.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        piece = piece.removesuffix("\n")
        yield "\n".join(_join_quoted(piece.split("\n"))) if '"' in piece else piece
        start = end


def _line_end(text: str, position: int) -> int:
    found = _LINE_END.search(text, position)
    return found.end() if found else len(text)


def _join_quoted(lines: list[str]) -> list[str]:
    """Put a quoted cell that spans lines on its first, keeping the numbers of the lines below."""
    odd = [k for k, line in enumerate(lines) if line.count('"') % 2]
    for first, last in pairwise(odd):
        if _OPENS_CELL.search(lines[first]) and last - first <= _LONGEST_CELL:
            lines[first] = " ".join(lines[first : last + 1])
            lines[first + 1 : last + 1] = [_JOINED] * (last - first)
    return lines
