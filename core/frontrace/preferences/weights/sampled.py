"""Monte Carlo integrals of a weight function, for any number of objectives."""

import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment import Difference, counts

_BATCH = 2**15
_MOST_BATCHES = 32
_WANTED = 20_000


class SampledWeights:
    """w = `favour` · the difference's whole-number sum, where that is at least `least`.

    Seeded uniform points are drawn between the corners until enough have weight. Every front is
    scored on the same points, so one that dominates another never has the smaller share.

    Attributes
    ----------
    error
        The standard error of a share of one half, which is where it is largest.
    """

    def __init__(
        self, difference: Difference, favour: int, least: int, low: Floats, high: Floats
    ) -> None:
        random = np.random.default_rng(0)
        points: list[Floats] = []
        values = []
        while len(points) < _MOST_BATCHES and sum(map(len, points)) < _WANTED:
            drawn = random.uniform(low, high, (_BATCH, len(low)))
            sums = favour * difference.sums(drawn * difference.left.signs)
            points.append(drawn[sums >= least])
            values.append(sums[sums >= least])
        self._points = np.concatenate(points)
        self._masses = np.concatenate(values) * (np.prod(high - low) / (_BATCH * len(points)))
        self.total = float(self._masses.sum())
        self.error = 0.5 * float(np.linalg.norm(self._masses / self.total)) if self.total else 0.0

    def attained(self, front: Floats) -> float:
        """Estimate the integral of w over the region that (n, d) minimised points attain."""
        return float((self._masses * counts(front, np.array([len(front)]), self._points)).sum())

    def sample(self) -> tuple[Floats, Floats]:
        """Return the sampled points that have weight, and how much each stands for."""
        return self._points, self._masses
