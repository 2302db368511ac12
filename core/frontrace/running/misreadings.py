"""Signs that a target's output is not scored as it was meant, each put in a sentence."""

from collections.abc import Sequence

import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment import signs
from frontrace.objectives import Objective
from frontrace.runs import Outcome

_FEW_LINES = 3  # Among so few, a real point can equal the counts by chance.
_LOG_REMEDY = "Start such a line with #, or print it on standard error."


def out_of_bounds(
    outcomes: Sequence[Outcome], objectives: Sequence[Objective], horizon: float | None
) -> str:
    """Say which bound leaves nothing of these successful runs to score; "" if none does."""
    if horizon is not None and (traces := [t for o in outcomes if len(t := o.feasible_trace)]):
        lines = np.concatenate(traces)
        if (first := lines[lines[:, 0].argmin()])[0] > horizon:
            return (
                f"Every line comes after the horizon, {horizon:g}; the earliest is "
                f"{_shown(first)}. Give the horizon in the units that the target prints."
            )
    if not (tables := [table for outcome in outcomes if len(table := _table(outcome))]):
        return ""
    lines = np.concatenate(tables)
    factors = signs([objective.maximise for objective in objectives])
    points = lines[:, -len(objectives) :] * factors
    ref, ideal = np.array([(o.ref, o.ideal) for o in objectives], float).T * factors
    beyond = points >= ref
    if beyond.any(axis=1).all():
        k = beyond.sum(axis=0).argmax()
        return (
            f"Every point lies beyond the reference point: {objectives[k].name} has ref = "
            f"{objectives[k].ref:g}, and its best line is {_shown(lines[points[:, k].argmin()])}. "
            "Move ref, or leave it out."
        )
    if (points <= ideal).all():
        return f"Every point, such as {_shown(lines[0])}, reaches the ideal. Leave ideal out."
    return ""


def masking_line(outcomes: Sequence[Outcome], objectives: Sequence[Objective]) -> str:
    """Name a line that hides how some successful runs on one instance differ; "" if none does."""
    tables = [table for outcome in outcomes if len(table := _table(outcome))]
    if all(np.array_equal(table, tables[0]) for table in tables):
        return ""
    common = set.intersection(*({*map(tuple, table.tolist())} for table in tables))
    factors = signs([objective.maximise for objective in objectives])
    best = (np.concatenate(tables)[:, -len(factors) :] * factors).min(axis=0)
    for line in np.array(sorted(common)):
        if (line[-len(factors) :] * factors <= best).all():
            return (
                f"Every run gives the line {_shown(line)}, and no other point improves on it. "
                f"It may be a header or part of a log. {_LOG_REMEDY}"
            )
    return ""


def stray_line(outcomes: Sequence[Outcome], objectives: Sequence[Objective]) -> str:
    """Name a first or last line that in each of these successful runs is not like a point."""
    tables = [_table(outcome) for outcome in outcomes]
    if not tables or not all(len(table) > 1 for table in tables):
        return ""
    if all(len(t) > _FEW_LINES and sorted(t[0]) == sorted(t[1:].shape) for t in tables):
        return f"The line {_shown(tables[0][0])} counts the rows and columns. {_LOG_REMEDY}"
    factors = signs([objective.maximise for objective in objectives])
    for row in (0, -1) if len(outcomes[0].front) else (0,):  # A trace should end with its best.
        if all(_stands_out(table[:, -len(factors) :] * factors, row) for table in tables):
            return (
                f"The line {_shown(tables[0][row])} beats every point beside it, and holds a whole "
                f"number where they have fractions, so it is no result. {_LOG_REMEDY}"
            )
    return ""


def _stands_out(points: Floats, row: int) -> bool:
    point, others = points[row], np.delete(points, row, axis=0)
    counts = (point % 1 == 0) & (point != 0) & (others % 1 != 0).any(axis=0)
    return len(others) > 1 and bool((point < others).all() and counts.any())


def _table(outcome: Outcome) -> Floats:
    return outcome.feasible_front if len(outcome.front) else outcome.feasible_trace


def _shown(line: Floats) -> str:
    return repr(" ".join(f"{value:.12g}" for value in line))
