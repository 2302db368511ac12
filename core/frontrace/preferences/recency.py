"""Fixed rules: the regions of each chosen side count, the newer ones more."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment import Box, Progress, rank_pairs
from frontrace.preferences.answers import Scoring
from frontrace.preferences.boxes import Boxes, box_of
from frontrace.preferences.model import Answer, Fronts, Question
from frontrace.preferences.volumes import hypervolume
from frontrace.preferences.weights.preference import Preference, published_score
from frontrace.preferences.weights.stated import StatedPreference

CONTRADICTORY = 0.5
"""Warn from this `contradiction` up: most of one choice's weight is where the other said no."""


def recency_weights(n: int) -> Floats:
    """Return weights for `n` choices, oldest first, each half the next and summing to 1."""
    weights = 0.5 ** np.arange(n - 1, -1, -1.0)
    return weights / weights.sum() if n else weights


def contradiction(a: Preference, b: Preference) -> float:
    """Return how far two choices on one instance contradict each other, from 0 to 1.

    This is the fraction of one choice's weight that lies where the side that the other rejected
    leads by 0.2 or more, taken whichever way round is larger. Opposite sides of one pair give 1,
    and the same side twice gives 0. It is estimated from a fixed sample of points.
    """
    return max(a.share_rejected_by(b), b.share_rejected_by(a))


def by_trade_off(
    boxes: Boxes, runs: Mapping[int, Fronts], progress: Progress | None = None
) -> list[Question]:
    """Value each pair by the smaller of the areas where its sides lead."""
    box = box_of(boxes.axes, [front for fronts in runs.values() for front in fronts])
    named = {str(number): fronts for number, fronts in runs.items()}
    pairs = rank_pairs(named, box.ideal, box.ref, maximise=box.maximise, progress=progress)
    return [Question(int(pair.left), int(pair.right), pair.value) for pair in pairs]


class RegionsModel:
    """Score = hypervolume + strength × share. An answer of "neither" has no regions."""

    def __init__(self, answers: Sequence[Answer], scoring: Scoring, boxes: Boxes) -> None:
        self._answers = {k: a for k, a in enumerate(answers) if a.choice.side != "neither"}
        self._scoring, self._boxes = scoring, boxes
        self._weights: dict[int, list[tuple[float, Preference | StatedPreference]]] = {}

    def utility(self, instance: int, fronts: Fronts, plain: Floats | None = None) -> Floats:
        if plain is None:
            box = self._boxes.box
            plain = np.array([hypervolume(f, box(instance)) if len(f) else 0.0 for f in fronts])
        return plain + self._scoring.strength * self.parts(instance, fronts)["share"]

    def parts(self, instance: int, fronts: Fronts) -> dict[str, Floats]:
        shares = [
            sum((w * each.share(front) for w, each in self.weights(instance)), 0.0)
            if len(front)
            else 0.0
            for front in fronts
        ]
        return {"share": np.array(shares)}

    def weights(self, instance: int) -> list[tuple[float, Preference | StatedPreference]]:
        """Choices made on the instance take precedence; without any, all others are carried to it.

        A statement follows the boxes as they move, but a goal stays put on its own instance.
        """
        if instance not in self._weights:
            answers, box = self._answers.values(), self._boxes.box
            local = [each.regions for each in answers if each.choice.instance == instance]
            preferences: list[Preference | StatedPreference] = [
                *(local or (self._carried(each, instance) for each in answers))
            ]
            if said := self._scoring.statement:
                at_home = StatedPreference.of(said, box(said.instance))
                preferences.append(at_home.carried_to(box(instance)))
            shares = recency_weights(len(preferences)).tolist()
            self._weights[instance] = list(zip(shares, preferences, strict=True))
        return self._weights[instance]

    def question_values(
        self, instance: int, runs: Mapping[int, Fronts], progress: Progress | None = None
    ) -> list[Question]:
        return by_trade_off(self._boxes, runs, progress)

    def conflicts(self) -> list[tuple[int, ...]]:
        return [
            (m, n)
            for (m, a), (n, b) in combinations(self._answers.items(), 2)
            if a.choice.instance == b.choice.instance
            and contradiction(a.regions, b.regions) >= CONTRADICTORY
        ]

    def describe(self, instance: int) -> str:
        return "The regions where your chosen sides lead count, each half as much as the next."

    def _carried(self, answer: Answer, instance: int) -> Preference:
        if box := answer.pair_box(instance):
            return answer.regions.carried_to(box)
        box, home = answer.regions.box, self._boxes.box(answer.choice.instance)
        corners = home.to_unit(np.array([box.ideal, box.ref]))
        ideal, ref = self._boxes.box(instance).from_unit(corners).tolist()
        return answer.regions.carried_to(Box(tuple(ideal), tuple(ref)))


class PublishedModel(RegionsModel):
    """The formula of Diaz and López-Ibáñez (2021), which has no strength."""

    def utility(self, instance: int, fronts: Fronts, plain: Floats | None = None) -> Floats:
        scores = [
            sum(w * _published(each, front) for w, each in self.weights(instance))
            if len(front)
            else 0.0
            for front in fronts
        ]
        return np.array(scores, float)


def _published(preference: Preference | StatedPreference, front: Floats) -> float:
    if isinstance(preference, Preference):
        return preference.score(front)
    box = preference.box
    return published_score(box, hypervolume(front, box), preference.share(front))
