"""The best solutions found on an instance, in the order of the learned preference."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isnan
from typing import Any, Self, overload

import moocore
import numpy as np

from frontrace.arrays import Flags, Floats, Integers
from frontrace.errors import InputError
from frontrace.objectives import Objective
from frontrace.preferences import BeliefModel
from frontrace.results.scoring import front_metric_of
from frontrace.runs import Outcome, Solution
from frontrace.storage import Contents, Purpose

MOST_SCORED = 20_000
"""Beyond this many nondominated points, the others take the score of the nearest scored one."""
_BATCH = 2048


@dataclass(frozen=True, slots=True)
class FoundSolution:
    """One point, with what is behind it.

    Attributes
    ----------
    id
        "RUN-ROW", both counted from 1. It stays the same when the order changes.
    solution, variables
        Numbers or text, or None if its run stored none; and any names of the numbers.
    seed
        None for an imported run that had none.
    kept
        Its letter among the kept solutions, or "".
    """

    id: str
    objectives: tuple[float, ...]
    solution: Solution
    variables: tuple[str, ...]
    configuration: str
    instance: str
    seed: int | None
    kept: str
    decided: bool
    note: str

    def parts(self) -> dict[str, Any]:
        """Return the solution's numbers by name, or its text under "solution"."""
        if self.solution is None or isinstance(self.solution, str):
            return {} if self.solution is None else {"solution": self.solution}
        names = self.variables
        if len(set(names)) != len(self.solution):
            names = tuple(f"x{k}" for k in range(1, len(self.solution) + 1))
        return dict(zip(names, self.solution, strict=True))


@dataclass(frozen=True, eq=False, repr=False)
class SolutionSet(Sequence[FoundSolution]):
    """Points of an archive's runs. Solutions are read only for the items that are asked for.

    Attributes
    ----------
    points
        Shape (solutions, objectives), in the user's units and signs.
    runs, rows
        Where each point is stored.
    """

    contents: Contents
    points: Floats
    runs: Integers
    rows: Integers

    @property
    def objectives(self) -> tuple[Objective, ...]:
        return objectives_of(self.contents)

    def __len__(self) -> int:
        return len(self.points)

    @overload
    def __getitem__(self, index: int) -> FoundSolution: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> FoundSolution | Self:
        if isinstance(index, slice):
            return self.take(index)
        contents, place = self.contents, self.place(index)
        run, header = contents.runs[place[0]], contents.header
        kept = next((k for k, each in enumerate(header.kept) if (each.run, each.row) == place), -1)
        return FoundSolution(
            id_of(*place),
            tuple(self.points[index].tolist()),
            run.outcome.solution(place[1]),
            tuple(run.outcome.variables),
            contents.name(run.configuration),
            contents.instances[run.instance],
            None if run.purpose is Purpose.IMPORTED and not run.seed else run.seed,
            letter(kept),
            kept == header.decision,
            header.kept[kept].note if kept >= 0 else "",
        )

    def __iter__(self) -> Iterator[FoundSolution]:
        for start in range(0, len(self), _BATCH):  # Run by run, since each is read whole.
            order = start + np.argsort(self.runs[start : start + _BATCH], kind="stable")
            read = {k: self[k] for k in order.tolist()}
            yield from (read[k] for k in sorted(read))

    def take(self, index: slice | Integers | Flags | list[int]) -> Self:
        return replace(
            self, points=self.points[index], runs=self.runs[index], rows=self.rows[index]
        )

    def place(self, index: int) -> tuple[int, int]:
        """Return the run and the row of one point."""
        return int(self.runs[index]), int(self.rows[index])

    def position(self, place: tuple[int, int] | None) -> int | None:
        """Undo `place`, or return None if that point is not among these."""
        run, row = place or (-1, -1)
        found = np.flatnonzero((self.runs == run) & (self.rows == row))
        return int(found[0]) if len(found) else None

    def accepted(self, limits: Mapping[str, float]) -> Flags:
        """Return which points are no worse than any limit, given by the objective's name."""
        names, passed = [each.name for each in self.objectives], np.ones(len(self), bool)
        for name, limit in limits.items():
            if name not in names:
                known = ", ".join(map(repr, names))
                raise InputError(f"There is no objective {name!r} to limit. Use: {known}.")
            if isnan(limit):
                raise InputError(f"The limit on {name!r} is not a number. Give its worst value.")
            values = self.points[:, (k := names.index(name))]
            passed &= values >= limit if self.objectives[k].maximise else values <= limit
        return passed

    def within(self, limits: Mapping[str, float]) -> Self:
        """Return those that are no worse than any limit, in the same order."""
        return self.take(self.accepted(limits))


def objectives_of(contents: Contents) -> tuple[Objective, ...]:
    """Return what a solution is judged by. When it was found is not among these."""
    return contents.header.objectives or (Objective("cost"),)


def id_of(run: int, row: int) -> str:
    return f"{run + 1}-{row + 1}"


def letter(position: int) -> str:
    """Name a position as spreadsheets name columns; -1 has no name.

    Examples
    --------
    >>> letter(0), letter(26)
    ('A', 'AA')
    """
    return "" if position < 0 else letter(position // 26 - 1) + chr(ord("A") + position % 26)


def instances_with_solutions(contents: Contents) -> list[int]:
    """Return the instances that have runs, with those that the winner was used on."""
    return sorted({run.instance for run in contents.runs})


def all_points(contents: Contents, runs: Sequence[int]) -> SolutionSet:
    """Return the feasible points of some runs, dominated or not."""
    width = len(objectives_of(contents))
    points, rows, numbers = [np.empty((0, width))], [np.empty(0, np.int64)], [0]
    for number in runs:
        outcome = contents.runs[number].outcome
        if (
            outcome.feasible
            and not outcome.stopped
            and (values := _values(outcome)).shape[1] == width
        ):
            rows.append(outcome.scored_rows())
            points.append(values if outcome.violations is None else values[rows[-1]])
            numbers.append(number)
    owners = np.repeat(numbers, list(map(len, rows)))
    return SolutionSet(contents, np.concatenate(points), owners, np.concatenate(rows))


def best_solutions(contents: Contents, instance: int | None) -> SolutionSet:
    """Return an instance's feasible, nondominated points, the most preferred first.

    Of equal points one is listed: a kept one, or else the first that has a solution.
    """
    found = all_points(contents, [k for k, r in enumerate(contents.runs) if r.instance == instance])
    if instance is None or not len(found):
        return found
    signs = np.array([-1.0 if each.maximise else 1.0 for each in found.objectives])
    if len(signs) == 1:
        found = found.take((costs := found.points[:, 0] * signs) == costs.min())
    else:
        found = found.take(moocore.is_nondominated(found.points * signs, keep_weakly=True))
    claims = np.array([run.outcome.solutions is None for run in contents.runs], int)[found.runs]
    for each in contents.header.kept:
        claims[(found.runs == each.run) & (found.rows == each.row)] = -1
    found = found.take(np.lexsort((claims, *(found.points * signs).T[::-1])))
    found = found.take(np.append(True, (found.points[1:] != found.points[:-1]).any(axis=1)))
    if len(found) == 1:
        return found
    return found.take(np.lexsort((-_scores(found, instance, signs), _past_limit(found, instance))))


def solutions_at(contents: Contents, places: Sequence[tuple[int, int]]) -> SolutionSet:
    """Return the points at some (run, row) places."""
    points = [_values(contents.runs[run].outcome)[row] for run, row in places]
    runs, rows = np.array(places, np.int64).reshape(-1, 2).T
    width = len(objectives_of(contents))
    return SolutionSet(contents, np.reshape(points, (-1, width)), runs, rows)


def kept_solutions(contents: Contents) -> SolutionSet:
    return solutions_at(contents, [(each.run, each.row) for each in contents.header.kept])


def find_solution(contents: Contents, name: str) -> tuple[int, int]:
    """Return the run and row of a feasible point, given its id or its letter among the kept."""
    for position, each in enumerate(contents.header.kept):
        if name.upper() == letter(position):
            return each.run, each.row
    first, _, second = name.partition("-")
    if first.isdecimal() and second.isdecimal() and len(name) < 40:
        run, row = int(first) - 1, int(second) - 1
        if 0 <= run < len(contents.runs) and row in all_points(contents, [run]).rows.tolist():
            return run, row
    problem = f"it has no feasible solution {name!r}. Give an id that `solutions` lists, like 12-3."
    raise InputError.at(contents.path, None, problem)


def nearest(points: Floats, at: Sequence[float], reach: Sequence[float]) -> int | None:
    """Return the position of the point nearest to `at`, if any is within `reach` on its axes."""
    distances = (((points - at) / np.abs(reach)) ** 2).sum(axis=1)
    return int(distances.argmin()) if distances.min(initial=np.inf) <= 1 else None


def _values(outcome: Outcome) -> Floats:
    """Return the objective values of each of an outcome's rows."""
    if len(outcome.front):
        return outcome.front
    if len(outcome.trace):
        return outcome.trace[:, 1:]
    return np.empty((0, 0)) if outcome.cost is None else np.array([[outcome.cost]])


def _past_limit(found: SolutionSet, instance: int) -> Flags:
    """Return which points break a stated limit. The score alone forgives a small excess."""
    contents = found.contents
    said = contents.scoring.in_force().statement
    if not said or not said.limits or said.instance != instance:
        return np.zeros(len(found), bool)
    limits = zip(found.objectives, said.limits[contents.over_time :], strict=True)
    return ~found.accepted({each.name: limit for each, limit in limits if limit is not None})


def _scores(found: SolutionSet, instance: int, signs: Floats) -> Floats:
    """Score each point as a front of its own."""
    points = found.points
    unit = (points * signs - (points * signs).min(axis=0)) / np.maximum(np.ptp(points, 0), 1e-300)
    if found.contents.over_time and not found.contents.scoring.steers:
        volumes: Floats = np.prod(1.1 - unit, axis=1)
        return volumes
    if found.contents.over_time:  # When a plan was found does not matter, so all start together.
        points = np.column_stack((np.zeros(len(points)), points))
    metric = front_metric_of(found.contents)
    if not metric.boxes.has_points(instance):
        metric.boxes.observe(instance, points)
    if found.contents.scoring.steers and isinstance(metric.model, BeliefModel):
        # For someone who wants the ends, one point's regret is least in the middle.
        focus = metric.model.weights(instance)[0][1]
        if focus.is_split():
            return focus.density(points)
    scored = np.linspace(0, len(points) - 1, min(len(points), MOST_SCORED)).round().astype(int)
    scores = metric.model.utility(instance, list(points[scored, None]))
    if len(scored) == len(points):
        return scores
    from scipy.spatial import KDTree

    borrowed: Floats = scores[KDTree(unit[scored]).query(unit)[1]]
    return borrowed
