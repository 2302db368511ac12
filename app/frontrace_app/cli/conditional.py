"""The `conditional` command."""

from argparse import Namespace
from itertools import product

from frontrace.algorithms.bayesian.models import Model
from frontrace.editing.conditional import add_conditional_fronts, read_designs
from frontrace.errors import InputError
from frontrace.formats.options import ImportOptions
from frontrace.results.inventory import inventory
from frontrace_app.cli.console import follow, report, table


def conditional(arguments: Namespace) -> None:
    limits = arguments.bounds
    if limits and len(limits) % 2:
        raise InputError("--bounds needs a low and a high value for each variable.")
    settings = product(arguments.kernels, arguments.lengths or [None], arguments.noises or [None])
    models = [Model(*setting) for setting in settings]
    designs = read_designs(
        arguments.table,
        arguments.variables,
        arguments.objectives,
        arguments.maximise,
        limits and list(zip(limits[::2], limits[1::2], strict=True)),
        ImportOptions(decimal=arguments.decimal),
    )
    output = arguments.output
    work = add_conditional_fronts(output, designs, models, arguments.samples, arguments.seed)
    held = inventory(follow(work))
    rows = ((each.name, each.runs, each.points) for each in held.configurations)
    lines = table(("configuration", "fronts", "points"), rows)
    report(arguments, held, [*lines, f"To compare them: frontrace {output}"])
