"""Crossover and mutation.

Each operator changes `children`, shape (n, variables), in place. Variable j stays between 0 and
`upper[j]`. Crossovers mate rows 0 and 1, 2 and 3, and so on, each pair with some probability.
"""

import math

import numpy as np
from numpy.random import Generator

from frontrace.arrays import Flags, Floats
from frontrace.compiled import kernel


@kernel
def simulated_binary_crossover(
    children: Floats, upper: Floats, probability: float, index: int, rng: Generator
) -> None:
    """Deb and Agrawal's SBX, in its bounded form. A larger index keeps children nearer home."""
    for i in range(0, len(children) - 1, 2):
        if rng.random() >= probability:
            continue
        for j in range(len(upper)):
            low = min(children[i, j], children[i + 1, j])
            high = max(children[i, j], children[i + 1, j])
            coins = rng.random()  # Whether this variable crosses, and which child gets which side.
            if coins >= 0.5 or high - low < 1e-14:
                continue
            middle, half, draw = (low + high) / 2, (high - low) / 2, rng.random()
            # Each side's distribution is cut off at its bound. Mostly, both bounds are too far
            # away to matter.
            left = draw * (2 - _power(half / middle, index + 1))
            right = draw * (2 - _power(half / (upper[j] - middle), index + 1))
            spread = _spread(left, index)
            below = middle - half * spread
            above = middle + half * (spread if abs(right - left) < 1e-9 else _spread(right, index))
            side = int(coins < 0.25)
            children[i + side, j] = max(below, 0.0)
            children[i + 1 - side, j] = min(above, upper[j])


@kernel
def _power(base: float, exponent: int) -> float:
    result = 1.0
    while exponent:
        result *= base if exponent & 1 else 1.0
        base, exponent = base * base, exponent >> 1
    return result


@kernel
def _spread(mass: float, index: int) -> float:
    """Return the quantile of SBX's spread factor at `mass` / 2."""
    exponent = math.log(min(mass, 2 - mass)) / (index + 1)
    return math.exp(math.copysign(exponent, mass - 1))


@kernel
def polynomial_mutation(
    children: Floats,
    upper: Floats,
    per_child: float,
    per_variable: float,
    index: int,
    rng: Generator,
) -> None:
    """Deb and Goyal's mutation, in its bounded form. A larger index makes smaller steps."""
    if per_variable == 0:
        return
    mean_gap = -1 / math.log1p(-per_variable)  # Skipping ahead saves a draw for each variable.
    for i in range(len(children)):
        if rng.random() >= per_child:
            continue
        position = mean_gap * rng.standard_exponential()
        while position < len(upper):
            j = int(position)
            position = j + 1 + mean_gap * rng.standard_exponential()
            place, draw = children[i, j] / upper[j], 2 * rng.random()
            sign, behind, draw = (-1, 1 - place, draw) if draw <= 1 else (1, place, 2 - draw)
            step = 1 - (draw + (1 - draw) * behind ** (index + 1)) ** (1 / (index + 1))
            children[i, j] = upper[j] * min(max(place + sign * step, 0.0), 1.0)


def uniform_crossover(children: Floats, probability: float, rng: Generator) -> None:
    _exchange(children, rng.random(children[1::2].shape) < 0.5, probability, rng)


def one_point_crossover(children: Floats, probability: float, rng: Generator) -> None:
    pairs, variables = children[1::2].shape
    cuts = rng.integers(1, variables, (pairs, 1))
    _exchange(children, np.arange(variables) >= cuts, probability, rng)


def _exchange(children: Floats, where: Flags, probability: float, rng: Generator) -> None:
    where = where & (rng.random((len(where), 1)) < probability)
    first, second = children[0::2], children[1::2]
    first[:], second[:] = np.where(where, second, first), np.where(where, first, second)


def step_mutation(children: Floats, upper: Floats, per_variable: float, rng: Generator) -> None:
    """Add or subtract 1."""
    draws = rng.random(children.shape)
    children += draws < per_variable / 2
    children -= draws >= 1 - per_variable / 2
    children.clip(0, upper, out=children)


def reset_mutation(children: Floats, upper: Floats, per_variable: float, rng: Generator) -> None:
    """Draw a new whole number."""
    rows, columns = np.nonzero(rng.random(children.shape) < per_variable)
    children[rows, columns] = np.floor(rng.random(len(rows)) * (upper[columns] + 1))
