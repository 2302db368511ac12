"""Indicators of every run on one instance."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from frontrace.archive.contents import Contents
from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.metrics.front_metric import box_of
from frontrace.metrics.indicators import INDICATORS, indicators
from frontrace.workflows.comparing import require_fronts

MOST_PLOTTED = 15


@dataclass(frozen=True, slots=True)
class IndicatorTable:
    """`values[indicator][configuration]` has one value for each successful run.

    Configurations are named, and ordered by falling mean hypervolume.
    """

    values: dict[str, dict[str, Floats]]

    def summary(self, most: int | None = None) -> tuple[list[str], list[tuple[str | float, ...]]]:
        """Return a header and a row for each configuration, with means and standard deviations."""
        header = ["configuration", "runs", *(f"{n}{s}" for n in INDICATORS for s in ("", " sd"))]
        with np.errstate(invalid="ignore"):
            rows: list[tuple[str | float, ...]] = [
                (name, len(runs), *(v for n in INDICATORS for v in _moments(self.values[n][name])))
                for name, runs in islice(self.values["hypervolume"].items(), most)
            ]
        return header, rows

    def leaders(self, indicator: str) -> dict[str, Floats]:
        """Return the values of as many configurations as fit a box plot."""
        return dict(islice(self.values[indicator].items(), MOST_PLOTTED))

    def save(self, indicator: str, path: Path, greys: bool = False) -> None:
        """Save the leaders' box plot, or as `.csv`, every run's value."""
        from frontrace.figures.export import figure_format, save_box_plot

        samples = (
            self.values[indicator] if figure_format(path) == "csv" else self.leaders(indicator)
        )
        save_box_plot(samples, INDICATORS[indicator], path, greys)


def _moments(values: Floats) -> tuple[float, float]:
    return float(values.mean()), float(values.std(ddof=len(values) > 1))


def indicator_table(contents: Contents, instance: int) -> IndicatorTable:
    require_fronts(contents)
    groups = {
        contents.name(configuration): fronts
        for configuration, runs in contents.groups.get(instance, {}).items()
        if (fronts := [contents.points(r) for r in runs if not contents.runs[r].outcome.failed])
    }
    fronts = [front for group in groups.values() for front in group]
    if not any(map(len, fronts)):
        raise InputError.at(contents.path, None, "no run on this instance has any points.")
    cuts = np.cumsum([len(group) for group in groups.values()])[:-1]
    values = {
        indicator: dict(zip(groups, np.split(column, cuts), strict=True))
        for indicator, column in indicators(fronts, box_of(contents.axes, fronts)).items()
    }
    order = sorted(groups, key=lambda name: -values["hypervolume"][name].mean())
    return IndicatorTable({i: {name: found[name] for name in order} for i, found in values.items()})
