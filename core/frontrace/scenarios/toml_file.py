"""Reading a TOML scenario file."""

import re
import tomllib
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from frontrace.errors import InputError
from frontrace.metric_settings import MetricSettings
from frontrace.objectives import Objective
from frontrace.scenarios.boxes import read_front
from frontrace.scenarios.checks import contradictions, explain
from frontrace.scenarios.configurations import read_configurations
from frontrace.scenarios.instances import (
    distinct,
    list_instances,
    name_instances,
    read_instance_list,
)
from frontrace.scenarios.irace_options import KEYS as IRACE_KEYS
from frontrace.scenarios.paths import existing_file, existing_folder, resolve
from frontrace.scenarios.scenario import (
    Capping,
    FixedBox,
    Instance,
    Scenario,
    Section,
    TargetSettings,
    TuningSettings,
)
from frontrace.spaces import (
    Space,
    Value,
    closest,
    located,
    parse_parameters,
    quote,
    read_parameter_text,
)
from frontrace.text import read_text

Listing = str | tuple[str | int | list[str] | Instance, ...]


class _Document(Section, frozen=True, kw_only=True):
    parameters: str
    target: TargetSettings
    folder: str = "."
    instances: Listing = ()
    test_instances: Listing = ()
    initial: str | list[dict[str, bool | int | float | str]] | None = None
    defaults: dict[str, bool | int | float | str] | None = None
    objectives: tuple[Objective, ...] = ()
    boxes: dict[str, FixedBox] = msgspec.field(default_factory=dict)
    tuning: TuningSettings = TuningSettings()
    metric: MetricSettings = MetricSettings()


_TABLES: dict[str, type[Struct]] = {
    "": _Document,
    "target": TargetSettings,
    "tuning": TuningSettings,
    "tuning.capping": Capping,
    "objectives": Objective,
    "metric": MetricSettings,
}
_HEADER = re.compile(r"\s*\[\[?\s*([\w.]+)\s*\]\]?\s*(#.*)?$")
_KEY = re.compile(r"""\s*["']?([\w.-]+)["']?\s*=""")


class _Source:
    """A TOML file that can say where a key stands, which `tomllib` does not."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
        self._lines: dict[str, int] = {}
        table = ""
        for number, line in enumerate(self.text.split("\n"), 1):
            if header := _HEADER.match(line):
                table = header[1]
                self._lines.setdefault(table, number)
            elif key := _KEY.match(line):
                self._lines.setdefault(f"{table}.{key[1]}".lstrip("."), number)

    def line(self, key: str) -> int | None:
        key = re.sub(r"\[.*?\]", "", key)
        while key and key not in self._lines:
            key = key.rpartition(".")[0]
        return self._lines.get(key)

    def at(self, key: str) -> AbstractContextManager[None]:
        return located(self.path, self.line(key), key)


def read_toml_scenario(path: Path) -> Scenario:
    """Read a TOML scenario, with every file that it names."""
    source, base = _Source(path), path.absolute().parent.resolve()
    document = _document(source)
    with source.at("folder"):
        folder = existing_folder(document.folder, base)
    if "\n" in document.parameters:
        parameters, default = document.parameters, None
        space = parse_parameters(parameters, f"{path}, parameters")
    else:
        with source.at("parameters"):
            file = existing_file(document.parameters, base)
        parameters, default = read_parameter_text(file)
        space = parse_parameters(parameters, str(file))

    notes: list[str] = []
    if document.initial is None:
        initial = [] if default is None else [default]
    elif isinstance(document.initial, str):
        with source.at("initial"):
            file = existing_file(document.initial, base)
        initial, notes = read_configurations(file, space)
    else:
        initial = _initial(document.initial, space, source)
    if document.defaults is not None:
        with source.at("defaults"):
            own = space.as_dict(space.values_of(document.defaults, prune=True))
        initial = [own, *(each for each in initial if each != own and document.initial)]
    command = document.target.command
    if command and not any("{parameters}" in word for word in command):
        notes.append(f"{path}: the command lacks {{parameters}}, so the target is given none.")

    instances = _instances(document.instances, "instances", source, base, folder)
    tests = _instances(document.test_instances, "test_instances", source, base, folder)
    names = [objective.name for objective in document.objectives]
    scenario = Scenario(
        folder=str(folder),
        parameters=parameters,
        target=document.target,
        tuning=document.tuning,
        metric=document.metric,
        objectives=document.objectives,
        instances=instances,
        test_instances=distinct(tests, instances),
        initial=tuple(initial),
        notes=tuple(notes),
        boxes={name: _with_front(box, names, source, base) for name, box in document.boxes.items()},
    )
    for key, problem in contradictions(scenario):
        with source.at(key):
            raise InputError(problem)
    return scenario


def _with_front(box: FixedBox, names: list[str], source: _Source, base: Path) -> FixedBox:
    if not isinstance(box.front, str):
        return box
    with source.at("boxes"):
        file = existing_file(box.front, base)
    return msgspec.structs.replace(box, front=read_front(file, names))


def _document(source: _Source) -> _Document:
    try:
        tables = tomllib.loads(source.text)
        _check_keys(tables, "", source)
        return msgspec.convert(tables, _Document, strict=False)
    except msgspec.ValidationError as error:
        key, reason = explain(error)
        line = source.line(key)
        written = source.text.split("\n")[line - 1].strip() if line else ""
        with source.at(key):
            raise InputError(
                f"{quote(written)} is not allowed. {reason}" if line else reason
            ) from None
    except ValueError as error:
        place = re.search(r" \(at line (\d+).*", str(error))
        problem = (
            f"this is not valid TOML: {str(error).removesuffix(place[0] if place else '')}. Put "
            "text in quotes (single ones if it has backslashes), and write decimals with a point."
        )
        line = int(place[1]) if place else None
        if line and "\xa0" in source.text.split("\n")[line - 1]:
            problem = "TOML does not allow the non-breaking space here. Type a plain one."
        raise InputError.at(source.path, line, problem) from None
    except RecursionError:
        raise InputError.at(source.path, None, "lists are nested too deeply.") from None


def _check_keys(value: Any, table: str, source: _Source) -> None:
    for entry in value if isinstance(value, list) else [value]:
        for name in entry if isinstance(entry, dict) else ():
            key = f"{table}.{name}".lstrip(".")
            if name not in _TABLES[table].__struct_fields__:
                with source.at(key):
                    raise InputError(f"there is no such key. {_remedy(name, table)}")
            if key in _TABLES:
                _check_keys(entry[name], key, source)


def _remedy(name: str, table: str) -> str:
    fields = _TABLES[table].__struct_fields__
    tables = reversed(_TABLES.items())  # A key that several tables have belongs to the first.
    homes = {field: home for home, struct in tables for field in struct.__struct_fields__}
    name = IRACE_KEYS.get(name, name).rpartition(".")[2]
    meant = name if name in homes else closest(name, fields) or closest(name, homes, 0.8)
    if meant is None:
        return f"Choose from {', '.join(fields)}."
    if meant in fields:
        return f"Did you mean {quote(meant)}?"
    place = f"under [{homes[meant]}]" if homes[meant] else "above the first [table]"
    return f"Did you mean {quote(meant)}, {place}?"


def _initial(tables: list[dict[str, Any]], space: Space, source: _Source) -> list[dict[str, Value]]:
    found = {}
    for number, table in enumerate(tables, 1):
        with located(source.path, source.line("initial"), f"initial configuration {number}"):
            values = space.values_of(table)
            if values in found:
                raise InputError("it repeats an earlier one. Remove it.")
            found[values] = space.as_dict(values)
    return list(found.values())


def _instances(
    listing: Listing, key: str, source: _Source, base: Path, folder: Path
) -> tuple[Instance, ...]:
    if isinstance(listing, str):
        with source.at(key):
            path = resolve(listing, base)
            if not listing or not path.exists():
                raise InputError(f"there is no folder or list file {quote(listing)} in {base}.")
        return list_instances(path) if path.is_dir() else read_instance_list(path)
    with source.at(key):
        named = name_instances([_words(each) for each in listing])
    return distinct(
        each if isinstance(each, Instance) else _reachable(instance, base, folder)
        for each, instance in zip(listing, named, strict=True)
    )


def _words(entry: str | int | list[str] | Instance) -> Sequence[str]:
    if isinstance(entry, Instance):
        return entry.words
    return entry if isinstance(entry, list) else [str(entry)]


def _reachable(instance: Instance, base: Path, folder: Path) -> Instance:
    """Spell out a path that the target, which has no shell and may run elsewhere, would miss."""
    first, *rest = instance.words
    moved = folder != base and (base / first).exists() and not (folder / first).exists()
    if moved or first.startswith("~/"):
        return Instance(name=instance.name, words=(str(resolve(first, base)), *rest))
    return instance
