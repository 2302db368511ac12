"""Tables that stand side by side in one sheet, each under the name of its algorithm or run."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise, product

import moocore
import numpy as np

from frontrace.errors import InputError
from frontrace.formats.delimited import TextGrid, parse_table
from frontrace.formats.grid import Grid
from frontrace.formats.headings import LETTERED, Role, role_of
from frontrace.formats.interface import File, Format
from frontrace.formats.layout import FILLING, Layout, split_cells
from frontrace.formats.naming import ALGORITHM_NAME
from frontrace.formats.options import ImportOptions

_COPY = re.compile(r"\.\d+$")  # pandas reads a second `cost` as `cost.1`.
_STATISTIC = re.compile(r"mean|avg|average|median|min|max|sd|std?\.? ?(dev)?", re.IGNORECASE)
_HALVES = r"(.+)[-_ .:/]+(.+)", r"(.+?)[-_ .:/]+(.+)"
_ALGORITHM = re.compile(
    rf"{ALGORITHM_NAME}|moea/d|tabu( search)?|(simulated )?anneal(ing)?|greedy|genetic|memetic"
    r"|grasp|cma-?es|(algo(rithm)?|solver|method)[-_ ]?\w",
    re.IGNORECASE,
)
# One of these alone may be a place: DE beside FR.
_INITIALS = re.compile(r"sa|ga|ts|de|es|ea|ls|rs|ils|pls|vns|aco|pso", re.IGNORECASE)


def _recognise(table: Grid, file: File, options: ImportOptions) -> list[Grid] | None:
    by_number = any(str(column).strip().isdecimal() for column in options.columns or ())
    if not isinstance(table, TextGrid) or table.preset.roles is not None or by_number:
        return None
    if parts := _by_algorithm(table, options):
        return parts
    above = [cells for line, cells in table.top if line < table.lines[0]]
    for upper, header in pairwise([[], *(above or [list(table.header)])]):
        if len(set(filter(None, upper))) == len(header):
            continue  # Each column has its own name already, so this row gives units.
        if len(header) <= len(table.header) and (blocks := _blocks(header, table.numeric)):
            return _split(table, upper, header, blocks, options)
    if columns := _first_of_several(table):
        return [_asking(table, "its columns come in groups", columns)]
    numbers = [k for k, yes in enumerate(table.numeric) if yes]
    names = [table.header[k].casefold() for k in numbers if table.header[k]]
    if len(set(names)) == len(numbers):  # A row below these gives units, which may repeat.
        return None
    if len(numbers) > 2 and 1 < len(set(names)) < len(names):
        return [_asking(table, "some headings repeat", numbers[:2])]
    for upper, header in pairwise(above):  # Titles over tables whose headings do not quite agree.
        names = [header[k].casefold() for k in numbers if k < len(header) and header[k]]
        if len(set(filter(None, upper))) > 1 and 1 < len(set(names)) < len(names):
            return [_asking(table, "some headings repeat", numbers[:2])]
    return None


def _split(
    table: TextGrid,
    upper: list[str],
    header: list[str],
    blocks: list[list[int]],
    options: ImportOptions,
) -> list[Grid]:
    names = [_COPY.sub("", header[column]) for column in blocks[0]]
    cells = dict(enumerate(upper))
    titles = [next(filter(None, map(cells.get, block)), "") for block in blocks]
    if len(spaced := [title for title, _ in groupby(filter(None, upper))]) == len(blocks):
        titles = spaced
    titled = all(titles) and len(set(titles)) == len(blocks)
    if not titled and Role.CONFIGURATION in map(role_of, names):
        titles, titled = [f"from column {block[0] + 1}" for block in blocks], True
    if not titled or all(map(_STATISTIC.fullmatch, names)):
        table = replace(table, header=(*header, *table.header[len(header) :]))
        asking = _asking(table, f"the headings {', '.join(names)} repeat", blocks[0])
        if options.columns:  # By name, which would take the first of each and drop the rest.
            raise table.error(asking.preset.question)
        return [asking]
    if not options.columns and not options.maximise and _is_pivoted(table, blocks):
        cause = f"{', '.join(titles)} seem to be the objectives of {', '.join(names)}"
        return [_asking(table, cause, [block[0] for block in blocks])]
    inside = {column for block in blocks for column in block}
    shared = [k for k, name in enumerate(header) if name and k not in inside]
    return [
        _part(table, header, block, shared, title, options)
        for title, block in zip(titles, blocks, strict=True)
    ]


def _by_algorithm(table: TextGrid, options: ImportOptions) -> list[Grid]:
    """Split `Tabu cost, Tabu time, SA cost, SA time`, where one half plainly names algorithms."""
    columns = [
        k
        for k, name in enumerate(table.header)
        if name and table.numeric[k] and role_of(name) in (None, Role.OBJECTIVE)
    ]
    headings = {table.header[k].casefold() for k in columns}
    if len(columns) < 4 or headings & {str(each).casefold() for each in options.columns or ()}:
        return []
    for pattern, order in product(_HALVES, ((1, 2), (2, 1))):
        matches = {k: re.fullmatch(pattern, table.header[k]) for k in columns}
        halves = {k: match.group(*order) for k, match in matches.items() if match}
        titles, names = (list(dict.fromkeys(h[side] for h in halves.values())) for side in (0, 1))
        crossed = len(titles) * len(names) == len(set(halves.values())) == len(columns)
        if not crossed or min(len(titles), len(names)) < 2:
            continue
        known = any(map(_ALGORITHM.fullmatch, titles)) or all(map(_INITIALS.fullmatch, titles))
        if not known or any(_ALGORITHM.fullmatch(n) or _STATISTIC.fullmatch(n) for n in names):
            continue
        header = [halves[k][1] if k in halves else name for k, name in enumerate(table.header)]
        shared = [k for k, name in enumerate(header) if name and k not in halves]
        blocks = {title: [k for k in columns if halves[k][0] == title] for title in titles}
        note = f"Took {', '.join(titles)} in the headings to be algorithms (see --columns)."
        return [
            _part(table, header, block, shared, title, options).noting(note)
            for title, block in blocks.items()
        ]
    return []


def _is_pivoted(table: Grid, blocks: list[list[int]]) -> bool:
    """Whether the objectives stand above the algorithms, as a pivot table puts them."""
    if any(role_of(table.header[k]) is Role.OBJECTIVE for k in blocks[0]):
        return False
    try:
        values = table.values([k for block in blocks for k in block], gaps=True)
    except InputError:
        return False
    cube = values[np.isfinite(values).all(axis=1)].reshape(-1, len(blocks), len(blocks[0]))
    # Then a block's columns are alike, and the fronts lie across the blocks.
    return bool(
        len(cube)
        and np.ptp(cube.mean(axis=0), axis=1).max() < np.ptp(cube.mean(axis=0), axis=0).min()
        and not all(moocore.is_nondominated(each).all() for each in cube.transpose(1, 0, 2))
        and all(moocore.is_nondominated(each).all() for each in cube.transpose(2, 0, 1))
    )


def _blocks(header: Sequence[str], numeric: Sequence[bool]) -> list[list[int]]:
    """Return the columns of each repeat, where two or more headings of numbers repeat in turn."""
    places = defaultdict(list)
    for column, name in enumerate(header):
        if name:
            places[_COPY.sub("", name).casefold()].append(column)
    count = max(map(len, places.values()), default=0)
    repeated = [columns for columns in places.values() if len(columns) == count > 1]
    blocks = [list(block) for block in zip(*repeated, strict=True)]
    in_turn = all(left[-1] < right[0] for left, right in pairwise(blocks))
    distinct = blocks and len({header[column] for column in blocks[0]}) > 1
    return blocks if in_turn and distinct and sum(numeric[k] for k in blocks[0]) > 1 else []


def _first_of_several(table: Grid) -> list[int]:
    """Return the first group of columns, where there seem to be several but nothing settles it."""
    numbers = [k for k, yes in enumerate(table.numeric) if yes]
    measures = [k for k in numbers if role_of(table.header[k]) in (None, Role.OBJECTIVE)]
    if Role.OBJECTIVE in map(role_of, table.header):
        measures = [k for k in measures if not LETTERED.fullmatch(table.header[k])]
    if any(table.header) and not table.header[0]:
        measures = [k for k in measures if k]
    if len(measures) < 4:
        return []
    names = [table.header[k] for k in measures]
    keys: list[list[object]] = []
    if all(names):  # tabu_cost, tabu_delay, anneal_cost, anneal_delay
        for pattern in _HALVES:
            halves = [match.groups() for name in names if (match := re.fullmatch(pattern, name))]
            left, right = ({half[side] for half in halves} for side in (0, 1))
            if len(left) * len(right) == len(set(halves)) == len(names):
                keys += ([half[side] for half in halves] for side in (0, 1))
        stems = [re.split(r"(?=\d+$)", name, maxsplit=1) for name in names]  # cost1, delay1, cost2
        if all(len(each) == 2 for each in stems) and 2 * len({s[0] for s in stems}) <= len(names):
            keys.append([number for _, number in stems])
    elif any(names):  # A title over the first column of each group.
        keys.append([sum(map(bool, names[: k + 1])) for k in range(len(names))])
    else:  # An empty column between the groups.
        empty = [not any(cells) for cells in zip(*table.sample(), strict=True)]
        keys.append([sum(empty[:column]) for column in measures])
    for key in keys:
        sizes = [len(list(group)) for _, group in groupby(key)]
        if len(sizes) > 1 and len(set(sizes)) == 1 and sizes[0] > 1:
            return measures[: sizes[0]]
    return []


def _asking(table: Grid, cause: str, columns: list[int]) -> Grid:
    numbers = ",".join(str(column + 1) for column in columns if table.numeric[column])
    return table.knowing(
        question=f"{cause}, as if tables stood side by side. Put the same headings over each, and "
        f"its name in the row above, or name the objectives with --columns, such as {numbers}."
    )


def _part(
    table: TextGrid,
    header: list[str],
    block: list[int],
    shared: list[int],
    title: str,
    options: ImportOptions,
) -> Grid:
    """Return the table with the other blocks emptied, so lines and columns keep their numbers."""
    separator, kept = table.layout.separator or "\t", {*block, *shared}
    columns = range(max(kept) + 1)
    rows: list[list[str]] = [[] for _ in range(table.lines[-1])]
    texts = (line for chunk in table.chunks for line in chunk.text.split("\n"))
    for number, line in zip(table.lines, texts, strict=True):
        cells = split_cells(line, table.layout.separator)
        if table.layout.separator is None and len(cells) != len(table.header):
            raise table.error(
                "lacks some values. Save the table as CSV.", table.lines.searchsorted(number)
            )
        cells += [""] * (len(columns) - len(cells))
        if any(cells[column] for column in block):
            rows[number - 1] = [cells[k] if k in kept else "" for k in columns]
    for row, line in table.breaks:
        if row < len(table) and line.strip(FILLING):
            rows[table.lines[row] - 2] = ["#"]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    names = tuple(_COPY.sub("", header[k]) if k in kept else "" for k in columns)
    numeric = tuple(k in kept and table.numeric[k] for k in columns)
    layout = Layout(separator, int(table.lines[0]) - 1, names, numeric, separator.join(names))
    part = parse_table(table.path, text.getvalue(), options, (*table.parts, title), layout)
    return part.noting(*table.notes).knowing(titled=True)


FORMAT = Format(recognise=_recognise)
