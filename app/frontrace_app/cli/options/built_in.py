"""Options of `example` and `target`."""

from argparse import REMAINDER
from pathlib import Path

from frontrace_app.cli.options.shared import (
    AddCommand,
)


def register(add: AddCommand) -> None:
    example = add("example", "built_in:example", "write a ready scenario into a folder")
    example.add_argument("name", metavar="NAME", help="such as wrots or script")
    example.add_argument("folder", type=Path, metavar="FOLDER")
    target = add("target", "built_in:target", "run a built-in algorithm as an ordinary program")
    target.add_argument("name", metavar="NAME", help="such as wrots")
    target.add_argument("words", nargs=REMAINDER, metavar="...", help="see `target NAME --help`")
