"""Synthetic targets. Few parameters matter, some interact, and optima move with the instance.

Seed 0 turns the noise off. The recorded baselines depend on the exact order of the random draws.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice, pairwise
from math import cos, exp, inf, log, sqrt
from random import Random
from typing import NamedTuple

from frontrace.benchmark.task import Task
from frontrace.spaces import Values, parse_parameters

_DOMAINS = {"r": (0, 1), "r,log": (0.001, 10), "i": (1, 100), "i,log": (1, 1000)}
_MODULUS = 2**31 - 1
_INACTIVE_LOSS = 0.3


class Point(NamedTuple):
    """What a shape turns into a cost.

    Attributes
    ----------
    loss
        The smooth part, from 0 to about 2.
    hardness
        The instance's, from 0 to 1.
    noise
        Standard normal.
    units
        The numeric parameters from 0 to 1, and 0.5 where inactive.
    levels
        The categorical parameters' positions, and 0 where inactive.
    """

    loss: float
    hardness: float
    noise: float
    units: list[float]
    levels: list[int]


def _draws(seed: int) -> Iterator[float]:
    """Yield Park and Miller's minimal standard sequence, after its first three numbers."""
    state = (seed % (_MODULUS - 1) + 1) * 16807**3
    while True:
        state = state * 16807 % _MODULUS
        yield state / _MODULUS


class _Valley:
    """A numeric parameter, whose best value may move with an earlier one's."""

    def __init__(self, random: Random, kind: str, earlier: int) -> None:
        self.low, self.high = _DOMAINS[kind]
        self.log = "log" in kind
        self.best, self.pull, self.partner = round(random.uniform(0.05, 0.95), 3), 0.0, -1
        if earlier and random.random() < 0.5:
            self.pull, self.partner = round(random.uniform(-0.8, 0.8), 3), random.randrange(earlier)
        self.salt = random.randrange(10**5, 10**6)
        self.right, self.left = (round(random.uniform(0.5, 3), 2) for _ in range(2))
        self.power = round(random.uniform(1, 2), 2)

    def unit(self, value: float) -> float:
        if self.log:
            return log(value / self.low) / log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def loss(self, units: list[float], shift: float) -> float:
        gap = units[-1] - (self.best + shift + self.pull * (units[self.partner] - 0.5))
        return float((gap * (self.right if gap > 0 else -self.left)) ** self.power)


def landscape(seed: int, size: int, shape: Callable[[Point], float]) -> Task:
    """Return a random landscape with `size` parameters of all types, some of them conditional."""
    random = Random(seed)
    weights = [round(0.1 ** (2 * k / size), 4) for k in range(size)]
    random.shuffle(weights)
    lines: list[str] = []
    switches: list[int] = []
    terms: list[_Valley | list[float]] = []
    for k in range(size):
        kind = random.choice(["r", "r", "r,log", "i", "i,log", "c", "c"]) if k else "c"
        condition = ""
        if switches and random.random() < 0.25:
            condition = f' | p{random.choice(switches)} != "v{random.randrange(2)}"'
        if kind == "c":
            losses = [0.0, *(round(random.uniform(0.1, 1), 3) for _ in range(random.randint(1, 4)))]
            random.shuffle(losses)
            terms.append(losses)
            domain = ", ".join(f"v{level}" for level in range(len(losses)))
            switches += [k] * (not condition)
        else:
            terms.append(_Valley(random, kind, sum(isinstance(t, _Valley) for t in terms)))
            domain = "{}, {}".format(*_DOMAINS[kind])
        lines.append(f'p{k} "--p{k} " {kind} ({domain}){condition}')

    @cache
    def traits(instance: int) -> list[float]:
        return list(islice(_draws(instance**3), size + 1))

    def cost(values: Values, instance: int, seed: int) -> float:
        trait, loss, salt = traits(instance), 0.0, 0.0
        units: list[float] = []
        levels: list[int] = []
        for term, weight, value in zip(terms, weights, values, strict=True):
            if isinstance(term, _Valley):
                units.append(0.5 if value is None else term.unit(float(value)))
                salt += units[-1] * term.salt
                own = term.loss(units, 0.2 * (trait[len(units)] - 0.5))
            else:
                levels.append(int(value[1:]) if isinstance(value, str) else 0)
                own = term[levels[-1]]
            loss += weight * (_INACTIVE_LOSS if value is None else own)
        radius, angle = islice(_draws(int(seed + salt)), 2)
        noise = sqrt(-2 * log(radius)) * cos(6.2831853 * angle) if seed else 0
        return float(f"{shape(Point(loss, trait[0], noise, units, levels)):.6g}")

    return Task(parse_parameters("\n".join(lines)), cost)


def quality(point: Point) -> float:
    """Small differences on top of large ones between instances, as with tour lengths."""
    return 1000 * (1 + 4 * point.hardness) * (1 + 0.05 * (point.loss + 0.25 * point.noise))


def runtime(point: Point) -> float:
    """Log-normal times, with ten times the cut-off for a time-out."""
    time = 0.2 * exp(1.5 * point.loss + 2 * point.hardness + 0.6 * point.noise)
    return 1000 if time > 100 else time


def cliffs(point: Point) -> float:
    """Slopes that lead to edges, beyond which a run takes many times as long."""
    a, b, c, *_ = point.units
    loss = point.loss + (1 - a) + (b + c) / 2 + 2 * (a > 0.7) + 1.5 * (b + c < 0.6)
    return runtime(point._replace(loss=loss))


def switches(point: Point) -> float:
    """Choices that are good only in combination, and that move the best numeric values."""
    levels = point.levels
    loss = point.loss / 2
    for k, (first, second) in enumerate(pairwise(levels[:4])):
        random = Random(100 * k + 10 * first + second)
        loss += 0.6 * random.random() + (point.units[k] - random.random()) ** 2
    return runtime(point._replace(loss=loss, noise=point.noise / 2))


def crashes(point: Point) -> float:
    """Costs of both signs. Two fifths of the space crash, and so do 5% of all other runs.

    In a test, a crash costs 10.
    """
    a, b, *_ = point.units
    if a + b > 1.1:
        return inf if point.noise else 10
    if point.noise * 1000 % 1 > 0.95:
        return inf
    return point.loss - (a + b) / 2 + 6 * (point.hardness - 0.5) + 0.3 * point.noise


def tails(point: Point) -> float:
    """Whole-number costs with a heavy tail, where the setting with the best median is risky."""
    spread = 0.3 + 1.2 * point.units[0]
    noise = spread * point.noise if point.noise else spread**2 / 2  # The log-normal's mean.
    cost = 5 * exp(1.5 * point.loss - 0.4 * point.units[0] + 3 * point.hardness + noise)
    return round(cost) if point.noise else cost


def basins(point: Point) -> float:
    """Ripples, and a narrow basin that is deeper than the broad one."""
    a, b, c, *_ = point.units
    narrow = exp(-((a - 0.15) ** 2 + (b - 0.8) ** 2) / 0.03)
    broad = exp(-((a - 0.7) ** 2 + (b - 0.3) ** 2) / 0.2)
    loss = point.loss + 1.5 - 1.5 * narrow - broad + 0.2 * cos(20 * c)
    return -(100 + 400 * point.hardness) * (1 - 0.05 * (loss + 0.3 * point.noise))
