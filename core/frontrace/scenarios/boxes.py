"""The boxes and reference fronts that a scenario fixes for single instances."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import structs

from frontrace.errors import InputError
from frontrace.objectives import Objective
from frontrace.scenarios.scenario import FixedBox, Scenario
from frontrace.spaces import quote, suggest
from frontrace.text import MEGABYTE, read_text

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
# A spreadsheet's errors are no comments.
_COMMENT = re.compile(r"#(?!DIV/|N/A|VALUE!|NUM!|REF!).*", re.IGNORECASE)


def within(objectives: tuple[Objective, ...], box: FixedBox) -> tuple[Objective, ...]:
    """Return the objectives with the corners that a box gives in place of their own."""
    return tuple(
        structs.replace(
            each,
            ideal=box.ideal[k] if box.ideal else each.ideal,
            ref=box.ref[k] if box.ref else each.ref,
        )
        for k, each in enumerate(objectives)
    )


def read_front(path: Path, objectives: Sequence[str] = ()) -> tuple[tuple[float, ...], ...]:
    """Read a point from each line. The first may name the objectives, in any order, instead."""
    lines = read_text(path, 4 * MEGABYTE).casefold().splitlines()
    objectives = [name.casefold() for name in objectives]
    if lines and objectives and set(objectives) <= set(_cells(lines[0].lstrip("# "))):
        lines[0] = lines[0].lstrip("# ")  # As numpy's savetxt writes a header.
    rows = [(k, cells) for k, line in enumerate(lines, 1) if any(cells := _cells(line))]
    header = rows.pop(0)[1] if rows and not any(map(_NUMBER.fullmatch, rows[0][1])) else []
    if not rows:
        raise InputError.at(path, None, "no points here. Write one on each line.")
    size = len(header or rows[0][1])
    names = objectives or [f"f{k + 1}" for k in range(size) if f"f{k + 1}" in header]
    named = len(names) > 1 and set(names) <= set(header)
    columns = [header.index(name) for name in names] if named else range(len(rows[0][1]))
    for number, cells in rows:
        if len(cells) != (size if named else len(columns)) or not all(
            _NUMBER.fullmatch(cells[k]) for k in columns
        ):
            problem = f"{quote(' '.join(cells))} is not a point. Write a number for each objective."
            raise InputError.at(path, number, problem)
    return tuple(tuple(float(cells[k]) for k in columns) for _, cells in rows)


def _cells(line: str) -> list[str]:
    line = _COMMENT.sub("", line).strip()
    if ";" in line:  # Then a comma is a decimal one.
        line = line.replace(",", ".").replace(";", ",")
    return [cell.strip(' \t"') for cell in line.rstrip(",").split("," if "," in line else None)]


def box_problems(scenario: Scenario) -> Iterator[tuple[str, str]]:
    """Yield each key and its problem. The objectives may not be known until the target has run."""
    names = [each.name for each in (*scenario.instances, *scenario.test_instances)]
    for name, box in scenario.boxes.items():
        if name not in names:
            remedy = suggest(name, names, "Name one of the instances or test_instances.")
            yield "boxes", f"there is no instance {quote(name)}. {remedy}"
        if isinstance(box.front, str):
            yield "boxes", f"the front of {quote(name)} must be a list of points."
            continue
        points = [point for point in (box.ideal, box.ref) if point] + list(box.front)
        size = len(scenario.objectives) or max(map(len, points), default=0)
        if scenario.target.output == "cost":
            yield "boxes", "a single cost has no box. Remove them."
        elif any(len(p) != size or not all(map(math.isfinite, p)) for p in points):
            yield "boxes", f"each point of {quote(name)} needs a finite number for each objective."
        else:
            for each in within(scenario.objectives, box):
                if each.ideal is None or each.ref is None:
                    continue
                if each.ideal <= each.ref if each.maximise else each.ideal >= each.ref:
                    side = "above" if each.maximise else "below"
                    yield "boxes", f"on {quote(name)}, {each.name}'s ideal must be {side} its ref."
