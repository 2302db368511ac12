"""Options of `benchmark`."""

from argparse import ArgumentParser

from frontrace_app.cli.options.shared import (
    AddCommand,
    count,
    counts,
    texts,
)


def register(add: AddCommand) -> None:
    _benchmark_options(add("benchmark", "benchmark:benchmark", "compare the methods", "folder"))


def _benchmark_options(command: ArgumentParser) -> None:
    add, usual = command.add_argument, "default: %(default)s"
    quick = "quality06,quality20,runtime10,runtime30"
    add("--targets", type=texts, default=quick, metavar="A,B", help=f"names, or all; {usual}")
    add("--methods", type=texts, default="guided,race", metavar="A,B", help=usual)
    add("--budgets", type=counts, default="250,500,1000", metavar="N,N", help=usual)
    add("--seeds", type=count, default=3, metavar="N", help=f"tunings of each kind; {usual}")
