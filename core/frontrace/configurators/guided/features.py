"""How the model sees a configuration."""

from typing import NamedTuple

import numpy as np

from frontrace.arrays import Floats, Integers
from frontrace.spaces import Space

_WAVES = 8
_DECAY = 1.5
# A bowl's expected curvature and its standard deviation, relative to that of a slope.
_BOWL, _CURVE = 1.0, 0.6


class Features(NamedTuple):
    """Two views of some configurations, one row each.

    Attributes
    ----------
    effects
        Basis functions, each of one parameter.
    positions
        Coordinates in which each parameter spans a distance of about 1.
    """

    effects: Floats
    positions: Floats


class Encoder:
    """Turns unit coordinates into features. Being inactive is a value like any other.

    Attributes
    ----------
    effect_owners, position_owners
        The tuned parameter that each column describes, counting from 0.
    expected_weights
        Of the effects, before any run. They are zero unless `bowls` is set, which expects a numeric
        parameter's cost to curve upwards, as most do (Pushak and Hoos 2018).
    """

    def __init__(self, space: Space, bowls: bool = False) -> None:
        self._curve = _CURVE if bowls else 1.0
        self._tuned = [(k, p) for k, p in enumerate(space.parameters) if not p.fixed]
        self.size = len(self._tuned)
        blocks = self._blocks(np.zeros((1, len(space.parameters))))
        self.effect_owners: Integers = np.repeat(
            np.arange(self.size), [block.effects.shape[1] for block in blocks]
        )
        self.position_owners: Integers = np.repeat(
            np.arange(self.size), [block.positions.shape[1] for block in blocks]
        )
        self.expected_weights: Floats = np.zeros(len(self.effect_owners))
        numeric = np.flatnonzero([p.kind != "c" for _, p in self._tuned])
        squares = np.searchsorted(self.effect_owners, numeric) + 1
        self.expected_weights[squares] = bowls * _BOWL / _CURVE

    def __call__(self, units: Floats) -> Features:
        """Encode rows of `Space.to_unit`."""
        return Features(*map(np.hstack, zip(*self._blocks(units), strict=True)))

    def _blocks(self, units: Floats) -> list[Features]:
        blocks = []
        orders = np.arange(1, _WAVES + 1)
        for k, parameter in self._tuned:
            u, count = units[:, [k]], len(parameter.levels)
            if parameter.kind == "c":
                effects = (np.floor(u * count) == np.arange(count)) * 1.0
                positions = effects * 0.5
            else:
                x = 2 * u - 1
                waves = np.cos(np.pi * orders * u) / orders**_DECAY
                effects = np.nan_to_num(np.hstack([x, self._curve * (1.5 * x**2 - 0.5), waves]))
                positions = np.nan_to_num(x) * 0.75
            if parameter.inputs:
                effects = np.hstack([effects, np.isnan(u)])
                positions = np.hstack([positions, np.isnan(u) * 0.5])
            blocks.append(Features(effects, positions))
        return blocks
