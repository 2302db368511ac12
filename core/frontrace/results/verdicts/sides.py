"""Who is compared with whom, on which runs, and who is ahead by the measure in force."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb

import numpy as np

from frontrace.metrics import LEVEL, Gain, RunCosts, holm, paired_gain, unpaired_gain
from frontrace.results.evidence import numbered, validated_by, without_repeats
from frontrace.results.ranking import standings
from frontrace.results.scoring import costs_of
from frontrace.results.validating import validation_runs
from frontrace.results.validation_result import Part
from frontrace.storage import Contents, Run

MOST_COMPARED = 30
_TITLES: dict[Part, str] = {
    "before": "the winner without answers",
    "own": "your settings",
    "chosen": "the side you chose",
    "first": "the first one tried",
}


@dataclass(frozen=True, eq=False)
class Side:
    """A configuration and the runs that speak for it. `title` names it inside a sentence."""

    configuration: int
    title: str
    runs: Sequence[Run]
    part: Part | None = None

    @cached_property
    def by_instance(self) -> dict[int, list[Run]]:
        groups: dict[int, list[Run]] = {}
        for run in self.runs:
            groups.setdefault(run.instance, []).append(run)
        return groups


@dataclass(frozen=True, eq=False)
class Field:
    """The winner and its rivals, the one that matters most first.

    Attributes
    ----------
    imported
        Whether the same runs both pick the winner and judge it, so that any pair might have been
        the one compared.
    """

    contents: Contents
    winner: Side
    rivals: tuple[Side, ...]
    costs: RunCosts
    imported: bool = False

    @property
    def sides(self) -> tuple[Side, ...]:
        return self.winner, *self.rivals

    @cached_property
    def comparisons(self) -> int:
        """How many comparisons a claim is corrected for."""
        return comb(len(self.contents.by_configuration), 2) if self.imported else 1

    @cached_property
    def cost(self) -> Mapping[Run, float]:
        runs = (run for side in self.sides for run in side.runs)
        return {run: self.costs.cost(run.instance, run.outcome, run.bound) for run in runs}

    def label(self, side: Side) -> str:
        """Return a side's part and name, for a legend or a table."""
        name = self.contents.name(side.configuration)
        return name if self.imported else f"{side.title.removeprefix('the ').capitalize()}: {name}"

    def shared(self, rival: Side) -> list[int]:
        """Return the instances on which both a rival and the winner have run."""
        return [k for k in self.winner.by_instance if k in rival.by_instance]

    def gain(self, old: Side, new: Side, instance: int | None = None) -> Gain:
        """Return the fall in mean cost from one side to another, on one instance or on all."""
        groups = [
            (old.by_instance[k], runs)
            for k, runs in new.by_instance.items()
            if k in old.by_instance and instance in (None, k)
        ]
        if not groups:
            return Gain(0.0)
        if not groups[1:] and not self.is_paired(old):
            return unpaired_gain(*([self.cost[run] for run in runs] for runs in groups[0]))
        pairs = [(self.cost[a], self.cost[b]) for g in groups for a, b in zip(*g, strict=False)]
        return paired_gain(*np.transpose(pairs))

    def is_paired(self, rival: Side) -> bool:
        runnable = self.contents.configurations[rival.configuration].values is not None
        return runnable and not self.imported

    @cached_property
    def leads(self) -> list[int]:
        """For each rival, 1 or -1 if the winner is ahead or behind beyond noise, and else 0."""
        if not self.imported:
            return [self.gain(rival, self.winner).sign for rival in self.rivals]
        gains = [self.gain(old, new) for new, old in combinations(self.sides, 2)]
        adjusted = holm(np.array([gain.p_value for gain in gains]))
        if len(gains) < self.comparisons:  # Holm's steps need every pair.
            adjusted = np.array([gain.p_value * self.comparisons for gain in gains])
        first = zip(gains[: len(self.rivals)], adjusted, strict=False)
        return [gain.sign if p < LEVEL else 0 for gain, p in first]


def validated_field(contents: Contents) -> Field | None:
    """Return the winner and its rivals with their validation runs, if there are any."""
    if not (found := validation_runs(contents)):
        return None
    (parts, made), best = found, contents.elites[0]
    counted = dict(zip(made, without_repeats(*made.values()), strict=True))
    rivals: dict[int, Side] = {}
    for part, title in _TITLES.items():
        spare = part == "chosen" and len(rivals) > 1
        if (c := parts.get(part, best)) != best and c not in rivals and not spare:
            rivals[c] = Side(c, title, counted[c], part)
    held = validated_by(contents, [run for runs in made.values() for run in runs])
    winner = Side(best, "the winner", counted[best])
    return Field(contents, winner, tuple(rivals.values()), costs_of(contents, runs=held))


def imported_field(contents: Contents) -> Field:
    """Return the best configurations of an archive that holds no tuning, with all their runs."""
    order = standings(contents).order(contents.scoring.strength)[:MOST_COMPARED]
    runs = without_repeats(*(numbered(contents, contents.by_configuration[c]) for c in order))
    winner, *rivals = (Side(c, contents.name(c), r) for c, r in zip(order, runs, strict=True))
    return Field(contents, winner, tuple(rivals), costs_of(contents), imported=True)
