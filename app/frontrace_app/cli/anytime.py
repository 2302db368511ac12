"""`anytime`, `metric`, and the metric's options of `resume`."""

from argparse import Namespace

import numpy as np
from msgspec import structs

from frontrace.editing.choosing import set_scoring
from frontrace.editing.metric_choice import with_metric
from frontrace.errors import InputError
from frontrace.figures.render.export import save_figure
from frontrace.metric_settings import MetricSettings
from frontrace.metrics.catalogue import describe_metric, written
from frontrace.results import winners
from frontrace.results.anytime import CHARTS, Study, study, tables
from frontrace.results.captions import describe_boxes
from frontrace.results.comparing import pick_instance
from frontrace.results.scoring import standings
from frontrace.storage.access import one_edit, read_archive
from frontrace.storage.contents import Contents
from frontrace.tuning.changes import go_on
from frontrace.tuning.extra_runs import top_up
from frontrace_app.cli import tuning
from frontrace_app.cli.console import follow, report, say, table

_MOST_LISTED = 10


def _changes(arguments: Namespace) -> dict[str, object]:
    return {k: v for k, v in vars(arguments).items() if k in MetricSettings.__struct_fields__}


def _change_metric(arguments: Namespace, reset: bool = False) -> Contents:
    contents = read_archive(arguments.archive)
    old = contents.scoring
    start = structs.replace(old, metric=None) if reset else old
    new = with_metric(contents, start, **_changes(arguments))
    return contents if new == old else set_scoring(contents.path, old, new)


def resume(arguments: Namespace) -> None:
    if arguments.on_change == "set-aside" and (aside := go_on(arguments.archive, "set-aside")):
        say(f"The old runs are now in {aside}.")
    with one_edit(arguments.archive):
        if arguments.on_change == "accept":
            go_on(arguments.archive, "accept")
        if _changes(arguments):
            say(f"Metric: {describe_metric(_change_metric(arguments).metric())}.")
        tuning.resume(arguments)


def metric(arguments: Namespace) -> None:
    contents = _change_metric(arguments, arguments.reset)
    found, strength = standings(contents), contents.scoring.strength
    scores = found.scores(strength)
    header = ("configuration", "runs", "failed", "score")
    rows = [
        (contents.name(c), int(found.runs[c]), int(found.failed[c]), float(scores[c]))
        for c in found.order(strength)
    ]
    lines = [
        f"Metric: {describe_metric(contents.metric())}.",
        "",
        *table(header, rows[:_MOST_LISTED]),
    ]
    ranking = [dict(zip(header, row, strict=True)) for row in rows]
    report(arguments, {"metric": contents.metric(), "ranking": ranking}, lines)


def anytime(arguments: Namespace) -> None:
    contents = read_archive(arguments.archive)
    scoring = with_metric(contents, contents.scoring, **_changes(arguments))
    instance = pick_instance(contents, arguments.instance)
    named = list(dict.fromkeys(map(contents.find_configuration, arguments.configurations)))
    shown = named or winners.notable(contents, instance)
    if arguments.top_up and contents.has_traces:
        resources = tuning.resources(arguments)
        contents = follow(top_up(contents.path, shown, instance, resources, arguments.top_up))
    found = study(contents, shown, instance, scoring)
    for absent in (c for c in shown if c not in found.labels):
        say(f"{contents.name(absent)} has not run on this instance; --top-up N adds runs.")
    if arguments.plot:
        _plot(found, arguments)
    times, targets = found.columns(arguments.log)
    times, targets = np.array(arguments.times or times), np.array(arguments.targets or targets)
    scale, roles = found.scale, winners.roles(contents)
    budgets, erts, summary = found.fixed_budget(times), found.fixed_target(targets), found.summary()
    result = {
        "instance": contents.instances[instance],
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
        f"Instance: {contents.instances[instance] or 'imported runs'}. "
        f"Horizon {written(scale.horizon)}, "
        f"targets from {written(scale.floor)} to {written(scale.target)}.",
        describe_boxes({found.instance: found.box}),
        *(found.labels[c] for c in found.labels if c in roles),
    ]
    for header, rows in tables(found, times, targets).values():
        lines += ["", *table(header, rows)]
    report(arguments, result, lines)


def _plot(found: Study, arguments: Namespace) -> None:
    if arguments.kind != "fronts":
        chart = CHARTS[arguments.kind][1](found, arguments.log)
    elif found.scale.single:
        raise InputError.at(arguments.archive, None, "one objective has no fronts. Omit --kind.")
    else:
        chart = found.fronts_chart(found.scale.horizon if arguments.at is None else arguments.at)
    save_figure(chart, arguments.plot, arguments.greys)
