"""Rare disasters in iterated racing.

A configuration has too few runs to show one run in twenty going wrong, so a race prefers the lucky.
The runs of all configurations together can show which settings are exposed.
"""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from frontrace.arrays import Floats
from frontrace.configurators.guided.evidence import best_scale, medians
from frontrace.configurators.guided.features import Encoder
from frontrace.configurators.guided.risks import DARED
from frontrace.configurators.guided.steps import Step, rare_steps
from frontrace.configurators.scoreboard import Scoreboard
from frontrace.metrics import adjusted_means
from frontrace.spaces import Space, Values

# A disaster lies above what is usual for its configuration and entry by this many median deviations
# on the costs' best scale, this many in plain cost, and this share of what the worst one does.
_FAR, _LARGE, _MATERIAL = 8, 30, 0.1
# The probabilities from which it is looked into, and from which it counts, that some are spared.
_SUSPECTED, _BELIEVED = 0.05, 0.8
_FEWEST_RUNS = 3
# A configuration is hopeless if it usually trails by this many times the best cost, unless it is
# among this share of the best.
_HOPELESS, _ALWAYS = 4, 0.5


class Disasters:
    """What a scoreboard's runs say so far.

    Attributes
    ----------
    believed
        Whether disasters spare some settings, beyond reasonable doubt.
    """

    def __init__(self, space: Space, board: Scoreboard) -> None:
        self._space, self._steps = space, list[Step]()
        self._members = [] if board.settings.by_ranks else _contenders(board)
        if self._members:
            self._find(board)
        self._belief = sum(step.probability for step in self._steps)
        self.believed = self._belief > _BELIEVED

    def surcharges(self, members: Sequence[Values]) -> Floats:
        """Return what disasters are believed to add to some mean costs."""
        return self._risks(members) if self.believed else np.zeros(len(members))

    def refuge(self, leader: Values) -> Values | None:
        """Return a configuration that beats the leader, if it is spared as it seems to be."""
        if self._belief < _SUSPECTED or leader not in self._members:
            return None
        own, risks = self._members.index(leader), self._risks(self._members)
        means = np.where(risks < risks[own] / 2, self._typical + risks, np.inf)
        best = int(means.argmin())
        return self._members[best] if means[best] < self._typical[own] + risks[own] else None

    def _find(self, board: Scoreboard) -> None:
        members, groups, costs = board.all_costs(self._members)
        failed, costs = np.isinf(costs), board.priced(costs)
        scale = best_scale(costs, groups)
        scaled = scale(costs)
        own = medians(scaled - medians(scaled, groups), members)
        level = own + medians(scaled - own, groups)
        # On an entry with few runs, a disaster raises the median itself.
        level = np.where(failed, np.minimum(level, medians(scaled, members)), level)
        usual = scale.undo(level)
        gaps, excess = scaled - level, costs - usual
        struck = gaps > _FAR * np.median(np.abs(gaps))
        struck &= excess > max(_MATERIAL * excess.max(), _LARGE * np.median(np.abs(excess)))
        if struck.any() and not struck.all():
            self._typical = adjusted_means(members, groups, np.where(struck, usual, costs))
            positions = self._positions(self._members)[members]
            self._steps = rare_steps(positions, groups, excess * struck, struck)

    def _positions(self, members: Sequence[Values]) -> Floats:
        return Encoder(self._space)(np.array(list(map(self._space.to_unit, members)))).positions

    def _risks(self, members: Sequence[Values]) -> Floats:
        """Return what disasters add to some mean costs, given that they spare some settings."""
        positions = self._positions(members)
        parts = [
            step.probability * step.excess * np.interp(step.chance(positions), (DARED, 1), (0, 1))
            for step in self._steps
        ]
        risks: Floats = np.sum(parts, axis=0) / self._belief
        return risks


def _contenders(board: Scoreboard) -> list[Values]:
    """Leave out the hopeless. Their costs swing wildly, which says nothing of the good ones'."""
    tried = [v for v, runs in board.outcomes.items() if len(runs) >= _FEWEST_RUNS]
    if not (tried := [v for v in tried if board.mean_cost(v) is not None]):
        return []
    members, groups, costs = board.all_costs(tried)
    costs, best = board.priced(costs), np.full(groups.max() + 1, np.inf)
    np.minimum.at(best, groups, costs)
    gaps, far = np.empty((2, len(tried)))
    gaps[members] = medians(costs - best[groups], members)
    far[members] = _HOPELESS * medians(np.abs(best[groups]), members)
    return list(compress(tried, gaps <= np.maximum(far, np.quantile(gaps, _ALWAYS))))
