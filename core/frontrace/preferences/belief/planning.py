"""What a question is worth: the value of information (Viappiani and Boutilier 2010)."""

from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np
from scipy.special import xlogy

from frontrace.arrays import Flags, Floats
from frontrace.blas import one_thread
from frontrace.preferences.belief.evidence import SLIP, chance_of_left

Pairs = Collection[frozenset[int]]

USUAL_ANSWERS = 3
"""Questions are planned for this many answers in all, and after that one at a time."""

# The regret that a bit of information is taken to remove, through later questions.
_BIT = 0.02
_TIE_BREAK = 0.002
# Planning for as many slips as are believed in would spend questions on asking again.
_PLANNED_SLIP = SLIP / 2
_ROLLOUTS = 8


class Plan:
    """The questions between some configurations, any of which may be recommended afterwards.

    Parameters
    ----------
    regrets
        Shape (configurations, hypotheses).
    sides, barred
        The configurations' numbers, and the pairs of them not to ask about.

    Attributes
    ----------
    pairs
        The numbers of each question's sides.
    """

    def __init__(self, regrets: Floats, sides: Sequence[int], barred: Pairs = ()) -> None:
        rows = combinations(range(len(sides)), 2)
        kept = [(a, b) for a, b in rows if frozenset((sides[a], sides[b])) not in barred]
        self.pairs = [(sides[a], sides[b]) for a, b in kept]
        left, right = np.array(kept, int).reshape(-1, 2).T
        self._regrets = regrets
        self._chances = chance_of_left(regrets[left], regrets[right], _PLANNED_SLIP)
        self._noise = _entropy(self._chances)

    @one_thread()
    def gain(self, belief: Floats, answers: int) -> float:
        """Return the regret that the next few answers are expected to remove.

        One alone often removes none, since an all-rounder is best until the field has narrowed.
        """
        if not self.pairs:
            return 0.0
        regret, bits = self._after(belief)
        first, steps = int((regret - _BIT * bits).argmin()), max(2, USUAL_ANSWERS - answers)
        left = min(regret.min(), self._played_out(belief, first, steps - 1))
        return max(0.0, float((self._regrets @ belief).min() - left))

    @one_thread()
    def values(self, belief: Floats, answers: int, allowed: Flags) -> Floats:
        """Return the regret that each allowed question removes, with those that would follow it.

        Only the most promising are played out. The others have their own gain.
        """
        steps, now = USUAL_ANSWERS - answers, (self._regrets @ belief).min()
        regret, bits = self._after(belief)
        open_ = np.flatnonzero(allowed)
        greedy = (
            open_[np.argsort(key[open_])[:_ROLLOUTS]] for key in (regret - _BIT * bits, -bits)
        )
        for question in np.union1d(*greedy) if steps > 1 else ():
            regret[question] = self._played_out(belief, question, steps - 1)
        weight = _TIE_BREAK if steps > 0 else _BIT / 4
        return np.where(allowed, np.maximum(now - regret + weight * bits, 1e-12), 0)

    def _played_out(self, belief: Floats, question: int, steps: int) -> float:
        """Return the regret left after a question and `steps` more, times the belief's total."""
        total, chance = 0.0, self._chances[question]
        for branch in (belief * chance, belief * (1 - chance)):
            regret, bits = self._after(branch)
            following = int((regret - _BIT * bits).argmin())
            total += regret.min() if steps == 1 else self._played_out(branch, following, steps - 1)
        return total

    def _after(self, belief: Floats) -> tuple[Floats, Floats]:
        """Return the regret left after each question and the bits gained, times the total."""
        weighted, total = self._regrets * belief, belief.sum()
        if_left = weighted @ self._chances.T
        regret = if_left.min(axis=0) + (weighted.sum(axis=1)[:, None] - if_left).min(axis=0)
        return regret, total * _entropy(self._chances @ belief / total) - self._noise @ belief


def _entropy(chance: Floats) -> Floats:
    bits: Floats = -(xlogy(chance, chance) + xlogy(1 - chance, 1 - chance)) / np.log(2)
    return bits
