"""The configurations that differ from one in a single parameter, and their combinations."""

from collections.abc import Sequence

import numpy as np

from frontrace.arrays import Floats
from frontrace.spaces import Space, Values

_MOST_PARAMETERS, _MOST_LEVELS = 32, 12
_STEPS = np.array([0.04, 0.12, 0.3, 0.6])


class Star:
    """Where effects roughly add up, the best change to each parameter leads to the optimum at once.

    Parameters
    ----------
    known
        Rows of `Space.to_unit`, the centre's first. The others lend values for the parameters
        that a change makes active.

    Attributes
    ----------
    points
        The centre, then its neighbours.
    """

    def __init__(
        self, space: Space, centre: Values, known: Floats, random: np.random.Generator
    ) -> None:
        known = np.vstack([known, random.random(known.shape[1])])
        self._space, self._random = space, random
        self._centre = known[np.isnan(known).argmin(axis=0), np.arange(known.shape[1])]
        free = [k for k, p in enumerate(space.parameters) if not p.fixed and centre[k] is not None]
        places = {centre: 0}
        self._rays: dict[int, tuple[list[int], Floats]] = {}
        for k in random.permutation(free)[:_MOST_PARAMETERS].tolist():
            row = self._centre.tolist()
            ray = {0: row[k]}
            for unit in self._options(k):
                row[k] = unit
                if (values := space.from_unit(row)) is not None:
                    ray.setdefault(places.setdefault(values, len(places)), unit)
            self._rays[k] = list(ray), np.array(list(ray.values()))
        self.points = list(places)

    def optima(self, scores: Floats, share: float = 1) -> list[Values]:
        """For each row of the points' scores, make a random `share` of the changes that pay."""
        rows = np.tile(self._centre, (len(scores), 1))
        for k, (places, units) in self._rays.items():
            made = self._random.random(len(scores)) < share
            rows[:, k] = units[scores[:, places].argmin(axis=1) * made]
        return [v for v in map(self._space.from_unit, rows.tolist()) if v is not None]

    def _options(self, k: int) -> Sequence[float]:
        if count := len(self._space.parameters[k].levels):
            options = (self._random.permutation(count)[:_MOST_LEVELS] + 0.5) / count
        else:
            steps = _STEPS * self._random.uniform(0.6, 1.4)
            options = np.clip(self._centre[k] + np.append(steps, -steps), 0, 1)
        return list(map(float, options))
