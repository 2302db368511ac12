"""Options of `choose`, `prefer` and `choices`."""

from argparse import ArgumentParser
from pathlib import Path

from frontrace_app.cli.options.shared import (
    SIDES,
    AddCommand,
    add_figure,
    add_instance,
    add_sides,
    positions,
)


def register(add: AddCommand) -> None:
    _choose_options(add("choose", "choosing:choose", "record which side you prefer", "archive"))
    _prefer_options(add("prefer", "choosing:prefer", "state what you want directly", "archive"))
    _choices_options(add("choices", "choosing:choices", "list or change the choices", "archive"))


def _choose_options(command: ArgumentParser) -> None:
    add_sides(command)
    command.add_argument("--side", choices=SIDES, required=True)
    summary = "count only this area: a low and a high value for each objective"
    command.add_argument("--area", type=float, nargs="+", metavar="X", help=summary)


def _prefer_options(command: ArgumentParser) -> None:
    add = command.add_mutually_exclusive_group(required=True).add_argument
    add("--goal", type=float, nargs="+", metavar="X", help="a value to reach in each objective")
    summary = "the extremes, within about this fraction of the range (default: %(const)s)"
    add("--exponential", type=float, nargs="?", const=0.02, metavar="MEAN", help=summary)
    add("--uniform", action="store_true", help="all trade-offs alike")
    add_instance(command)


def _choices_options(command: ArgumentParser) -> None:
    add = command.add_argument
    for switch, verb in (("on", "switch on"), ("off", "switch off")):
        add(f"--{switch}", type=positions, default=(), metavar="1,2", help=f"choices to {verb}")
    add("--undo", action="store_true", help="remove the last one listed")
    add("--strength", type=float, metavar="S", help="how much choices count (default: 10)")
    add("--formula", choices=("default", "published"), help="how a choice becomes a score")
    add("--use", type=Path, metavar="FILE", help="add the choices of another archive")
    add("--export", type=Path, metavar="FILE", help="write the choices to a new, small archive")
    add_instance(command)
    add_figure(command)
