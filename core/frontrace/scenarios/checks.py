"""Contradictions between a scenario's settings, whichever format they came from."""

import math
import re
from collections.abc import Callable, Iterator
from typing import get_args

import msgspec
from msgspec.structs import asdict, replace

from frontrace.errors import InputError
from frontrace.metric_settings import METRICS_BY_OUTPUT, MetricName, MetricSettings, Weighting
from frontrace.scenarios.boxes import box_problems
from frontrace.scenarios.scenario import (
    LARGEST_INTEGER,
    Capping,
    Clock,
    OutputKind,
    Scenario,
    TargetSettings,
    TestName,
)
from frontrace.spaces import closest, quote

# irace's placeholders, and ours.
IRACE_PLACEHOLDERS = {
    "configurationID": "configuration_id",
    "instanceID": "instance_id",
    "targetRunnerArgs": "parameters",
    "instance": "instance",
    "seed": "seed",
    "bound": "bound",
}
PLACEHOLDERS = (*IRACE_PLACEHOLDERS.values(), "output", "alive")
PLACEHOLDER = re.compile(r"(?<!\$)\{(\w+)\}")

_TYPE_NAMES = {
    "int": "a whole number",
    "float": "a number",
    "str": "text in quotes",
    "bool": "true or false",
    "array": "a list in [brackets]",
    "object": "a table",
}
_CHOICES = {
    "target.output": OutputKind,
    "target.measure": Clock,
    "metric.name": MetricName,
    "metric.weighting": Weighting,
    "tuning.test": TestName,
    "tuning.capping.aggregate": Capping.__annotations__["aggregate"],
    "tuning.capping.bound_type": Capping.__annotations__["bound_type"],
}

# Far above real use. Beyond them, planning would not end or memory would run out.
_MOST = {
    "target.retries": 1000,
    "target.constraints": 100_000,
    "tuning.workers": 1024,
    "tuning.width": 10_000,
    "tuning.iterations": 10_000,
    "tuning.candidates": 100_000,
    "tuning.survivors": 10_000,
    "tuning.block_size": 10_000,
    "tuning.first_test": 10_000,
    "tuning.each_test": 10_000,
    "tuning.mu": 100_000,
    "tuning.elitist_new_instances": 10_000,
    "tuning.bound_digits": 15,
}
_MOST_IN_BLOCKS = 1_000_000

Problems = Iterator[tuple[str, str]]


def with_budget(scenario: Scenario, budget: int | None) -> Scenario:
    """Return the scenario with a budget of runs in place of its own budget, if one is given."""
    if budget is None:
        return scenario
    if budget < 1:
        raise InputError(f"The budget cannot be {budget}. Give at least 1 run.")
    tuning = replace(scenario.tuning, budget=budget, min_budget=None, time_budget=None)
    return replace(scenario, tuning=tuning)


def explain(error: msgspec.ValidationError) -> tuple[str, str]:
    """Return the dotted key that a conversion refused, and the reason in plain words."""
    reason, _, key = str(error).partition(" - at `$")
    reason = re.sub(
        r"`([\w |]+)`",
        lambda match: " or ".join(
            _TYPE_NAMES.get(name, name) for name in match[1].split(" | ") if name != "null"
        ),
        reason.partition(", got")[0],
    )
    key = key.strip(".`")
    if reason.startswith("Invalid enum value") and key in _CHOICES:
        *others, last = get_args(_CHOICES[key])
        reason = f"Choose {', '.join(others)} or {last}"
    reason = reason.replace("Object missing required field", "Add the key")
    return key, re.sub("^Expected", "Give", reason) + "."


def contradictions(scenario: Scenario, spell: Callable[[str], str] = str) -> Problems:
    """Yield (key, problem) for each fault. `spell` gives the file's name for a dotted key."""
    yield from _target(scenario.target)
    yield from _reading(scenario)
    yield from _objectives(scenario)
    yield from _metric(scenario)
    tuning = scenario.tuning

    def named(field: str) -> str:
        return spell(f"tuning.{field}")

    for table, section in (("target", scenario.target), ("tuning", tuning)):
        for field, value in asdict(section).items():
            most = _MOST.get(key := f"{table}.{field}", LARGEST_INTEGER)
            if isinstance(value, int | float) and value > most:
                yield key, f"this number is too large. Give at most {most:,}, or leave it out."
    for key in ("first_test", "elitist_new_instances"):
        if getattr(tuning, key) * tuning.block_size > _MOST_IN_BLOCKS:
            problem = f"times {named('block_size')}, it is over {_MOST_IN_BLOCKS:,} runs."
            yield f"tuning.{key}", f"{problem} Lower one of them."
    budgets = [key for key in ("budget", "min_budget", "time_budget") if getattr(tuning, key)]
    if len(budgets) > 1:
        yield f"tuning.{budgets[1]}", f"{named(budgets[0])} is also set. Keep one of the two."
    for key in ("time_budget", "capping"):
        if getattr(tuning, key) and not tuning.elitist:
            yield f"tuning.{key}", f"it needs elitist racing. Remove {named('elitist')}."
    if tuning.capping and not tuning.bound:
        yield "tuning.capping", f"it needs the longest time a run may take. Set {named('bound')}."
    command = scenario.target.command
    if tuning.capping and command and not any("{bound}" in word for word in command):
        yield "target.command", "capping must tell the target when to stop. Add {bound}."
    if tuning.first_test % tuning.each_test:
        problem = f"{named('first_test')} ({tuning.first_test}) must be a multiple of it."
        yield "tuning.each_test", f"{problem} Change one of them."
    if max(tuning.mu, tuning.first_test * tuning.block_size) % tuning.block_size:
        yield "tuning.mu", f"make it a multiple of {named('block_size')} ({tuning.block_size})."
    if len(scenario.instances) % tuning.block_size:
        problem = f"it must divide the number of instances, {len(scenario.instances)}."
        yield "tuning.block_size", f"{problem} Change one of them."


def _target(target: TargetSettings) -> Problems:
    if sum(map(bool, (target.command, target.function, target.callable))) != 1:
        yield "target", 'give either command = ["program", …] or function = "module:name".'
    if target.function and not re.fullmatch(r"[\w.]+:[\w.]+", target.function):
        yield "target.function", f'write "module:name", not {quote(target.function)}.'
    if target.options and target.command:
        yield "target.options", "only a function takes options. Write them in the command."
    if target.cost_after and (target.function or target.output not in (None, "cost")):
        yield "target.cost_after", "it reads the cost that a command prints. Remove it."
    for key, words in (("target.command", target.command), ("target.evaluator", target.evaluator)):
        if words and (not words[0].strip() or "\0" in "".join(words)):
            yield key, "it must start with a program, and hold only plain text."
        for name in PLACEHOLDER.findall(" ".join(words)):
            meant = IRACE_PLACEHOLDERS.get(name) or closest(name, PLACEHOLDERS, 0.75)
            if meant not in (None, name):
                yield key, f"there is no placeholder {{{name}}}. Did you mean {{{meant}}}?"


def _reading(scenario: Scenario) -> Problems:
    """Check the keys that say where a run's result comes from."""
    target, count = scenario.target, len(scenario.objectives)
    ways = [key for key in ("measure", "cost_after", "objectives_after") if getattr(target, key)]
    others = [key for key in ("constraints", "solutions") if getattr(target, key)]
    if ways and (clashes := ways[1:] + others * bool(target.command)):
        yield f"target.{clashes[0]}", f"{ways[0]} is also set. Keep one of the two."
    if target.evaluator and (keys := others + ["measure"] * bool(target.measure)):
        yield f"target.{keys[0]}", "an evaluator gives a cost alone. Remove one of the two."
    if target.measure and (count > 1 or target.output not in (None, "cost")):
        yield "target.measure", 'the time is a single cost. Keep one objective and output = "cost".'
    if target.success_text and not target.command:
        yield "target.success_text", "it reads what a command prints. Have the function raise."
    if labels := target.objectives_after:
        if not target.command or target.output not in (None, "front"):
            yield "target.objectives_after", "it reads a point that a command prints. Remove it."
        if len(set(labels)) < max(2, len(labels)) or not all(map(str.strip, labels)):
            yield "target.objectives_after", "give two or more different texts, or use cost_after."
        if count not in (0, len(labels)):
            yield "target.objectives_after", f"give a text for each of the {count} objectives."
    if target.solutions and target.command and not count and target.output != "cost":
        problem = "a solution starts where the objectives end."
        yield "target.solutions", f'{problem} List the objectives, or set output = "cost".'
    if target.variables and target.command and not target.solutions:
        yield "target.variables", "they name the numbers in a solution. Set solutions = true."
    if len(set(target.variables)) < len(target.variables):
        yield "target.variables", "a name is repeated. Give each variable its own."


def _metric(scenario: Scenario) -> Problems:
    metric, output = scenario.metric, scenario.target.output
    for kind, names in METRICS_BY_OUTPUT.items():
        if metric.name in names and output != kind:
            yield (
                "metric.name",
                f'{metric.name} scores a {kind}. Set output = "{kind}" in [target].',
            )
    for key, problem in metric.indicator_problems(output, scenario.objectives):
        yield f"metric.{key}", problem
    general = MetricSettings(name=metric.name, indicators=metric.indicators, weights=metric.weights)
    if output != "trace" and metric != general:
        yield "metric", 'these options are for traces. Set output = "trace" in [target].'
    for key, problem in metric.problems(scenario.objectives):
        yield f"metric.{key}", problem


def _objectives(scenario: Scenario) -> Problems:
    yield from box_problems(scenario)
    names = set()
    for each in scenario.objectives:
        if each.name in names or not each.name.strip():
            yield "objectives", f"{quote(each.name)} is empty or repeated. Give each its own name."
        names.add(each.name)
        if not all(value is None or math.isfinite(value) for value in (each.ideal, each.ref)):
            yield "objectives", f"{each.name}'s ideal and ref must be finite. Leave them out."
        elif each.ideal is not None and each.ref is not None:
            best, worst = (each.ref, each.ideal) if each.maximise else (each.ideal, each.ref)
            if best >= worst:
                side = "above" if each.maximise else "below"
                yield "objectives", f"{each.name}'s ideal must be {side} its ref. Check maximise."
