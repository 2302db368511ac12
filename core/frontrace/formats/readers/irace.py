"""irace's log, `irace.Rdata`. Each experiment is a run with one cost."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import isfinite
from os.path import commonprefix
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from frontrace.errors import InputError
from frontrace.formats.interface import File, Format, Found
from frontrace.formats.naming import origin_label
from frontrace.formats.options import ImportOptions
from frontrace.formats.sources import NoResultsError, RawRun, Source, trial_run
from frontrace.formats.trials import Domain, Trials, tabulate
from frontrace.quantities import counted

if TYPE_CHECKING:
    from frontrace.formats.readers.r_data import RValue

Cell = tuple[int, int]  # A row of the experiments, from 0, and a configuration's ID.


def _is_log(path: Path) -> bool:
    return path.suffix.lower() in (".rdata", ".rda", ".rds")


def _read(file: File, options: ImportOptions) -> Found | None:
    if not _is_log(file.path):
        return None
    from frontrace.formats.readers.r_data import read_r_data  # Slow to import.

    saved = read_r_data(file.path)
    log = next((v for v in (saved, *saved.members().values()) if v["allConfigurations"]), None)
    if log is None:
        problem = "holds no log of irace. Save other tables from R with write.csv."
        raise NoResultsError.at(file.path, None, problem)
    try:
        return [_source(file.path, log)]
    except (LookupError, ValueError, TypeError) as error:
        problem = f"is not laid out as irace 2 to 4 write their logs ({error!r:.80})."
        raise InputError.at(file.path, None, problem) from error


def _source(path: Path, log: "RValue") -> Source:
    matrix, _, columns = log["experiments"].matrix()
    ids = [int(name) for name in columns] or list(range(1, matrix.shape[1] + 1))
    costs = {(int(r), ids[c]): float(matrix[r, c]) for c, r in np.argwhere(~np.isnan(matrix.T))}
    if not costs:
        raise NoResultsError.at(path, None, "holds no experiment yet. Let irace finish a race.")
    iterations = _iterations(log)
    made = {cell: k for k, cell in enumerate(iterations)}
    cells = sorted(costs, key=lambda cell: made.get(cell, len(made)))

    table = log["allConfigurations"].members()
    numbers = {int(id_): k for k, id_ in enumerate(table[".ID."].cells())}
    parameters = log["parameters"] or log["scenario"]["parameters"]
    names = parameters["names"].cells() or [name for name in table if name[0] != "."]
    domains, values = tabulate({n: table[n].cells() for n in names}, list(_domains(parameters)))
    elites = [part.cells() for part in log["allElites"].parts()]
    counts = Counter(iterations.values())
    trials = Trials(
        "irace",
        domains,
        tuple(f"irace {id_}" for id_ in numbers),
        values,
        tuple(numbers[id_] for _, id_ in cells),
        tuple(row for row, _ in cells),
        tuple((costs[cell],) if isfinite(costs[cell]) else None for cell in cells),
        tuple(tuple(numbers[int(id_)] for id_ in each) for each in elites if each),
        tuple(accumulate(counts[k] for k in range(1, len(elites) + 1))),
    )
    places = _places(log)
    runs = [trial_run(f"irace {c}", *places[row], [cost]) for (row, c), cost in costs.items()]
    tests = list(_tests(log, {name for name, _ in places}))
    notes = [f"{path}: irace's winner is {trials.names[e[0]]!r}." for e in trials.elites[-1:]]
    if tests:
        notes.append(f"{path}: it includes {counted(len(tests), 'run')} on test instances.")
    if any(log["scenario"]["capping"].cells()):
        notes.append(f"{path}: a run that was capped has the cost that irace gave it.")
    return Source(
        path,
        (*runs, *tests),
        names=("cost",),
        variant=origin_label(path),
        notes=tuple(notes),
        tuning=trials,
    )


def _iterations(log: "RValue") -> dict[Cell, int]:
    """Return the iteration of each experiment, in the order made."""
    matrix, _, header = log["experimentLog"].matrix()
    columns: dict[str, Any] = dict(zip(header, matrix.T.tolist(), strict=False))
    columns |= {name: v.cells() for name, v in log["state"]["experiment_log"].members().items()}
    rows = zip(
        *(columns.get(k, ()) for k in ("instance", "configuration", "iteration")), strict=True
    )
    found: dict[Cell, int] = {}
    for row, id_, iteration in rows:
        found.setdefault((int(row) - 1, int(id_)), max(1, int(iteration)))
    return found


def _places(log: "RValue") -> list[tuple[str, int]]:
    """Return the instance and the seed of each row of the experiments."""
    state, scenario = log["state"], log["scenario"]
    table = state["instances_log"] or state[".irace"]["instancesList"] or scenario["instancesList"]
    numbers = (table["instanceID"] or table["instance"]).cells()
    names = _short_names(scenario["instances"].cells())
    return [
        (names[int(number) - 1] if names else f"instance {number:.0f}", int(seed or 0))
        for number, seed in zip(numbers, table["seed"].cells(), strict=True)
    ]


def _short_names(instances: Sequence[object]) -> list[str]:
    """Drop the folder that all instances share."""
    texts = [f"{each:g}" if isinstance(each, float) else str(each) for each in instances]
    shared = commonprefix([text.split(" -")[0] for text in texts])  # noqa: RUF071
    start = max(shared.rfind("/"), shared.rfind("\\")) + 1
    return [text[start:].strip() or text for text in texts]


def _tests(log: "RValue", training: set[str]) -> Iterator[RawRun]:
    matrix, rows, ids = log["testing"]["experiments"].matrix()
    listed = log["scenario"]["testInstances"]
    names = dict(zip(listed.attribute("names").cells(), _short_names(listed.cells()), strict=False))
    seeds = log["testing"]["seeds"].cells()
    for row, column in np.argwhere(~np.isnan(matrix)):
        name = names.get(rows[row], rows[row])
        yield trial_run(
            f"irace {ids[column]}",
            f"{name} (test)" if name in training else name,
            int(seeds[row] or 0) if row < len(seeds) else 0,
            [matrix[row, column]],
        )


def _domains(parameters: "RValue") -> Iterator[Domain]:
    """Yield the domains that are no expressions."""
    domains = parameters["domains"] or parameters["domain"] or parameters["boundary"]
    for name, kind in zip(parameters["names"].cells(), parameters["types"].cells(), strict=True):
        cells = domains[name].cells()
        scale = parameters["transform"][name] or parameters[".params"][name]["transform"]
        if kind in ("c", "o"):
            yield Domain(name, kind, tuple(map(str, cells)))
        elif len(cells) == 2:
            yield Domain(name, kind, (), float(cells[0]), float(cells[1]), "log" in scale.cells())


FORMAT = Format(
    read=_read, variants=lambda paths: {p: origin_label(p) for p in paths if _is_log(p)}
)
