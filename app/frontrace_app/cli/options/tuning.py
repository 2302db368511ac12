"""Options of `demo`, `check`, `tune`, `resume`, `validate` and `changed`."""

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
    _add_ways_on(resume, "accept", "set-aside")
    add_metric(resume)
    add_resources(resume)
    validate = add("validate", "changes:validate", "test the winner on fresh runs", "archive")
    validate.add_argument("--runs", type=count, metavar="N", help="for each side (default: 30)")
    _add_ways_on(validate, "accept")
    add_resources(validate)
    summary = "list the target's files that changed since its runs, or go on after that"
    ways = add("changed", "changes:changed", summary, "archive").add_mutually_exclusive_group()
    summary = "keep the archive under another name, and start a fresh one from its elites"
    ways.add_argument("--set-aside", action="store_true", help=summary)
    summary = "keep the stored runs; from now on ignore any FILE, as one that the target writes"
    ways.add_argument("--accept", nargs="*", type=Path, metavar="FILE", help=summary)


def _add_ways_on(command: ArgumentParser, *ways: str) -> None:
    summary = "what to do if the target or an instance has changed (default: refuse)"
    command.add_argument("--on-change", choices=ways, help=summary)


def add_tuning(command: ArgumentParser) -> None:
    add_output(command)
    command.add_argument("--budget", type=count, metavar="N", help="target runs")
    summary = "guided, race, paramils, paramils-basic, mo-paramils or exhaustive"
    command.add_argument("--method", metavar="M", help=summary)
    summary = "start from the runs of an earlier archive of the same target"
    command.add_argument("--from", dest="earlier", type=Path, metavar="ARCHIVE", help=summary)
    add_seed(command)
    add_resources(command)
