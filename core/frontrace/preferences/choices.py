"""How several choices combine, and whether they agree."""

import numpy as np

from frontrace.arrays import Floats
from frontrace.preferences.preference import Preference

CONTRADICTORY = 0.5
"""Warn from this `contradiction` up: most of one choice's weight is where the other said no."""


def recency_weights(n: int) -> Floats:
    """Return weights for `n` choices, oldest first, each half the next and summing to 1."""
    weights = 0.5 ** np.arange(n - 1, -1, -1.0)
    return weights / weights.sum() if n else weights


def contradiction(a: Preference, b: Preference) -> float:
    """Return how far two choices on one instance contradict each other, from 0 to 1.

    This is the fraction of one choice's weight that lies where the side that the other rejected
    leads by 0.2 or more, taken whichever way round is larger. Opposite sides of one pair give 1,
    and the same side twice gives 0. It is estimated from a fixed sample of points.
    """
    return max(a.share_rejected_by(b), b.share_rejected_by(a))
