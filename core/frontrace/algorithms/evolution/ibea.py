"""Survival in IBEA (Zitzler and Künzli 2004), with the additive ε-indicator I.

A member x has the loss Σ exp(−I(y, x) / κ) over all other members y. Objectives are scaled to
a range of 1, so the largest |I| is 1 and needs no further scaling. Small κ would overflow, so a
loss is held as exp(shift) × total.
"""

import math

import numpy as np

from frontrace.algorithms.evolution.scaling import per_range
from frontrace.arrays import Flags, Floats, Integers
from frontrace.compiled import kernel

# A total starts at 1 or more. Below this, subtraction has cost it too many digits.
_WORN = 1e-4
# A term with a smaller exponent cannot change a total.
_NEGLIGIBLE = -46.0


def survive(values: Floats, size: int, kappa: float) -> tuple[Integers, Floats]:
    """Return the `size` rows of minimised objectives that survive, and each row's log loss."""
    alive = np.ones(len(values), dtype=np.bool_)
    fitness = _drop_worst(per_range(values) / kappa, alive, size)
    return np.flatnonzero(alive), fitness


@kernel
def _drop_worst(scaled: Floats, alive: Flags, size: int) -> Floats:
    n = len(scaled)
    shift, total, fitness, scratch = np.empty(n), np.empty(n), np.empty(n), np.empty(n)
    for x in range(n):
        shift[x], total[x] = _loss(scaled, alive, x, scratch)
        fitness[x] = shift[x] + math.log(total[x])
    for _ in range(n - size):
        worst = -1
        for x in range(n):
            if alive[x] and (worst < 0 or fitness[x] > fitness[worst]):
                worst = x
        alive[worst] = False
        for x in range(n):
            exponent = _exponent(scaled, worst, x) - shift[x]
            if alive[x] and exponent > _NEGLIGIBLE:
                total[x] -= math.exp(exponent)
                if total[x] < _WORN:
                    shift[x], total[x] = _loss(scaled, alive, x, scratch)
                fitness[x] = shift[x] + math.log(total[x])
    return fitness


@kernel
def _loss(scaled: Floats, alive: Flags, x: int, exponents: Floats) -> tuple[float, float]:
    shift, total = -np.inf, 0.0
    for y in range(len(scaled)):
        exponents[y] = _exponent(scaled, y, x) if alive[y] and y != x else -np.inf
        shift = max(shift, exponents[y])
    for y in range(len(scaled)):
        if exponents[y] > shift + _NEGLIGIBLE:
            total += math.exp(exponents[y] - shift)
    return shift, max(total, 1.0)  # A lone member has no terms.


@kernel
def _exponent(scaled: Floats, y: int, x: int) -> float:
    least = np.inf
    for k in range(scaled.shape[1]):
        least = min(least, scaled[x, k] - scaled[y, k])
    return least
