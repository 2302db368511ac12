"""Variables and constraints that lie beside the objectives: X and CV beside F, VAR beside FUN."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from frontrace.formats.grid import Grid
from frontrace.formats.headings import LABELS, role_of
from frontrace.formats.options import ImportOptions
from frontrace.formats.sources import describe
from frontrace.formats.variables import EQUALITY_TOLERANCE, total_violation

T = TypeVar("T", bound=Hashable)

VARIABLES, VERDICTS = "variables", "verdicts"
_OBJECTIVES, _OUTPUTS, _EQUALITIES, _ALPHABET = "objectives", "outputs", "equalities", "alphabet"
KINDS = (VARIABLES, "constraints", _EQUALITIES, VERDICTS)
_HOLDS = {
    word: kind
    for kind, words in {
        _OBJECTIVES: "f fun obj objs objective objectives fitness front fronts pf",
        _OUTPUTS: "y",
        VARIABLES: "x var vars variable variables dec decs decision decisions design designs "
        "params parameters solution solutions ps",
        "constraints": "g cv con cons constr constraint constraints violation violations",
        _EQUALITIES: "h",
        VERDICTS: "feas feasible",
        _ALPHABET: "e z",  # Beside these, the other letters merely name algorithms.
    }.items()
    for word in words.split()
}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# Longer ways to say the same: decision_variables, objective_values, pareto_set.
_FILLER = re.compile(
    r"(decision|design)[-_ ]?(?=var)|constraint[-_ ]?(?=viol)|[-_ ]?(value|vector|function)s?",
    re.IGNORECASE,
)
_PARETO = re.compile(r"pareto[-_ ]?(?:(set)|front)s?", re.IGNORECASE)


def holds(name: str) -> str:
    """Return what an array of this name holds for the points beside it, or an empty text."""
    kind = _HOLDS.get(_shortened(name).lower(), "")
    return kind if kind in KINDS else ""


def may_pair(path: Path) -> bool:
    """Whether a file's name or folder has a word that says it holds objectives."""
    words = _WORD.findall(_shortened(f"{path.parent.name}/{path.name}"))
    return any(_HOLDS.get(word.lower()) in (_OBJECTIVES, _OUTPUTS) for word in words)


def _shortened(name: str) -> str:
    return _PARETO.sub(lambda match: "Ps" if match[1] else "Pf", _FILLER.sub("", name))


def find_pairs(names: Mapping[T, str], alike: Callable[[T, T], bool]) -> dict[T, dict[T, str]]:
    """Return, for each item with objectives, those whose name differs by one telling word.

    X and Y may also be two algorithms, so they must be `alike` in their number of rows.
    """
    groups: defaultdict[tuple[str, str], dict[T, str]] = defaultdict(dict)
    for item, name in zip(names, map(_shortened, names.values()), strict=True):
        # The last folder may say it too, as in F/seed1 and X/seed1.
        for word in _WORD.finditer(name, name.rfind("/", 0, name.rfind("/")) + 1):
            if kind := _HOLDS.get(word[0].lower()):
                groups[name[: word.start()], name[word.end() :]][item] = kind
    pairs: dict[T, dict[T, str]] = {}
    for group in groups.values():
        others = {item: kind for item, kind in group.items() if kind in KINDS}
        if not others or _ALPHABET in group.values():
            continue
        for item, kind in group.items():
            if kind == _OBJECTIVES or (kind == _OUTPUTS and all(alike(item, x) for x in others)):
                pairs[item] = others
    return pairs


def own_columns(table: Grid) -> list[int]:
    """Return a companion's columns, but for labels, an index and an empty last one."""
    first, sample = int(any(table.header) and not table.header[0]), table.sample()
    return [
        column
        for column in range(first, len(table.header))
        if role_of(table.header[column]) not in LABELS and any(row[column] for row in sample)
    ]


def with_companion(
    table: Grid,
    kind: str,
    name: str,
    rows: NDArray[Any],
    options: ImportOptions,
    variables: tuple[str, ...] = (),
) -> Grid:
    """Give each point its row of the variables or constraints that are called `name`."""
    if rows.dtype.kind in "SU":
        rows = np.array([" ".join(np.atleast_1d(row).astype(str)) for row in rows], dtype=object)
    if not len(table) or 0 in rows.shape[1:]:  # An unconstrained problem's G has no columns.
        return table
    fits = len(rows) == len(table) and rows.dtype.kind in ("biufO" if kind == VARIABLES else "biuf")
    if fits and rows.dtype != object:
        rows = rows.reshape(len(rows), -1)
    if kind == VARIABLES:
        if fits and (rows.dtype == object or not np.isinf(rows).any()):
            return table.knowing(solutions=rows, variables=variables)
        where = describe(table.path, table.parts)
        return table.noting(f"{where}: skipped {name}, which lacks a solution for each point.")
    if options.violated == "never":
        return table
    if not fits:
        problem = f"{name} lacks a row of numbers for each point. Correct it, or leave it out."
        raise table.error(problem)
    rows = rows.astype(float)
    if kind == VERDICTS:
        total = total_violation(1 - rows)
    elif kind == _EQUALITIES:
        total = total_violation(np.abs(rows) - EQUALITY_TOLERANCE)
    else:
        total = total_violation(rows, options.violated)
    # CV is the sum of G and H, so adding them up would count twice.
    before = table.preset.violations
    if before is not None:
        total = (
            np.where(before > 0, before, total) if kind == VERDICTS else np.maximum(before, total)
        )
    return table.knowing(violations=total)
