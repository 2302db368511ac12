"""Synthetic targets whose parameters decide which part of the front gets their effort.

Each works near the unit box, and reports in its own units. A run takes about a millisecond.
"""

from typing import NamedTuple

import moocore
import numba
import numpy as np

from frontrace import Categorical, Integer, Real, Space
from frontrace.objectives import Objective


class Problem(NamedTuple):
    """`origin + scale * z` turns a minimised point near the unit box into the user's units."""

    domains: dict
    solve: object
    origin: tuple
    scale: tuple

    @property
    def space(self):
        return Space(**self.domains)

    @property
    def objectives(self):
        return [Objective(f"f{k}", size < 0) for k, size in enumerate(self.scale, 1)]

    def run(self, parameters, instance, seed):
        return self.origin + moocore.filter_dominated(self.solve(parameters, seed)) * self.scale

    def to_unit(self, front):
        return (front - self.origin) / self.scale


@numba.njit(cache=True)
def _evolve(weights, centres, powers, step, adapt, carry, chebyshev, evaluations, seed):
    np.random.seed(seed)  # noqa: NPY002
    found, used = np.empty((evaluations, len(centres))), 0
    x = np.zeros(centres.shape[1])
    for k, w in enumerate(weights):
        if not k or not carry:
            x = np.random.random(len(x)) * 2 - 0.5  # noqa: NPY002
        best, size = np.inf, step
        while used < evaluations * (k + 1) // len(weights):
            y = x + size * np.random.randn(len(x)) * (best < np.inf)  # noqa: NPY002
            found[used] = ((y - centres) ** 2).sum(axis=1) / len(x)
            found[used] **= powers
            value = (w * found[used]).max() if chebyshev else (w * found[used]).sum()
            used += 1
            if value < best:
                x, best, size = y, value, size * adapt
            else:
                size /= adapt**0.25
    return found


def _strategy(powers, origin, scale):
    """A scalarising evolution strategy that minimises the distances to two or three centres."""
    count = len(powers)
    leanings = {f"lean{k}": Real(0, 1) for k in range(count - 1)}
    domains = dict(
        **leanings,
        spread=Real(0, 1),
        searches=Integer(1, 40, log=True),
        step=Real(0.003, 1, log=True),
        adapt=Real(1, 2),
        carry=Categorical([False, True]),
        chebyshev=Categorical([False, True]),
    )
    centres = np.tile(np.eye(count), 18 // count) * np.sqrt(count / 2)

    def solve(p, seed):
        first, *others = (p[name] for name in leanings)
        centre = [first, *((1 - first) * u for u in (*others, 1 - sum(others)))]
        turns = np.linspace(0, 1, p["searches"])[:, None] * (count - 1) + np.arange(count)
        around = np.maximum(0, 1 - np.abs((turns + 1) % count - 1))
        if count == 2:
            around = np.linspace([1, 0], [0, 1], p["searches"])
        spread = p["spread"] * (p["searches"] > 1)
        weights = (1 - spread) * np.array(centre) + spread * around
        options = p["step"], p["adapt"], p["carry"], p["chebyshev"]
        return _evolve(weights, centres, np.array(powers), *options, 450, seed)

    return Problem(domains, solve, origin, scale)


@numba.njit(cache=True)
def _select(costs, lean, wander, greed, restarts, swaps, seed):
    np.random.seed(seed)  # noqa: NPY002
    size, picked = len(costs), len(costs) // 4
    found, used = np.empty((600, costs.shape[1])), 0
    for restart in range(restarts):
        w = np.abs(lean + wander * np.random.randn(len(lean))) + 1e-3  # noqa: NPY002
        merit = (costs * (w / w.sum())).sum(axis=1)
        order = np.argsort(greed * merit + 0.25 * np.random.randn(size))  # noqa: NPY002
        while used < len(found) * (restart + 1) // restarts:
            inside = np.random.randint(0, picked, swaps)  # noqa: NPY002
            outside = np.random.randint(picked, size, swaps)  # noqa: NPY002
            if merit[order[outside]].sum() < merit[order[inside]].sum():
                for a, b in zip(inside, outside):  # noqa: B905
                    order[a], order[b] = order[b], order[a]
            found[used] = costs[order[:picked]].sum(axis=0) / picked
            used += 1
    return found


def _selection(count, origin, scale):
    """A randomised greedy search with swaps, which picks a quarter of 160 items."""
    costs = np.random.default_rng(count).dirichlet(np.full(count, 1.5), 160)
    costs *= np.random.default_rng(0).uniform(0.7, 1.3, (160, 1))
    ideal = np.sort(costs, axis=0)[:40].mean(axis=0)
    nadir = np.max([costs[np.argsort(column)[:40]].mean(axis=0) for column in costs.T], axis=0)
    leanings = {f"lean{k}": Real(0.02, 1, log=True) for k in range(count)}
    domains = dict(
        **leanings,
        wander=Real(0, 1),
        greed=Real(0, 1),
        restarts=Integer(1, 30, log=True),
        swaps=Integer(1, 5),
    )

    def solve(p, seed):
        lean = np.array([p[name] for name in leanings])
        options = p["wander"], p["greed"], p["restarts"], p["swaps"]
        return (_select(costs, lean / lean.sum(), *options, seed) - ideal) / (nadir - ideal)

    return Problem(domains, solve, origin, scale)


PROBLEMS = {
    "money": _strategy((0.8, 0.5), (480_000, 2.5), (-90_000, 0.004)),
    "three": _strategy((1.0, 1.0, 1.0), (0, 0, 0), (1, 1, 1)),
    "three bent": _strategy((0.5, 0.5, 0.8), (1e4, 0.9, 0), (3e3, -0.2, 60)),
    "items": _selection(2, (0, 100), (1e-3, -40)),
    "three items": _selection(3, (5, 5e6, 0), (2, -1e6, 700)),
}
KEPT_ASIDE = ("items", "three items")
