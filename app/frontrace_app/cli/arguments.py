"""The parser of the whole command line."""

from argparse import Action, ArgumentParser
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from frontrace_app.cli.parsing import Handler, Parser

# Each family's file, in the order in which help lists their commands. All are imported at start-up,
# so their handlers import whatever is slow.
_FAMILIES = (
    "tuning",
    "archives",
    "comparing",
    "choosing",
    "solutions",
    "anytime",
    "designing",
    "reporting",
    "conditional",
    "built_in",
    "studies",
    "benchmark",
    "installation",
)


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: Any) -> None:
        from importlib.metadata import version

        print(f"frontrace {version('frontrace')}")
        parser.exit()


def build_parser() -> tuple[Parser, list[str]]:
    """Return the parser and the names of its commands."""
    parser = Parser(
        prog="frontrace",
        usage="frontrace [PATH ...]\n       frontrace COMMAND ...",
        description="Tune optimisation algorithms to what a decision maker really wants. "
        "Without a command, open the window on any archives, scenarios or result files given.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(prog="frontrace", metavar="COMMAND", required=True)

    def add(name: str, handler: Handler, summary: str, *paths: str) -> ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        command.set_defaults(handler=handler)
        for path in paths:
            command.add_argument(path, type=Path, metavar=path.upper())
        command.add_argument("--json", action="store_true", help="print one JSON object")
        return command

    for family in _FAMILIES:
        resolve_name(f"frontrace_app.cli.{family}:register")(add)
    return parser, list(commands.choices)
