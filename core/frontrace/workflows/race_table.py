"""One race as a table of configurations by entries, for watching it or looking back."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from frontrace.archive.contents import Contents
from frontrace.archive.records import Purpose
from frontrace.arrays import Floats, Integers
from frontrace.metrics.ranks import rank_rows
from frontrace.workflows.scoring import metric_of

MOST_COLUMNS = 400


@dataclass(frozen=True, slots=True)
class RaceTable:
    """Rows are the race's members, best first; columns are entries, the most run first.

    Attributes
    ----------
    remarks
        For each member, why it fell or where it finished. Empty while it is racing.
    runs
        Run numbers, with -1 where there is none.
    costs
        NaN where there is none, and infinity for a failure.
    places
        From 0 for the best in a column to 1 for the worst.
    best_costs
        Shape (n, 2): runs spent and the leader's mean cost, for each race under this scoring.
    """

    contents: Contents
    race: int
    members: tuple[int, ...]
    remarks: tuple[str, ...]
    runs: Integers
    costs: Floats
    places: Floats
    best_costs: Floats


def race_table(contents: Contents, number: int) -> RaceTable:
    race = contents.races[number]
    numbers, spent = _runs_by_entry(contents, number)
    popular = Counter({entry: len(found) for entry, found in numbers.items()})
    entries = [entry for entry, _ in popular.most_common(MOST_COLUMNS)]
    shape = len(race.members), len(entries)
    runs = np.array([numbers[e].get(m, -1) for m in race.members for e in entries], np.int64)
    metric = metric_of(contents, contents.stages[race.stage].scoring)
    costs = np.full(len(runs), np.nan)
    for cell in np.flatnonzero(runs >= 0):
        run = contents.runs[runs[cell]]
        if run.outcome.failed:
            costs[cell] = np.inf
        elif len(contents.axes) > 1 or run.outcome.cost is not None:
            costs[cell] = metric.cost(run.instance, run.outcome)
    runs, costs = runs.reshape(shape), costs.reshape(shape)
    filled = ~np.isnan(costs)
    ranks = rank_rows(np.where(filled, costs, np.inf).T).T
    places = np.where(filled, (ranks - 1) / np.maximum(1, filled.sum(axis=0) - 1), np.nan)

    fallen = {v.configuration: v.reason for v in contents.verdicts if v.race == number}
    standing = {member: place for place, member in enumerate(race.elites)}
    merit = _mean_by_row(places)
    order = sorted(
        range(len(race.members)),
        key=lambda k: (
            standing.get(race.members[k], len(standing)),
            race.members[k] in fallen,
            -filled[k].sum() * (race.members[k] in fallen),
            merit[k],
        ),
    )
    members = tuple(race.members[k] for k in order)
    finished = {m: f"Elite {place + 1}." if place else "Best." for m, place in standing.items()}
    remarks = tuple(finished.get(member) or fallen.get(member, "") for member in members)
    best = _best_costs(contents, number)
    since = best[-1][0] if best else 0
    best += [(runs, cost) for runs, cost in _leads(costs, spent) if runs > since]
    curve = np.array(best, float).reshape(-1, 2)
    return RaceTable(
        contents, number, members, remarks, runs[order], costs[order], places[order], curve
    )


def _runs_by_entry(
    contents: Contents, number: int
) -> tuple[dict[tuple[int, int], dict[int, int]], int]:
    """Return the members' runs up to the end of a race, and how many runs had been spent."""
    race = contents.races[number]
    members = set(race.members)
    found: dict[tuple[int, int], dict[int, int]] = {}
    if contents.stages[race.stage].training is None:
        for position, run in enumerate(contents.runs):
            if run.purpose is Purpose.SELECTION and run.configuration in members:
                found.setdefault((run.instance, run.seed), {})[run.configuration] = position
        return found, 0
    asked = sorted(
        (r.stage, r.order, n) for n, r in enumerate(contents.runs) if 0 <= r.stage <= race.stage
    )
    spent = 0
    for _, _, position in asked:
        run = contents.runs[position]
        if run.purpose is Purpose.TUNING:
            if race.elites and spent == race.runs:
                break
            spent += 1
        if run.configuration in members:
            found.setdefault((run.instance, run.seed), {})[run.configuration] = position
    return found, spent


def _mean_by_row(places: Floats) -> list[float]:
    counts = (~np.isnan(places)).sum(axis=1)
    means: list[float] = np.where(
        counts, np.nansum(places, axis=1) / np.maximum(1, counts), 1
    ).tolist()
    return means


def _leads(costs: Floats, spent: int) -> list[tuple[int, float]]:
    """Return (runs spent, the lowest mean cost) as each column of an open race filled."""
    steps = np.arange(1, costs.shape[1] + 1)
    means = np.nan_to_num(costs.cumsum(axis=1) / steps, nan=np.inf, posinf=np.inf)
    later = (~np.isnan(costs)).sum() - (~np.isnan(costs)).sum(axis=0).cumsum()
    return list(
        zip((spent - later).tolist(), means.min(axis=0, initial=np.inf).tolist(), strict=True)
    )


def _best_costs(contents: Contents, number: int) -> list[tuple[int, float]]:
    stages = contents.stages[: contents.races[number].stage + 1]
    since = max(k for k, stage in enumerate(stages) if stage.rescored)
    races = contents.races[: number + 1]
    return [
        (race.runs, race.cost) for race in races if race.stage >= since and race.cost is not None
    ]
