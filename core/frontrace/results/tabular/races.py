"""One race as a table of configurations by entries, for watching it or looking back."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from frontrace.arrays import Floats, Integers
from frontrace.metrics import rank_rows
from frontrace.results.scoring import costs_of
from frontrace.storage import Contents, Purpose

MOST_COLUMNS, MOST_SCOUTS = 400, 200
_SCOUTED = "Tried briefly, to learn where to look."

# Run numbers by entry, then by configuration.
_Runs = dict[tuple[int, int], dict[int, int]]


@dataclass(frozen=True, slots=True)
class RaceTable:
    """Rows are the race's members, best first, then any scouts run meanwhile, latest first.

    For members, columns are entries, the most run first. A scout's runs simply start at the left.

    Attributes
    ----------
    remarks
        For each row, why it fell or where it finished. Empty while it is racing.
    runs
        Run numbers, with -1 where there is none.
    costs
        NaN where there is none, and infinity for a failure.
    places
        From 0 for the best on an entry to 1 for the worst. NaN without a rival there.
    """

    contents: Contents
    race: int
    members: tuple[int, ...]
    remarks: tuple[str, ...]
    runs: Integers
    costs: Floats
    places: Floats


def race_table(contents: Contents, number: int) -> RaceTable:
    race = contents.races[number]
    by_entry, scouts = _runs_of(contents, number)
    cost_of, place_of = _judge(contents, number, by_entry)
    members = set(race.members)
    popular = Counter({entry: len(members & runs.keys()) for entry, runs in by_entry.items()})
    entries = [entry for entry, count in popular.most_common(MOST_COLUMNS) if count]
    rows = {m: [by_entry[entry].get(m, -1) for entry in entries] for m in race.members}
    fallen = {v.configuration: v.reason for v in contents.verdicts if v.race == number}
    standing = {member: place for place, member in enumerate(race.elites)}

    def position(member: int) -> tuple[int, bool, int, float]:
        places = [place_of.get(run, 0.5) for run in rows[member] if run in cost_of]
        lasted = len(places) * (member in fallen)
        merit = sum(places) / len(places) if places else 1
        return standing.get(member, len(standing)), member in fallen, -lasted, merit

    rows = {member: rows[member] for member in sorted(rows, key=position)} | scouts
    runs = np.full((len(rows), max(map(len, rows.values()), default=0)), -1)
    for row, numbers in zip(runs, rows.values(), strict=True):
        row[: len(numbers)] = numbers
    costs, places = (
        np.array([[known.get(run, np.nan) for run in row] for row in runs.tolist()], float)
        for known in (cost_of, place_of)
    )
    remarks = dict.fromkeys(scouts, _SCOUTED) | fallen
    remarks |= {m: f"Elite {place + 1}." if place else "Best." for m, place in standing.items()}
    return RaceTable(
        contents,
        number,
        tuple(rows),
        tuple(remarks.get(member, "") for member in rows),
        runs,
        costs,
        places,
    )


def _runs_of(contents: Contents, number: int) -> tuple[_Runs, dict[int, list[int]]]:
    """Return the runs of a race's members and scouts, and the scouts' own."""
    race = contents.races[number]
    earlier = max((other.runs for other in contents.races[:number]), default=0)
    made = _made_until_end(contents, number)
    members = set(race.members)
    scouts: dict[int, list[int]] = {}
    for position in reversed(
        made[earlier:] if contents.stages[race.stage].training is not None else []
    ):
        configuration = contents.runs[position].configuration
        if configuration not in members and (configuration in scouts or len(scouts) < MOST_SCOUTS):
            scouts.setdefault(configuration, []).append(position)
    by_entry: _Runs = {}
    for position in made:
        run = contents.runs[position]
        if run.configuration in members or run.configuration in scouts:
            by_entry.setdefault((run.instance, run.seed), {})[run.configuration] = position
    return by_entry, {scout: runs[:MOST_COLUMNS] for scout, runs in scouts.items()}


def _made_until_end(contents: Contents, number: int) -> list[int]:
    """Return the runs up to the end of a race, in the order asked; evaluated ones as evaluated."""
    race = contents.races[number]
    if contents.stages[race.stage].training is None:
        return [n for n, run in enumerate(contents.runs) if run.purpose is Purpose.SELECTION]
    asked = sorted(
        (r.stage, r.order, n) for n, r in enumerate(contents.runs) if 0 <= r.stage <= race.stage
    )
    made: list[int] = []
    latest: dict[tuple[int, int, int], int] = {}
    for _, _, position in asked:
        run = contents.runs[position]
        key = run.configuration, run.instance, run.seed
        if run.purpose is Purpose.EVALUATOR:
            if key in latest:
                made[latest[key]] = position
        elif race.elites and len(made) == race.runs:
            break
        else:
            latest[key] = len(made)
            made.append(position)
    return made


def _judge(
    contents: Contents, number: int, by_entry: _Runs
) -> tuple[dict[int, float], dict[int, float]]:
    """Return each run's cost, and its place among those on the same entry."""
    cost = costs_of(contents, contents.stages[contents.races[number].stage].scoring).cost
    costs: dict[int, float] = {}
    places: dict[int, float] = {}
    for numbers in by_entry.values():
        runs = {position: contents.runs[position] for position in numbers.values()}
        judged = {
            position: np.inf if run.outcome.failed else cost(run.instance, run.outcome, run.bound)
            for position, run in runs.items()
            if not run.outcome.stopped
            if run.outcome.failed or len(contents.axes) > 1 or run.outcome.cost is not None
        }
        if judged:
            ranks = rank_rows(np.array([list(judged.values())]))[0]
            costs |= judged
            if len(ranks) > 1:
                places.update(zip(judged, ((ranks - 1) / (len(ranks) - 1)).tolist(), strict=True))
    return costs, places
