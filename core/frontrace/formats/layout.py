"""Working out, from its first lines, how a text file is laid out."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from frontrace.errors import InputError
from frontrace.formats.grid import SAMPLE_ROWS
from frontrace.formats.headings import Role, role_of
from frontrace.formats.numerals import is_gap, is_number, parse_number
from frontrace.formats.options import ImportOptions
from frontrace.formats.sources import BlankError, NoResultsError

# A line of nothing but these is blank, and one whose first other character is a mark is a comment.
FILLING = " \t,;|\x1a\u00a0\ufeff"
COMMENT_MARKS = "#%"
LONGEST_LINE = 100_000
_WORD = re.compile(r'"([^"]*)"|(\S+)')
_END_COMMENT = re.compile(r"(?<=\d)\s+#(?=\s|[a-z]).*")
_RULE = re.compile(r"[-=*_~]{3,}")
# Not comments: a spreadsheet's #N/A or #DIV/0!, and a first cell such as #1.
_HASHED_CELL = re.compile(r"#(N/[AV]|NV\b|[A-Z/0]+[!?]|\d+[,;])")
_RUN_TITLE = re.compile(r"(run|set|trial|seed|generation|end)s?(\b|\d|_)", re.IGNORECASE)
_CAPTION = re.compile(r"^(columns?|objectives?|fields?|names?|header)\s*[:=]", re.IGNORECASE)
_UNIT = re.compile(r"[^\s(\[]+ ?[(\[][^)\]]*[)\]]\S*|\S+")
_REMARK = re.compile(
    r"\W+|.*[:=].*|.*[.!]|an|the|my|our|of|for|from|by|with|on|in|and|is|all|final|last|best|initial"
    r"|results?|output|data|(pareto.?)?(fronts?|sets?)|pareto|points?|solutions?|population|values"
    r"|objectives?|non.?dominated|approximation|reference|generated|created|search|experiment|test",
    re.IGNORECASE,
)

Row = list[str]


@dataclass(frozen=True, slots=True)
class Layout:
    """How to cut a text file into cells.

    Attributes
    ----------
    separator
        None for any run of white space.
    start
        The number of lines above the first row.
    header_line
        The line that names the columns, which may recur between runs. Empty if there is none.
    titles
        The other lines of text above the first row.
    ragged
        Rows may have further cells, which are ignored, or lack their last cells of text.
    top, commented
        As in `Grid`.
    """

    separator: str | None
    start: int
    header: tuple[str, ...]
    numeric: tuple[bool, ...]
    header_line: str = ""
    titles: tuple[str, ...] = ()
    ragged: bool = False
    top: tuple[tuple[int, list[str]], ...] = ()
    commented: bool = False


def split_cells(line: str, separator: str | None) -> Row:
    line = line[:LONGEST_LINE]
    if separator is None:
        words = _WORD.findall(_END_COMMENT.sub("", line))
        return [quoted or bare for quoted, bare in words] or [""]
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def is_blank_or_comment(line: str) -> bool:
    content = line.lstrip(FILLING)
    return content[:1] in COMMENT_MARKS and not _HASHED_CELL.match(content)


def find_layout(
    name: str, lines: Sequence[str], options: ImportOptions, separator: str | None = None
) -> Layout:
    """Find the separator (unless it is given), any titles, the header and the first row."""
    filled = (i for i, line in enumerate(lines) if not is_blank_or_comment(line))
    indices = list(islice(filled, SAMPLE_ROWS))
    separator = separator or _separator([lines[i] for i in indices])
    rows = [split_cells(lines[i], separator) for i in indices]
    numeric = _numeric_columns(rows)
    whole = [k for k, row in enumerate(rows) if _is_whole_row(row, numeric)]
    if not whole:
        problem = "holds no table of numbers. Give a file with one point a line."
        raise (BlankError if _are_headings(lines, indices) else NoResultsError).at(
            name, None, problem
        )

    first, heading = whole[0], None
    if _names_by_number(name, indices[first] + 1, rows[first:], separator, options):
        first, heading = first + 1, first
    else:
        for k in reversed(range(first)):
            if _is_header(rows[k], numeric):
                # Of two such rows, the other one gives units, or headings over several columns.
                two = separator and k and _is_header(rows[k - 1], numeric)
                heading = k - 1 if two and _detail(rows[k - 1]) > _detail(rows[k]) else k
                break
            if _is_damaged_row(rows[k], numeric):
                first = k  # To be reported, not dropped.
    start = indices[first] if first < len(indices) else len(lines)
    if heading is None:
        header_line, header = "", _commented_header(lines[:start], separator, numeric)
    else:
        header_line, header = lines[indices[heading]], rows[heading]
        if numeric[-1] and len(header) == len(numeric) - 1:  # R names no column of row names.
            header = ["", *header]
    width = max(len(numeric), len(header))
    return Layout(
        separator,
        start,
        header=(*header, *[""] * (width - len(header))),
        numeric=(*numeric, *[False] * (width - len(numeric))),
        header_line=header_line,
        titles=tuple(lines[indices[k]] for k in range(first) if k != heading),
        top=tuple((indices[k] + 1, rows[k]) for k in range(len(rows))[: first + 1][-4:]),
        commented=heading is None and not any(map(role_of, header)),
    )


def _are_headings(lines: Sequence[str], filled: Sequence[int]) -> bool:
    """Whether there is at most one line, which is cut into names. A message is no heading."""
    if len(filled) != 1:
        return not filled
    line = lines[filled[0]].strip()
    return line in ("[]", "None") or re.fullmatch(r"[^:,;\t]*([,;\t][^:,;\t]+)+", line) is not None


def _separator(lines: Sequence[str]) -> str | None:
    def tally(separator: str | None) -> tuple[int, int, int]:
        """Count the lines that it splits, the numbers it gives and (negated) the other cells."""
        if separator and not any(separator in line for line in lines):
            return 0, 0, 0
        rows = [[is_number(cell) for cell in split_cells(line, separator)] for line in lines]
        rows = [row for row in rows if len(row) > 1 and any(row)]
        return len(rows), sum(map(sum, rows)), -sum(row.count(False) for row in rows)

    spaces, commas = tally(None), tally(",")
    # These occur in no number, so they win even where a comma or a space would split as well.
    for separator in ";|\t":
        counts = tally(separator)
        if 2 * counts[0] > max(spaces[0], commas[0]):
            # Among bare numbers, tabs and spaces may be mixed freely.
            bare = separator == "\t" and all(is_number(w) for line in lines for w in line.split())
            return None if bare and (counts[2] or counts[1] >= spaces[1]) else separator
    return "," if commas[0] and commas >= spaces else None


def _numeric_columns(rows: Sequence[Row]) -> list[bool]:
    rows = [row for row in rows if any(map(is_number, row))]
    if not rows:
        return []
    # Titles have fewer numbers than rows of data, so they count for less.
    votes: Counter[int] = Counter()
    for row in rows:
        votes[len(row)] += min(2, sum(map(is_number, row)))
    width = votes.most_common(1)[0][0]
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    return [
        0 < 2 * sum(map(is_number, column)) >= sum(not is_gap(cell) for cell in column)
        for column in columns
    ]


def _number_cells(row: Row, numeric: Sequence[bool]) -> Row:
    return [cell for cell, wanted in zip(row, numeric, strict=False) if wanted]


def _is_whole_row(row: Row, numeric: Sequence[bool]) -> bool:
    cells = _number_cells(row, numeric)
    return (
        len(row) == len(numeric)
        and any(map(is_number, cells))
        and all(is_number(cell) or is_gap(cell) for cell in cells)
    )


def _is_damaged_row(row: Row, numeric: Sequence[bool]) -> bool:
    cells = _number_cells(row, numeric)
    if cells and all(is_gap(cell) for cell in cells) and any(cells):
        return True
    if numeric[0] and len(row) != len(numeric):
        return is_number(row[0])
    return any(map(is_number, cells)) and not _RUN_TITLE.match(row[0] if numeric[0] else "")


def announces_run(line: str, layout: Layout) -> bool:
    """Whether a line of text among bare numbers is plainly there to separate runs."""
    opening = line.split()[:1]
    return (
        _RUN_TITLE.match(line.lstrip(" \t-=*[")) is not None
        or _RULE.fullmatch(line) is not None
        or any(title.split()[:1] == opening for title in (*layout.titles, layout.header_line))
    )


def _is_header(row: Row, numeric: Sequence[bool]) -> bool:
    if numeric[-1] and len(row) == len(numeric) - 1 > 1:
        row = ["", *row]
    cells = _number_cells(row, numeric)
    named = [cell for cell in cells if not is_gap(cell)]
    return (
        len(cells) == sum(numeric)
        and len(named) >= min(2, len(cells))
        and not any(map(is_number, cells))
        and bool("".join(cells).strip("-=:+_"))  # A rule under the headings.
        and (len(row) <= len(numeric) or not numeric[-1] or not any(row[len(numeric) :]))
    )


def _detail(row: Row) -> tuple[int, int, int]:
    known = sum(role_of(cell) not in (None, Role.UNSURE) for cell in row)
    return known, len(set(row) - {""}), sum(map(len, row))


def _names_by_number(
    name: str, line: int, rows: Sequence[Row], separator: str | None, options: ImportOptions
) -> bool:
    """Whether the first row is the header that pandas writes for unnamed columns."""
    cells = rows[0][1:] if rows[0][0] == "" else rows[0]
    counts = separator is not None and cells == [
        str(k) for k in range(max(2 if rows[0][0] else 1, len(cells)))
    ]
    if options.header is not None:
        return options.header == "yes" and (counts or line == 1)
    if counts and rows[0][0] and not name.endswith(".pf") and not _starts_front(rows):
        problem = (
            f"'{','.join(cells[:5])}' may be a point or the names of the columns. "
            "Say which with --header no or --header yes."
        )
        raise InputError.at(name, line, problem)
    return counts and not rows[0][0]


def _starts_front(rows: Sequence[Row]) -> bool:
    """Whether a first row such as `0,1` is plainly one of the points below it."""
    width = len(rows[0])
    points = [[parse_number(cell, ".") for cell in row] for row in rows if len(row) == width]
    values = np.array(points, dtype=float)
    if all(cell.isdigit() for row in rows for cell in row):
        return len(values) < 3 or not (values[0] < values[1:]).all()
    steps = np.diff(values[:10], axis=0)  # A reference front is evenly spaced.
    even = len(values) >= 10 and np.allclose(steps[:, 0], steps[0, 0], rtol=0.01)
    return bool(even and (steps[:, 1] < 0).all())


def _commented_header(above: Sequence[str], separator: str | None, numeric: Sequence[bool]) -> Row:
    """Return the names in a last comment such as numpy's `savetxt` writes, if it has that look."""
    worded = (line for line in reversed(above) if line.strip(FILLING + COMMENT_MARKS + "-="))
    last = next(worded, "").strip()
    if last[:1] not in COMMENT_MARKS or not last:
        return []
    text = _CAPTION.sub("", last.lstrip(COMMENT_MARKS).strip()).strip()
    # `savetxt` writes its header as given, whatever separates the numbers.
    marks = (mark for mark in (separator, *",;|\t") if mark and mark in text)
    readings = [split_cells(text, mark) for mark in marks]
    if separator:
        readings.append(split_cells(last, separator))
    for row in readings:
        if len(row) == len(numeric) and _is_header(row, numeric):
            return row
    for row in split_cells(text, None), _UNIT.findall(text), split_cells(last, None):
        if len(row) == len(numeric) and _is_header(row, numeric) and _are_names(row):
            return row
    return []


def _are_names(words: Row) -> bool:
    """Whether the words of a comment head columns, unlike `Pareto front` or `problem ZDT1`."""
    roles = [role_of(word) for word in words]
    known = [role not in (None, Role.IGNORED) for role in roles]
    if all(known) or (len(words) > 2 and any(known)):
        return True
    plain = all(
        role in (None, Role.OBJECTIVE, Role.UNSURE, Role.CONSTRAINT)
        or (role is Role.TIME and word.endswith("s"))  # Unlike `current generation`.
        for word, role in zip(words, roles, strict=True)
    )
    return plain and not any(map(_REMARK.fullmatch, words))
