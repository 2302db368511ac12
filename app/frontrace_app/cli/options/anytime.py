"""Options of `anytime` and `metric`."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction

from frontrace_app.cli.options.shared import (
    AddCommand,
    add_figure,
    add_instance,
    add_resources,
    count,
)


def register(add: AddCommand) -> None:
    _anytime_options(add("anytime", "anytime:anytime", "show quality over time", "archive"))
    metric = add("metric", "anytime:metric", "show or change the metric, and rescore", "archive")
    add_metric(metric)
    metric.add_argument("--reset", action="store_true", help="go back to the scenario's metric")


def add_metric(command: ArgumentParser) -> None:
    """Add options that are absent from the result unless given, named as in `MetricSettings`."""
    add = command.add_argument_group("metric", argument_default=SUPPRESS).add_argument
    add("--metric", dest="name", metavar="NAME", help="anytime, final, ert, auc or hypervolume")
    add("--weighting", choices=("none", "early", "late", "quality"), help="what counts more")
    add("--log-time", action=BooleanOptionalAction, help="weigh time logarithmically")
    add("--horizon", type=_or_auto, metavar="T", help="the cut-off time, or auto")
    add("--target", type=_or_auto, metavar="X", help="the quality to reach, or auto")
    add("--floor", type=_or_auto, metavar="X", help="the easiest target of the AUC, or auto")


def _anytime_options(command: ArgumentParser) -> None:
    add = command.add_argument
    summary = "default: the initial configuration and each metric's winner"
    add("configurations", nargs="*", metavar="CONFIGURATION", help=summary)
    add_instance(command)
    add("--top-up", type=count, metavar="N", help="first give each this many fresh runs")
    add_resources(command)
    add("--times", type=float, nargs="+", metavar="T", help="for the fixed-budget table")
    add("--targets", type=float, nargs="+", metavar="X", help="for the fixed-target table")
    add_figure(command)
    add("--kind", choices=("quality", "ecdf", "ert", "fronts"), default="quality", help="to plot")
    add("--log", action="store_true", help="a logarithmic time axis")
    add("--at", type=float, metavar="T", help="the moment of the fronts (default: the horizon)")
    add_metric(command)


def _or_auto(text: str) -> str | None:
    return None if text == "auto" else text
