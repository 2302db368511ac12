"""Hypervolume, weighted by the decision maker's choices."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment.box import Box, Corner
from frontrace.metrics.metric import Metric
from frontrace.metrics.penalties import without_penalties
from frontrace.metrics.traces import improvements
from frontrace.objectives import Objective
from frontrace.preferences.choices import recency_weights
from frontrace.preferences.hypervolume import hypervolume
from frontrace.preferences.preference import Preference, published_score
from frontrace.preferences.scoring import Statement
from frontrace.preferences.stated import StatedPreference
from frontrace.runs import Outcome

Weights = list[tuple[float, Preference | StatedPreference]]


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


@dataclass(frozen=True, slots=True)
class Stated:
    """A preference, and where it lands on each instance.

    Attributes
    ----------
    instance
        Where the choice was made.
    pair_boxes
        The box of the same two configurations, on the other instances that both have run on.
    """

    preference: Preference
    instance: int
    pair_boxes: Mapping[int, Box]


class FrontMetric:
    """Cost = −(hypervolume / box volume + strength × share), in one box per instance.

    A trace is a front whose first objective is time.

    Parameters
    ----------
    stated
        Oldest first.
    strength
        None scores by each preference's own published formula.
    base
        A metric whose cost takes the place of the negated hypervolume.
    statement
        It follows the instances' boxes as they move, but a goal stays put on its own instance.
    """

    def __init__(
        self,
        axes: Sequence[Objective],
        over_time: bool,
        stated: Sequence[Stated] = (),
        strength: float | None = 10.0,
        base: Metric | None = None,
        statement: Statement | None = None,
    ) -> None:
        self.base = base
        self.empty = base.empty if base else 0.0
        self._axes, self._over_time = axes, over_time
        self._stated, self._strength, self._statement = stated, strength, statement
        self._seen: dict[int, list[Floats]] = {}
        self._boxes: dict[int, Box] = {}
        self._weights: dict[int, Weights] = {}

    def observe(self, instance: int, outcome: Outcome) -> None:
        if self.base:
            self.base.observe(instance, outcome)
        if len(points := self.points(outcome)):
            self._seen.setdefault(instance, []).append(points)

    def refresh(self) -> bool:
        moved = self.base is not None and self.base.refresh()
        boxes = {instance: self._current_box(instance) for instance in self._boxes}
        if boxes == self._boxes:
            return moved
        self._boxes, self._weights = boxes, {}
        return True

    def cost(self, instance: int, outcome: Outcome) -> float:
        points = self.points(outcome)
        if self._strength is None:
            return -sum(w * _published(each, points) for w, each in self.weights(instance))
        return -self.quality(instance, outcome) - self._strength * self.share(instance, points)

    def quality(self, instance: int, outcome: Outcome) -> float:
        """Return the part of the score that owes nothing to the choices."""
        if self.base:
            return -self.base.cost(instance, outcome)
        return self.hypervolume(instance, self.points(outcome))

    def points(self, outcome: Outcome) -> Floats:
        if self._over_time:
            return improvements(outcome.trace, [axis.maximise for axis in self._axes[1:]])
        return outcome.front

    def hypervolume(self, instance: int, points: Floats) -> float:
        """Return the hypervolume as a fraction of the instance's box."""
        return hypervolume(points, self.box(instance)) if len(points) else 0.0

    def share(self, instance: int, points: Floats) -> float:
        """Return the weighted mean of the choices' shares, or 0 without any."""
        if not len(points):
            return 0.0
        return sum((w * preference.share(points) for w, preference in self.weights(instance)), 0.0)

    def box(self, instance: int) -> Box:
        """Return the instance's box, which stays as it is until the next `refresh`."""
        if instance not in self._boxes:
            self._boxes[instance] = self._current_box(instance)
        return self._boxes[instance]

    def weights(self, instance: int) -> Weights:
        """Return the preferences on an instance, and how much each counts.

        Choices made on the instance take precedence; without any, all the others are carried to it.
        """
        if instance not in self._weights:
            local = [s.preference for s in self._stated if s.instance == instance]
            preferences: list[Preference | StatedPreference] = [
                *(local or (self._carry(s, instance) for s in self._stated))
            ]
            if said := self._statement:
                at_home = StatedPreference(said.kind, self.box(said.instance), said.goal, said.mean)
                preferences.append(at_home.carried_to(self.box(instance)))
            shares = recency_weights(len(preferences)).tolist()
            self._weights[instance] = list(zip(shares, preferences, strict=True))
        return self._weights[instance]

    def _carry(self, stated: Stated, instance: int) -> Preference:
        if instance in stated.pair_boxes:
            return stated.preference.carried_to(stated.pair_boxes[instance])
        box = stated.preference.box
        corners = self.box(stated.instance).to_unit(np.array([box.ideal, box.ref]))
        ideal, ref = self.box(instance).from_unit(corners).tolist()
        return stated.preference.carried_to(Box(tuple(ideal), tuple(ref)))

    def _current_box(self, instance: int) -> Box:
        maximise = [axis.maximise for axis in self._axes]
        points = np.concatenate(without_penalties(self._seen[instance], maximise))
        self._seen[instance] = [np.array([points.min(axis=0), points.max(axis=0)])]
        return box_of(self._axes, self._seen[instance])


def _published(preference: Preference | StatedPreference, points: Floats) -> float:
    if isinstance(preference, Preference):
        return preference.score(points)
    box = preference.box
    return published_score(box, hypervolume(points, box), preference.share(points))
