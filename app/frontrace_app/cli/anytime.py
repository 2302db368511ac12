"""`anytime`, `metric`, and the metric's options of `resume`."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

from frontrace import Table
from frontrace_app.cli.console import follow, report, say
from frontrace_app.cli.parsing import (
    AddCommand,
    add_figure,
    add_instance,
    add_resources,
    archive_of,
    count,
    resources,
)

_MOST_LISTED = 10


def register(add: AddCommand) -> None:
    _anytime_options(add("anytime", anytime, "show quality over time", "archive"))
    command = add("metric", metric, "show or change the metric, and rescore", "archive")
    add_metric(command)
    command.add_argument("--reset", action="store_true", help="go back to the scenario's metric")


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


def metric_changes(arguments: Namespace) -> dict[str, Any]:
    from frontrace import MetricSettings

    return {k: v for k, v in vars(arguments).items() if k in MetricSettings.__struct_fields__}


def metric(arguments: Namespace) -> None:
    from frontrace.metrics import describe_metric

    archive = archive_of(arguments.archive)
    settings = archive.metric(reset=arguments.reset, **metric_changes(arguments))
    ranking = archive.standings().select("configuration", "runs", "failed", "score")
    lines = [f"Metric: {describe_metric(settings)}.", "", *ranking.head(_MOST_LISTED).lines()]
    report(arguments, {"metric": settings, "ranking": list(ranking)}, lines)


def anytime(arguments: Namespace) -> None:
    import numpy as np

    from frontrace import results
    from frontrace.api import chart_of, progress_of
    from frontrace.figures import save_figure
    from frontrace.metrics import written
    from frontrace.results import describe_boxes, tables

    archive, changes = archive_of(arguments.archive), metric_changes(arguments)
    contents, drawn = archive.contents, (arguments.kind, arguments.log, arguments.at)
    found, shown = progress_of(contents, arguments.configurations, arguments.instance, changes)
    if arguments.top_up:
        if arguments.plot and arguments.kind == "fronts":
            chart_of(found, *drawn)  # Refuse before making any run.
        names, where = list(map(contents.name, shown)), resources(arguments)
        contents = follow(
            archive.steps.top_up(names, arguments.instance, arguments.top_up, **where)
        )
        found, shown = progress_of(contents, names, arguments.instance, changes)
    for absent in (c for c in shown if c not in found.labels):
        say(f"{contents.name(absent)} has not run on this instance; --top-up N adds runs.")
    if arguments.plot:
        save_figure(chart_of(found, *drawn), arguments.plot, arguments.greys, width=arguments.width)
    times, targets = found.columns(arguments.log)
    times, targets = np.array(arguments.times or times), np.array(arguments.targets or targets)
    scale, roles = found.scale, results.roles(contents)
    budgets, erts, summary = found.fixed_budget(times), found.fixed_target(targets), found.summary()
    result = {
        "instance": found.instance,
        "caveat": found.caveat,
        "horizon": scale.horizon,
        "target": scale.target,
        "floor": scale.floor,
        "times": times.tolist(),
        "targets": targets.tolist(),
        "configurations": [
            {"name": name, "role": roles.get(c, ""), **summary[name]}
            | {"fixed_budget": budgets[name], "fixed_target": erts[name]}
            for c, name in zip(found.labels, summary, strict=True)
        ],
    }
    lines = [
        f"Instance: {found.instance or 'imported runs'}. "
        f"Horizon {written(scale.horizon)}, "
        f"targets from {written(scale.floor)} to {written(scale.target)}.",
        describe_boxes({found.instance: found.box}),
        *(found.labels[c] for c in found.labels if c in roles),
        *filter(None, [found.caveat]),
    ]
    for header, rows in tables(found, times, targets).values():
        lines += ["", *Table(header, rows).lines()]
    report(arguments, result, lines)
