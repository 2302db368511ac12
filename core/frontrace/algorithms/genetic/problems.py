"""The first instances of IOHprofiler's 25 PBO problems (Doerr et al. 2020), for the kernels."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, islice

import numpy as np

from frontrace.algorithms.genetic import kernels
from frontrace.algorithms.genetic.kernels import LABS, LEADING, ONES, TERMS, WORD, Problem
from frontrace.arrays import Floats, Integers
from frontrace.errors import InputError

_VARIANTS = ("dummy1", "dummy2", "neutrality", "epistasis", *(f"ruggedness{k}" for k in "123"))
PROBLEMS = (
    *("onemax", "leadingones", "linear"),
    *(base + variant for base in ("onemax", "leadingones") for variant in _VARIANTS),
    *("labs", "isingring", "isingtorus", "isingtriangular"),
    *("mis", "nqueens", "concatenatedtrap", "nklandscapes"),
)
"""In the order of their numbers, which start at 1."""

_UNKNOWN = 2**62
_MODULUS = 2**31 - 1
_Term = tuple[Sequence[int], Sequence[int]]
"""Some bits, and what each number of ones among them is worth."""


@dataclass(frozen=True, slots=True)
class Landscape:
    """A problem whose whole-numbered values, up to `optimum`, are its fitness times `unit`."""

    problem: Problem
    optimum: int = _UNKNOWN
    unit: int = 1

    def fitness(self, values: Integers) -> Floats:
        if self.problem.kind == LABS:
            return self.problem.size**2 / (-2.0 * values)
        return values / float(self.unit)

    def least_values(self, fitness: Floats) -> Integers:
        """Return the least values that have some fitness."""
        if self.problem.kind == LABS:
            exact = self.problem.size**2 / (-2 * np.maximum(fitness, 1e-9))
        else:
            exact = fitness * self.unit
        return np.asarray(np.ceil(exact - 1e-9), np.int64)


@lru_cache(maxsize=2)
def landscape(name: str, size: int) -> Landscape:
    if name.startswith(("onemax", "leadingones")):
        return _counted(name, size)
    side = math.isqrt(size)
    if name in ("isingtriangular", "nqueens") and side * side != size:
        raise InputError(f"{name} cannot have {size} bits. Give a square number, such as 100.")
    match name:
        case "linear":
            return Landscape(_summed(size, [], range(1, size + 1)), size * (size + 1) // 2)
        case "labs":
            return Landscape(_summed(size, [])._replace(kind=LABS))
        case "isingring":
            return _ising(size, np.arange(size).reshape(1, size), [(0, 1)])
        case "isingtorus" | "isingtriangular":
            steps = [(0, 1), (1, 0), (1, 1)][: 2 if name == "isingtorus" else 3]
            return _ising(size, np.arange(side * side).reshape(side, side), steps)
        case "mis":
            return _independent_set(size)
        case "nqueens":
            return _queens(side)
        case "concatenatedtrap":
            return _traps(size)
    return _nk(size)


def _counted(name: str, size: int) -> Landscape:
    """OneMax or LeadingOnes, behind one layer of the W-model."""
    variant = name.removeprefix("onemax").removeprefix("leadingones")
    counted, layer, table = list(range(size)), kernels.PLAIN, np.arange(size + 1)
    match variant:
        case "dummy1" | "dummy2":
            count = int(size * (0.5 if variant == "dummy1" else 0.9))
            for k, draw in enumerate(islice(_draws(10_000), count)):
                other = draw * size // _MODULUS
                counted[k], counted[other] = counted[other], counted[k]
            counted = counted[:count]
        case "neutrality":
            counted, layer = counted[: size - 2 : 3], kernels.NEUTRAL
        case "epistasis":
            layer = kernels.EPISTATIC
        case "ruggedness1":  # Plateaus of two.
            table = (table + size % 2) // 2 + 1
            table[size] = (size + 1) // 2 + 1
        case "ruggedness2":  # Neighbouring counts change places.
            table[:size] = np.maximum(table + 1 - 2 * ((size - table) % 2), 0)[:size]
        case "ruggedness3":  # Each five counts are reversed.
            for end in range(size, 0, -5):
                table[max(end - 5, 0) : end] = np.arange(max(end - 5, 0), end)[::-1]
    kind = ONES if name.startswith("onemax") else LEADING
    problem = _summed(size, [(counted, table.tolist())])._replace(kind=kind, layer=layer)
    return Landscape(problem, int(table[len(counted)]))


def _ising(size: int, grid: Integers, steps: Iterable[tuple[int, int]]) -> Landscape:
    """Count the neighbours that agree, on a grid that wraps around."""
    edges = [
        (pair, (1, 0, 1))
        for step in steps
        for pair in np.stack((grid, np.roll(grid, step, (0, 1))), -1).reshape(-1, 2).tolist()
    ]
    return Landscape(_summed(size, edges), len(edges))


def _independent_set(size: int) -> Landscape:
    """The graph is two paths, crossed between neighbouring places. An odd last bit is idle."""
    half = size // 2
    edges = [
        ((a + k, b + k + 1), (0, 0, -2 * half))
        for k in range(half - 1)
        for a in (0, half)
        for b in (0, half)
    ]
    return Landscape(_summed(size, edges, [1] * 2 * half), half + half % 2)


def _queens(side: int) -> Landscape:
    board = np.arange(side * side).reshape(side, side)
    diagonals = (b.diagonal(k) for b in (board, board[::-1]) for k in range(2 - side, side - 1))
    attacks = [-side * max(0, queens - 1) for queens in range(side + 1)]
    lines = [(line.tolist(), attacks) for line in (*board, *board.T, *diagonals)]
    return Landscape(_summed(board.size, lines, [1] * board.size), side)


def _traps(size: int) -> Landscape:
    """Traps of five bits. As in IOHprofiler, any last, shorter one counts from bit 4·⌊n/5⌋."""
    whole, rest = divmod(size, 5)
    unit = 5 * (rest or 1)
    blocks = [(range(5 * k, 5 * k + 5), 5) for k in range(whole)]
    blocks += [(range(4 * whole, size), rest)] if rest else []
    traps = [
        (bits, [unit if k == full else (full - 1 - k) * unit // full for k in range(len(bits) + 1)])
        for bits, full in blocks
    ]
    return Landscape(_summed(size, traps), _UNKNOWN if rest else whole * unit, unit)


def _nk(size: int) -> Landscape:
    """Each bit has a random cost for the four states of itself and one other."""
    weights, pairs, zero = [0] * size, list[_Term](), 0
    for k in range(size):
        other = next(_draws(k + 1)) * size // _MODULUS
        neither, own, theirs, both = islice(_draws(2 * k + 2), 4)
        zero -= neither
        weights[k] += neither - own
        weights[other] += neither - theirs
        together = own + theirs - neither - both
        pairs.append(((k,), (0, together)) if other == k else ((k, other), (0, 0, together)))
    return Landscape(_summed(size, pairs, weights)._replace(zero=zero), unit=size * _MODULUS)


def _summed(size: int, terms: Sequence[_Term], weights: Sequence[int] = ()) -> Problem:
    masks = np.zeros((len(terms), -(-size // WORD)), np.int64)
    holders: list[list[int]] = [[] for _ in range(size)]
    for number, (bits, _) in enumerate(terms):
        for bit in bits:
            masks[number, bit // WORD] |= 1 << bit % WORD
            holders[bit].append(number)
    columns = (
        [worth for _, table in terms for worth in table],
        [0, *accumulate(len(table) for _, table in terms)],
        [*weights, *[0] * (size - len(weights))],
        [0, *accumulate(map(len, holders))],
        [number for each in holders for number in each],
    )
    zero = sum(table[0] for _, table in terms)
    return Problem(
        TERMS, kernels.PLAIN, size, zero, masks, *(np.array(each, np.int64) for each in columns)
    )


def _draws(seed: int) -> Iterator[int]:
    """Yield the numbers that fix IOHprofiler's instances: Park and Miller's, shuffled."""
    shelf = [seed * pow(16807, steps, _MODULUS) % _MODULUS for steps in range(40, 8, -1)]
    last = shelf[0]
    while True:
        place = last // (2**26 + 1)
        last, shelf[place] = shelf[place], 16807 * last % _MODULUS
        yield last
