"""How likely each answer is under each hypothesis."""

import numpy as np
from scipy.special import expit

from frontrace.arrays import Floats

SLIP = 0.08
"""The chance that an answer is the opposite of what was meant."""

# A lead is clear from this size, plus this share of the two sides' regrets.
_CLEAR, _RELATIVE = 0.003, 0.015
# "Neither" means a lead within about this many times as much.
_INDIFFERENCE = 8
_AREA_MARGIN, _ELSEWHERE = 0.05, 0.03


def _lead(left: Floats, right: Floats) -> Floats:
    lead: Floats = (right - left) / (_CLEAR + _RELATIVE * (np.abs(left) + np.abs(right)))
    return lead


def chance_of_left(left: Floats, right: Floats, slip: float = SLIP) -> Floats:
    """Return the chance that left is chosen, given the two sides' mean regrets."""
    chance: Floats = slip + (1 - 2 * slip) * expit(_lead(left, right))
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
