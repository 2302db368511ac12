"""Options of `demo`, `check`, `tune`, `resume` and `validate`."""

from argparse import ArgumentParser
from pathlib import Path

from frontrace_app.cli.options.anytime import add_metric
from frontrace_app.cli.options.shared import (
    SIDES,
    AddCommand,
    add_output,
    add_resources,
    add_seed,
    count,
)


def register(add: AddCommand) -> None:
    demo = add("demo", "demo:demo", "run the whole loop on a built-in example")
    demo.add_argument("--choose", choices=SIDES, help="stay in the terminal, and prefer this side")
    add_output(demo, required=False)
    add_seed(demo)
    add_resources(demo)
    check = add("check", "tuning:check", "try a scenario's target", "scenario")
    add_resources(check)
    add_tuning(add("tune", "tuning:tune", "tune a scenario", "scenario"))
    resume = add(
        "resume", "anytime:resume", "continue a tuning, under its latest choices", "archive"
    )
    resume.add_argument("--budget", type=count, metavar="N", help="the new total")
    resume.add_argument("--retry-failed", action="store_true", help="first repeat the failed runs")
    add_metric(resume)
    add_resources(resume)
    validate = add("validate", "tuning:validate", "test the winner on fresh runs", "archive")
    validate.add_argument("--runs", type=count, metavar="N", help="for each side (default: 30)")
    add_resources(validate)


def add_tuning(command: ArgumentParser) -> None:
    add_output(command)
    command.add_argument("--budget", type=count, metavar="N", help="target runs")
    summary = "guided, race, paramils, paramils-basic, mo-paramils or exhaustive"
    command.add_argument("--method", metavar="M", help=summary)
    summary = "start from the runs of an earlier archive of the same target"
    command.add_argument("--from", dest="earlier", type=Path, metavar="ARCHIVE", help=summary)
    add_seed(command)
    add_resources(command)
