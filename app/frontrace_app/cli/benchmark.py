"""The `benchmark` command."""

from argparse import Namespace

from frontrace.benchmark.catalogue import NAMES, SOLVERS
from frontrace.benchmark.chart import save_chart
from frontrace.benchmark.scores import Summary, run_benchmark
from frontrace_app.cli.console import follow, report, say, table


def benchmark(arguments: Namespace) -> None:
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
    report(arguments, result, [*table(Summary._fields, summaries), f"Drawn in {figure}."])
