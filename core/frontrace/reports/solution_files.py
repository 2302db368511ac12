"""Writing solutions, and the winning configuration, for people and for other programs."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from frontrace.figures import csv_bytes
from frontrace.outputs import format_of, write_file
from frontrace.results import SolutionSet, origin, side_by_side, tidy_table, title
from frontrace.running import Binding, Calls, fill, locate, quote
from frontrace.spaces import Value
from frontrace.storage import Contents
from frontrace.tuning import located

SOLUTION_FORMATS = ("csv", "json", "txt")
WINNER_FORMATS = ("json", "txt", "sh")


@dataclass(frozen=True, slots=True)
class Recipe:
    """A configuration in the forms that other programs take.

    Attributes
    ----------
    arguments
        Its switches, quoted for this system's shell.
    command
        What to type in `folder` for the first instance and seed 1. None for a Python target.
    irace
        The text of a configurations file.
    script
        The text of a POSIX shell script.
    """

    name: str
    parameters: dict[str, Any]
    arguments: str
    command: str | None
    folder: str
    irace: str
    script: str


def as_json(solutions: SolutionSet) -> dict[str, Any]:
    return {"objectives": [o.name for o in solutions.objectives], "solutions": list(solutions)}


def save_solutions(solutions: SolutionSet, path: Path, *, columns: bool = False) -> None:
    """Write every digit. With `columns`, a CSV file has a column for each solution."""
    kind = format_of(path, SOLUTION_FORMATS)
    if kind == "csv":
        table = side_by_side(solutions) if columns else tidy_table(solutions.objectives, solutions)
        write_file(path, csv_bytes([table.header, *table.rows]))
    elif kind == "json":
        write_file(path, msgspec.json.encode(as_json(solutions)) + b"\n")
    else:
        write_file(path, "\n".join(_lines(solutions)).encode())


def recipe_of(contents: Contents, configuration: int) -> Recipe:
    scenario = located(contents)
    calls, values = Calls(scenario), contents.values_of(configuration)
    call = calls.call(values, configuration, calls.training[0], 1, scenario.tuning.bound)
    words = fill(scenario.target.command, call)
    if words:
        words[:1] = locate(words[0], scenario.folder)
        script = f"cd {shlex.quote(scenario.folder)} && exec {shlex.join(words)}"
    else:
        usage = "# Adds the tuned switches to a command, as in: sh winner.sh ./solver"
        script = f'{usage}\nexec "$@" {shlex.join(call.arguments)}'
    cells = map(_irace_cell, call.parameters.values())
    return Recipe(
        contents.name(configuration),
        Binding.stored_in(scenario).values(call.parameters),
        quote(call.arguments),
        quote(words) if words else None,
        scenario.folder,
        f"{' '.join(call.parameters)}\n{' '.join(cells)}\n",
        f"#!/bin/sh\n{script}\n",
    )


def recipe_json(recipe: Recipe) -> bytes:
    keys = ("name", "parameters", "arguments", "command", "folder")
    encoded = msgspec.json.encode({key: getattr(recipe, key) for key in keys}, enc_hook=repr)
    return msgspec.json.format(encoded) + b"\n"


def save_recipe(recipe: Recipe, path: Path) -> None:
    texts = {"txt": recipe.irace, "sh": recipe.script}
    kind = format_of(path, WINNER_FORMATS)
    write_file(path, texts[kind].encode() if kind in texts else recipe_json(recipe))


def _irace_cell(value: Value) -> str:
    if isinstance(value, str):
        return f"'{value}'" if '"' in value else f'"{value}"'
    return "NA" if value is None else repr(value)


def _lines(solutions: SolutionSet) -> Iterator[str]:
    names = [each.name for each in solutions.objectives]
    for each in solutions:
        yield title(each)
        yield from (f"{n}: {value}" for n, value in zip(names, each.objectives, strict=True))
        yield f"Found by {origin(each)}"
        yield from [f"Note: {each.note}", ""] if each.note else [""]
        if isinstance(each.solution, str):
            yield each.solution
        else:
            yield from (f"{name}: {value}" for name, value in each.parts().items())
        yield ""
