"""Trying a target before spending a budget on it."""

from collections.abc import Sequence
from concurrent.futures import wait
from contextlib import closing
from dataclasses import dataclass

import numpy as np
from msgspec import structs

from frontrace.configurators.sampling import Sampler
from frontrace.objectives import Objective
from frontrace.running.target import Call, Executor
from frontrace.runs import Outcome
from frontrace.scenarios.scenario import OutputKind, Scenario
from frontrace.spaces.space import Values
from frontrace.workflows.calls import Calls
from frontrace.workflows.failures import commonest_failure
from frontrace.workflows.progress import Progress, Work, describe_duration
from frontrace.workflows.resources import Resources

# Pre-flight gives up once this many configurations have failed.
_ATTEMPTS = 10
# Configurations that must all print one pair of numbers before it is taken for a cost and a time.
_SECOND_OPINIONS = 3
_SEEDS = (1234567, 7654321)


@dataclass(frozen=True, slots=True)
class Trial:
    """A pre-flight run. It is not stored."""

    command: str
    instance: str
    outcome: Outcome

    @property
    def reading(self) -> str:
        """How the output was understood, in a sentence."""
        outcome = self.outcome
        if outcome.failed:
            return f"Failed ({outcome.status}). {outcome.problem}"
        if len(outcome.front):
            return "Read as a front of {} points with {} objectives.".format(*outcome.front.shape)
        if len(outcome.trace):
            return f"Read as a trace of {len(outcome.trace)} improvements."
        time = "" if outcome.time is None else f" and the time {outcome.time:g}"
        return f"Read as the cost {outcome.cost:g}{time}."


@dataclass(frozen=True, slots=True)
class Checked:
    """What pre-flight found.

    Attributes
    ----------
    scenario
        With the kind of output and the objectives filled in from what the target printed.
    seconds
        The expected duration of the tuning, if it has a budget.
    """

    scenario: Scenario
    trials: tuple[Trial, ...]
    warnings: tuple[str, ...]
    seconds: float | None
    workers: int

    @property
    def forecast(self) -> str:
        if self.seconds is None:
            return "The scenario has no budget, so its duration is unknown."
        workers = f"{self.workers} worker{'s' * (self.workers != 1)}"
        return f"Tuning should take about {describe_duration(self.seconds)} on {workers}."


def check(scenario: Scenario, resources: Resources, successes: int = 1) -> Work[Checked]:
    """Run configurations until some succeed, and the first of those with a second seed.

    Raises
    ------
    WorkError
        If every configuration tried fails.
    """
    calls, trials, warnings = Calls(scenario), [], list(scenario.notes)
    good: list[Trial] = []
    with closing(resources.executor(scenario)) as executor:
        for number, values in enumerate(first_configurations(calls, _ATTEMPTS)):
            instance = calls.training[number % len(calls.training)]
            trials.append((yield from _try(calls, executor, values, number, instance, _SEEDS[0])))
            if trials[-1].outcome.failed:
                continue
            good.append(trials[-1])
            if len(good) == 1 and not scenario.target.deterministic:
                again = yield from _try(calls, executor, values, number, instance, _SEEDS[1])
                trials.append(again)
                if _are_same(good[0].outcome, again.outcome):
                    warnings.append(
                        "Two seeds gave the same result. Check that the target uses its seed, "
                        "or declare it deterministic."
                    )
            unsure = _may_be_a_point(scenario, trials) and len(good) < _SECOND_OPINIONS
            if len(good) >= successes and not unsure:
                break
    if not good:
        headline = f"The target failed with all {len(trials)} configurations tried."
        raise commonest_failure(headline, [(trial.command, trial.outcome) for trial in trials])
    if failed := [trial for trial in trials if trial.outcome.failed]:
        warnings.append(f"{len(failed)} of {len(trials)} runs failed. {failed[0].outcome.problem}")
    if scenario.tuning.time_budget and good[0].outcome.time is None:
        warnings.append("The target reports no time, so its wall time counts towards the budget.")
    workers = resources.worker_count(scenario)
    seconds = _duration(scenario, trials)
    return Checked(
        _complete(scenario, max((t.outcome for t in [*good, *trials]), key=lambda o: len(o.front))),
        tuple(trials),
        tuple(warnings),
        seconds and seconds / workers,
        workers,
    )


def try_once(scenario: Scenario) -> Work[Trial]:
    """Run the scenario's first configuration on its first instance."""
    calls = Calls(scenario)
    values = first_configurations(calls, 1)[0]
    with closing(Resources(1).executor(scenario)) as executor:
        return (yield from _try(calls, executor, values, 0, calls.training[0], _SEEDS[0]))


def first_command(scenario: Scenario) -> str:
    """Return the command line that `try_once` runs."""
    calls = Calls(scenario)
    values = first_configurations(calls, 1)[0]
    return calls.describe(
        calls.call(values, 0, calls.training[0], _SEEDS[0], scenario.tuning.bound)
    )


def first_configurations(calls: Calls, count: int) -> list[Values]:
    """Return the initial configurations, then the middle of the space, then others."""
    space = calls.space
    given = [space.values_of(values) for values in calls.scenario.initial[: max(1, count // 2)]]
    middle = space.from_unit([0.5] * len(space.parameters))
    found = list(dict.fromkeys([*given, *([middle] if middle else [])]))[:count]
    if len(found) < count:
        found += Sampler(space, np.random.default_rng(0)).evenly(count - len(found), found)
    return found


def _try(
    calls: Calls, executor: Executor, values: Values, number: int, instance: str, seed: int
) -> Work[Trial]:
    call = calls.call(values, number, instance, seed, calls.scenario.tuning.bound)
    outcome = yield from _run(executor, call)
    if calls.scenario.target.evaluator and not outcome.failed:
        call = structs.replace(call, alive=(call.configuration_id,))
        judged = yield from _run(executor, call)
        outcome = structs.replace(judged, time=judged.time or outcome.time, seconds=outcome.seconds)
    return Trial(calls.describe(call), instance, outcome)


def _run(executor: Executor, call: Call) -> Work[Outcome]:
    future = executor.submit(call)
    while not wait([future], 0.1).done:
        yield Progress("Trying the target")
    return future.result()


def _may_be_a_point(scenario: Scenario, trials: Sequence[Trial]) -> bool:
    """Whether what was read as a cost and a time could as well be a front of one point."""
    open_question = not scenario.target.output and not scenario.tuning.time_budget
    return open_question and all(t.outcome.failed or t.outcome.time is not None for t in trials)


def _are_same(a: Outcome, b: Outcome) -> bool:
    same_points = np.array_equal(a.front, b.front) and np.array_equal(a.trace, b.trace)
    return same_points and a.cost == b.cost and not b.failed


def _duration(scenario: Scenario, trials: Sequence[Trial]) -> float | None:
    """Return the tuning's time on one worker."""
    tuning = scenario.tuning
    warm = trials[1:] if scenario.target.function and len(trials) > 1 else trials
    mean = float(np.mean([trial.outcome.seconds for trial in warm]))
    runs = tuning.budget or tuning.min_budget
    each = tuning.time_budget or (runs and runs * mean)
    return each and each * (tuning.trainings or 1)


def _complete(scenario: Scenario, outcome: Outcome) -> Scenario:
    kind: OutputKind = scenario.target.output or (
        "front" if len(outcome.front) else "trace" if len(outcome.trace) else "cost"
    )
    count = {"cost": 0, "front": outcome.front.shape[1], "trace": outcome.trace.shape[1] - 1}[kind]
    objectives = scenario.objectives or tuple(Objective(f"f{k + 1}") for k in range(count))
    target = structs.replace(scenario.target, output=kind)
    return structs.replace(scenario, target=target, objectives=objectives)
