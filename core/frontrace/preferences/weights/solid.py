"""Exact integrals of a three-objective weight function over what a front attains.

Both the weight and the attained region are sums of corners. Two corners share the volume
Π min(depth, other depth), so the integral is a double sum. For a block of the front's corners, the
inner sum is tabulated over x and y, where it is bilinear, as a plane sweeps through z.
"""

from functools import cached_property

import numpy as np

from frontrace.arrays import Floats, Integers
from frontrace.attainment import Corners, Difference, Solid
from frontrace.compiled import kernel
from frontrace.preferences.weights.sampled import SampledWeights

_BLOCK = 256


class SolidWeights:
    """w = `favour` · the difference's whole-number sum, where that is at least `least`."""

    error = 0.0

    def __init__(
        self, difference: Difference, favour: int, least: int, low: Floats, high: Floats
    ) -> None:
        self._definition = difference, favour, least, low, high
        solid = difference.solid(favour)
        self._parts = [(part, solid.corners(*part, least)) for part in solid.parts(low, high)]
        self.total = sum(corners.integral() for _, corners in self._parts)

    def attained(self, front: Floats) -> float:
        """Return the integral of w over the region that (n, 3) minimised points attain."""
        region = Solid(front, np.array([len(front)]), np.array([1]))
        return sum(_product(corners, region.corners(*part, 1)) for part, corners in self._parts)

    def sample(self) -> tuple[Floats, Floats]:
        """Return a seeded sample of points that have weight, and how much each stands for."""
        return self._sampled.sample()

    @cached_property
    def _sampled(self) -> SampledWeights:
        return SampledWeights(*self._definition)


def _product(weight: Corners, front: Corners) -> float:
    """Return the integral of the product of two sums of corners."""
    total = 0.0
    own = np.column_stack([front.depth(0), front.depth(1), front.depth(2), front.rows[:, 3]])
    for start in range(0, len(own), _BLOCK):
        block = own[start : start + _BLOCK]
        xs, ys = (np.unique(np.append(block[:, k], 0.0)) for k in (0, 1))
        across = np.interp(weight.depths[0], xs, np.arange(len(xs)))
        up = np.interp(weight.depths[1], ys, np.arange(len(ys)))
        tables = np.zeros((2, len(xs) + 1, len(ys) + 1))
        total += _sweep(weight.rows, across, up, weight.depths[2], block, xs, ys, tables)
    return total


@kernel
def _sweep(
    rows: Integers, across: Floats, up: Floats, depths: Floats,
    block: Floats, xs: Floats, ys: Floats, tables: Floats,
) -> float:  # fmt: skip
    """Sum over the pairs in which the weight's corner is later in z, then over the others.

    `across` and `up` are the weight's coordinates as fractional indices into `xs` and `ys`.
    """
    total = 0.0
    for backwards in range(2):
        table = tables[backwards]
        entered = 0
        for count in range(len(rows)):
            p = len(rows) - 1 - count if backwards else count
            depth = depths[rows[p, 2]]
            while entered < len(block):
                q = len(block) - 1 - entered if backwards else entered
                if (block[q, 2] < depth) != backwards:
                    break
                factor = block[q, 3] * (block[q, 2] if backwards else 1.0)
                qx, qy = block[q, 0], block[q, 1]
                for i in range(len(xs)):
                    width = factor * min(xs[i], qx)
                    for j in range(len(ys)):
                        table[i, j] += width * min(ys[j], qy)
                entered += 1
            if entered:
                u, v = across[rows[p, 0]], up[rows[p, 1]]
                i, j = int(u), int(v)
                near = table[i, j] + (v - j) * (table[i, j + 1] - table[i, j])
                far = table[i + 1, j] + (v - j) * (table[i + 1, j + 1] - table[i + 1, j])
                total += (
                    rows[p, 3] * (near + (u - i) * (far - near)) * (1.0 if backwards else depth)
                )
    return total
