"""The default preference model: a posterior over utilities, and their expected regret."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from scipy.special import softmax

from frontrace.arrays import Flags, Floats
from frontrace.attainment import Progress
from frontrace.blas import one_thread
from frontrace.preferences.answers import Scoring, Statement
from frontrace.preferences.belief.criteria import NOTHING, Criteria, Yardstick, regrets
from frontrace.preferences.belief.evidence import likelihood, marked
from frontrace.preferences.belief.focus import Focus
from frontrace.preferences.belief.hypotheses import Family, Hypotheses, simplex, usual_hypotheses
from frontrace.preferences.belief.planning import Pairs, Plan
from frontrace.preferences.belief.wording import describe_focus
from frontrace.preferences.boxes import Boxes
from frontrace.preferences.model import Answer, Fronts, Question
from frontrace.preferences.recency import by_trade_off

# Prior weights beside the usual hypotheses' 1: of a statement, and of all chosen sides' regions.
_STATED, _REGIONS = 30.0, 0.05
# Sides that are further than this behind the best front are judged as if they were this near.
_NEAR = 0.15
# An answer conflicts with the others if they gave it less than this chance.
_SURPRISING = 0.2
_FAVOUR = {"left": 1, "right": -1, "neither": 0}
_MARGIN, _BOOST, _MOST_BOOSTS = 0.15, 0.15, 20
_MOST_SIDES, _BATCH = 40, 4096


class BeliefModel:
    """Utility = −expected regret: how far a front falls short of the best points found so far.

    A regret of 1 is about the range of the best points, so it has no units.
    """

    def __init__(self, answers: Sequence[Answer], scoring: Scoring, boxes: Boxes) -> None:
        self._answers = [each for each in answers if boxes.has_points(each.choice.instance)]
        self._statement, self._boxes = scoring.statement, boxes
        self._said = len(self._answers) + bool(self._statement)
        self._yardsticks: dict[int, tuple[Yardstick, Floats]] = {}

    @cached_property
    def belief(self) -> Floats:
        """The probability of each hypothesis.

        Allowing for slips could leave a chosen side behind the other, if it would be a disaster
        for whoever slipped. So an answer that nothing contradicts counts more until it leads.
        """
        scores, mixtures = self._log_belief.copy(), self.hypotheses.mixtures
        favours = [_FAVOUR[answer.choice.side] for answer in self._answers]
        leads = [f * (b - a) @ mixtures for f, (a, b) in zip(favours, self._shown, strict=True)]
        margins = np.reshape([lead - _MARGIN * abs(lead) for lead in leads], self._sides.shape)
        margins[self._doubted] = 0
        for _ in range(_MOST_BOOSTS):
            if not (behind := margins @ softmax(scores) < 0).any():
                break
            scores += _BOOST * self._sides[behind].sum(axis=0)
        belief: Floats = softmax(scores)
        return belief

    @cached_property
    def hypotheses(self) -> Hypotheses:
        """The usual ones, a statement's, and each chosen side's regions."""
        found, volumes = self._stated, self._stated.volumes
        for answer, (left, right) in zip(self._answers, self._shown, strict=True):
            lead = np.zeros(len(left))
            favour = _FAVOUR[answer.choice.side]
            lead[volumes] = np.maximum(favour * (right - left)[volumes], 0)
            if lead.any():
                lead *= found.mixtures[volumes, 0].sum() / lead.sum()
                prior = _REGIONS / len(self._answers)
                found = found.extended(Family("regions", prior, lead[:, None]))
        return found

    def utility(self, instance: int, fronts: Fronts, plain: Floats | None = None) -> Floats:
        if not any(map(len, fronts)):
            return np.full(len(fronts), -NOTHING)
        batches = (fronts[k : k + _BATCH] for k in range(0, len(fronts), _BATCH))
        found = np.concatenate([self._regrets(instance, each) @ self._mixture for each in batches])
        return -np.where(list(map(len, fronts)), found, NOTHING)

    def parts(self, instance: int, fronts: Fronts) -> dict[str, Floats]:
        regret = -self.utility(instance, fronts)
        return {"regret": regret, "share": np.clip(1 - regret, 0, 1)}

    @one_thread()
    def regrets(self, instance: int, fronts: Fronts) -> Floats:
        """Return each front's regret under each hypothesis, shape (fronts, hypotheses)."""
        if not self._boxes.has_points(instance):
            return np.full((len(fronts), len(self.belief)), NOTHING)
        return self._regrets(instance, fronts) @ self.hypotheses.mixtures

    def weights(self, instance: int) -> list[tuple[float, Focus]]:
        return [(1.0, self._focus(instance, self.hypotheses, self.belief))]

    def question_values(
        self, instance: int, runs: Mapping[int, Fronts], progress: Progress | None = None
    ) -> list[Question]:
        """Value the pairs of promising configurations by the regret that an answer removes."""
        plan = self.plan(instance, runs)
        sides = {side: runs[side] for side in sorted({*chain(*plan.pairs)})}
        areas = by_trade_off(self._boxes, sides, progress)
        traded = {(question.left, question.right) for question in areas if question.value}
        values = self.values(plan, np.array([pair in traded for pair in plan.pairs], bool))
        found = (Question(a, b, v) for (a, b), v in zip(plan.pairs, values.tolist(), strict=True))
        return sorted(found, key=lambda question: -question.value)

    @one_thread()
    def plan(self, instance: int, runs: Mapping[int, Fronts], barred: Pairs = ()) -> Plan:
        by_criterion = [self._regrets(instance, fronts).mean(axis=0) for fronts in runs.values()]
        means = np.array(by_criterion) @ self.hypotheses.mixtures
        rows = self.promising(means)
        return Plan(means[rows], np.array(list(runs))[rows].tolist(), barred)

    def gain(self, plan: Plan) -> float:
        return plan.gain(self.belief, self._said)

    def values(self, plan: Plan, allowed: Flags) -> Floats:
        return plan.values(self.belief, self._said, allowed)

    def promising(self, means: Floats) -> list[int]:
        """Return the rows of mean regrets that are best on average, or most likely the best."""
        chances = np.bincount(means.argmin(axis=0), self.belief, len(means))
        expected = means @ self.belief
        order = dict.fromkeys([int(expected.argmin()), *np.lexsort((expected, -chances)).tolist()])
        return sorted(list(order)[:_MOST_SIDES])

    def conflicts(self) -> list[tuple[int, ...]]:
        return [(k,) for k in np.flatnonzero(self._doubted).tolist()]

    def describe(self, instance: int) -> str:
        chances: Counter[str] = Counter()
        for family, chance in zip(self.hypotheses.families, self.belief.tolist(), strict=True):
            chances[family] += chance
        wishes = {"whole front": "the whole front", "extremes": "the best of each objective"}
        for family, wish in wishes.items():
            if chances[family] > 0.5:
                return f"You seem to want {wish} ({chances[family]:.0%} likely)."
        usual = usual_hypotheses(len(self._boxes.axes))
        unasked = self._focus(instance, usual, usual.prior / usual.prior.sum())
        return describe_focus(self.weights(instance)[0][1], unasked, self._boxes.axes)

    def _focus(self, instance: int, found: Hypotheses, belief: Floats) -> Focus:
        yardstick = self._yardstick(instance)[0]
        masses = found.mixtures / found.mixtures.sum(axis=0) @ belief
        return Focus(yardstick.box, yardstick.favourites(found.criteria), masses)

    @cached_property
    def _log_belief(self) -> Floats:
        scores: Floats = np.log(self.hypotheses.prior) + self._evidence.sum(axis=0)
        return scores

    @cached_property
    def _doubted(self) -> Flags:
        """Which answers the others make unlikely."""
        without = softmax(self._log_belief - self._evidence, axis=1)
        chances = (without * np.exp(self._sides)).sum(axis=1)
        sided = np.array([answer.choice.side != "neither" for answer in self._answers], bool)
        doubted: Flags = sided & (chances < _SURPRISING) & (self._said > 1)
        doubted |= self.withdrawn
        return doubted

    @cached_property
    def withdrawn(self) -> Flags:
        """Which answers were later reversed or overruled, and so no longer count."""
        said = [
            (a.choice.chosen, a.choice.rejected, (a.choice.instance, a.choice.area))
            for a in self._answers
        ]
        last = {each: k for k, each in enumerate(said)}
        reversed_ = [a != b and last.get((b, a, at), -1) > k for k, (a, b, at) in enumerate(said)]
        prior, before = self.hypotheses.prior, self._statement.after if self._statement else 0
        unlikely = np.exp(self._sides) @ prior < _SURPRISING * prior.sum()
        withdrawn: Flags = np.array(reversed_, bool) | (unlikely & (np.arange(len(said)) < before))
        return withdrawn

    @cached_property
    def _mixture(self) -> Floats:
        return self.hypotheses.mixtures @ self.belief

    @cached_property
    def _stated(self) -> Hypotheses:
        usual, said = usual_hypotheses(len(self._boxes.axes)), self._statement
        if said is None or not self._boxes.has_points(said.instance):
            return usual
        if said.kind in ("uniform", "exponential"):
            family = "whole front" if said.kind == "uniform" else "extremes"
            column = usual.mixtures[:, [usual.families.index(family)]]
            return usual.extended(Family(family, _STATED, column))
        criteria = _stated_criteria(said, self._bare_yardstick(said.instance))
        return usual.extended(Family(said.kind, _STATED, np.eye(len(criteria.powers))), criteria)

    @cached_property
    def _shown(self) -> list[tuple[Floats, Floats]]:
        """The mean regrets of each answer's sides, by criterion."""
        return [self._sides_of(answer) for answer in self._answers]

    @cached_property
    def _sides(self) -> Floats:
        """The log likelihood of each answer's side, shape (answers, hypotheses)."""
        mixtures = self.hypotheses.mixtures
        rows = [
            likelihood(answer.choice.side, left @ mixtures, right @ mixtures)
            for answer, (left, right) in zip(self._answers, self._shown, strict=True)
        ]
        return np.log(np.reshape(rows, (-1, mixtures.shape[1])))

    @cached_property
    def _evidence(self) -> Floats:
        """The same, with that of the area marked."""
        found, evidence = self.hypotheses, self._sides.copy()
        for row, answer in zip(evidence, self._answers, strict=True):
            if answer.choice.area:
                yardstick = self._yardstick(answer.choice.instance)[0]
                corners = yardstick.to_unit(np.transpose(answer.choice.area))
                chances = marked(yardstick.favourites(found.criteria), corners)
                row += np.log(chances) @ found.mixtures / found.mixtures.sum(axis=0)
        evidence[self.withdrawn] = 0
        return evidence

    def _sides_of(self, answer: Answer) -> tuple[Floats, Floats]:
        def means(shift: float) -> tuple[Floats, Floats]:
            left, right = (
                self._regrets(answer.choice.instance, side, shift).mean(axis=0)
                for side in (answer.left, answer.right)
            )
            return left, right

        found = means(0)
        if min(side[self._stated.sums].min() for side in found) <= _NEAR:
            return found
        yardstick, least = self._yardstick(answer.choice.instance)
        costs = yardstick.costs(self._stated.criteria, [*answer.left, *answer.right]) - least
        behind = float(np.min(costs[:, self._stated.sums]))
        return means(behind - _NEAR) if _NEAR < behind < np.inf else found

    def _regrets(self, instance: int, fronts: Fronts, shift: float = 0) -> Floats:
        yardstick, least = self._yardstick(instance)
        return regrets(yardstick.costs(self._stated.criteria, fronts, shift), least)

    def _yardstick(self, instance: int) -> tuple[Yardstick, Floats]:
        """Return an instance's yardstick, and each criterion's least cost there."""
        if instance not in self._yardsticks:
            yardstick = self._bare_yardstick(instance)
            self._yardsticks[instance] = yardstick, yardstick.least_costs(self._stated.criteria)
        return self._yardsticks[instance]

    def _bare_yardstick(self, instance: int) -> Yardstick:
        return Yardstick(self._boxes.best(instance), self._boxes.box(instance))


def _stated_criteria(said: Statement, yardstick: Yardstick) -> Criteria:
    """Return the ways past a goal, or the prices within some limits."""
    values = yardstick.to_unit(np.array(said.limits or said.goal, float))
    if said.kind == "goal":
        return Criteria.ways(0.5 + simplex(len(values), 7), values)
    free = np.isnan(values)
    if not free.any():
        return Criteria.ways(np.ones((1, len(values))), values)
    shares = simplex(int(free.sum()), 15) if free.sum() > 1 else np.ones((1, 1))
    prices = np.zeros((len(shares), len(values)))
    prices[:, free] = shares
    return Criteria.limits(np.tile(values, (len(prices), 1)), prices)
