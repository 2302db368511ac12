"""Which pairs to put to the decision maker."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

import numpy as np

from frontrace.attainment import Progress, signs
from frontrace.preferences import (
    USUAL_ANSWERS,
    BeliefModel,
    Boxes,
    Choice,
    Pending,
    PreferenceModel,
    Question,
    Statement,
)
from frontrace.quantities import readable
from frontrace.results.captions import on_instances
from frontrace.results.comparing import ENOUGH_RUNS, compare, fresh_runs, fronts_to_pair
from frontrace.results.scoring import front_metric_of
from frontrace.storage import Contents, Purpose

_MOST_TESTED = 8
# Answers that are expected to remove less regret than this are not worth a person's time.
_WORTHWHILE = 0.004


def can_top_up(contents: Contents, configuration: int, instance: int) -> bool:
    """Whether a configuration has too few runs on an instance to trust, and can be given more."""
    scenario = contents.scenario
    runs = contents.groups.get(instance, {}).get(configuration, [])
    return (
        scenario is not None
        and contents.configurations[configuration].values is not None
        and len(fresh_runs(contents, runs)) < ENOUGH_RUNS
        and not (runs and scenario.target.deterministic)
    )


def trusted_configurations(contents: Contents, instance: int) -> set[int] | None:
    """Return those with as many runs as they need or can get, unless there are fewer than two."""
    group = contents.groups.get(instance, {})
    trusted = {number for number in group if not can_top_up(contents, number, instance)}
    return trusted if len(trusted) > 1 else None


def moment(contents: Contents) -> tuple[int, int]:
    """Return what a question depends on: the numbers of stages and of answers."""
    return len(contents.stages), len(contents.scoring.entries)


def pending_question(contents: Contents, instance: int) -> Pending | None:
    pending = contents.header.pending
    if pending and (pending.instance, pending.stages, pending.answers) == (
        instance,
        *moment(contents),
    ):
        return pending
    return None


def next_gain(contents: Contents, instance: int) -> float | None:
    """Return the regret that a few more answers are expected to remove, if the model can tell.

    Until specialists have been bred for a question, this counts only what has run often enough.
    """
    if pending := pending_question(contents, instance):
        return pending.gain
    model = front_metric_of(contents).model
    runs = fronts_to_pair(contents, instance, trusted_configurations(contents, instance))
    if isinstance(model, BeliefModel) and runs:
        return model.gain(model.plan(instance, runs, answered_pairs(contents, model, instance)))
    return None


def caveat(contents: Contents, instance: int, left: int, right: int) -> str:
    """Say why an answer about the pair on offer would teach little, or nothing."""
    answered = answered_pairs(contents, front_metric_of(contents).model, instance)
    if frozenset((left, right)) in answered:
        return "You have answered this already, and the runs hold no other trade-off."
    if (gain := next_gain(contents, instance)) is not None and gain < _WORTHWHILE:
        return "This question is hardly worth your time: an answer seldom changes much."
    return ""


def advice(contents: Contents, instance: int) -> str:
    """Say whether another question is worth the time, or nothing if the model cannot tell."""
    if (gain := next_gain(contents, instance)) is None:
        return ""
    scoring = contents.scoring.in_force()
    sides = [choice.side for choice in scoring.choices[-USUAL_ANSWERS:]]
    if gain >= _WORTHWHILE and sides == ["neither"] * USUAL_ANSWERS:
        return "You keep answering neither. Stop here, or state a goal or a limit if you have one."
    one, some = ("Another", "few more answers") if sides else ("A", "few answers")
    unbred = not pending_question(contents, instance) and _may_breed(contents, len(scoring.entries))
    asked = len({frozenset((choice.left, choice.right)) for choice in scoring.choices})
    if asked < USUAL_ANSWERS and unbred and not _says_all(scoring.statement):
        return f"{one} question is usually worth asking: in simulations, people gain from three."
    worth = "worth asking" if gain >= _WORTHWHILE else "hardly worth your time"
    size = f"about {gain:.1%} of the objectives' range" if gain >= 0.0005 else "next to nothing"
    among = "Among well-tested configurations, a" if unbred else "A"
    return f"{one} question is {worth}. {among} {some} would gain you {size}."


def _says_all(stated: Statement | None) -> bool:
    """Whether a statement leaves no trade-off open, as limits on too few objectives do."""
    return stated is not None and (stated.limits or ()).count(None) < 2


def _may_breed(contents: Contents, answers: int) -> bool:
    """Whether untried configurations are left, and breeding has not just been in vain."""
    if not (scenario := contents.scenario):
        return False
    purposes = (run.purpose for run in reversed(contents.runs))
    last = next((each for each in purposes if each in (Purpose.TUNING, Purpose.BREEDING)), None)
    if last is Purpose.BREEDING and not answers:
        return False
    size = scenario.space.size()
    return size is None or size > sum(c.values is not None for c in contents.configurations)


def learned(contents: Contents, instance: int) -> str:
    """Say what the answers so far suggest, in the objectives' names and units."""
    metric = front_metric_of(contents)
    if not contents.scoring.steers or not metric.boxes.has_points(instance):
        return "Nothing is known yet of what you want."
    stated, missed = contents.scoring.in_force().statement, out_of_reach(contents, metric.boxes)
    if stated is None or missed is None:
        return metric.model.describe(instance)
    where = on_instances([contents.instances[stated.instance]]) * (len(contents.groups) > 1)
    best, gaps = metric.boxes.best(stated.instance), []
    for k in missed:
        axis, wished = contents.axes[k], (stated.limits or stated.goal or ())[k] or 0.0
        reached = float(best[:, k].max() if axis.maximise else best[:, k].min())
        step = min(abs(reached - wished), float(np.ptp(best[:, k])) / 10 or np.inf)
        gaps.append(f"the best {axis.name} is {readable(reached, step)}")
    why = " and ".join(gaps) or "each value has been reached, but not all at once"
    if stated.limits:
        return f"Nothing found so far{where} is within your limits: {why}. The nearest count most."
    return (
        f"Nothing found so far{where} reaches your goal: {why}. {metric.model.describe(instance)}"
    )


def out_of_reach(contents: Contents, boxes: Boxes) -> list[int] | None:
    """If no point meets the stated goal or limits, return the objectives that fail even alone."""
    stated = contents.scoring.in_force().statement
    if not stated or not (stated.limits or stated.goal) or not boxes.has_points(stated.instance):
        return None
    wished = np.array(stated.limits or stated.goal, float)
    beyond = (boxes.best(stated.instance) - wished) * signs([a.maximise for a in contents.axes]) > 0
    return np.flatnonzero(beyond.all(axis=0)).tolist() if beyond.any(axis=1).all() else None


def awaits_confirmation(contents: Contents) -> bool:
    """Whether the last choice was taken for a slip, and has not been given twice."""
    choices = contents.scoring.in_force().choices
    if not choices or choices[-1] in choices[:-1] or not contents.scoring.choices[-1].enabled:
        return False
    return (len(choices) - 1,) in front_metric_of(contents).model.conflicts()


def answered_pairs(
    contents: Contents, model: PreferenceModel, instance: int
) -> set[frozenset[int]]:
    """Return the pairs not to ask about again. An answer that looks like a slip may be, once."""
    slips = {conflict[0] for conflict in model.conflicts() if not conflict[1:]}
    in_force, every = contents.scoring.in_force().choices, contents.scoring.choices
    settled = [c for k, c in enumerate(in_force) if k not in slips]
    settled += [c for c in every if not c.enabled or c.side == "neither"]

    def pairs(choices: Sequence[Choice]) -> list[frozenset[int]]:
        return [frozenset((c.left, c.right)) for c in choices if c.instance == instance]

    repeated = [pair for pair, count in Counter(pairs(every)).items() if count > 1]
    return {*pairs(settled), *repeated}


def questions(
    contents: Contents, instance: int, progress: Progress | None = None, *, trusted: bool = True
) -> list[Question]:
    """Return the pairs to offer, best first. Those that are answered or may be noise come last."""
    among = trusted_configurations(contents, instance) if trusted else None
    if len(runs := fronts_to_pair(contents, instance, among)) < 2:
        return []
    model = front_metric_of(contents).model
    answered = answered_pairs(contents, model, instance)
    found = model.question_values(instance, runs, progress)
    found.sort(key=lambda question: (not question.value, frozenset(question[:2]) in answered))
    if isinstance(model, BeliefModel) and trusted:
        if pending := pending_question(contents, instance):
            pair = pending.left, pending.right
            best = max(1e-12, *(question.value for question in found))
            return [Question(*pair, best), *(q for q in found if {*q[:2]} != {*pair})]
        open_ = [q for q in found[:_MOST_TESTED] if q.value and frozenset(q[:2]) not in answered]
        clear = (q for q in open_ if compare(contents, q.left, q.right, instance).is_trade_off())
        return list(dict.fromkeys([*islice(clear, 1), *found]))
    return found
