"""Whether a difference is more than noise: the permutation test of Fonseca et al. (2005)."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from frontrace.arrays import Integers
from frontrace.attainment.cells import Lanes, Progress
from frontrace.errors import InputError

MAX_PERMUTATIONS = 1_000_000
_BATCH = 1024


@dataclass(frozen=True, slots=True)
class NoiseTest:
    """The outcome of permuting the runs between the sides, with the statistic max |Δ|.

    Attributes
    ----------
    p_value
        The share of labellings, the true one included, whose statistic is at least `statistic`.
    critical
        The statistic's 95% quantile. Differences strictly larger are beyond noise, and there are
        some exactly when `p_value` is at most 0.05.
    statistic
        max |Δ| under the true labelling.
    sampled
        Whether the maximum was taken over a sample of points, as with three or more objectives.
    """

    p_value: float
    critical: float
    statistic: float
    sampled: bool = False


def check_test(permutations: int, seed: int) -> None:
    """Refuse settings that a test cannot run with."""
    if not isinstance(permutations, int | np.integer) or not 1 <= permutations <= MAX_PERMUTATIONS:
        raise InputError(f"Use 1 to {MAX_PERMUTATIONS:,} permutations, not {permutations}.")
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"The seed is {seed}. Give a whole number from 0 up.")


def permutation_test(
    extremes: Callable[[Lanes, Progress], tuple[Lanes, Lanes]],
    weights: Integers,
    permutations: int,
    seed: int,
    progress: Progress | None,
) -> tuple[float, int, int]:
    """Return the p-value, and the critical and observed max |Σ weights|.

    `extremes` gives the least and greatest sum for each column of shuffled `weights`.
    """
    random = np.random.default_rng(seed)
    statistics = np.empty(permutations + 1, dtype=np.int32)
    for start in range(0, len(statistics), _BATCH):
        lanes = min(_BATCH, len(statistics) - start)
        table = np.empty((len(weights), lanes), dtype=np.int32)
        for lane in range(lanes):
            table[:, lane] = random.permutation(weights) if start + lane else weights

        def report(done: int, total: int, start: int = start, lanes: int = lanes) -> None:
            if progress:
                progress(start + (lanes - 1) * done // total, permutations)

        least, greatest = extremes(table, report)
        statistics[start : start + lanes] = np.maximum(-least, greatest)
    if progress:
        progress(permutations, permutations)
    observed = int(statistics[0])
    critical = int(np.sort(statistics)[math.ceil(len(statistics) * 19 / 20) - 1])
    return float(np.mean(statistics >= observed)), critical, observed
