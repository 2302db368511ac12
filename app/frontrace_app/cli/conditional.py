"""The `conditional` command."""

from argparse import Namespace

from frontrace import InputError, Table
from frontrace_app.cli.console import follow, report
from frontrace_app.cli.parsing import (
    AddCommand,
    add_output,
    archive_of,
    count,
    positions,
    texts,
)


def register(add: AddCommand) -> None:
    summary = "sample plausible fronts from a table of evaluated designs"
    command = add("conditional", conditional, summary, "table")
    add_output(command)
    option, fitted = command.add_argument, "one configuration for each (default: fitted)"
    for role in ("variables", "objectives"):
        option(f"--{role}", type=texts, required=True, metavar="A,B", help="by name or number")
    summary = "objectives to maximise"
    option("--maximise", "--maximize", type=positions, default=(), metavar="1,2", help=summary)
    summary = "of exponential, matern32, matern52 and rbf (default: %(default)s)"
    option("--kernels", type=texts, default="matern32,rbf", metavar="A,B", help=summary)
    option("--lengths", type=float, nargs="+", metavar="X", help=f"length scales; {fitted}")
    option("--noises", type=float, nargs="+", metavar="X", help=f"noise levels; {fitted}")
    summary = "a low and a high value for each variable (default: its range in the table)"
    option("--bounds", type=float, nargs="+", metavar="X", help=summary)
    option("--samples", type=count, default=50, metavar="N", help="fronts a model (default: 50)")
    option("--seed", type=int, default=0, metavar="N")
    option("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark")


def conditional(arguments: Namespace) -> None:
    limits, size = arguments.bounds, len(arguments.objectives)
    if limits and len(limits) % 2:
        raise InputError("--bounds needs a low and a high value for each variable.")
    if max(arguments.maximise, default=0) >= size:
        raise InputError(f"There are {size} objectives. Number those to maximise from 1 to {size}.")
    work = archive_of(arguments.output).steps.conditional_fronts(
        arguments.table,
        arguments.variables,
        arguments.objectives,
        maximise=[k in arguments.maximise for k in range(size)],
        kernels=arguments.kernels,
        lengths=arguments.lengths or [None],
        noises=arguments.noises or [None],
        bounds=limits and list(zip(limits[::2], limits[1::2], strict=True)),
        samples=arguments.samples,
        seed=arguments.seed,
        decimal=arguments.decimal,
    )
    held = follow(work)
    rows = [(each.name, each.runs, each.points) for each in held.configurations]
    lines = Table(("configuration", "fronts", "points"), rows).lines()
    report(arguments, held, [*lines, f"To compare them: frontrace {arguments.output}"])
