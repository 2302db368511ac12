"""SMAC's `runhistory.json`, with the files that it writes beside it.

Without instances, a history is one run and trials are its time. With them, each trial is a run.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from math import isfinite
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from frontrace.errors import InputError
from frontrace.formats.interface import File, Format, Found, Selection, without
from frontrace.formats.naming import origin_label
from frontrace.formats.options import ImportOptions
from frontrace.formats.sources import NoResultsError, RawRun, Source, trial_run
from frontrace.formats.trials import Domain, Trials, tabulate
from frontrace.quantities import counted
from frontrace.text import read_text

_NAME = "runhistory.json"
_BESIDE = ("configspace.json", "scenario.json", "intensifier.json")
_OWN_FILE = re.compile(
    r"configspace|scenario|intensifier|optimization|stats|traj|(train|test)_insts|features"
)
_SUCCESS = 1
# As SMAC 1 numbered them; later versions give 0 to a trial that is running.
_OLD_STATES = {"SUCCESS": 1, "DONOTADVANCE": 1, "RUNNING": 0, "STOP": 0}


class _Trial(msgspec.Struct):
    config_id: int
    instance: str | int | None = None
    seed: int | None = None
    budget: float | None = None
    cost: float | list[float] | None = None
    status: int = _SUCCESS

    @property
    def costs(self) -> tuple[float, ...] | None:
        """None if it failed, since its cost is then only a penalty."""
        if self.cost is None or self.status != _SUCCESS:
            return None
        costs = tuple(self.cost) if isinstance(self.cost, list) else (self.cost,)
        return costs if all(map(isfinite, costs)) else None


def _select(files: list[File]) -> Selection:
    folders = {file.path.parent for file in files if file.path.name == _NAME}
    others = (
        file
        for file in files
        if not file.named
        and file.path.parent in folders
        and file.suffix in (".json", ".txt", ".pcs", ".csv")
        and _OWN_FILE.match(file.path.name)
    )
    return list(map(_named, without(files, others, "")[0])), []


def _named(file: File) -> File:
    """SMAC writes into <name>/<seed>/, so its seeds are runs of one configuration."""
    folder = file.path.absolute().parent
    seeded = file.path.name == _NAME and folder.name.isdigit()
    return replace(file, configuration=folder.parent.name) if seeded else file


def _read(file: File, options: ImportOptions) -> Found | None:
    if ".json" not in (suffix.lower() for suffix in file.path.suffixes):
        return None
    if '"configs"' not in file.text and file.path.name != _NAME:
        return None
    try:
        history = json.loads(file.text)  # It may hold Infinity, which msgspec refuses.
        entries = [msgspec.convert(_fields(entry), _Trial) for entry in history["data"]]
        configs = msgspec.convert(history["configs"], dict[int, dict[str, Any]], str_keys=True)
        return [_source(file.path, entries, dict(sorted(configs.items())))]
    except (ValueError, LookupError, TypeError, RecursionError, msgspec.ValidationError) as error:
        problem = f"is not SMAC's run history ({error!s:.100}). Restore the file that SMAC wrote."
        raise InputError.at(file.path, None, problem) from error


def _fields(entry: Any) -> Any:
    """Name the fields of an entry, which before SMAC 2.3 is a list."""
    if not isinstance(entry, list):
        return entry
    if isinstance(entry[0], list):
        key, (cost, _, status, *_) = [*entry[0], None][:4], entry[1]
    else:  # The status is followed by two times and a dictionary.
        key, cost, status = entry[:4], entry[4], entry[-4]
    if isinstance(status, dict):
        status = _OLD_STATES.get(status["__enum__"].rpartition(".")[2], 2)
    return dict(zip(_Trial.__struct_fields__, [*key, cost, status], strict=True))


def _source(path: Path, entries: list[_Trial], configs: dict[int, dict[str, Any]]) -> Source:
    done = [entry for entry in entries if entry.status]
    widths = {len(entry.costs) for entry in done if entry.costs}
    if not widths:
        raise NoResultsError.at(path, None, "holds no successful trial. Import it once it does.")
    (width,) = widths
    space, scenario, intensifier = (_beside(path, name) for name in _BESIDE)
    declared = list(_domains(space, path))
    names = dict.fromkeys([*(d.name for d in declared), *(n for c in configs.values() for n in c)])
    columns = {n: [_setting(config, n) for config in configs.values()] for n in names}
    domains, values = tabulate(columns, declared)
    numbers = {id_: k for k, id_ in enumerate(configs)}
    groups: dict[object, int] = {}
    incumbents = tuple(numbers[k] for k in intensifier.get("incumbent_ids", ()) if k in numbers)
    trials = Trials(
        "SMAC",
        domains,
        tuple(f"SMAC {id_}" for id_ in configs),
        values or ((),) * len(configs),
        tuple(numbers[entry.config_id] for entry in done),
        tuple(groups.setdefault((entry.instance, entry.budget), len(groups)) for entry in done),
        tuple(entry.costs for entry in done),
        (incumbents,) if incumbents else (),
        (len(done),) if incumbents else (),
    )
    notes = []
    if count := len(entries) - len(done):
        notes.append(f"{path}: left out {counted(count, 'unfinished trial')}.")
    if len({entry.instance for entry in done}) > 1:
        runs, variant = [_as_run(entry, width) for entry in done], origin_label(path)
    else:
        runs, variant = [_as_log(done, trials, width, notes, path)], ""
    given = scenario.get("objectives")
    objectives = tuple(map(str, given)) if isinstance(given, list) else (str(given or "cost"),)
    return Source(
        path,
        tuple(runs),
        names=objectives if len(set(objectives)) == width else None,
        variant=variant,
        notes=tuple(notes),
        tuning=trials,
    )


def _as_run(entry: _Trial, width: int) -> RawRun:
    instance = f"{entry.instance}" + (f" at budget {entry.budget:g}" if entry.budget else "")
    costs = entry.costs or (np.nan,) * width
    return trial_run(f"SMAC {entry.config_id}", instance, entry.seed or 0, costs)


def _as_log(
    done: Sequence[_Trial], trials: Trials, width: int, notes: list[str], path: Path
) -> RawRun:
    """Return each configuration's mean over its seeds, at the time of its last trial."""
    top = max(entry.budget or 0 for entry in done if entry.costs)
    own = defaultdict(list)
    for k, entry in enumerate(done):
        if (entry.budget or 0) == top:
            own[trials.tried[k]].append(k)
    sound = {c: ks for c, ks in own.items() if all(done[k].costs for k in ks)}
    if count := len(done) - sum(map(len, own.values())):
        notes.append(f"{path}: the front leaves out {counted(count, 'trial')} on other budgets.")
    if count := len(own) - len(sound):
        notes.append(f"{path}: the front leaves out {counted(count, 'configuration')} that failed.")
    if any(len(ks) > 1 for ks in sound.values()):
        notes.append(f"{path}: a configuration's point is its mean over its seeds.")
    means = [np.mean([done[k].costs or () for k in ks], axis=0) for ks in sound.values()]
    times = np.array([ks[-1] + 1 for ks in sound.values()], float)
    rows = [trials.settings(number) for number in sound]
    run = RawRun("", "", np.reshape(means, (-1, width)), times)
    if not trials.domains or not rows:
        return run
    if all(isinstance(value, int | float) for row in rows for value in row.values()):
        vectors = np.array([list(row.values()) for row in rows])
        return run._replace(solutions=vectors, variables=tuple(rows[0]))
    texts = ["; ".join(f"{n}={v}" for n, v in row.items() if v is not None) for row in rows]
    return run._replace(solutions=np.array(texts, dtype=object))


def _setting(config: dict[str, Any], name: str) -> object:
    """An inactive parameter is absent; None is a value like any other."""
    return "None" if config.get(name, 0) is None else config.get(name)


def _beside(path: Path, name: str) -> dict[str, Any]:
    """Return a file of the same tuning. The history can be read without it."""
    with suppress(InputError, ValueError, RecursionError):
        if isinstance(found := json.loads(read_text(path.with_name(name))), dict):
            return found
    return {}


def _domains(space: dict[str, Any], path: Path) -> Iterator[Domain]:
    if not space:
        return
    from frontrace.spaces import parse_config_space  # Slow to import.

    for each in parse_config_space(json.dumps(space), path.with_name(_BESIDE[0])).hyperparameters:
        if each.levels:
            yield Domain(each.name, "o" if each.sequence else "c", tuple(each.levels))
        elif each.lower is not None and each.upper is not None:
            bounds = each.lower, each.upper
            yield Domain(each.name, "i" if each.whole else "r", (), *bounds, bool(each.log))


FORMAT = Format(
    select=_select,
    read=_read,
    variants=lambda paths: {path: origin_label(path) for path in paths if path.name == _NAME},
)
