"""Options of `protocol` and `ranks`."""

from frontrace_app.cli.options.shared import AddCommand, count
from frontrace_app.cli.options.tuning import add_tuning


def register(add: AddCommand) -> None:
    summary = "train several times, validate the results, then test"
    protocol = add("protocol", "designing:protocol", summary, "scenario")
    add_tuning(protocol)
    summary = "independent tunings, each with the whole budget (default: 5)"
    protocol.add_argument("--trainings", type=count, metavar="N", help=summary)
    summary = "for each configuration, in validation and again in the test (default: 20)"
    protocol.add_argument("--runs", type=count, metavar="N", help=summary)
    ranks = add("ranks", "designing:ranks", "rank configurations, beyond noise", "archive")
    summary = "default: a tuning's leaders, or else all"
    ranks.add_argument("configurations", nargs="*", metavar="CONFIGURATION", help=summary)
    summary = "hypervolume, spread, time or an objective (default: the score or cost)"
    ranks.add_argument("--indicator", metavar="NAME", help=summary)
