"""The indexes, in JSON or `.info`, in which IOHprofiler and COCO list their data files' runs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np

from frontrace.errors import InputError
from frontrace.formats.grid import Grid
from frontrace.formats.grouping import runs_from
from frontrace.formats.interface import File, Selection
from frontrace.formats.options import ImportOptions
from frontrace.formats.sources import NoResultsError, Source
from frontrace.text import NotTextError, read_text

INDEX = "index"
_SETTING = re.compile(r"""(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^,\s]*))""")


class _Algorithm(msgspec.Struct):
    name: str
    info: str = ""


class _Run(msgspec.Struct):
    instance: int = 1


class _Scenario(msgspec.Struct):
    dimension: int
    path: str
    runs: list[_Run] = []


class _Index(msgspec.Struct):
    algorithm: _Algorithm
    scenarios: list[_Scenario]
    maximization: bool | None = None
    function_id: int = 1
    function_name: str = ""


@dataclass(frozen=True, slots=True)
class Entry:
    """What an index says of some runs in one data file. `instances` has a number for each."""

    path: Path
    algorithm: str
    variant: str
    problem: str
    maximise: bool | None
    instances: tuple[int, ...]
    suite: str = ""


def is_index(path: Path) -> bool:
    return path.suffix.lower() in (".json", ".info")


def read_index(path: Path) -> list[Entry]:
    text = read_text(path)
    entries = list((_json_entries if path.suffix.lower() == ".json" else _info_entries)(path, text))
    if not entries:
        problem = "lists no single-objective logs. For bbob-biobj, import the .adat files."
        raise NoResultsError.at(path, None, problem)
    return entries


def select(files: list[File]) -> Selection:
    """Put the data files in the place of the indexes that list them, each only once."""
    given = {file.path.resolve(): file for file in files}
    listed: dict[Path, File] = {}
    indexes = set()
    for index in (file for file in files if is_index(file.path)):
        with suppress(NoResultsError, NotTextError):
            for entry in read_index(index.path):
                key = entry.path.resolve()
                file = listed.get(key) or given.get(key) or File(entry.path)
                listed[key] = replace(file, companions={**file.companions, index.path: INDEX})
            indexes.add(index.path)
    others = (file for key, file in given.items() if key not in listed and file.path not in indexes)
    return [*listed.values(), *others], []


def variants(paths: Sequence[Path]) -> dict[Path, str]:
    found: dict[Path, str] = {}
    for index in filter(is_index, paths):
        with suppress(InputError):
            found |= {entry.path.resolve(): entry.variant for entry in read_index(index)}
    return found


def entries_of(file: File) -> list[Entry]:
    """Return a data file's entries. If it came alone, look for them beside its folder."""
    indexes = [path for path, kind in file.companions.items() if kind == INDEX]
    if not indexes:
        above = file.path.absolute().parent.parent
        indexes = sorted({*above.glob("IOHprofiler_*.json"), *above.glob("*.info")})
    found: list[Entry] = []
    for index in indexes:
        with suppress(NoResultsError, NotTextError):
            found += (e for e in read_index(index) if e.path.resolve() == file.path.resolve())
    return found


def listed_runs(
    file: File, table: Grid, options: ImportOptions, starts: list[int], entries: list[Entry]
) -> list[Source]:
    """Cut a data file into runs, and name them as its entries do."""
    places = [(entry, number) for entry in entries for number in entry.instances]
    alike = {(e.algorithm, e.variant, e.problem, n) for e in entries for n in e.instances or (1,)}
    if len(alike) == 1:  # A run that was cut off may be missing from the index.
        places = [(entries[0], alike.pop()[-1])] * len(starts)
    elif len(places) == len(starts) - 1 and places:
        note = f"{file.path}: left out the last run, which its index does not list as finished."
        table, starts = table.where(np.arange(len(table)) < starts[-1]).noting(note), starts[:-1]
    elif len(places) != len(starts):
        whole = next((e for e in entries if len(e.instances) == len(starts)), None)
        if whole is None:
            problem = f"holds {len(starts)} runs, but its index lists {len(places)}. Restore both."
            raise InputError.at(file.path, None, problem)
        places = [(whole, number) for number in whole.instances]  # Two indexes say the same.
    source = runs_from(table, options, starts, [f"{e.problem} i{n}" for e, n in places])
    if INDEX not in file.companions.values():
        return [source]
    groups = defaultdict(list)
    for run, (entry, _) in zip(source.runs, places, strict=True):
        groups[entry.algorithm, entry.variant].append(run._replace(configuration=entry.algorithm))
    return [replace(source, runs=tuple(runs), variant=key[1]) for key, runs in groups.items()]


def _json_entries(path: Path, text: str) -> Iterator[Entry]:
    try:
        index = msgspec.json.decode(text, type=_Index)
    except (msgspec.DecodeError, RecursionError) as error:
        kind = InputError if path.name.startswith("IOHprofiler") else NoResultsError
        problem = f"is not an IOHprofiler index ({error}). Save other results as CSV."
        raise kind.at(path, None, problem) from error
    for scenario in index.scenarios:
        yield Entry(
            _data_file(path, scenario.path),
            index.algorithm.name,
            index.algorithm.info,
            f"{index.function_name or f'f{index.function_id}'} d{scenario.dimension}",
            index.maximization,
            tuple(run.instance for run in scenario.runs),
        )


def _info_entries(path: Path, text: str) -> Iterator[Entry]:
    settings: dict[str, str] = {}
    for line in text.splitlines():
        name, *runs = (cell.strip() for cell in line.split(","))
        if not name.endswith(".dat"):
            found = {key: "".join(values) for key, *values in _SETTING.findall(line)}
            settings = found if "funcId" in found else settings
        elif "funcId" in settings and "indicator" not in settings:
            suite, direction = settings.get("suite", ""), settings.get("maximization", "")
            # COCO's suites, such as bbob-constrained, number their functions alike.
            prefix = f"{suite} " if suite.startswith("bbob-") else ""
            yield Entry(
                _data_file(path, name),
                settings.get("algId", ""),
                settings.get("algInfo", ""),
                f"{prefix}f{settings['funcId']} d{settings.get('DIM', '')}",
                direction[:1] in "Tt1" if direction else None,
                tuple(int(match[1]) for run in runs if (match := re.match(r"(\d{1,9}):", run))),
                suite,
            )


def _data_file(index: Path, relative: str) -> Path:
    path = index.parent / relative.replace("\\", "/")
    if "\0" in relative or not path.resolve().is_relative_to(index.parent.resolve()):
        problem = f"names '{relative}', outside its own folder. Keep the data beside the index."
        raise InputError.at(index, None, problem)
    return path
