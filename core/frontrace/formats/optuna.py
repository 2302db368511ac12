"""Optuna's table of trials: one study is one run, and the trial number is its time axis."""

import re
from dataclasses import replace

import numpy as np

from frontrace.formats.headings import Role, role_of
from frontrace.formats.sources import describe
from frontrace.formats.table import Table

_VALUES = re.compile(r"values[_ ](.+)|value", re.IGNORECASE)
_UNFINISHED = re.compile(r"FAIL|PRUNED|RUNNING|WAITING", re.IGNORECASE)


def is_study(table: Table) -> bool:
    names = [name.casefold() for name in table.header]
    return "number" in names and any(map(_VALUES.fullmatch, names))


def completed_trials(table: Table) -> tuple[Table, dict[int, Role]]:
    """Return the trials that have values, and the role of each column."""
    names = [name.casefold() for name in table.header]
    roles = {names.index("number"): Role.TIME}
    header = list(table.header)
    for column, name in enumerate(table.header):
        if match := _VALUES.fullmatch(name):
            roles[column] = Role.OBJECTIVE
            header[column] = match[1] if match[1] and not match[1].isdigit() else name
        elif (role := role_of(name)) in (Role.RUN, Role.CONFIGURATION, Role.INSTANCE):
            roles[column] = role  # Added by the user, to put several studies in one table.

    if "state" in names:
        codes, states = table.labels(names.index("state"))
        keep = np.array([not _UNFINISHED.search(state) for state in states])[codes]
    else:
        codes, cells = table.labels(min(k for k in roles if roles[k] is Role.OBJECTIVE))
        keep = np.array([bool(cell) for cell in cells])[codes]
    if not keep.any():
        raise table.error("holds no completed trial. Export the study once it has some.")
    notes = ["Optuna's tables store no directions, and list named objectives alphabetically."]
    if skipped := np.count_nonzero(~keep):
        notes.append(f"{describe(table.path, table.parts)}: left out {skipped} unfinished trials.")
    return replace(table.where(keep), header=tuple(header), notes=tuple(notes)), roles
