"""How the noise of a run depends on its configuration."""

from typing import NamedTuple, Self

import numpy as np

from frontrace.arrays import Floats

_MOST_FEATURES, _ROUNDS = 3, 6
_CLEAR = 3.0  # Standard errors.
# No single run counts as more than this many variances, and no configuration as more erratic.
_WILDEST = 12


class Spread(NamedTuple):
    """A variance that is log-linear in the few features that clearly matter; by default, 1."""

    columns: tuple[int, ...] = ()
    slopes: tuple[float, ...] = (0.0,)

    @classmethod
    def find(cls, positions: Floats, errors: Floats) -> Self:
        """Fit a gamma regression to the squared errors, one row a run, by forward selection."""
        found, squares = cls(), errors**2 / ((errors**2).mean() or 1)
        centred = positions - positions.mean(axis=0)
        for _ in range(_MOST_FEATURES):
            excess = np.minimum(squares / found(positions), _WILDEST)
            excess -= excess.mean()
            doubts = np.maximum(centred.T**2 @ excess**2, (centred**2).sum(axis=0) * excess.var())
            clarity = np.abs(excess @ centred) / np.sqrt(doubts + 1e-9)
            clarity[list(found.columns)] = 0
            if clarity.max() < _CLEAR:
                break
            found = cls((*found.columns, int(clarity.argmax())), (*found.slopes, 0.0))
            design = found._design(positions)
            solver = np.linalg.inv(design.T @ design + np.eye(design.shape[1])) @ design.T
            for _ in range(_ROUNDS):
                step = solver @ (np.minimum(squares / found(positions), _WILDEST) - 1)
                found = found._replace(slopes=tuple(found.slopes + step))
        return found

    def __call__(self, positions: Floats) -> Floats:
        reach = np.log(_WILDEST)
        return np.exp(np.clip(self._design(positions) @ self.slopes, -reach, reach))

    def _design(self, positions: Floats) -> Floats:
        return np.column_stack([np.ones(len(positions)), positions[:, list(self.columns)]])
