"""Configurations as points in the space of indicators, and the Pareto set among them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment import Box
from frontrace.metrics import nondominated
from frontrace.results.captions import describe_boxes
from frontrace.results.evidence import Tally, count_feasible, stored_by, tally
from frontrace.results.indicator_costs import IndicatorCosts
from frontrace.storage import Contents, Purpose, Run

Phase = Literal["training", "validation", "test"]
PURPOSES: dict[Phase, Purpose] = {
    "training": Purpose.TUNING,
    "validation": Purpose.SELECTION,
    "test": Purpose.TEST,
}


@dataclass(frozen=True, slots=True)
class TradeOff:
    """One phase's runs. Every indicator is minimised, and means count the failures.

    Attributes
    ----------
    configurations
        The Pareto set first, ordered by the first indicator. Then the others that ever succeeded.
    size
        Of the Pareto set.
    means
        Shape (configurations, indicators), over the `entries` that all the elites have run on. For
        one that lacks some of those, it is corrected for how hard its own were.
    runs, failed, timed_out
        For each configuration, on those entries.
    feasible
        The same, if there are constraints.
    instances, boxes
        Those of the entries. Runs that were made after the phase do not move a box.
    """

    phase: Phase
    labels: tuple[str, ...]
    configurations: tuple[int, ...]
    size: int
    means: Floats
    runs: tuple[int, ...]
    failed: tuple[int, ...]
    entries: int
    timed_out: tuple[int, ...]
    instances: tuple[str, ...]
    boxes: dict[str, Box]
    feasible: tuple[int, ...] = ()

    @property
    def pareto(self) -> tuple[int, ...]:
        return self.configurations[: self.size]


def has_trade_off(contents: Contents) -> bool:
    """Whether the archive holds a tuning that names several indicators."""
    return bool(contents.elites) and len(contents.metric().indicators) > 1


def phases(contents: Contents) -> list[Phase]:
    """Return the phases that have runs, in their order."""
    held = {run.purpose for run in contents.runs}
    return [phase for phase, purpose in PURPOSES.items() if purpose in held]


def deciding_phase(contents: Contents) -> Phase:
    """Return the phase whose runs chose the elites."""
    race = next(race for race in reversed(contents.races) if race.elites)
    return "validation" if contents.stages[race.stage].training is None else "training"


def trade_off(
    contents: Contents, phase: Phase, among: Sequence[int] | None = None
) -> TradeOff | None:
    """Return a phase's trade-off, or None if it has no successful run.

    Parameters
    ----------
    among
        Consider only these configurations, on the entries that they share.
    """
    runs = contents.runs_for(PURPOSES[phase])
    entries: dict[int, set[tuple[int, int]]] = {}
    for run in runs:
        if among is None or run.configuration in among:
            entries.setdefault(run.configuration, set()).add((run.instance, run.seed))
    leaders = [c for c in among or _leaders(contents, phase) if c in entries] or list(entries)
    if not leaders:
        return None
    shared = _positions(set.intersection(*(entries[c] for c in leaders)))
    rows = {c: k for k, c in enumerate(dict.fromkeys([*leaders, *entries]))}
    held = stored_by(contents, runs)
    indicators = IndicatorCosts(contents, runs=held)
    tables = np.full((len(rows), len(shared), len(indicators.labels)), np.nan)
    own: list[list[Run]] = [[] for _ in rows]
    for run in runs:
        if run.configuration in rows and (run.instance, run.seed) in shared:
            own[rows[run.configuration]].append(run)
            tables[rows[run.configuration], shared[run.instance, run.seed]] = indicators.values(run)
    counts = np.array([tally(contents, each) for each in own])
    whole, succeeded = counts[:, 0] == len(shared), counts[:, 1] < counts[:, 0]
    complete = np.flatnonzero(whole & succeeded)
    best = [int(complete[k]) for k in nondominated(tables[complete])]
    if not best:
        return None
    order, numbers = list(dict.fromkeys([*best, *np.flatnonzero(succeeded).tolist()])), list(rows)
    made, failed, timed_out = map(tuple, counts[order].T.tolist())
    # Over all the entries the corrections cancel, but for rounding errors.
    corrections = np.where(whole[order, None, None], 0, _hardness(tables[best]))
    return TradeOff(
        phase,
        indicators.labels,
        tuple(numbers[k] for k in order),
        len(best),
        np.nanmean(tables[order] - corrections, axis=1),
        made,
        failed,
        len(shared),
        timed_out,
        tuple(dict.fromkeys(contents.instances[instance] for instance, _ in shared)),
        indicators.boxes(run for each in own for run in each),
        tuple(count_feasible(own[k]) for k in order) * Tally(contents).constrained,
    )


def describe_scales(contents: Contents) -> list[str]:
    """Name the boxes behind a tuning's figures: those of its Pareto set, and of its test."""
    boxes = {}
    if has_trade_off(contents):
        found = (trade_off(contents, phase) for phase in (deciding_phase(contents), "test"))
        boxes = {each.phase: each.boxes for each in found if each}
    elif tests := contents.runs_for(Purpose.TEST):
        boxes = {"test": IndicatorCosts(contents).boxes(tests)}
    return [f"{phase.capitalize()}: {describe_boxes(box)}" for phase, box in boxes.items() if box]


def _leaders(contents: Contents, phase: Phase) -> Sequence[int]:
    """Return the elites; for training, those of the latest one, since each has its own entries."""
    trained = [r for r in contents.races if contents.stages[r.stage].training is not None]
    races = trained if phase == "training" else contents.races
    return next((race.elites for race in reversed(races) if race.elites), ())


def _positions(entries: Collection[tuple[int, int]]) -> dict[tuple[int, int], int]:
    return {entry: k for k, entry in enumerate(sorted(entries))}


def _hardness(tables: Floats) -> Floats:
    """Return how far each entry's mean lies above the mean of all, shape (entries, indicators)."""
    excess = tables - np.nanmean(tables, axis=(0, 1))
    hardness: Floats = np.nansum(excess, axis=0) / np.maximum(1, np.isfinite(excess).sum(axis=0))
    return hardness
