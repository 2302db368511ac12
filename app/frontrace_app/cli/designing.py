"""`protocol` and `ranks`."""

from argparse import Namespace

from frontrace.results.rank_table import rank_table
from frontrace.storage.access import read_archive
from frontrace.tuning.final_phases import USUAL_TRAININGS
from frontrace.tuning.starting import with_settings
from frontrace_app.cli import tuning
from frontrace_app.cli.console import report, table


def protocol(arguments: Namespace) -> None:
    scenario = tuning.scenario_named(arguments)
    trainings = arguments.trainings or scenario.tuning.trainings or USUAL_TRAININGS
    tuning.tune(arguments, with_settings(scenario, trainings=trainings, final_runs=arguments.runs))


def ranks(arguments: Namespace) -> None:
    contents = read_archive(arguments.archive)
    named = [contents.find_configuration(name) for name in arguments.configurations]
    found = rank_table(contents, named, arguments.indicator)
    title = f"Ranks by {found.indicator}: 1 plus the number that are significantly better."
    report(arguments, found, [title, "", *table(*found.summary()), "", *found.notes])
