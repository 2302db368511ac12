"""Deciding what each column of a table is for."""

import re
from dataclasses import dataclass

import moocore
import numpy as np

from frontrace.formats.grid import Grid
from frontrace.formats.headings import Role, is_verdict, role_of
from frontrace.formats.numerals import is_gap, parse_number
from frontrace.formats.options import Column, ImportOptions

# More columns than this are taken for a mistake, unless they were asked for.
MOST_OBJECTIVES = 30
_RANKING = re.compile(r"rank|front|crowding([ _]?dist(ance)?)?", re.IGNORECASE)
_NEAR_NUMBER = re.compile(r"\W{0,3}\d")


@dataclass(frozen=True, slots=True)
class Mapping:
    """The role of each column.

    Attributes
    ----------
    objectives
        The objective columns, in the order wanted.
    question
        What the user must settle before the table can be read. Empty if nothing.
    """

    roles: tuple[Role, ...]
    objectives: tuple[int, ...]
    question: str = ""

    def columns(self, role: Role) -> list[int]:
        return [column for column, found in enumerate(self.roles) if found is role]


def map_columns(table: Grid, options: ImportOptions) -> Mapping:
    """Follow the options first, then a format's preset, then the headings, then the contents."""
    chosen = [find_column(table, column, "--columns") for column in options.columns or ()]
    given = dict.fromkeys(chosen, Role.OBJECTIVE)
    if len(given) < len(chosen):
        raise table.error("--columns names one column twice. Name each objective once.")
    settled = {Role.OBJECTIVE, Role.UNSURE} if chosen else set()
    for role, wanted in (
        (Role.RUN, options.run_column),
        (Role.CONFIGURATION, options.configuration_column),
        (Role.INSTANCE, options.instance_column),
        (Role.TIME, options.time_column),
    ):
        if wanted is not None:
            settled.add(role)
        if wanted is not None and wanted != "":
            column = find_column(table, wanted, f"--{role}-column")
            if given.setdefault(column, role) is not role:
                raise table.error(f"{table.title(column)} is given two roles. Choose one.")

    preset = table.preset.roles
    guessed = _guess(table, given, explicit=bool(chosen)) if preset is None else preset
    roles = [guessed.get(column, Role.IGNORED) for column in range(len(table.header))]
    roles = [
        given.get(k, Role.IGNORED if role in settled else role) for k, role in enumerate(roles)
    ]
    objectives = chosen or [k for k, role in enumerate(roles) if role is Role.OBJECTIVE]
    question = ("" if chosen else table.preset.question) or _question(table, roles, bool(chosen))
    return Mapping(tuple(roles), tuple(objectives), question)


def find_column(table: Grid, wanted: Column, option: str) -> int:
    text = str(wanted).strip()
    for fold in (str, str.casefold):
        names = [fold(name) for name in table.header]
        if isinstance(wanted, str) and text and not text.isdecimal() and fold(text) in names:
            return names.index(fold(text))
    if text.isdecimal() and 1 <= int(text) <= len(table.header):
        return int(text) - 1
    listed = ", ".join(name for name in table.header[:MOST_OBJECTIVES] if name)
    raise table.error(
        f"has no column '{wanted}'. Give {option} a number from 1 to {len(table.header)}"
        + (f" or one of: {listed}." if listed else ".")
    )


def _guess(table: Grid, given: dict[int, Role], *, explicit: bool) -> dict[int, Role]:
    free = [column for column in range(len(table.header)) if column not in given]
    named = {column: role_of(table.header[column]) for column in free}
    if 0 in named and not table.header[0] and any(table.header):
        named[0] = Role.IGNORED  # The index that pandas and R write.
    for column in free:
        if named[column] in (Role.TIME, Role.UNSURE) and not table.numeric[column]:
            named[column] = Role.IGNORED
    numbered = sum(role_of(name) is Role.OBJECTIVE for name in table.header) > 1
    for column in free:
        name = table.header[column]
        if named[column] is Role.CONSTRAINT and not (table.numeric[column] or is_verdict(name)):
            named[column] = None
        elif numbered and named[column] is None and name.casefold() in ("x", "solution"):
            named[column] = Role.VARIABLE
        elif numbered and _RANKING.fullmatch(name):
            named[column] = Role.IGNORED
    roles = {column: role for column, role in named.items() if role}
    if explicit:
        return roles

    unknown = [column for column in free if named[column] is None]
    measures = [k for k in free if table.numeric[k] and named[k] in (None, Role.OBJECTIVE)]
    if len(measures) < 2 and Role.TIME not in given.values():
        # A front needs two objectives, so time, effort or violation must be one of them.
        candidates = [k for k in free if table.numeric[k] and not is_verdict(table.header[k])]
        kinds = (Role.UNSURE, Role.TIME, Role.CONSTRAINT)
        spare = next(filter(None, ([k for k in candidates if named[k] is r] for r in kinds)), [])
        roles |= dict.fromkeys(spare, Role.OBJECTIVE)
        measures += spare
    for column in unknown:
        if table.numeric[column]:
            doubtful = 2 < len(measures) <= MOST_OBJECTIVES and _may_count(table, column)
            # Beside f1 and f2, another name is more likely that of a variable.
            doubtful |= numbered and bool(table.header[column])
            roles[column] = Role.UNSURE if doubtful else Role.OBJECTIVE
        elif len(measures) < 2 and all(_NEAR_NUMBER.match(row[column]) for row in table.sample()):
            roles[column] = Role.OBJECTIVE  # So that reading it points at the first unit or sign.
        elif _may_group(table, column):
            roles[column] = Role.UNSURE
    constraints = [k for k, role in roles.items() if role is Role.CONSTRAINT]
    limits = [k for k in constraints if not is_verdict(table.header[k])]
    if limits and all(any(_is_positive(row[k]) for k in limits) for row in table.sample()):
        broken = table.numbers(limits) > 0
        if broken.any(axis=1).all():  # No run at all would have a point.
            roles[limits[broken.sum(axis=0).argmax()]] = Role.UNSURE
    return roles


def _is_positive(cell: str) -> bool:
    return (parse_number(cell, ".") or parse_number(cell, ",") or 0) > 0


def _may_count(table: Grid, column: int) -> bool:
    """Whether a column of numbers may number the runs or the rows, or hold a setting."""
    cells = [row[column] for row in table.sample()]
    repeats = 2 * len(set(cells)) <= len(cells)
    readings = ([parse_number(cell, mark) for cell in cells] for mark in ".,")
    if not any(all(x is not None and x.is_integer() for x in xs) for xs in readings):
        return repeats and _may_be_setting(table, column)
    values = table.numbers([column])[:, 0]
    if (values % 1).any() or values.min() < 0:
        return _may_be_setting(table, column)
    changes = np.flatnonzero(np.diff(values)) + 1
    if len(blocks := table.blocks()) > 1 and not any(table.header):
        return bool(np.isin(changes, blocks).all())
    consecutive = values.min() in (0, 1) and np.ptp(values) == len(np.unique(values)) - 1
    return bool(consecutive) or 2 * (len(changes) + 1) <= len(values)


def _may_be_setting(table: Grid, column: int) -> bool:
    """Whether a named column keeps its value for long stretches, and not as in a regular front."""
    if not table.header[column] or len(table.blocks()) > 1:
        return False
    codes, _ = table.labels(column)
    if 4 * int(np.count_nonzero(np.diff(codes))) >= len(codes):
        return False
    measures = [k for k, name in enumerate(table.header) if table.numeric[k] and not role_of(name)]
    values = table.values([k for k in measures if table.header[k]], gaps=True)
    return not (codes.any() and np.isfinite(values).all() and moocore.is_nondominated(values).all())


def _may_group(table: Grid, column: int) -> bool:
    """Whether a column of text sorts the rows into groups."""
    _, texts = table.labels(column)
    if any(is_gap(text) for text in texts):
        return False
    return len(texts) > 1 and (len(texts) < len(table) or len(table) < 10)


def _question(table: Grid, roles: list[Role], explicit: bool) -> str:
    count = roles.count(Role.OBJECTIVE)
    if Role.UNSURE in roles:
        column = roles.index(Role.UNSURE)
        number, title = column + 1, table.title(column)
        others = ",".join(str(k + 1) for k, role in enumerate(roles) if role is Role.OBJECTIVE)
        if not table.numeric[column]:
            return (
                f"{title} sorts the rows into groups. Say what they are with "
                f"--configuration-column {number}, --instance-column {number} or --run-column "
                f"{number}, or ignore them by naming the objectives: --columns {others or '1,2'}."
            )
        usual = role_of(table.header[column])
        if usual is Role.CONSTRAINT:
            return (
                f"{title} may be an objective, or a constraint that leaves no row feasible. To say "
                f"which, name the objectives with --columns, such as {others or '1,2'}."
            )
        if usual is None and not _may_count(table, column):
            return (
                f"{title} may be an objective or a variable. To say which, name the objectives "
                f"with --columns, such as {others or '1,2'}."
            )
        meaning, option = "a run number", "run"
        if usual is Role.UNSURE:
            meaning, option = "a time axis", "time"
        elif (table.numbers([column]) % 1).any():
            meaning, option = "a setting", "configuration"
        return (
            f"{title} may be an objective or {meaning}. Give --{option}-column {number}, or list "
            "the objectives with --columns."
        )
    if count > MOST_OBJECTIVES and not explicit:
        return f"has {count} columns of numbers. Put one point on a line, or give --columns."
    if roles.count(Role.TIME) > 1:
        return "has several columns that may be its time axis. Choose one with --time-column."
    if count < (1 if Role.TIME in roles or table.preset.times is not None else 2):
        return (
            f"has {'one column' if count else 'no column'} of objective values, but a front needs "
            "two or more. Check the file, or name the objectives with --columns."
        )
    return ""
