"""The `benchmark` command."""

from argparse import ArgumentParser, Namespace

from frontrace import Table
from frontrace_app.cli.console import follow, report, say
from frontrace_app.cli.parsing import (
    AddCommand,
    count,
    counts,
    texts,
)


def register(add: AddCommand) -> None:
    _benchmark_options(add("benchmark", benchmark, "compare the methods", "folder"))


def _benchmark_options(command: ArgumentParser) -> None:
    add, usual = command.add_argument, "default: %(default)s"
    quick = "quality06,quality20,runtime10,runtime30"
    add("--targets", type=texts, default=quick, metavar="A,B", help=f"names, or all; {usual}")
    add("--methods", type=texts, default="guided,race", metavar="A,B", help=usual)
    add("--budgets", type=counts, default="250,500,1000", metavar="N,N", help=usual)
    add("--seeds", type=count, default=3, metavar="N", help=f"tunings of each kind; {usual}")


def benchmark(arguments: Namespace) -> None:
    from frontrace.benchmark import NAMES, SOLVERS, Summary, run_benchmark, save_chart

    targets, folder = arguments.targets, arguments.folder
    if targets == ("all",):
        missing = {name: solver.package for name, solver in SOLVERS.items() if not solver.installed}
        targets = [name for name in NAMES if name not in missing]
        if missing:
            say(f"Left out, because they are not installed: {', '.join(missing.values())}.")
    scores, figure = folder / "scores.csv", folder / "scores.png"
    summaries = follow(
        run_benchmark(scores, targets, arguments.methods, arguments.budgets, arguments.seeds)
    )
    save_chart(summaries, figure)
    result = {"scores": [summary._asdict() for summary in summaries], "figure": str(figure)}
    report(arguments, result, [*Table(Summary._fields, summaries).lines(), f"Drawn in {figure}."])
