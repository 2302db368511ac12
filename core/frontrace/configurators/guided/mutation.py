"""New configurations near some given ones."""

import numpy as np

from frontrace.arrays import Floats
from frontrace.spaces import Space, Values

# The mean share of parameters changed, the range of steps, and the shares of children that have two
# parents or none.
_CHANGES = 0.2
_SMALL, _LARGE = 0.05, 0.5
_CROSS, _STRANGERS = 0.3, 0.05


class Mutation:
    def __init__(self, space: Space, random: np.random.Generator) -> None:
        self._space, self._random = space, random
        self._tuned = np.array([not p.fixed for p in space.parameters])
        self._unordered = np.array([p.kind == "c" for p in space.parameters])
        # A step smaller than this would seldom reach another value.
        self._least_step = np.array(
            [0 if p.dependent else 0.7 / p.count(p.low, p.high) for p in space.parameters]
        )

    def __call__(self, parents: Floats, count: int) -> list[Values]:
        """Cross parents, and change a few parameters of most children and all of some."""
        random, shape = self._random, (count, parents.shape[1])
        mothers, fathers = parents[random.integers(len(parents), size=(2, count))]
        crossed = random.random(shape) < 0.5 * (random.random((count, 1)) < _CROSS)
        units = np.where(crossed, fathers, mothers)
        rates = np.maximum(1 / self._tuned.sum(), random.exponential(_CHANGES, (count, 1)))
        changed = random.random(shape) < rates
        changed[np.arange(count), random.choice(np.flatnonzero(self._tuned), count)] = True
        steps = np.maximum(_SMALL * (_LARGE / _SMALL) ** random.random(shape), self._least_step)
        moved = np.clip(units + changed * steps * random.standard_normal(shape), 0, 1)
        fresh = np.isnan(units) | (changed & self._unordered)
        fresh |= random.random((count, 1)) < _STRANGERS
        rows = np.where(fresh, random.random(shape), moved).tolist()
        return [values for values in map(self._space.from_unit, rows) if values is not None]
