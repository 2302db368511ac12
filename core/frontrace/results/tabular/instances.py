"""Some configurations on all the instances at once: who wins where, and their pooled results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import bdtr

from frontrace.arrays import Floats
from frontrace.figures import Chart, Curve, leader_hue
from frontrace.metrics import Extent, has_result
from frontrace.preferences import box_of
from frontrace.results.comparing import fresh_runs
from frontrace.results.curves import quality_name, time_name
from frontrace.results.measure import Measure, measure_of
from frontrace.results.scoring import costs_of
from frontrace.storage import Contents, Purpose

_STEPS, _MOST_RUNS = 240, 40

Ground = dict[int, list[list[int]]]
"""For each instance, the runs of each configuration."""


@dataclass(frozen=True, slots=True, eq=False)
class Across:
    """Mean results by instance and configuration, in `measure`, and the runs behind them.

    Attributes
    ----------
    best
        Which means are their instance's best, ties included.
    fresh
        Whether none of the runs played a part in tuning.
    """

    names: list[str]
    instances: list[int]
    measure: Measure
    means: Floats
    runs: list[list[int]]
    best: list[list[bool]]
    fresh: bool

    def finding(self) -> str:
        """Say where the first configuration wins, with a sign test against its closest rival."""
        if len(self.names) < 2:
            return "No other configuration has run on the same instances."
        merits = self.means * (1 if self.measure.maximise else -1)
        won, lost = ((sign * (merits[:, :1] - merits[:, 1:]) > 0).sum(axis=0) for sign in (1, -1))
        k = int((won - lost).argmin())
        wins, losses, count = int(won[k]), int(lost[k]), len(self.instances)
        p_value = min(1, 2 * bdtr(min(wins, losses), wins + losses, 0.5)) if wins + losses else 1
        luck = "too uneven to be luck" if p_value <= 0.05 else "could be luck"
        return (
            f"{self.names[0]} beats {self.names[k + 1]} on {wins} of {count} "
            f"instance{'s' * (count > 1)} and loses on {losses}. That split "
            f"{'is ' * int(p_value <= 0.05)}{luck} (sign test, p = {p_value:.2g})."
        )


def common_runs(contents: Contents, members: Sequence[int], *, fresh: bool = True) -> Ground:
    """Return the instances on which all have run; if two or more allow it, with fresh runs only.

    Of those, a validation's come first, so that the counts are the verdict's.
    """
    ground = {
        instance: [group[member] for member in members]
        for instance, group in contents.groups.items()
        if all(member in group for member in members)
    }
    for pick in (_validating, fresh_runs) if fresh else ():
        picked = {k: [pick(contents, runs) for runs in sides] for k, sides in ground.items()}
        if len(unbiased := {k: sides for k, sides in picked.items() if all(sides)}) > 1:
            return unbiased
    return ground


def _validating(contents: Contents, runs: Sequence[int]) -> list[int]:
    return [run for run in runs if contents.runs[run].purpose is Purpose.VALIDATION]


def sharing(contents: Contents, labels: Mapping[int, str]) -> dict[int, str]:
    """Leave out the later configurations that would leave under two instances in common."""
    kept: list[int] = []
    for member in labels:
        if len(common_runs(contents, [*kept, member])) >= min(2, len(contents.groups)) or not kept:
            kept.append(member)
    return {member: labels[member] for member in kept}


def across(contents: Contents, names: Sequence[str], ground: Ground) -> Across:
    costs, measure, judged = costs_of(contents), measure_of(contents), len(contents.axes) > 1

    def mean(numbers: Sequence[int]) -> float:
        runs = (contents.runs[number] for number in numbers)
        scored = [r for r in runs if judged or r.outcome.failed or has_result(r.outcome)]
        values = [costs.cost(run.instance, run.outcome, run.bound) for run in scored]
        return float(np.mean(values)) if values else np.nan

    means = np.reshape([list(map(mean, sides)) for sides in ground.values()], (-1, len(names)))
    used = [run for sides in ground.values() for runs in sides for run in runs]
    return Across(
        list(names),
        list(ground),
        measure,
        0 - means if measure.maximise else means,
        [list(map(len, sides)) for sides in ground.values()],
        (means == np.fmin.reduce(means, axis=1, keepdims=True)).tolist(),
        len(fresh_runs(contents, used)) == len(used),
    )


def pooled_chart(contents: Contents, names: Sequence[str], ground: Ground) -> Chart | None:
    """Return each configuration's median curve or front, in a band between its quartiles.

    With several instances, each is scaled to its own box and counts alike. Beyond two objectives,
    the first two are shown. A plain cost has no such chart.
    """
    if len(contents.axes) < 2:
        return None
    ground = {
        instance: [runs[-_MOST_RUNS:] for runs in sides]
        for instance, sides in ground.items()
        if any(len(contents.points(run)) for runs in sides for run in runs[-_MOST_RUNS:])
    }
    if not ground:
        return None
    chart = (_curves if contents.over_time else _fronts)(contents, names, ground)
    coloured = (replace(curve, colour=leader_hue(k)) for k, curve in enumerate(chart.curves))
    return replace(chart, curves=tuple(coloured))


def _curves(contents: Contents, names: Sequence[str], ground: Ground) -> Chart:
    steps, costs = np.linspace(0, 1, _STEPS + 1)[1:], []
    for instance, sides in ground.items():
        extent = Extent(contents.objectives_on(instance), contents.metric())
        lines = [[extent.add(contents.runs[r].outcome.feasible_trace) for r in s] for s in sides]
        scale = extent.scale(targets=False)
        values = [np.array([scale.curve(r).at(steps * scale.horizon) for r in s]) for s in lines]
        if len(ground) > 1:
            values = [np.minimum(scale.costs(v.ravel()), 1).reshape(v.shape) for v in values]
        costs.append(values if len(ground) > 1 or not scale.maximise else [-v for v in values])
    bands = _bands(costs)
    if len(ground) > 1:
        curves = (Curve(n, 100 * steps, *(1 - band)) for n, band in zip(names, bands, strict=True))
        return Chart(tuple(curves), "Share of the run (%)", "Quality (1 is the instance's best)")
    sign, times = -1 if scale.maximise else 1, steps * scale.horizon
    curves = (Curve(n, times, *(sign * band)) for n, band in zip(names, bands, strict=True))
    return Chart(tuple(curves), time_name(scale), quality_name(contents))


def _fronts(contents: Contents, names: Sequence[str], ground: Ground) -> Chart:
    steps, costs = np.linspace(0, 1, _STEPS), []
    for instance, sides in ground.items():
        fronts = [list(map(contents.points, runs)) for runs in sides]
        box = box_of(contents.axes_on(instance), [front for runs in fronts for front in runs])
        costs.append([np.array([_reach(box.to_unit(f), steps) for f in runs]) for runs in fronts])
    axes, curves = contents.axes[:2], []
    several = len(ground) > 1
    ideal, ref = (np.zeros(2), np.ones(2)) if several else (np.array(box.ideal), np.array(box.ref))
    x = ideal[0] + steps * (ref[0] - ideal[0])
    for name, band in zip(names, _bands(costs), strict=True):
        y = np.where(band[0] < 1, ideal[1] + np.minimum(band, 1) * (ref[1] - ideal[1]), np.nan)
        curves.append(Curve(name, np.sort(x), *y[:, np.argsort(x)]))
    ways = [
        "0 is best" if several else ("lower", "higher")[a.maximise] + " is better" for a in axes
    ]
    x_label, y_label = (f"{axis.name} ({way})" for axis, way in zip(axes, ways, strict=True))
    return Chart(tuple(curves), x_label, y_label)


def _reach(points: Floats, steps: Floats) -> Floats:
    """Return the least second value among the points whose first is at most each step."""
    order = np.argsort(points[:, 0])
    least = np.append(np.inf, np.minimum.accumulate(points[order, 1]))
    return least[np.searchsorted(points[order, 0], steps, "right")]


def _bands(costs: Sequence[Sequence[Floats]]) -> list[Floats]:
    """Return the median and quartiles of each configuration's (runs, steps) costs by instance."""
    bands = []
    for own in zip(*costs, strict=True):
        weights = np.concatenate([np.full(len(runs), 1 / len(runs)) for runs in own])
        # Negated, so that of two values equally near the middle, the worse is taken.
        merits, levels = -np.concatenate(own), np.subtract((0.5, 0.25, 0.75), 1e-9)
        bands.append(-np.quantile(merits, levels, 0, weights=weights, method="inverted_cdf"))
    return bands
