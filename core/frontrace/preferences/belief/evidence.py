"""How likely each answer is under each hypothesis, and what another answer is worth."""

import numpy as np
from scipy.special import expit, xlogy

from frontrace.arrays import Floats

SLIP = 0.06
"""The chance that an answer is the opposite of what was meant."""

# A lead is clear from this size, plus this share of the two sides' regrets.
_CLEAR, _RELATIVE = 0.006, 0.04
# "Neither" means a lead within about this many times as much.
_INDIFFERENCE = 3
_AREA_MARGIN, _ELSEWHERE = 0.05, 0.03


def _lead(left: Floats, right: Floats) -> Floats:
    return (right - left) / (_CLEAR + _RELATIVE * (np.abs(left) + np.abs(right)))


def chance_of_left(left: Floats, right: Floats) -> Floats:
    """Return the chance that left is chosen, given the two sides' mean regrets."""
    chance: Floats = SLIP + (1 - 2 * SLIP) * expit(_lead(left, right))
    return chance


def likelihood(side: str, left: Floats, right: Floats) -> Floats:
    if side == "neither":
        return SLIP + (1 - 2 * SLIP) * np.exp(-((_lead(left, right) / _INDIFFERENCE) ** 2) / 2)
    return chance_of_left(left, right) if side == "left" else chance_of_left(right, left)


def marked(favourites: Floats, corners: Floats) -> Floats:
    """Return how likely each criterion is to mark an area, given its best point.

    The area counts at any depth behind the front, since the runs on show may lie far from it.
    """
    low, high = corners.min(axis=0), corners.max(axis=0)
    gap = np.maximum((low - favourites).max(axis=1) - (high - favourites).min(axis=1), 0)
    chance: Floats = _ELSEWHERE + np.exp(-((gap / _AREA_MARGIN) ** 2) / 2)
    return chance


def worth(belief: Floats, left: Floats, right: Floats, winners: Floats) -> tuple[Floats, Floats]:
    """Return the regret that each question is expected to remove, and the bits that it gives.

    This is the value of information of a choice (Viappiani and Boutilier 2010).

    Parameters
    ----------
    left, right
        The sides' regrets, shape (questions, hypotheses).
    winners
        Those of the configurations that could be recommended afterwards.
    """
    chances = chance_of_left(left, right)
    if_left, now = (chances * belief) @ winners.T, winners @ belief
    gain = now.min() - if_left.min(axis=1) - (now - if_left).min(axis=1)
    return np.maximum(gain, 0), _entropy(chances @ belief) - _entropy(chances) @ belief


def _entropy(chance: Floats) -> Floats:
    bits: Floats = -(xlogy(chance, chance) + xlogy(1 - chance, 1 - chance)) / np.log(2)
    return bits
