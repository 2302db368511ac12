"""What some runs amount to as evidence: their failures, time-outs and mere repeats."""

from collections.abc import Iterable, Sequence

import numpy as np

from frontrace.metrics import timed_out
from frontrace.runs import Outcome
from frontrace.scenarios import TuningSettings
from frontrace.storage import Contents, Purpose, Run

TALLY = ("runs", "failed", "timed out")


def tally(contents: Contents, runs: Sequence[Run]) -> tuple[int, int, int]:
    """Count the runs, those that failed, and those that were killed or reached the cut-off."""
    failed = sum(run.outcome.failed for run in runs)
    settings = contents.scenario.tuning if contents.scenario else TuningSettings()
    return len(runs), failed, sum(timed_out(run.outcome, settings) for run in runs)


class Tally:
    """The columns of `tally` for a table, and "feasible" too if the archive has constraints."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self.constrained = any(run.outcome.violations is not None for run in contents.runs)
        self.titles = (*TALLY, "feasible") if self.constrained else TALLY

    def of(self, runs: Sequence[Run]) -> tuple[int, ...]:
        counts = tally(self._contents, runs)
        return (*counts, count_feasible(runs)) if self.constrained else counts


def count_feasible(runs: Iterable[Run]) -> int:
    """Count the runs that found a feasible solution."""
    return sum(run.outcome.feasible for run in runs)


def infeasible_winner(contents: Contents) -> str:
    """Say so if some of the winner's runs found nothing feasible; "" otherwise."""
    best = contents.elites[0] if contents.elites else None
    runs = [run for run in contents.runs if run.configuration == best]
    if not any(run.outcome.infeasible for run in runs):
        return ""
    if found := count_feasible(runs):
        return f"The winner found a feasible solution in {found:,} of its {len(runs):,} runs."
    return "The winner found nothing feasible in any run. It only came nearest to the constraints."


def are_unseen(contents: Contents, instances: Iterable[int]) -> bool:
    """Whether no tuning run was made on any of some instances, under whatever name."""
    scenario, same = contents.scenario, dict[str, object]()
    for each in (*scenario.instances, *scenario.test_instances) if scenario else ():
        literal = scenario and scenario.instance_literals.get(each.name)
        same[each.name] = literal or repr(" ".join(each.words))
    tuned = {r.instance for r in contents.runs if r.stage >= 0 or r.purpose is Purpose.INHERITED}
    seen, asked = (
        {same.get(contents.instances[k], k) for k in numbers} for numbers in (tuned, instances)
    )
    return seen.isdisjoint(asked)


def numbered(contents: Contents, numbers: Iterable[int]) -> list[Run]:
    return [contents.runs[number] for number in numbers]


def without_repeats(*sides: Sequence[Run]) -> list[Sequence[Run]]:
    """Return the sides; or if the seed never changed a result, their first run on each instance."""
    kept: list[Sequence[Run]] = []
    for side in sides:
        first: dict[int, Run] = {}
        if not all(_alike(first.setdefault(r.instance, r).outcome, r.outcome) for r in side):
            return list(sides)
        kept.append(list(first.values()))
    return kept


def _alike(first: Outcome, second: Outcome) -> bool:
    return (
        (first.status, first.cost) == (second.status, second.cost)
        and first.least_violation == second.least_violation
        and np.array_equal(first.front, second.front)
        and np.array_equal(first.trace, second.trace)
    )


def stored_by(contents: Contents, runs: Iterable[Run]) -> int:
    """Return how many runs the archive held once it had these.

    Figures that are scaled by that many stay as they are, whatever is run later.
    """
    wanted = set(runs)
    return max((count for count, run in enumerate(contents.runs, 1) if run in wanted), default=0)


def validated_by(contents: Contents, runs: Sequence[Run]) -> int:
    """Return `stored_by` for some runs and their rivals', so that all are on one scale."""
    entries = {(run.instance, run.seed) for run in runs if run.purpose is not Purpose.IMPORTED}
    beside = (r for r in contents.runs_for(Purpose.VALIDATION) if (r.instance, r.seed) in entries)
    return stored_by(contents, [*runs, *beside])
