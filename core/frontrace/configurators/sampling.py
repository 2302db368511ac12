"""Drawing candidates: evenly at first, later around the elites (López-Ibáñez et al. 2016).

Models live in the unit cube of `Space.from_unit`, where every parameter has the range 0 to 1.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from scipy.special import ndtr, ndtri

from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.spaces import Space, Values

_SPREAD = 0.5
_ROUNDS = 30
_MOST_DRAWS = 2**16
# Each round of redrawing widens the models by this factor, so a crowded corner cannot stall it.
_WIDENING = 1.25
_ENUMERATION_LIMIT = 4096


@dataclass(frozen=True, slots=True)
class Model:
    """Where a configuration's children are drawn.

    Attributes
    ----------
    centre, spread
        A truncated normal for each parameter; uniform where the centre is NaN.
    chances
        Probabilities of the levels, by position of the categorical parameter.
    """

    centre: Floats
    spread: Floats
    chances: dict[int, Floats]

    def draw(self, random: np.random.Generator, count: int, widening: float) -> Floats:
        uniform = random.random((count, len(self.centre)))
        spread = np.maximum(self.spread, 1e-12 if widening == 1 else 1e-4) * widening
        low, high = ndtr(-self.centre / spread), ndtr((1 - self.centre) / spread)
        units = np.clip(self.centre + spread * ndtri(low + uniform * (high - low)), 0, 1)
        for k, chances in self.chances.items():
            edges = np.cumsum(chances ** (1 / widening))
            units[:, k] = (np.searchsorted(edges, uniform[:, k] * edges[-1]) + 0.5) / len(edges)
        return np.where(np.isnan(units), uniform, units)


class Sampler:
    """Draws valid configurations, and keeps the models that they inherit."""

    def __init__(self, space: Space, random: np.random.Generator) -> None:
        self._space, self._random = space, random
        parameters = space.parameters
        self.tuned = max(1, sum(not parameter.fixed for parameter in parameters))
        self.everything = space.enumerate(_ENUMERATION_LIMIT)
        sizes = [len(p.levels) if p.kind in "co" else 0 for p in parameters]
        self._start = Model(
            np.full(len(parameters), np.nan),
            np.array([_SPREAD * (1 - 1 / size if size > 1 else 1) for size in sizes]),
            {k: np.full(n, 1 / n) for k, n in enumerate(sizes) if parameters[k].kind == "c"},
        )
        self._models: dict[Values, Model] = {}

    def evenly(self, count: int, taken: Collection[Values]) -> list[Values]:
        """Return up to `count` new configurations from Latin hypercubes."""
        found: dict[Values, None] = {}
        size, tried, width = count, 0, len(self._space.parameters)
        while len(found) < count and tried < max(_MOST_DRAWS, 4 * count):
            cells = self._random.permuted(np.tile(np.arange(size), (width, 1)), axis=1).T
            for units in ((cells + self._random.random(cells.shape)) / size).tolist():
                values = self._space.from_unit(units)
                if values is not None and values not in taken and len(found) < count:
                    found[values] = None
            tried += size
            size = min(tried, _MOST_DRAWS // 16)
            if self.everything is not None:
                break
        if len(found) >= count:
            return list(found)
        rest = (v for v in self._shuffled_space() if v not in taken and v not in found)
        drawn = [*found, *islice(rest, count - len(found))]
        if not drawn and not taken:
            raise InputError(
                "Every configuration tried is forbidden. Loosen the [forbidden] rules."
            )
        return drawn

    def _shuffled_space(self) -> list[Values]:
        everything = self.everything or []
        return [everything[k] for k in self._random.permutation(len(everything))]

    def focus(self, elite: Values, children: int, weight: float, elitist: bool) -> None:
        """Centre an elite's model on it, and narrow the model for a brood of that size."""
        model = self._models.get(elite, self._start)
        units = np.array(self._space.to_unit(elite))
        active = ~np.isnan(units)
        chances = dict(model.chances)
        for k in filter(active.__getitem__, model.chances):
            pulled = (1 - weight) * chances[k]
            pulled[int(units[k] * len(pulled))] += weight
            pulled = np.minimum(pulled, 0.2 ** (1 / self.tuned)) if elitist else pulled
            chances[k] = pulled / pulled.sum()
        narrowed = model.spread * max(1, children) ** (-1 / self.tuned)
        self._models[elite] = Model(
            np.where(active, units, model.centre), np.where(active, narrowed, model.spread), chances
        )

    def around(
        self,
        elites: Sequence[Values],
        count: int,
        taken: Collection[Values],
        restart_threshold: float | None,
    ) -> list[Values]:
        """Return up to `count` distinct children, more of them from the better elites."""
        if restart_threshold is not None:
            self._soft_restart(elites, count, restart_threshold)
        found: dict[Values, Values] = {}
        for attempt in range(_ROUNDS):
            for child, parent in self._brood(elites, count, _WIDENING**attempt):
                if child not in taken and len(found) < count:
                    found.setdefault(child, parent)
            if len(found) == count:
                break
        inherited = {child: self._models[parent] for child, parent in found.items()}
        self._models = {elite: self._models[elite] for elite in elites} | inherited
        if len(found) < count:
            return [*found, *self.evenly(count - len(found), {*taken, *found})]
        return list(found)

    def _brood(
        self, elites: Sequence[Values], count: int, widening: float
    ) -> list[tuple[Values, Values]]:
        """Return valid (child, parent) pairs in random order."""
        favour = np.arange(len(elites), 0, -1)
        brood = [
            (child, elite)
            for elite, size in zip(
                elites, self._random.multinomial(count, favour / favour.sum()), strict=True
            )
            for units in self._models[elite].draw(self._random, size, widening).tolist()
            if (child := self._space.from_unit(units)) is not None
        ]
        return [brood[k] for k in self._random.permutation(len(brood))]

    def _soft_restart(self, elites: Sequence[Values], count: int, threshold: float) -> None:
        """Widen the models of elites whose trial brood has members too alike to tell apart."""
        from scipy.spatial import KDTree

        family = [*zip(elites, elites, strict=True), *self._brood(elites, count, 1)]
        units = np.nan_to_num([self._space.to_unit(values) for values, _ in family], nan=-1)
        gaps, _ = KDTree(units).query(units, [2], p=np.inf, distance_upper_bound=2 * threshold)
        step = max(1, count) ** (1 / self.tuned)
        for parent in {family[k][1] for k in np.flatnonzero(gaps <= threshold)}:
            model = self._models[parent]
            flatter = {k: 0.9 * p + 0.1 * p.max() for k, p in model.chances.items()}
            self._models[parent] = replace(
                model,
                spread=np.minimum(model.spread * step**2, self._start.spread / step),
                chances={k: p / p.sum() for k, p in flatter.items()},
            )
