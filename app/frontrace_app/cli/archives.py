"""`import` and `info`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, fields
from pathlib import Path

import frontrace
from frontrace_app.cli.console import follow, report
from frontrace_app.cli.parsing import (
    AddCommand,
    add_output,
    archive_of,
    positions,
    texts,
)

_MOST_LISTED = 40


def register(add: AddCommand) -> None:
    _import_options(add("import", import_, "add result files to an archive"))
    add("info", info, "list what an archive holds", "archive")


def _import_options(command: ArgumentParser) -> None:
    command.add_argument("paths", type=Path, nargs="+", metavar="PATH", help="files or folders")
    add_output(command)
    add = command.add_argument
    add("--maximise", "--maximize", type=positions, metavar="1,2", help="objectives to maximise")
    add("--names", type=texts, metavar="A,B", help="a name for each objective")
    add("--columns", type=texts, metavar="A,B", help="the objective columns, by name or number")
    for role in ("run", "configuration", "instance", "time"):
        add(f"--{role}-column", metavar="COLUMN", help=f"the column that holds the {role}")
    for role in ("configuration", "instance"):
        add(f"--{role}", metavar="NAME", help=f"the {role} that all these runs belong to")
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark")
    add("--header", choices=("yes", "no"), help="whether a first row of numbers names the columns")
    add("--run-breaks", choices=("none", "blank", "text"), help="which lines end a run")
    add("--transpose", action="store_true", help="arrays hold one objective a row")


def import_(arguments: Namespace) -> None:
    from frontrace.formats.options import ImportOptions

    options = {field.name: getattr(arguments, field.name) for field in fields(ImportOptions)}
    archive = archive_of(arguments.output)
    follow(archive.steps.import_results(arguments.paths, **options))
    _list(arguments, archive)


def info(arguments: Namespace) -> None:
    _list(arguments, archive_of(arguments.archive))


def _list(arguments: Namespace, archive: "frontrace.Archive") -> None:
    from frontrace.api.evidence import overview
    from frontrace.results.inventory import inventory

    contents = archive.contents
    held = inventory(contents)
    lines, table = overview(contents, held)
    lines += ["", *table.head(_MOST_LISTED).lines()]
    if len(table) > _MOST_LISTED:
        lines.append(f"… and {len(table) - _MOST_LISTED:,} more with fewer runs; --json lists all.")
    report(arguments, asdict(held) | {"notes": contents.notes}, lines)
