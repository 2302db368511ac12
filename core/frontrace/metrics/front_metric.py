"""The hypervolume of a front, or its score under the decision maker's answers."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment import Box
from frontrace.metrics.metric import Metric
from frontrace.metrics.traces import improvements
from frontrace.objectives import ByInstance, Objective
from frontrace.preferences import Boxes, PreferenceModel, hypervolume
from frontrace.runs import NO_POINTS, Outcome


class FrontMetric:
    """Cost = −hypervolume / box volume, in one box per instance.

    A trace is a front whose first objective is time.
    """

    def __init__(
        self, axes: Sequence[Objective], over_time: bool, fixed: ByInstance = None
    ) -> None:
        self.boxes, self._over_time = Boxes(axes, fixed), over_time
        self.base: Metric | None = None

    @property
    def empty(self) -> float:
        return 0.0

    def observe(self, instance: int, outcome: Outcome) -> None:
        self.boxes.observe(instance, self.points(outcome))

    def refresh(self) -> bool:
        return self.boxes.refresh()

    def cost(self, instance: int, outcome: Outcome) -> float:
        return -self.hypervolume(instance, self.points(outcome))

    def points(self, outcome: Outcome) -> Floats:
        if self._over_time:
            return improvements(
                outcome.feasible_trace, [axis.maximise for axis in self.boxes.axes[1:]]
            )
        return outcome.feasible_front

    def hypervolume(self, instance: int, points: Floats) -> float:
        return hypervolume(points, self.box(instance)) if len(points) else 0.0

    def box(self, instance: int) -> Box:
        """Return the instance's box, which stays as it is until the next `refresh`."""
        return self.boxes.box(instance)


class PreferenceMetric(FrontMetric):
    """Cost = −a preference model's utility.

    Parameters
    ----------
    base
        A metric whose score takes the place of the hypervolume, in a model that adds to that.
    """

    def __init__(
        self,
        axes: Sequence[Objective],
        over_time: bool,
        make: Callable[[Boxes], PreferenceModel],
        base: Metric | None = None,
        fixed: ByInstance = None,
    ) -> None:
        super().__init__(axes, over_time, fixed)
        self._make, self.base = make, base

    @cached_property
    def model(self) -> PreferenceModel:
        return self._make(self.boxes)

    @property
    def empty(self) -> float:
        plain = np.array([-self.base.empty]) if self.base else None
        return -float(self.model.utility(0, [NO_POINTS], plain)[0])

    def observe(self, instance: int, outcome: Outcome) -> None:
        if self.base:
            self.base.observe(instance, outcome)
        super().observe(instance, outcome)

    def refresh(self) -> bool:
        moved = self.base is not None and self.base.refresh()
        if not super().refresh():
            return moved
        vars(self).pop("model", None)
        return True

    def cost(self, instance: int, outcome: Outcome) -> float:
        return -float(self.scores(instance, [outcome])[0])

    def scores(self, instance: int, outcomes: Sequence[Outcome]) -> Floats:
        base = self.base
        plain = np.array([-base.cost(instance, each) for each in outcomes]) if base else None
        return self.model.utility(instance, list(map(self.points, outcomes)), plain)

    def share(self, instance: int, points: Floats) -> float:
        return float(self.model.parts(instance, [points])["share"][0])
