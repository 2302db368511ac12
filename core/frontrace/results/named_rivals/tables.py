"""A comparison of rivals as tables, each with its best values marked."""

from collections.abc import Sequence

import numpy as np

from frontrace.metrics import INDICATORS
from frontrace.preferences import box_of
from frontrace.results.captions import corner, describe_boxes
from frontrace.results.comparing import require_fronts
from frontrace.results.named_rivals.comparison import RivalComparison
from frontrace.results.tabular.indicators import measure_to
from frontrace.storage import Contents
from frontrace.table import Table


def summary_table(found: RivalComparison) -> Table:
    """Return a row for each side, with its test against the first."""
    tests = [(None, None, None), *((t.difference, t.holm_p, t.a12) for t in found.against_first())]
    table = Table(
        ("configuration", "mean", "low", "high", "rank", "difference", "p", "A12", "failed"),
        [
            (side.name, side.cost, *side.interval, side.rank, *test, side.failed)
            for side, test in zip(found.sides, tests, strict=True)
        ],
        " ".join(found.findings()[1:]),
    )
    idle = {"rank": len(found.samples) < 2, "failed": not any(table["failed"])}
    columns = [name for name in table.header if not idle.get(name)]
    best = {(row, 1) for row in _best(table["mean"], found.measure.maximise)}
    if "rank" in columns:
        best |= {(row, 4) for row in _best(table["rank"], False)}
    return Table(columns, table.select(*columns).rows, table.title, frozenset(best))


def tests_table(found: RivalComparison) -> Table:
    return Table(
        ("first", "second", "difference", "low", "high", "raw p", "p", "Wilcoxon p", "A12"),
        [
            (t.first, t.second, t.difference, *t.interval, t.p_value, t.holm_p, t.rank_p, t.a12)
            for t in found.tests
        ],
        f"Differences in mean {found.measure.label}: the second less the first, with 95% intervals "
        "and raw p by the paired t-test. The other p-values have Holm's correction. A12 is the "
        "chance that the first has the better run on an instance.",
    )


def instances_table(found: RivalComparison) -> Table:
    """Return each side's mean on each instance, with the box that it was measured in."""
    names = [side.name for side in found.sides]
    rows, best = [], set()
    for row, (instance, samples) in enumerate(found.samples.items()):
        means = [float(np.mean(samples[name])) for name in names]
        box = found.boxes.get(instance)
        corners = (corner(box.ideal), corner(box.ref)) if box else ("", "") * bool(found.boxes)
        rows.append((instance, len(samples[names[0]]), *means, *corners))
        best |= {(row, 2 + k) for k in _best(means, found.measure.maximise)}
    header = ("instance", "runs", *names, *("ideal", "reference") * bool(found.boxes))
    return Table(header, rows, f"Mean {found.measure.label} on each instance.", frozenset(best))


def indicators_table(contents: Contents, found: RivalComparison) -> Table:
    """Return each side's mean hypervolume, IGD+ and epsilon on each instance."""
    require_fronts(contents)
    rows: list[tuple[object, ...]] = []
    best, boxes, caveats = set(), {}, dict[str, None]()
    numbers = {run: number for number, run in enumerate(contents.runs)}
    for name, made in found.made.items():
        fronts = [contents.points(numbers[run]) for runs in made.values() for run in runs]
        if not any(map(len, fronts)):
            continue
        instance = contents.find_instance(name)
        held = None if contents.over_time else found.boxes.get(name)
        boxes[name] = box = held or box_of(contents.axes_on(instance), fronts)
        given = contents.reference_front(instance)
        values, caveat = measure_to(given, fronts, box)
        caveats[caveat] = None
        means = {i: values[i].reshape(len(made), -1).mean(axis=1).tolist() for i in INDICATORS}
        for column, (indicator, each) in enumerate(means.items(), 2):
            best |= {(len(rows) + k, column) for k in _best(each, indicator == "hypervolume")}
        front = "these runs" if given is None else "given"
        rows += [
            (name, side, *own, front) for side, *own in zip(made, *means.values(), strict=True)
        ]
    title = (
        "Mean hypervolume (more is better), IGD+ and additive epsilon (less is better), with the "
        f"box scaled to 1. {describe_boxes(boxes, most=len(boxes))}"
    )
    header = ("instance", "configuration", *INDICATORS, "reference front")
    return Table(header, rows, " ".join([title, *filter(None, caveats)]), frozenset(best))


def _best(values: Sequence[float], maximise: bool) -> list[int]:
    top = max(values) if maximise else min(values)
    return [k for k, value in enumerate(values) if value == top]
