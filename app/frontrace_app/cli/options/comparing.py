"""Options of `diff`, `pairs` and `indicators`."""

from argparse import ArgumentParser

from frontrace_app.cli.options.shared import (
    AddCommand,
    add_figure,
    add_instance,
    add_resources,
    add_sides,
    count,
    positions,
)


def register(add: AddCommand) -> None:
    _diff_options(add("diff", "comparing:diff", "compare two configurations", "archive"))
    _pairs_options(add("pairs", "comparing:pairs", "rank pairs by their trade-off", "archive"))
    _indicator_options(add("indicators", "comparing:indicators", "tabulate quality", "archive"))


def _diff_options(command: ArgumentParser) -> None:
    add_sides(command)
    add = command.add_argument
    add("--permutations", type=count, default=1000, metavar="N", help="for the noise test")
    add_figure(command)
    kinds = ("difference", "overlay", "attainment", "surfaces", "vorobev", "fronts")
    add("--kind", choices=kinds, default=kinds[0], help="what to plot")
    add("--log", choices=("x", "y", "xy"), default="", help="logarithmic axes")
    add("--view", type=float, nargs=4, metavar="X", help="zoom to x low, x high, y low, y high")
    add("--axes", type=positions, default=(0, 1), metavar="1,2", help="the objectives to plot")
    add("--at", type=float, nargs="+", metavar="X", help="where the other objectives are held")


def _pairs_options(command: ArgumentParser) -> None:
    add_instance(command)
    summary = "first add runs to the configurations that seem to differ most, and rank only those"
    command.add_argument("--top-up", action="store_true", help=summary)
    add_resources(command)
    for corner, meaning in (("ideal", "best"), ("ref", "worst")):
        summary = f"the {meaning} values of interest"
        command.add_argument(f"--{corner}", type=float, nargs="+", metavar="X", help=summary)


def _indicator_options(command: ArgumentParser) -> None:
    add_instance(command)
    add_figure(command)
    names = ("hypervolume", "igd+", "epsilon")
    command.add_argument("--indicator", choices=names, default=names[0], help="the one to plot")
