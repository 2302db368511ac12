"""`protocol` and `ranks`."""

from argparse import Namespace

from frontrace import Table
from frontrace_app.cli.console import report
from frontrace_app.cli.parsing import (
    AddCommand,
    archive_of,
    count,
)
from frontrace_app.cli.tuning import add_tuning, scenario_named, tune


def register(add: AddCommand) -> None:
    summary = "train several times, validate the results, then test"
    command = add("protocol", protocol, summary, "scenario")
    add_tuning(command)
    summary = "independent tunings, each with the whole budget (default: 5)"
    command.add_argument("--trainings", type=count, metavar="N", help=summary)
    summary = "for each configuration, in validation and again in the test (default: 20)"
    command.add_argument("--runs", type=count, metavar="N", help=summary)
    command = add("ranks", ranks, "rank configurations, beyond noise", "archive")
    summary = "default: a tuning's leaders, or else all"
    command.add_argument("configurations", nargs="*", metavar="CONFIGURATION", help=summary)
    summary = "hypervolume, spread, time or an objective (default: the score or cost)"
    command.add_argument("--indicator", metavar="NAME", help=summary)


def protocol(arguments: Namespace) -> None:
    from frontrace.api import USUAL_TRAININGS, with_settings

    scenario = scenario_named(arguments)
    trainings = arguments.trainings or scenario.tuning.trainings or USUAL_TRAININGS
    tune(arguments, with_settings(scenario, trainings=trainings, final_runs=arguments.runs))


def ranks(arguments: Namespace) -> None:
    from frontrace.results import rank_table

    contents = archive_of(arguments.archive).contents
    named = [contents.find_configuration(name) for name in arguments.configurations]
    found = rank_table(contents, named, arguments.indicator)
    title = f"Ranks by {found.indicator}: 1 plus the number that are significantly better."
    report(arguments, found, [title, "", *Table(*found.summary()).lines(), "", *found.notes])
