"""Indicators of every run on one instance."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment import Box
from frontrace.errors import InputError
from frontrace.figures import BoxPlot, Width
from frontrace.metrics import INDICATORS, Measured, measure, shortfalls
from frontrace.preferences import box_of
from frontrace.results.captions import describe_boxes, describe_instance
from frontrace.results.comparing import describe_fairness, fair_runs, require_fronts
from frontrace.results.evidence import TALLY, numbered, tally
from frontrace.results.tabular.configurations import FEW_RUNS, titles
from frontrace.spaces import Value
from frontrace.storage import Contents
from frontrace.table import Table

MOST_PLOTTED = 15


@dataclass(frozen=True, slots=True)
class IndicatorTable:
    """`values[indicator][configuration]` has one value for each of its `fair_runs`.

    A failed run attains nothing. Configurations are named. The elites lead, and the rest follow by
    falling mean hypervolume. Those with few runs may be lucky, so they come last.

    Attributes
    ----------
    tallies
        Each configuration's runs, failures and time-outs.
    caption
        The instance and the box, in words.
    shown
        How many are not among those last ones.
    """

    values: dict[str, dict[str, Floats]]
    tallies: dict[str, tuple[int, int, int]]
    box: Box
    caption: str
    shown: int

    def summary(self, most: int | None = None) -> tuple[list[str], list[tuple[Value, ...]]]:
        """Return a header and a row for each configuration, with means and standard deviations."""
        header = ["configuration", *TALLY, *(f"{n}{s}" for n in INDICATORS for s in ("", " sd"))]
        return header, [
            (
                name,
                *self.tallies[name],
                *(v for n in INDICATORS for v in _moments(self.values[n][name])),
            )
            for name in islice(self.values["hypervolume"], most)
        ]

    def table(self) -> Table:
        """Return the summary, with the best mean of each indicator marked."""
        header, rows = self.summary()
        best = set()
        for name, values in self.values.items():
            means = np.array([each.mean() for each in values.values()])[: self.shown]
            top = means.max() if name == "hypervolume" else means.min()
            best |= {(int(row), header.index(name)) for row in np.flatnonzero(means == top)}
        return Table(header, rows, self.caption, frozenset(best))

    def leaders(self, indicator: str) -> dict[str, Floats]:
        """Return the values of as many configurations as fit a box plot."""
        return dict(islice(self.values[indicator].items(), min(self.shown, MOST_PLOTTED)))

    def plot(self, indicator: str) -> BoxPlot:
        return BoxPlot(self.leaders(indicator), INDICATORS[indicator])

    def save(self, indicator: str, path: Path, greys: bool = False, width: Width = None) -> None:
        """Save the leaders' box plot, or as `.csv`, every run's value."""
        from frontrace.figures import figure_format, save_figure

        samples = (
            self.values[indicator] if figure_format(path) == "csv" else self.leaders(indicator)
        )
        save_figure(BoxPlot(samples, INDICATORS[indicator]), path, greys, width=width)


def _moments(values: Floats) -> tuple[float, float | None]:
    return float(values.mean()), float(values.std(ddof=1)) if len(values) > 1 else None


def measure_to(front: Floats | None, fronts: Sequence[Floats], box: Box) -> Measured:
    """Return `measure`, but with IGD+ and epsilon to a reference front if one is given."""
    found = measure(fronts, box)
    if front is not None:
        units, targets = list(map(box.to_unit, fronts)), box.to_unit(front)
        worst = np.concatenate(units).max(axis=0, keepdims=True, initial=1)
        igd, epsilon = np.array([shortfalls(u if len(u) else worst, targets) for u in units]).T
        found.values.update({"igd+": igd, "epsilon": epsilon})
    return found


def indicator_table(contents: Contents, instance: int) -> IndicatorTable:
    require_fronts(contents)
    group = contents.groups.get(instance, {})
    runs = {contents.name(c): fair_runs(contents, own) for c, own in group.items()}
    rows = {run: row for row, run in enumerate(run for own in group.values() for run in own)}
    fronts = list(map(contents.points, rows))
    if not any(map(len, fronts)):
        raise InputError.at(contents.path, None, "no run on this instance has any points.")
    box, given = box_of(contents.axes_on(instance), fronts), contents.reference_front(instance)
    found = measure_to(given, fronts, box)
    values = {
        indicator: {name: column[[rows[run] for run in own]] for name, own in runs.items()}
        for indicator, column in found.values.items()
    }
    named, elites = set(map(contents.name, titles(contents))), map(contents.name, contents.elites)
    few = {name: len(own) < FEW_RUNS and name not in named for name, own in runs.items()}
    leading = [name for name in elites if name in runs]
    few |= dict.fromkeys(leading, False)
    ranked = sorted(runs, key=lambda name: (few[name], -values["hypervolume"][name].mean()))
    order = list(dict.fromkeys([*leading, *ranked]))
    tallies = {name: tally(contents, numbered(contents, own)) for name, own in runs.items()}
    said = [describe_instance(contents, instance), describe_boxes({"": box}), found.caveat]
    said.append(describe_fairness(contents, instance, (c for c in titles(contents) if c in group)))
    if given is not None:
        said.append(f"IGD+ and epsilon are to the given front of {len(given):,} points.")
    if not all(map(len, fronts)):
        said.append("A failed run attains nothing: it counts as the reference point.")
    if len(set(few.values())) > 1:
        said.append(f"Configurations with fewer than {FEW_RUNS} runs follow the rest.")
    ordered = {i: {name: own[name] for name in order} for i, own in values.items()}
    shown = len(order) - sum(few.values())
    shown = shown if contents.stages and shown > 1 else len(order)
    return IndicatorTable(ordered, tallies, box, " ".join(filter(None, said)), shown)
