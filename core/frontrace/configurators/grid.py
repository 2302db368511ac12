"""A space made finite: each wide numeric range stands for a few evenly spaced values."""

from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from frontrace.errors import InputError
from frontrace.spaces import Space, Values

_DRAWS = 10_000
_MOST_ATTEMPTS = 200_000


class Grid:
    """The configurations whose numbers lie on `steps` values of their ranges, ends included.

    A range that has no more values than that keeps them all. Configurations off the grid, such as
    initial ones, have neighbours too.
    """

    def __init__(self, space: Space, steps: int) -> None:
        self._space, self._steps = space, steps
        self._coordinates = lru_cache(maxsize=4096)(self._spaced)

    def note(self) -> str:
        """Say which values each discretised parameter is held to; "" if there is none."""
        parts = []
        for index, parameter in enumerate(self._space.parameters):
            low, high = parameter.low, parameter.high
            if parameter.dependent:
                parts.append(f"{parameter.name}: up to {self._steps} across its current range")
            elif not parameter.levels and parameter.count(low, high) > self._steps:
                decode = parameter.decoder()
                values = (decode(u, low, high) for u in self._coordinates(index, low, high))
                parts.append(f"{parameter.name}: {', '.join(f'{v:.12g}' for v in values)}")
        return f"Numeric ranges are searched on a grid. {'; '.join(parts)}." if parts else ""

    def draw(self, random: np.random.Generator) -> Values:
        for _ in range(_DRAWS):
            if (values := self._space.build(partial(self._any, random))) is not None:
                return values
        raise InputError(
            "Every configuration tried is forbidden. "
            "Loosen the [forbidden] rules, or raise grid in [tuning]."
        )

    def neighbours(self, values: Values, random: np.random.Generator) -> list[Values]:
        """Return, shuffled, those that differ in one active parameter.

        A parameter that the change activates gets a random value, and a dependent one the nearest
        that its new range offers.
        """
        units = self._space.to_unit(values)
        found: dict[Values | None, None] = {}

        def draw(changed: int, unit: float, index: int, low: float, high: float) -> float:
            if index == changed:
                return unit
            parameter, value = self._space.parameters[index], values[index]
            if value is None:
                return self._any(random, index, low, high)
            if parameter.dependent and (low, high) != parameter.bounds(values):
                old = parameter.coordinate(value, low, high) if low < high else 0
                return min(self._coordinates(index, low, high), key=lambda u: abs(u - old))
            return units[index]

        for index, parameter in enumerate(self._space.parameters):
            if values[index] is not None and (bounds := parameter.bounds(values)):
                for unit in self._coordinates(index, *bounds):
                    found[self._space.build(partial(draw, index, unit))] = None
        others = [other for other in found if other is not None and other != values]
        return [others[k] for k in random.permutation(len(others))]

    def everything(self, limit: int) -> list[Values] | None:
        """Return every configuration, or None if there are more than `limit`."""
        found = []
        for attempt, values in enumerate(self._walk()):
            found += [values] if values is not None else []
            if len(found) > limit or attempt > limit + _MOST_ATTEMPTS:
                return None
        return found

    def _walk(self) -> Iterator[Values | None]:
        """Build once for each sequence of choices, queueing the turns that a build passes by."""
        waiting: list[list[float]] = [[]]

        def draw(given: list[float], path: list[float], index: int, *bounds: float) -> float:
            if len(path) == len(given):
                first, *others = self._coordinates(index, *bounds)
                waiting.extend([*path, unit] for unit in reversed(others))
                given.append(first)
            path.append(given[len(path)])
            return path[-1]

        while waiting:
            yield self._space.build(partial(draw, waiting.pop(), []))

    def _any(self, random: np.random.Generator, index: int, low: float, high: float) -> float:
        choices = self._coordinates(index, low, high)
        return choices[random.integers(len(choices))]

    def _spaced(self, index: int, low: float, high: float) -> list[float]:
        parameter = self._space.parameters[index]
        if parameter.levels:
            return [(k + 0.5) / len(parameter.levels) for k in range(len(parameter.levels))]
        count = min(self._steps, parameter.count(low, high))
        spaced = np.geomspace if parameter.log and count == self._steps else np.linspace
        values = (round(value, parameter.digits) for value in spaced(low, high, count).tolist())
        return [parameter.coordinate(value, low, high) for value in dict.fromkeys(values)]
