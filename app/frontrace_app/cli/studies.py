"""The `study` command."""

from argparse import Namespace
from pathlib import Path

import frontrace
from frontrace import Progress, Table
from frontrace.studies import STUDIES
from frontrace_app.cli.console import INTERRUPTED, report, say
from frontrace_app.cli.parsing import (
    AddCommand,
    count,
)


def register(add: AddCommand) -> None:
    option = add("study", study, "run an experiment, or continue it").add_argument
    option("name", choices=STUDIES, metavar="NAME", help=", ".join(STUDIES))
    option("folder", type=Path, nargs="?", default="studies", metavar="FOLDER")
    option("--scale", choices=("quick", "published"), default="quick")
    option("--repetitions", type=count, metavar="N", help="instead of the scale's number")
    option("--budget", type=count, metavar="N", help="of each tuning, instead of the scale's")
    option("--scenario", type=Path, metavar="FILE", help="for `choices`: your own scenario")
    option("--workers", type=count, metavar="N", help="default: run in this process")


def study(arguments: Namespace) -> int:
    try:
        tables = frontrace.study(
            arguments.name,
            arguments.folder,
            scale=arguments.scale,
            repetitions=arguments.repetitions,
            budget=arguments.budget,
            scenario=arguments.scenario,
            workers=arguments.workers or "here",
            progress=_announce,
        )
    except KeyboardInterrupt:
        say("\nStopped. Finished repetitions are saved; the same command continues the study.")
        return INTERRUPTED
    lines = [STUDIES[arguments.name]]
    for each in tables:
        rounded = [
            [float(f"{v:.4g}") if isinstance(v, float) else v for v in row] for row in each.rows
        ]
        lines += ["", each.title, *Table(each.header, rounded).lines()]
    result = {"study": arguments.name, "scale": arguments.scale}
    report(arguments, result | {"tables": tables}, lines)
    return 0


def _announce(progress: Progress) -> None:
    say(f"{progress.activity}: repetition {progress.done + 1:g} of {progress.total:g}")
