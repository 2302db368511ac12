"""What a model of typical costs misses: regions whose mean is raised by failures or disasters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import ndtr

from frontrace.arrays import Floats
from frontrace.configurators.guided.edges import Edge
from frontrace.configurators.guided.evidence import Evidence, medians
from frontrace.configurators.guided.steps import Step, frequent_steps, rare_steps
from frontrace.metrics import outliers

# A disaster lies above its entry's usual cost by this many standard deviations on the model's
# scale, this many median deviations in plain cost, and this share of what the worst one does.
_FAR, _LARGE, _MATERIAL = 5, 30, 0.1
# The probabilities from which rare steps are looked into, and from which they count.
_SUSPECTED, _BELIEVED = 0.05, 0.75

DARED = 0.25
"""A smaller chance of being exposed costs nothing in a race, or far-fetched steps would decide."""


@dataclass(frozen=True, slots=True)
class Risks:
    """Steps in the mean cost, each with its height in the model's scores.

    Attributes
    ----------
    costly_groups
        Those whose usual cost is far above the others', the costliest first.
    """

    believed: Sequence[tuple[Step, float]] = ()
    suspected: Sequence[tuple[Step, float]] = ()
    costly_groups: Sequence[int] = ()

    @classmethod
    def find(
        cls,
        evidence: Evidence,
        positions: Floats,
        costs: Floats,
        expected: Floats,
        random: np.random.Generator,
    ) -> Self:
        """Compare the runs' `costs` with their members' `expected` typical scores."""
        scale, groups, places = evidence.scale, evidence.groups, positions[evidence.members]
        costs = evidence.levelled(costs, expected)
        usual = medians(costs, groups)
        gaps = scale(costs) - scale(usual)
        far = gaps > _FAR * max(1.5 * np.median(np.abs(gaps)), evidence.unit / 2)
        # What befalls a configuration that the model already finds poor says nothing of the rest.
        foreseen = (far | ~evidence.succeeded) & (expected[evidence.members] > evidence.failure / 2)
        costs = np.where(foreseen, usual, costs)
        excess = costs - usual
        far &= excess > max(_MATERIAL * excess.max(), _LARGE * np.median(np.abs(excess)))
        disasters = far | (~evidence.succeeded & ~foreseen)
        rare = rare_steps(places, groups, costs, disasters) if disasters.any() else []
        belief = sum(step.probability for step in rare)
        believed = rare if belief > _BELIEVED else []
        if believed:
            costs = np.where(disasters, np.minimum(usual, costs[~disasters].max()), costs)
        believed = [*believed, *frequent_steps(places, groups, costs, random)]
        levels = np.empty(groups.max() + 1)
        levels[groups] = usual
        suspected = rare if _SUSPECTED < belief <= _BELIEVED else []
        return cls(
            _measured(believed, evidence), _measured(suspected, evidence), outliers(levels).tolist()
        )

    def fenced(self, edges: Sequence[Edge], evidence: Evidence, usual: float, cost: float) -> Self:
        """Add edges beyond which runs fail, at some `cost`."""
        knots = np.linspace(-4, 4, 33)
        chances = np.append(0, ndtr(knots[1:]))
        steps = [
            Step(e.direction, knots - e.offset, chances, usual, e.chance * (cost - usual))
            for e in edges
        ]
        return replace(self, believed=[*self.believed, *_measured(steps, evidence)])

    def scores(self, positions: Floats) -> Floats:
        """Return what the steps are expected to add to some scores."""
        parts = (s.probability * height * s.chance(positions) for s, height in self.believed)
        return sum(parts, np.zeros(len(positions)))

    def costs(self, positions: Floats) -> Floats:
        """Return what the steps are expected to add to some mean costs."""
        chances = [s.probability * s.chance(positions) for s, _ in self.believed]
        exposed = np.reshape(chances, (-1, len(positions)))
        costs = np.array([s.excess for s, _ in self.believed]) @ exposed
        return np.where(exposed.sum(axis=0) > DARED, costs, 0)

    def draws(self, positions: Floats, count: int, random: np.random.Generator) -> Floats:
        """Return rows of plausible additions to some scores, in which each step has a sharp edge.

        Every other row takes a suspected step for real, so that runs on both sides settle it.
        """
        rows = np.zeros((count, len(positions)))
        for step, height in self.believed:
            rows += height * (step.probability * step.chance(positions) > random.random((count, 1)))
        odds = np.array([step.probability for step, _ in self.suspected])
        for row in rows[::2] if len(odds) else ():
            step, height = self.suspected[random.choice(len(odds), p=odds / odds.sum())]
            row += height * (step.chance(positions) > random.random())
        return rows


def _measured(steps: list[Step], evidence: Evidence) -> list[tuple[Step, float]]:
    ends = (evidence.scale(step.level + np.array([0, step.excess])) for step in steps)
    return [(s, float(np.ptp(e)) / evidence.unit) for s, e in zip(steps, ends, strict=True)]
