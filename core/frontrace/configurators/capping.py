"""Adaptive capping (Pérez Cáceres et al. 2017): stop a run once it cannot beat the elites."""

from collections.abc import Callable, Sequence

import numpy as np

from frontrace.arrays import Flags, Floats
from frontrace.configurators.protocol import Entry
from frontrace.configurators.scoreboard import Scoreboard, round_up
from frontrace.scenarios import Capping
from frontrace.spaces import Values

_AGGREGATES: dict[str, Callable[[Floats], np.floating]] = {
    "median": np.median,
    "mean": np.mean,
    "best": np.min,
    "worst": np.max,
}
_MARGIN = 1e-5


def bounds(
    board: Scoreboard,
    capping: Capping,
    elites: Sequence[Values],
    others: Sequence[Values],
    entries: Sequence[Entry],
) -> list[float | None]:
    """Return time limits for `others` on the last entry. The elites have run on all entries."""
    if not elites or board.bound is None:
        return [board.bound] * len(others)
    aggregate, slack = _AGGREGATES[capping.aggregate], board.settings.min_time
    times = np.array([[board.time_of(elite, entry) for entry in entries] for elite in elites])
    if capping.bound_type == "instance":
        limits = [float(aggregate(times[:, -1])) + slack] * len(others)
    else:
        pace = min(board.bound, float(aggregate(times.mean(axis=1))))
        spent = (sum(board.time_of(other, entry) for entry in entries[:-1]) for other in others)
        limits = [left if (left := len(entries) * pace + slack - s) > 0 else pace for s in spent]
    return [min(board.bound, round_up(limit, board.settings.bound_digits)) for limit in limits]


def within_reach(means: Floats, protected: Flags, capping: Capping, places: int) -> Flags:
    """Return whose mean cost is no worse than the protected elites', or else than the leaders'."""
    leaders = np.sort(means)[: places if len(means) > 2 else 1]
    standard = float(
        _AGGREGATES[capping.aggregate](means[protected] if protected.any() else leaders)
    )
    return means <= standard + _MARGIN
