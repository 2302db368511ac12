"""Saving a scenario as an ordinary TOML file."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import tomli_w
from msgspec import Struct, to_builtins
from msgspec.structs import asdict

from frontrace.errors import InputError, checked_path
from frontrace.outputs import check_output, holds, make_folder_for, write_file
from frontrace.scenarios.instances import distinct, list_instances, name_instances
from frontrace.scenarios.paths import relative
from frontrace.scenarios.scenario import Instance, Scenario


def write_scenario(scenario: Scenario, path: str | PathLike[str]) -> None:
    """Write a `.toml` scenario, replacing any at `path`, and a parameter file beside it.

    The parameter file is `parameters.txt` or, if that holds something else, `parameters-2.txt`
    and so on. Commands and listed instances are written word for word.
    """
    path = checked_path(path)
    if path.suffix.lower() != ".toml":
        raise InputError.at(path, None, "a scenario's name must end in .toml. Rename it.")
    base = path.absolute().parent.resolve()
    folder = relative(Path(scenario.folder).resolve(), base)
    make_folder_for(path)
    check_output(path)
    document = {
        "parameters": _write_parameters(scenario.parameters, base),
        "folder": "" if folder == "." else folder,
        "instances": _listing(scenario.instances, base),
        "test_instances": _listing(scenario.test_instances, base, scenario.instances),
        "objectives": to_builtins(scenario.objectives),
        "initial": [
            {name: value for name, value in configuration.items() if value is not None}
            for configuration in scenario.initial
        ],
        "boxes": {name: _changed(box) for name, box in scenario.boxes.items()},
        "target": _changed(scenario.target),
        "metric": _changed(scenario.metric),
        "tuning": _changed(scenario.tuning),
    }
    text = tomli_w.dumps({key: value for key, value in document.items() if value})
    write_file(path, text.encode())


def _changed(section: Struct) -> dict[str, Any]:
    """Return the fields that differ from their defaults."""
    defaults = asdict(type(section)())
    return {
        name: _changed(value) if isinstance(value, Struct) else value
        for name, value in asdict(section).items()
        if value != defaults[name]
    }


def _write_parameters(text: str, base: Path) -> str:
    content = text.encode()
    names = (f"parameters-{k}.txt" if k > 1 else "parameters.txt" for k in count(1))
    files = (base / name for name in names)
    file = next(f for f in files if not f.exists() or holds(f, content))
    if not file.exists():
        write_file(file, content)
    return file.name


def _listing(
    instances: Sequence[Instance], base: Path, others: Sequence[Instance] = ()
) -> str | list[Any]:
    """Return the shortest way to write instances that reads back the same."""
    for first in instances[:1]:
        for folder in Path(first.words[0]).parents:
            # A name that was numbered to make it distinct still starts with its path.
            if folder.is_absolute() and first.name.startswith(
                Path(first.words[0]).relative_to(folder).as_posix()
            ):
                with suppress(InputError):
                    if distinct(list_instances(folder), others) == tuple(instances):
                        return relative(folder, base)
    entries = [each.words for each in instances]
    if distinct(name_instances(entries), others) == tuple(instances):
        return [words[0] if len(words) == 1 else words for words in entries]
    return [asdict(each) for each in instances]
