"""Tables of trials from Optuna and its dashboard. A study is one run, and trials are its time."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise, zip_longest

import numpy as np

from frontrace.arrays import Flags, Floats
from frontrace.errors import InputError
from frontrace.formats.grid import Grid
from frontrace.formats.headings import LABELS, Role, role_of
from frontrace.formats.interface import File, Format
from frontrace.formats.numerals import is_number, parse_number
from frontrace.formats.options import ImportOptions
from frontrace.formats.sources import describe
from frontrace.formats.trials import Trials, tabulate
from frontrace.formats.variables import (
    has_lists,
    listed_violations,
    read_solutions,
    total_violation,
)
from frontrace.quantities import counted

_VALUES = re.compile(r"(values?)(?:[_ ](.+))?", re.IGNORECASE)
_PARAMETER = re.compile(r"(?:params[_ ]|param )(.+)", re.IGNORECASE)
_OTHER = re.compile(
    r"(user|system)[_ ]attrs.*|userattribute .*|datetime[_ ](start|complete)|intermediate_values.*",
    re.IGNORECASE,
)
_CONSTRAINTS = re.compile(r"system[_ ]attrs[_ ]constraints(:.*)?", re.IGNORECASE)
_OWN_CONSTRAINTS = re.compile(r"(user[_ ]attrs[_ ]|userattribute )constraints?", re.IGNORECASE)
_STATE = re.compile(r"(TrialState\.)?(COMPLETE|FAIL|PRUNED|RUNNING|WAITING)\w*", re.IGNORECASE)
# A state may be written as its number, and COMPLETE is 1.
_UNFINISHED = re.compile(r"(TrialState\.)?(FAIL|PRUNED|RUNNING|WAITING)|[0234]$", re.IGNORECASE)
_GROUPS = {"value", "values", "params", "user_attrs", "system_attrs", "intermediate_values"}
_MEASURES = (None, Role.OBJECTIVE, Role.UNSURE)
_MOST_TRIALS = 20_000


def _recognise(table: Grid, file: File, options: ImportOptions) -> list[Grid] | None:
    flat = _with_one_header(table)
    objectives = _objectives(flat)
    if not objectives:
        return None
    table, names = flat, [name.casefold() for name in flat.header]
    roles = {k: role for k, name in enumerate(names) if (role := role_of(name)) in LABELS}
    parameters = {k: m[1] for k, name in enumerate(table.header) if (m := _PARAMETER.match(name))}
    roles |= dict.fromkeys(parameters, Role.VARIABLE) | dict.fromkeys(objectives, Role.OBJECTIVE)

    table, keep, notes = _usable_trials(table, list(objectives), list(parameters))
    times = None
    if "number" in names:
        roles[names.index("number")] = Role.TIME
    elif not names[0] and all(row[0].isdigit() for row in table.sample()):
        roles[0] = Role.TIME
    else:
        times = np.flatnonzero(keep).astype(float)
    table = _renamed(table, objectives).knowing(
        roles=roles, times=times, violations=_violations(table, options)
    )
    if parameters:
        solutions, variables = read_solutions(_renamed(table, parameters), list(parameters))
        table = table.knowing(solutions=solutions, variables=variables)
        if len(table) <= _MOST_TRIALS:
            table = table.knowing(tuning=partial(_trials, table, parameters))
        else:
            notes.append(f"A study of over {_MOST_TRIALS:,} trials cannot be explained.")
    if options.maximise is None:
        notes.append(
            "Optuna's tables store no directions. Give --maximise for what the study maximised."
        )
    return [table.noting(*notes)]


def _trials(table: Grid, parameters: dict[int, str], costs: Floats) -> Trials:
    def column(k: int) -> list[object]:
        cells = [cell.strip() or None for cell in chain.from_iterable(table.texts(k))]
        if table.numeric[k]:  # It may have decimal commas.
            with suppress(InputError):
                return [None if v != v else v for v in table.values([k], gaps=True)[:, 0].tolist()]
        return list(cells)

    domains, values = tabulate({name: column(k) for k, name in parameters.items()})
    violations = table.preset.violations
    feasible = [True] * len(table) if violations is None else violations <= 0
    header = [name.casefold() for name in table.header]
    numbers: Iterable[object] = range(len(table))
    if "number" in header:
        numbers = chain.from_iterable(table.texts(header.index("number")))
    # Rows of several studies can be compared only on one instance.
    places = [table.labels(k)[0] for k, name in enumerate(header) if role_of(name) is Role.INSTANCE]
    return Trials(
        "Optuna",
        domains,
        tuple(f"trial {number}" for number in numbers),
        values,
        tuple(range(len(table))),
        tuple(places[0].tolist()) if places else (0,) * len(table),
        tuple(tuple(row) if ok else None for row, ok in zip(costs.tolist(), feasible, strict=True)),
    )


def _renamed(table: Grid, names: dict[int, str]) -> Grid:
    return replace(table, header=tuple(names.get(k, old) for k, old in enumerate(table.header)))


def _with_one_header(table: Grid) -> Grid:
    """Join the two rows of headings that `multi_index=True` gives."""
    for (_, upper), (line, lower) in pairwise(table.top):
        groups = [cell.casefold().replace(" attrs", "_attrs") for cell in upper]
        if not {"value", "values"} & set(groups) or len(lower) > len(table.header):
            continue
        if any(_PARAMETER.match(cell) or cell.casefold() == "values_0" for cell in lower):
            header = (*lower, *[""] * len(table.header))[: len(table.header)]
            return replace(table.where(table.lines > line), header=header)  # Under a mere title.
        # In a workbook, a heading over several columns is written once.
        for k in range(1, len(groups)):
            groups[k] = groups[k] or groups[k - 1]
        pairs = list(zip_longest(groups, lower, fillvalue=""))
        nested = [cell for group, cell in pairs if group in _GROUPS]
        named = "values" in groups or not any(map(is_number, nested))
        bare = not any(cell for group, cell in pairs if group not in _GROUPS)
        if named and any(nested) and (bare or upper.count("values") > 1):
            names = [f"{g}_{cell}" if cell and g in _GROUPS else g for g, cell in pairs]
            for first, *rest in table.where(table.lines == line + 1).sample():
                if first == "number" and not any(rest):
                    line, names[0] = line + 1, first  # A named index gets a row of its own.
            header = (*names, *[""] * len(table.header))[: len(table.header)]
            return replace(table.where(table.lines > line), header=header)
    return table


def _objectives(table: Grid) -> dict[int, str]:
    """Return the objectives' columns and names, or nothing if this is no table of trials."""
    names = [name.casefold() for name in table.header]
    found = {k: match for k, name in enumerate(table.header) if (match := _VALUES.fullmatch(name))}
    own = {k for k, name in enumerate(names) if _PARAMETER.match(name) or _OTHER.match(name)}
    stated = "state" in names and any(
        _STATE.fullmatch(row[names.index("state")]) for row in table.sample()
    )
    plural = any(name.startswith("values") for name in names)
    dashboard = stated and names[:2] == ["number", "state"] and not plural
    if dashboard or (not found and stated + bool(own) + ("number" in names) > 1):
        # The dashboard heads an objective with its bare name, and so do people.
        return {
            k: table.header[k]
            for k, name in enumerate(names)
            if (table.numeric[k] or (dashboard and k < min(own, default=len(names))))
            and k not in own
            and name not in ("", "number", "state", "duration")
            and (role_of(name) not in LABELS if dashboard else role_of(name) in _MEASURES)
        }
    strangers = [
        k
        for k, name in enumerate(names)
        if table.numeric[k] and k not in found and name not in ("", "number") and not role_of(name)
    ]
    if not (
        stated or own or "values_0" in names or ("number" in names and (plural or not strangers))
    ):
        return {}
    return {k: _name(*match.groups("")) for k, match in found.items()}


def _name(heading: str, own: str) -> str:
    number = parse_number(own, ".")
    return own or heading if number is None else f"{heading.lower()}_{number:g}"


def _usable_trials(
    table: Grid, objectives: list[int], parameters: list[int]
) -> tuple[Grid, Flags, list[str]]:
    """Return the finished trials with finite values, which rows they were, and notes."""
    names = [name.casefold() for name in table.header]
    if "state" in names:
        codes, states = table.labels(names.index("state"))
        finished = np.array([not _UNFINISHED.match(each) for each in states])[codes]
    else:
        finished = ~np.all(np.isnan(table.values(objectives, gaps=True)), axis=1)
    keep = finished.copy()
    others = [k for k, name in enumerate(names) if name == "number" or k in parameters]
    table = table.where(finished).prefetched(
        [*objectives, *(k for k in others if table.numeric[k])]
    )
    keep[finished] = ~np.isinf(table.values(objectives, gaps=True)).any(axis=1)
    if not keep.any():
        raise table.error("holds no completed trial. Export the study once it has some.")
    where, notes = describe(table.path, table.parts), []
    if count := int(np.sum(~finished)):
        notes.append(f"{where}: left out {counted(count, 'unfinished trial')}.")
    if count := int(np.sum(finished & ~keep)):
        notes.append(f"{where}: left out {counted(count, 'trial')} with an infinite value.")
    return table.where(keep[finished]), keep, notes


def _violations(table: Grid, options: ImportOptions) -> Floats | None:
    """A cell holds one constraint or a list. As in Optuna, a trial without any is feasible."""
    columns = [k for k, name in enumerate(table.header) if _CONSTRAINTS.fullmatch(name)]
    if not any(name.casefold().startswith("system") for name in table.header):
        # An export may leave out what the sampler stored, but keep the attribute that it read.
        columns = [
            k
            for k, name in enumerate(table.header)
            if _OWN_CONSTRAINTS.fullmatch(name) and (table.numeric[k] or has_lists(table, k))
        ]
    total = np.zeros(len(table))
    for column in columns:
        codes, cells = table.labels(column)
        if any(cell.endswith((")", "]")) for cell in cells):
            total += listed_violations(table, column)
        else:
            given = np.array(list(map(bool, cells)))[codes]
            total += np.where(given, total_violation(table.values([column], gaps=True)), 0)
    return total if columns and options.violated != "never" else None


FORMAT = Format(recognise=_recognise)
