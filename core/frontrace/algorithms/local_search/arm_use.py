"""Which arm a controlled search played when: a summary short enough for a run's log."""

import re
from collections.abc import Sequence

import numpy as np

from frontrace.algorithms.local_search.control import ARMS
from frontrace.arrays import Floats

BINS = 50
_LINE = re.compile(
    rf"^arm (\w+), [0-9]+ descents, % of each bin:((?: [0-9]{{1,3}}){{{BINS}}})\s*$", re.M
)


def format_arm_use(plays: Sequence[tuple[str, int]]) -> str:
    """Return a line for each arm, with its share of the evaluations in 50 equal bins.

    Parameters
    ----------
    plays
        Each descent's arm, and the evaluations spent by its end.
    """
    ends = np.array([0, *(end for _, end in plays)])
    edges = np.linspace(0, ends[-1], BINS + 1)
    lines = []
    for arm in ARMS:
        mine = np.array([played == arm for played, _ in plays])
        total = np.interp(edges, ends, [0, *np.cumsum(np.diff(ends) * mine)])
        shares = " ".join(str(round(share)) for share in 100 * np.diff(total) / edges[1])
        lines.append(f"arm {arm}, {mine.sum()} descents, % of each bin: {shares}\n")
    return "".join(lines)


def read_arm_use(log: str) -> dict[str, Floats]:
    """Return each arm's share, from 0 to 1, of 50 equal parts of a run; empty for other logs."""
    found = {arm: np.array(shares.split(), float) for arm, shares in _LINE.findall(log)}
    if tuple(found) != ARMS:
        return {}
    total = np.maximum(sum(found.values()), 1)  # Rounding leaves it near 100.
    return {arm: shares / total for arm, shares in found.items()}
