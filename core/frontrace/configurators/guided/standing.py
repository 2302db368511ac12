"""Who leads a guided race: its own runs and the model's opinion together decide."""

import numpy as np

from frontrace.arrays import Flags, Floats
from frontrace.configurators.elimination import choose_test, judge
from frontrace.configurators.scoreboard import Scoreboard

# The model has seen the race's runs too, so they only settle what it finds nearly equal.
_MODEL_RUNS = 400


def standing(
    board: Scoreboard, costs: Floats, capped: Flags, expected: Floats | None, excess: Floats
) -> tuple[list[int], dict[int, str]]:
    """Return the survivors, best first, and why each of the others is out.

    The model can order those that the race's test cannot tell apart, but never save a loser.

    Parameters
    ----------
    costs
        Shape (entries, members), with infinity for a failure.
    capped
        The costs that are only limits. They count as twice the highest on their entry.
    expected
        The model's scores in units of a run's noise, or None to go by mean cost alone.
    excess
        What each member's rare disasters add to its mean, which so short a race may not show.
    """
    (entries, size), settings = costs.shape, board.settings
    good = np.isfinite(costs)
    reasons = {int(k): "Failed on every run." for k in np.flatnonzero(~good.any(axis=0))}
    if len(reasons) == size:
        return [], reasons
    if (good & ~capped).any():
        stopped = np.flatnonzero(capped.all(axis=0)).tolist()
        reasons |= dict.fromkeys(stopped, "Too slow to finish any run.")
    highest = np.where(good, costs, 0).max(axis=1, keepdims=True)
    finite = board.priced(np.where(capped, 2 * highest, costs))
    merit = finite.mean(axis=0)
    if expected is not None and not np.isnan(expected).any():
        finite = finite + excess
        gaps = finite - finite.mean(axis=1, keepdims=True)
        noise = 1.5 * np.abs(gaps - gaps.mean(axis=0)).mean() or np.abs(gaps).max() / 1e6 or 1
        merit = gaps.sum(axis=0) / noise + _MODEL_RUNS * expected
        if size > 1 and entries >= settings.first_test:
            test = judge(finite, choose_test(settings, costs), settings.confidence)
            reasons = test.reasons(entries) | reasons
    order = [int(k) for k in np.argsort(merit, kind="stable")]
    survivors = [k for k in order if k not in reasons]
    return survivors, reasons
