"""Deciding what each column of a table is for."""

import re
from dataclasses import dataclass

from frontrace.formats.counters import may_count
from frontrace.formats.grid import Grid
from frontrace.formats.headings import LETTERED, Role, is_verdict, role_of
from frontrace.formats.numerals import is_gap, parse_number
from frontrace.formats.options import Column, ImportOptions
from frontrace.formats.variables import is_constraint

# More columns than this are taken for a mistake, unless they were asked for.
MOST_OBJECTIVES = 30
_RANKING = re.compile(r"rank|front|crowding([ _]?dist(ance)?)?", re.IGNORECASE)
_MEASURES = (Role.OBJECTIVE, Role.UNSURE)
_PREFIXED = re.compile(r"(params?|x|var|dv|user_attrs)[_ .:]\w", re.IGNORECASE)
_WITH_UNIT = re.compile(r"[$€£¥] ?-?\d|-?[\d.,]+ ?[$€£%]$|-?\d+[.,]\d+ ?[^\W\d]{1,3}$")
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
    guessed = _guess(table, given, options) if preset is None else preset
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


def _guess(table: Grid, given: dict[int, Role], options: ImportOptions) -> dict[int, Role]:
    free = [column for column in range(len(table.header)) if column not in given]
    named = {column: role_of(table.header[column]) for column in free}
    if 0 in named and not table.header[0] and any(table.header):
        named[0] = Role.IGNORED  # The index that pandas and R write.
    for column in free:
        if named[column] in (Role.TIME, Role.UNSURE) and not table.numeric[column]:
            named[column] = Role.IGNORED
    numbered = sum(role_of(name) is Role.OBJECTIVE for name in table.header) > 1
    ranked = any(name.casefold().startswith("crowding") for name in table.header)
    for column in free:
        name = table.header[column]
        if named[column] is Role.CONSTRAINT and not is_constraint(table, column):
            named[column] = None
        elif numbered and named[column] is None and name.casefold() in ("x", "solution"):
            named[column] = Role.VARIABLE
        elif (numbered or ranked) and _RANKING.fullmatch(name):
            named[column] = Role.IGNORED
    lettered = [k for k, name in enumerate(table.header) if LETTERED.fullmatch(name)]
    others = [k for k in free if table.numeric[k] and named[k] in (None, *_MEASURES)]
    if given.keys().isdisjoint(lettered) and (options.columns or len({*others} - {*lettered}) > 1):
        lettered = [k for k in lettered if is_constraint(table, k)]
        if not options.columns or _always_violated(table, lettered, options) is None:
            named |= dict.fromkeys(lettered, Role.CONSTRAINT)
    roles = {column: role for column, role in named.items() if role}
    if options.columns:
        return roles

    unknown = [column for column in free if named[column] is None]
    measures = [k for k in free if table.numeric[k] and named[k] in (None, Role.OBJECTIVE)]
    if len(measures) < 2 and Role.TIME not in given.values():
        # A front needs two objectives, so time, effort or violation must be one of them.
        candidates = [k for k in free if table.numeric[k] and not is_verdict(table.header[k])]
        kinds = (Role.UNSURE, Role.TIME, Role.CONSTRAINT)
        spare = next(filter(None, ([k for k in candidates if named[k] is r] for r in kinds)), [])
        roles |= dict.fromkeys(spare, Role.OBJECTIVE)
        measures = sorted(measures + spare)
    near_number = _NEAR_NUMBER if len(measures) < 2 else _WITH_UNIT
    for column in unknown:
        if table.numeric[column]:
            doubtful = 2 < len(measures) <= MOST_OBJECTIVES and may_count(table, column, measures)
            # Beside f1 and f2, another name is more likely that of a variable.
            doubtful |= numbered and bool(table.header[column])
            doubtful |= len(measures) > 2 and bool(_PREFIXED.match(table.header[column]))
            roles[column] = Role.UNSURE if doubtful else Role.OBJECTIVE
        elif all(near_number.match(row[column]) for row in table.sample()):
            roles[column] = Role.OBJECTIVE  # So that reading it points at the first unit or sign.
        elif _may_group(table, column):
            roles[column] = Role.UNSURE
    constraints = [k for k, role in roles.items() if role is Role.CONSTRAINT]
    limits = [k for k in constraints if table.numeric[k] and not is_verdict(table.header[k])]
    if (worst := _always_violated(table, limits, options)) is not None:
        roles[worst] = Role.UNSURE
    return roles


def _always_violated(table: Grid, limits: list[int], options: ImportOptions) -> int | None:
    """Return the most violated column, if these leave no run a point and nobody has said so."""
    if options.violated or not limits:
        return None
    if not all(any(_is_positive(row[k]) for k in limits) for row in table.sample()):
        return None
    broken = table.numbers(limits) > 0
    return limits[broken.sum(axis=0).argmax()] if broken.any(axis=1).all() else None


def _is_positive(cell: str) -> bool:
    return (parse_number(cell, ".") or parse_number(cell, ",") or 0) > 0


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
        if usual is Role.CONSTRAINT or LETTERED.fullmatch(table.header[column]):
            return (
                f"{title} may be an objective, or a constraint that leaves no row feasible. Say "
                "when it is violated with --violated, or name the objectives with --columns."
            )
        measures = [k for k, role in enumerate(roles) if role in _MEASURES and table.numeric[k]]
        if usual is None and not may_count(table, column, measures):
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
