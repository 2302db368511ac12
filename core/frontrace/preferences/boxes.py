"""The box and the best points of each instance, which fronts are measured against."""

from collections import defaultdict
from collections.abc import Sequence

import moocore
import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment import Box, Corner, without_penalties
from frontrace.objectives import ByInstance, Objective


def box_of(
    axes: Sequence[Objective], runs: Sequence[Floats], ideal: Corner = None, ref: Corner = None
) -> Box:
    """Return the box around some runs, less penalties, keeping any corner that the user gave."""
    return Box.around(
        without_penalties(runs, [axis.maximise for axis in axes]),
        tuple(axis.maximise for axis in axes),
        ideal or [axis.ideal for axis in axes],
        ref or [axis.ref for axis in axes],
    )


class Boxes:
    """What has been seen on each instance. What it has said stays so until the next `refresh`."""

    def __init__(self, axes: Sequence[Objective], fixed: ByInstance = None) -> None:
        self._fixed = fixed or {}
        self.axes, self._maximise = axes, [axis.maximise for axis in axes]
        self._corners: dict[int, list[Floats]] = defaultdict(list)
        self._fronts: dict[int, list[Floats]] = defaultdict(list)
        self._boxes: dict[int, Box] = {}
        self._best: dict[int, Floats] = {}

    def observe(self, instance: int, front: Floats) -> None:
        if len(front):
            self._corners[instance].append(front)
            self._fronts[instance].append(front)

    def has_points(self, instance: int) -> bool:
        return bool(self._fronts.get(instance))

    def refresh(self) -> bool:
        """Take in what has been observed, and return whether that changed anything."""
        boxes, best = self._boxes, self._best
        self._boxes, self._best = {}, {}
        moved = [box != self.box(instance) for instance, box in boxes.items()]
        return any(moved + [not np.array_equal(old, self.best(k)) for k, old in best.items()])

    def box(self, instance: int) -> Box:
        """Return the box around all the points."""
        if instance not in self._boxes:
            points = np.concatenate(without_penalties(self._corners[instance], self._maximise))
            self._corners[instance] = [np.array([points.min(axis=0), points.max(axis=0)])]
            own = self._fixed.get(instance, ())
            axes = [*self.axes[: len(self.axes) - len(own)], *own]  # Time may come first.
            self._boxes[instance] = box_of(axes, self._corners[instance])
        return self._boxes[instance]

    def best(self, instance: int) -> Floats:
        """Return the nondominated points, in an order that does not depend on the runs'."""
        if instance not in self._best:
            points = np.concatenate(without_penalties(self._fronts[instance], self._maximise))
            best = np.unique(moocore.filter_dominated(points, maximise=self._maximise), axis=0)
            self._fronts[instance], self._best[instance] = [best], best
        return self._best[instance]
