"""Where on the best front a belief's weight lies."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from frontrace.arrays import Floats
from frontrace.attainment import Box, Range, pixel_centres

_BLUR = 0.06
_END = 0.06
# The map leaves blank what has less than this share of the densest place's weight.
_FAINT = 0.04


@dataclass(frozen=True, slots=True, eq=False)
class Focus:
    """The best point of each criterion in the unit box, and how much that criterion counts."""

    box: Box
    points: Floats
    masses: Floats

    def raster(
        self,
        x_range: Range,
        y_range: Range,
        shape: tuple[int, int],
        log: tuple[bool, bool] = (False, False),
        *,
        axes: tuple[int, int] = (0, 1),
        at: ArrayLike | None = None,
    ) -> Floats:
        """Return the density at pixel centres, summed over any objectives not on show."""
        ideal, ref = self.box.ideal, self.box.ref
        centres = zip(pixel_centres(x_range, y_range, shape, log), axes, strict=True)
        across, up = (self._near((v - ideal[k]) / (ref[k] - ideal[k]), k) for v, k in centres)
        x, y = (self._near(self.points[:, k], k) for k in axes)
        density = (up * self.masses) @ across.T
        return np.where(density > _FAINT * (x * y @ self.masses).max(), density, 0)

    def density(self, points: Floats) -> Floats:
        """Return how much weight lies near each point, given in the objectives' units."""
        unit, total = self.box.to_unit(points), np.zeros(len(points))
        places, members = np.unique(self.points, axis=0, return_inverse=True)
        for place, mass in zip(places, np.bincount(members, self.masses), strict=True):
            total += mass * np.exp(-((unit - place) ** 2).sum(axis=1) / (2 * _BLUR**2))
        return total

    def ranges(self, share: float) -> list[tuple[float, float]]:
        """Return for each objective the central range, in its units, with a share of the weight."""
        levels = (1 - share) / 2, (1 + share) / 2
        ends = np.quantile(self.points, levels, axis=0, weights=self.masses, method="inverted_cdf")
        return [(min(pair), max(pair)) for pair in self.box.from_unit(ends).T.tolist()]

    def ends(self) -> Floats:
        """Return the share of the weight at each objective's best end of the front."""
        nearest = self.points.argmin(axis=1)
        at_end = self.masses * (self.points.min(axis=1) < _END)
        shares: Floats = np.bincount(nearest, at_end, self.points.shape[1]) / self.masses.sum()
        return shares

    def is_split(self) -> bool:
        """Whether most weight lies at two or more ends, so that its centre means nothing."""
        ends = self.ends()
        return bool(ends.sum() > 0.6 and np.sort(ends)[-2] > 0.2)

    def _near(self, places: Floats, objective: int) -> Floats:
        return np.exp(-(((places[:, None] - self.points[:, objective]) / _BLUR) ** 2) / 2)
