"""Options of `import` and `info`."""

from argparse import ArgumentParser
from pathlib import Path

from frontrace_app.cli.options.shared import (
    AddCommand,
    add_output,
    positions,
    texts,
)


def register(add: AddCommand) -> None:
    _import_options(add("import", "archives:import_", "add result files to an archive"))
    add("info", "archives:info", "list what an archive holds", "archive")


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
