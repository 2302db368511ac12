"""IOHprofiler's logs: an index (JSON, or the older `.info`) and the data files that it lists."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from frontrace.errors import InputError
from frontrace.formats.columns import map_columns
from frontrace.formats.delimited import first_lines, parse_table
from frontrace.formats.grouping import objective_names, read_columns
from frontrace.formats.headings import Role, role_of
from frontrace.formats.layout import Layout, split_cells
from frontrace.formats.options import ImportOptions
from frontrace.formats.sources import SIZE_LIMIT, NoResultsError, RawRun, Source
from frontrace.text import read_text

_HEADER = re.compile(r'\s*"?(evaluations"?\s+"?raw_y|function evaluation")', re.IGNORECASE)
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
    maximization: bool = False
    function_id: int = 1
    function_name: str = ""


@dataclass(frozen=True, slots=True)
class Entry:
    """What an index says of one data file. `instances` has a number for each run."""

    path: Path
    algorithm: str
    variant: str
    problem: str
    maximise: bool
    instances: tuple[int, ...]


def is_index(path: Path) -> bool:
    return path.suffix.lower() in (".json", ".info")


def is_log(lines: Sequence[str]) -> bool:
    return bool(_HEADER.match(next((line for line in lines if line.strip()), "")))


def read_index(path: Path) -> list[Entry]:
    text = read_text(path)
    entries = list((_json_entries if path.suffix.lower() == ".json" else _info_entries)(path, text))
    if not entries:
        problem = "lists no IOHprofiler data. For COCO, import the .adat files."
        raise NoResultsError.at(path, None, problem)
    return entries


def read_entry(entry: Entry, options: ImportOptions) -> Source:
    source = _read_log(entry.path, read_text(entry.path, SIZE_LIMIT), entry, options)
    runs = tuple(run._replace(configuration=entry.algorithm) for run in source.runs)
    return replace(source, runs=runs, variant=entry.variant)


def read_log(path: Path, text: str, options: ImportOptions) -> Source:
    """Read a data file alone, taking its direction from the index beside its folder, if any."""
    for index in sorted(path.absolute().parent.parent.glob("IOHprofiler_*")):
        for entry in read_index(index) if is_index(index) else ():
            if entry.path.resolve() == path.resolve():
                return _read_log(path, text, entry, options)
    return _read_log(path, text, None, options)


def _read_log(path: Path, text: str, entry: Entry | None, options: ImportOptions) -> Source:
    lines = first_lines(text)
    if not is_log(lines):
        problem = "does not start with 'evaluations raw_y'. Restore the file IOHprofiler wrote."
        raise InputError.at(path, 1, problem)
    heading = next(line for line in lines if line.strip())
    header = tuple(split_cells(heading, None))
    layout = Layout(None, 0, header, numeric=(True,) * len(header), header_line=heading)
    table = parse_table(path, text, options, layout=layout)
    preset = {k: Role.OBJECTIVE for k, name in enumerate(header) if role_of(name) is Role.OBJECTIVE}
    mapping = map_columns(table, options, preset | {0: Role.TIME, 1: Role.OBJECTIVE})
    values, times = read_columns(table, mapping)

    starts = [row for row, line in table.breaks if _HEADER.match(line)]
    instances = [""] * len(starts)
    if entry is not None:
        numbers = entry.instances
        if len(set(numbers)) <= 1:  # A run that was cut off may be missing from the index.
            numbers = (numbers or (1,))[:1] * len(starts)
        if len(numbers) != len(starts):
            problem = f"holds {len(starts)} runs, but its index lists {len(numbers)}. Restore both."
            raise InputError.at(path, None, problem)
        instances = [f"{entry.problem} i{number}" for number in numbers]
    runs = tuple(
        RawRun("", instance, values[start:end], None if times is None else times[start:end])
        for instance, start, end in zip(instances, starts, [*starts[1:], len(table)], strict=True)
    )
    maximise = None if entry is None else (entry.maximise,) * values.shape[1]
    return Source(path, runs, names=objective_names(table, mapping), maximise=maximise)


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
            settings |= {key: "".join(values) for key, *values in _SETTING.findall(line)}
        elif "funcId" in settings and "indicator" not in settings:
            yield Entry(
                _data_file(path, name),
                settings.get("algId", ""),
                settings.get("algInfo", ""),
                f"f{settings['funcId']} d{settings.get('DIM', '')}",
                settings.get("maximization", "").upper().startswith("T"),
                tuple(int(match[1]) for run in runs if (match := re.match(r"(\d{1,9}):", run))),
            )


def _data_file(index: Path, relative: str) -> Path:
    path = index.parent / relative.replace("\\", "/")
    if "\0" in relative or not path.resolve().is_relative_to(index.parent.resolve()):
        problem = f"names '{relative}', outside its own folder. Keep the data beside the index."
        raise InputError.at(index, None, problem)
    return path
