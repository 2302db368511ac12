"""Trying a target before spending a budget on it."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from frontrace.configurators import Sampler
from frontrace.errors import InputError, WorkError
from frontrace.objectives import Objective
from frontrace.progress import Work, describe_duration
from frontrace.running import (
    Call,
    Calls,
    Executor,
    Resources,
    commonest_failure,
    out_of_bounds,
    stray_line,
)
from frontrace.runs import Outcome
from frontrace.scenarios import OutputKind, Scenario, implied_objectives
from frontrace.spaces import Values
from frontrace.tuning.interference import ScratchWatch, interfere
from frontrace.tuning.opened import OpenedFiles
from frontrace.tuning.trials import Trial, attempt, awaited, result_of

# Pre-flight gives up once this many configurations have failed.
_ATTEMPTS = 10
# Configurations that must agree before a doubtful line is taken for a cost and a time, or a header.
_SECOND_OPINIONS = 3
# Seconds spent on telling the target's files from those of other programs.
_LONGEST_PAUSE = 1.0
_SEEDS = (1234567, 7654321)
# What irace's `.maximise = c(1)` gives, which does not say how many objectives there are.
_FIRST_MAXIMISED = (Objective("f1", True), Objective("f2"))


@dataclass(frozen=True, slots=True)
class Checked:
    """What pre-flight found.

    Attributes
    ----------
    scenario
        With the kind of output and the objectives filled in from what the target printed, and
        marked if its runs cannot overlap.
    seconds
        The expected duration of the tuning, if it has a budget.
    opened
        The files that the target read without the scenario naming them.
    """

    scenario: Scenario
    trials: tuple[Trial, ...]
    warnings: tuple[str, ...]
    seconds: float | None
    workers: int
    opened: tuple[str, ...] = ()

    @property
    def forecast(self) -> str:
        if self.seconds is None:
            return "The scenario has no budget, so its duration is unknown."
        workers = f"{self.workers} worker{'s' * (self.workers != 1)}"
        return f"Tuning should take about {describe_duration(self.seconds)} on {workers}."


def check(scenario: Scenario, resources: Resources, successes: int = 1) -> Work[Checked]:
    """Run configurations until some succeed; then try another seed, and two runs at once.

    Raises
    ------
    WorkError
        If every configuration tried fails, or the output holds a header that reads as a point.
    InputError
        If the output does not fit the objectives.
    """
    target, parallel = scenario.target, resources.worker_count(scenario) > 1
    open_question = target.concurrent is None and not (target.function or "").startswith(
        "frontrace."
    )
    with closing(_Flight(scenario, resources)) as flight:
        yield from flight.find_successes(successes)
        found = with_output(scenario, [trial.outcome for trial in flight.trials])
        outcomes = [trial.outcome for trial in flight.good.values()]
        if (
            target.command
            and len(outcomes) > 1
            and (stray := stray_line(outcomes, found.objectives))
        ):
            raise WorkError(f"The target's output cannot be scored. {stray}")
        yield from flight.try_another_seed()
        clash = (yield from flight.clash(parallel)) if open_question else ""
    trials, warnings = flight.trials, [*scenario.notes, *flight.warnings]
    if clash:
        found = structs.replace(found, target=structs.replace(found.target, concurrent=False))
        warnings.append(f"{clash}, so one runs at a time. Give each run its own scratch files.")
    elif open_question and target.command and not parallel:  # Untried, so no default for a resume.
        found = structs.replace(found, tuning=structs.replace(found.tuning, workers=1))
    if failed := [trial for trial in trials if trial.outcome.failed]:
        warnings.append(f"{len(failed)} of {len(trials)} runs failed. {failed[0].outcome.problem}")
    if not any(outcome.row_count for outcome in outcomes):
        warnings.append(
            "No trial run gave a point, so nothing guides the tuning until one is feasible. "
            "Have the target give its least infeasible point too."
        )
    if scenario.tuning.time_budget and outcomes[0].time is None:
        warnings.append("The target reports no time, so its wall time counts towards the budget.")
    if unscored := out_of_bounds(outcomes, found.objectives, scenario.metric.horizon):
        warnings.append(f"The trial runs would all score the same. {unscored}")
    workers, seconds = resources.worker_count(found), _duration(scenario, trials)
    seconds = seconds and seconds / workers
    return Checked(found, tuple(trials), tuple(warnings), seconds, workers, flight.opened.found())


def try_once(scenario: Scenario) -> Work[Trial]:
    """Run the scenario's first configuration on its first instance."""
    calls = Calls(scenario)
    with closing(Resources(1).executor(scenario)) as executor:
        return (yield from attempt(calls, executor, _first_call(calls), calls.training[0]))


def first_command(scenario: Scenario) -> str:
    """Return the command line that `try_once` runs."""
    calls = Calls(scenario)
    return calls.describe(_first_call(calls))


def first_configurations(calls: Calls, count: int) -> list[Values]:
    """Return the initial configurations, then the middle of the space, then others."""
    space = calls.space
    given = [space.values_of(values) for values in calls.scenario.initial[: max(1, count // 2)]]
    middle = space.from_unit([0.5] * len(space.parameters))
    found = list(dict.fromkeys([*given, *([middle] if middle else [])]))[:count]
    if len(found) < count:
        found += Sampler(space, np.random.default_rng(0)).evenly(count - len(found), found)
    return found


def _first_call(calls: Calls) -> Call:
    values = first_configurations(calls, 1)[0]
    return calls.call(values, 0, calls.training[0], _SEEDS[0], calls.scenario.tuning.bound)


class _Flight:
    """The runs of one pre-flight. A configuration is known by its place among the first few.

    Attributes
    ----------
    good
        The first trial of each configuration that succeeded in it.
    """

    def __init__(self, scenario: Scenario, resources: Resources) -> None:
        self._scenario, self._calls = scenario, Calls(scenario)
        self._values = first_configurations(self._calls, _ATTEMPTS)
        here = resources.is_in_process(scenario)
        self._resources = (
            resources if resources.scheduler or here else replace(resources, workers=1)
        )
        self._open = ExitStack()
        scratch = ScratchWatch(scenario, watch=not (here and scenario.target.callable))
        self._scratch = self._open.enter_context(closing(scratch))
        opened = OpenedFiles(scenario, listen=not scenario.target.callable)
        self.opened = self._open.enter_context(closing(opened))
        self._executor = self._start_executor()
        self.trials: list[Trial] = []
        self.good: dict[int, Trial] = {}
        self.warnings: list[str] = []

    def close(self) -> None:
        self._open.close()

    def find_successes(self, count: int) -> Work[None]:
        for number in range(len(self._values)):
            trial = yield from self._try(number, self._instance(number), _SEEDS[0])
            if not trial.outcome.failed:
                self.good[number] = trial
                shown = any(each.outcome.row_count for each in self.good.values())
                if shown and len(self.good) >= max(count, _SECOND_OPINIONS * self._in_doubt()):
                    break
        if not self.good:
            headline = f"The target failed with all {len(self.trials)} configurations tried."
            raise commonest_failure(headline, [(t.command, t.outcome) for t in self.trials])

    def try_another_seed(self) -> Work[None]:
        """Equal results are no proof that the seed never matters, so they only give a warning."""
        number, first = next(iter(self.good.items()))
        if not self._scenario.target.deterministic:
            again = yield from self._try(number, first.instance, _SEEDS[1])
            if result_of(again.outcome) == result_of(first.outcome) != ():
                self.warnings.append(
                    "Two seeds gave the same result. Check that the target uses its seed, "
                    "or declare it deterministic."
                )

    def clash(self, parallel: bool) -> Work[str]:
        """Say how runs get in each other's way; "" if they are not seen to."""
        pause = min(_LONGEST_PAUSE, sum(trial.outcome.seconds for trial in self.trials))
        shared = self._scratch.shared(pause)
        tried = parallel and not shared and not self._scenario.target.evaluator
        spoiled = tried and (yield from self._overlap())
        if shared := shared or self._scratch.shared(pause):
            return f"Different runs write and read {shared}"
        return "Runs that overlap change each other's results" if spoiled else ""

    def _overlap(self) -> Work[bool]:
        """Run two configurations side by side on one instance and seed, as a race does."""
        number, first = next(iter(self.good.items()))
        rival = max(self.good) if len(self.good) > 1 else (number + 1) % len(self._values)
        pair = [self._call(each, first.instance, _SEEDS[0]) for each in (number, rival)]
        other = self._executor if self._resources.scheduler else self._start_executor()

        def run(*which: int) -> Work[list[Outcome]]:
            outcomes = yield from awaited(
                [(self._executor, other)[k].submit(pair[k]) for k in which]
            )
            for k, outcome in zip(which, outcomes, strict=True):
                command = self._calls.describe(pair[k])
                self._record(replace(first, command=command, outcome=outcome))
            return outcomes

        (second,) = yield from run(1)  # This also warms its worker, so that both start at once.
        if second.failed or result_of(second) == result_of(first.outcome):
            pair[1] = self._call(number, first.instance, _SEEDS[1])
            (second,) = yield from run(1)
        return not second.failed and (yield from interfere((first.outcome, second), run))

    def _in_doubt(self) -> bool:
        """Whether a cost and a time could be a front of one point, or a point a header."""
        scenario, outcomes = self._scenario, [trial.outcome for trial in self.good.values()]
        if (
            not scenario.target.output
            and not implied_objectives(scenario.target)
            and all(len(outcome.front) <= 1 for outcome in outcomes)
        ):
            pairs = all(outcome.time is not None or len(outcome.front) for outcome in outcomes)
            return pairs and not scenario.tuning.time_budget
        has_points = any(len(outcome.front) or len(outcome.trace) for outcome in outcomes)
        return has_points and bool(stray_line(outcomes, with_output(scenario, outcomes).objectives))

    def _start_executor(self) -> Executor:
        return self._open.enter_context(closing(self._resources.executor(self._scenario)))

    def _instance(self, number: int) -> str:
        return self._calls.training[number % len(self._calls.training)]

    def _call(self, number: int, instance: str, seed: int) -> Call:
        bound = self._scenario.tuning.bound
        return self._calls.call(self._values[number], number, instance, seed, bound)

    def _try(self, number: int, instance: str, seed: int) -> Work[Trial]:
        call = self._call(number, instance, seed)
        return self._record((yield from attempt(self._calls, self._executor, call, instance)))

    def _record(self, trial: Trial) -> Trial:
        self._scratch.look(repeat=any(trial.command == each.command for each in self.trials))
        self.opened.look(trial.instance)
        self.trials.append(trial)
        return trial


def _duration(scenario: Scenario, trials: Sequence[Trial]) -> float | None:
    """Return the tuning's time on one worker."""
    tuning = scenario.tuning
    warm = trials[1:] if not scenario.target.command and len(trials) > 1 else trials
    mean = float(np.mean([trial.outcome.seconds for trial in warm]))
    runs = tuning.budget or tuning.min_budget
    each = tuning.time_budget or (runs and runs * mean)
    return each and each * (tuning.trainings or 1)


def with_output(scenario: Scenario, outcomes: Sequence[Outcome]) -> Scenario:
    """Fill in the kind of output and the objectives, from runs of which some succeeded."""
    good = (each for each in outcomes if not each.failed)
    outcome = max(good, key=lambda each: (len(each.front), each.row_count))
    target = scenario.target
    objectives = scenario.objectives or implied_objectives(target)
    if not outcome.row_count and not objectives and target.output != "cost":
        raise InputError(
            "No trial run found a point, so the objectives are unknown. Name them in objectives."
        )
    kind: OutputKind = target.output or (
        "front" if len(outcome.front) else "trace" if len(outcome.trace) else "cost"
    )
    if not outcome.row_count and not target.output and len(objectives) > 1:
        kind = "front"
    if target.irace_output and not target.output and objectives == _FIRST_MAXIMISED:
        if len(outcome.front) == 1:
            raise InputError(
                "The runner prints two numbers, which may be a cost and a time or two objectives. "
                'Set .output = "cost" or .output = "front".'
            )
        objectives = objectives[:1] if kind == "cost" else objectives
    if kind == "cost" and not (target.output or objectives) and (outcome.time or 0) < 0:
        raise InputError(
            "The target gives two numbers, and the second is negative, so it is no time. Name both "
            'objectives, or set output = "cost" to tune the first.'
        )
    if kind == "cost" and len(objectives) > 1:
        raise InputError(
            f"The scenario has {len(objectives)} objectives, but the target gives a cost. "
            'Declare one, or print a value for each and set output = "front".'
        )
    count = {"cost": 0, "front": outcome.front.shape[1], "trace": outcome.trace.shape[1] - 1}[kind]
    objectives = objectives or tuple(Objective(f"f{k + 1}") for k in range(count))
    target = structs.replace(target, output=kind)
    return structs.replace(scenario, target=target, objectives=objectives)
