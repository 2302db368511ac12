"""The utilities that a decision maker may have, each a weighted mean of criteria."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb, gamma, pi
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag

from frontrace.arrays import Floats, Integers
from frontrace.preferences.belief.criteria import WORST, Criteria

# How likely each family is before any answer.
PRIOR = {
    "whole front": 0.16,
    "extremes": 0.10,
    "goal": 0.24,
    "prices": 0.18,
    "limit": 0.17,
    "stretch": 0.10,
    "two goals": 0.05,
}
_ON_A_LINE, _IN_SPACE = 37, 100
_LIMITS = 40
_STRETCHES, _WIDTHS = 15, (0.2, 0.4)


class Family(NamedTuple):
    """Hypotheses that share a prior by their `odds`; `mixtures` has a row for each criterion."""

    name: str
    prior: float
    mixtures: Floats
    odds: Floats | float = 1.0


@dataclass(frozen=True, slots=True, eq=False)
class Hypotheses:
    """A front's regret under each hypothesis is its criteria's regrets times `mixtures`.

    Attributes
    ----------
    volumes, sums
        Which criteria make up the hypervolume, and which are weighted sums.
    """

    criteria: Criteria
    mixtures: Floats
    prior: Floats
    families: tuple[str, ...]
    volumes: Integers
    sums: Integers

    def extended(self, family: Family, criteria: Criteria | None = None) -> "Hypotheses":
        """Return these and a family, which mixes new criteria or else the present ones."""
        odds = np.broadcast_to(family.odds, family.mixtures.shape[1])
        return Hypotheses(
            Criteria.joined([self.criteria, criteria]) if criteria else self.criteria,
            block_diag(self.mixtures, family.mixtures)
            if criteria
            else np.hstack([self.mixtures, family.mixtures]),
            np.append(self.prior, family.prior * odds / odds.sum()),
            self.families + (family.name,) * len(odds),
            self.volumes,
            self.sums,
        )


def simplex(objectives: int, count: int) -> Floats:
    """Return about `count` evenly spread rows that add up to 1, the corners among them."""
    steps = max(k for k in range(1, count) if k == 1 or comb(k + objectives - 1, k) <= count)
    picks = combinations_with_replacement(range(objectives), steps)
    lattice = np.array([np.bincount(pick, minlength=objectives) for pick in picks]) / steps
    if steps > objectives:
        return lattice
    inside = np.random.default_rng(0).dirichlet(np.full(objectives, 2), count // 2)
    return np.vstack([lattice, inside])  # So coarse a lattice lies on the boundary.


@cache
def usual_hypotheses(objectives: int) -> Hypotheses:
    points = simplex(objectives, _ON_A_LINE if objectives == 2 else _IN_SPACE)
    count, same = len(points), np.eye(len(points))
    spread = _directions(objectives, count)
    # The volume of the unit ball's orthant, as a fraction of the box's.
    orthant = pi ** (objectives / 2) / gamma(objectives / 2 + 1) / (2 * WORST) ** objectives
    volumes = Criteria.ways(spread, power=objectives)
    bands = _bands(
        spread, points[np.linspace(0, count - 1, _STRETCHES * objectives // 2, dtype=int)]
    )
    whole = np.full((count, 1), orthant / count)
    found = Hypotheses(
        volumes,
        whole,
        np.array([PRIOR["whole front"]]),
        ("whole front",),
        np.arange(count),
        count + np.arange(count),
    )
    corners = np.flatnonzero(points.max(axis=1) == 1)
    # The best in one objective may be poor in all the others, or in just one of them.
    aims = np.vstack([points, 1 - points[::3]]) if objectives > 2 else points
    goals = np.eye(len(aims))

    def add(
        name: str,
        mixtures: Floats,
        criteria: Criteria | None = None,
        at: int = 0,
        odds: Floats | float = 1.0,
    ) -> None:
        nonlocal found
        if criteria is None:
            mixtures = np.pad(mixtures, ((at, len(found.mixtures) - at - len(mixtures)), (0, 0)))
        found = found.extended(Family(name, PRIOR[name], mixtures, odds), criteria)

    add("stretch", bands * orthant)
    # More people want a compromise than an extreme.
    add("prices", same, Criteria.sums(points), odds=(points + 0.08).prod(axis=1))
    add("extremes", same[:, corners].mean(axis=1, keepdims=True), at=count)
    ways = WORST - aims
    balance = (ways**2 / (ways**2).sum(axis=1, keepdims=True)).prod(axis=1)
    add("goal", goals, Criteria.ways(ways), odds=balance)
    add("two goals", _pairs(goals, np.linspace(0, count - 1, 8, dtype=int)[1:-1]), at=2 * count)
    levels = np.linspace(0.05, 0.85, max(4, _LIMITS // objectives))
    usual = np.tile(np.exp(-(((levels - 0.35) / 0.25) ** 2) / 2), objectives)
    add("limit", np.eye(len(usual)), _limits(objectives, levels), odds=usual)
    return found


def _directions(objectives: int, count: int) -> Floats:
    """Return directions that are spread evenly over the sphere's positive part."""
    if objectives == 2:
        angles = (np.arange(count) + 0.5) / count * pi / 2
        return np.column_stack([np.sin(angles), np.cos(angles)])
    from scipy.special import ndtri

    # Roberts' (2018) additive sequence.
    root = float(np.roots([1, *[0] * (objectives - 1), -1, -1]).real.max())
    steps = np.outer(np.arange(1, count + 1), root ** -np.arange(1.0, objectives + 1))
    normal: Floats = ndtri(0.5 + (0.5 + steps) % 1 / 2) + 1e-3
    normal /= np.linalg.norm(normal, axis=1, keepdims=True)
    return normal


def _bands(directions: Floats, centres: Floats) -> Floats:
    """Return weights on the directions around each centre: a weighted hypervolume."""
    towards = (WORST - centres) / np.linalg.norm(WORST - centres, axis=1, keepdims=True)
    squares = ((directions[:, None] - towards) ** 2).sum(axis=2)
    weights = np.hstack([np.exp((squares.min(axis=0) - squares) / w**2) for w in _WIDTHS])
    bands: Floats = weights / weights.sum(axis=0)
    return bands


def _pairs(singles: Floats, picks: Sequence[int] | Integers) -> Floats:
    return np.column_stack([(singles[:, a] + singles[:, b]) / 2 for a, b in combinations(picks, 2)])


def _limits(objectives: int, levels: Floats) -> Criteria:
    """Return a limit at each level of each objective, with the others added up."""
    held = np.repeat(np.eye(objectives, dtype=bool), len(levels), axis=0)
    limits = np.where(held, np.tile(levels, objectives)[:, None], np.nan)
    return Criteria.limits(limits, ~held / (objectives - 1))
