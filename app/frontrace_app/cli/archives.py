"""`import` and `info`."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import asdict, fields
from pathlib import Path
from typing import TYPE_CHECKING

from frontrace_app.cli.console import report, say
from frontrace_app.cli.parsing import (
    AddCommand,
    add_output,
    positions,
    texts,
)

if TYPE_CHECKING:
    from frontrace.storage import Contents

_MOST_LISTED = 40


def register(add: AddCommand) -> None:
    _import_options(add("import", import_, "add result files to an archive"))
    add("info", info, "list what an archive holds", "archive")


def _import_options(command: ArgumentParser) -> None:
    command.add_argument("paths", type=Path, nargs="+", metavar="PATH", help="files or folders")
    add_output(command)
    add = command.add_argument
    summary = 'objectives to maximise, or "" for none'
    add("--maximise", "--maximize", type=_positions_or_none, metavar="1,2", help=summary)
    add("--names", type=texts, metavar="A,B", help="a name for each objective")
    add("--columns", type=texts, metavar="A,B", help="the objective columns, by name or number")
    for role in ("run", "configuration", "instance", "time"):
        add(f"--{role}-column", metavar="COLUMN", help=f"the column that holds the {role}")
    for role in ("configuration", "instance"):
        add(f"--{role}", metavar="NAME", help=f"the {role} that all these runs belong to")
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark")
    add("--header", choices=("yes", "no"), help="whether a first row of numbers names the columns")
    add("--run-breaks", choices=("none", "blank", "text"), help="which lines end a run")
    add("--transpose", action=BooleanOptionalAction, help="whether each row is one objective")
    signs = ("positive", "negative", "nonzero", "never")
    add("--violated", choices=signs, help="the values at which a constraint is violated")


def _positions_or_none(text: str) -> tuple[int, ...]:
    return positions(text) if text else ()


def import_(arguments: Namespace) -> None:
    from frontrace.api import import_files
    from frontrace.formats import ImportOptions

    options = {field.name: getattr(arguments, field.name) for field in fields(ImportOptions)}
    contents, notes = import_files(arguments.output, arguments.paths, ImportOptions(**options))
    for note in notes:
        say(note)
    _list(arguments, contents)


def info(arguments: Namespace) -> None:
    from frontrace.api import read_archive

    _list(arguments, read_archive(arguments.archive))


def _list(arguments: Namespace, contents: "Contents") -> None:
    from frontrace.api import inventory, overview

    held = inventory(contents)
    lines, table = overview(contents, held)
    lines += ["", *table.head(_MOST_LISTED).lines()]
    if len(table) > _MOST_LISTED:
        lines.append(f"… and {len(table) - _MOST_LISTED:,} more with fewer runs; --json lists all.")
    report(arguments, asdict(held) | {"notes": contents.notes}, lines)
