"""Scenarios made in Python: of any callable, a space, and any objects as instances."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from frontrace.errors import InputError
from frontrace.metric_settings import MetricSettings
from frontrace.objectives import Objective
from frontrace.results import TuningResult, infeasible_winner, tuning_result
from frontrace.running import Binding
from frontrace.scenarios import Instance, Scenario, TuningSettings, contradictions, explain
from frontrace.spaces import PythonSpace, Space, literals, named, suggest
from frontrace.storage import Contents

Run = Callable[..., object]

_TARGET_KEYS = ("timeout", "deterministic", "output", "retries", "concurrent", "measure")
_CALL = "run(parameters, instance, seed)"


def scenario_for(
    run: Run | None,
    space: Space,
    *,
    instances: Iterable[Any] | None = (),
    test_instances: Iterable[Any] | None = (),
    objectives: Iterable[str | Objective] | None = (),
    **settings: Any,
) -> tuple[Scenario, Binding]:
    """Return what an archive can store of a tuning, and what it cannot.

    Parameters
    ----------
    run
        None if its user makes the runs.
    instances, test_instances
        Lists of any objects, or dictionaries that name them.
    settings
        `maximise`, `metric`, `boxes`, the `[tuning]` keys, and those of `[target]` that suit a
        function. None leaves one at its default.
    """
    _check_callable(run)
    text, levels = _read_space(space)
    training = _named_instances(instances, "instances")
    testing = _named_instances(test_instances, "test_instances", training)
    given = {key: _plain(value) for key, value in settings.items() if value is not None}
    known = (*TuningSettings.__struct_fields__, *_TARGET_KEYS, "maximise", "metric", "boxes")
    for key in given.keys() - known:
        if key in MetricSettings.__struct_fields__:
            raise InputError(f"{key} belongs to the metric. Give metric={{{key!r}: …}}.")
        raise InputError(f"There is no option {key!r}. {suggest(key, known, 'Remove it.')}")
    if run is None and "measure" in given:
        raise InputError("Only a run that Frontrace makes can be timed. Tell each run's time.")
    if inspect.isgeneratorfunction(run):
        given.setdefault("output", "trace")
    metric, default = given.pop("metric", {}), getattr(space, "default", None)
    name = getattr(getattr(run, "func", run), "__name__", type(run).__name__) if run else "run"
    fields = {
        "folder": str(Path.cwd()),
        "parameters": text,
        "objectives": _objectives(objectives, given.pop("maximise", None)),
        "target": {"callable": name} | {k: given.pop(k) for k in _TARGET_KEYS if k in given},
        "boxes": _by_name(given.pop("boxes", {})),
        "tuning": given,
        "metric": {"name": metric} if isinstance(metric, str) else metric,
        "instances": [Instance(name=name, words=(name,)) for name in training],
        "test_instances": [Instance(name=name, words=(name,)) for name in testing],
        "initial": [default] if default else [],
        "level_literals": _level_literals(levels),
        "instance_literals": literals(training | testing),
    }
    try:
        scenario = msgspec.convert(fields, Scenario)
    except msgspec.ValidationError as error:
        key, problem = explain(error)
        raise InputError(f"{_spell(key)} cannot be used. {problem}") from None
    for key, problem in contradictions(scenario, _spell):
        raise InputError(f"{_spell(key)} cannot be used: {problem}")
    return scenario, Binding(run, levels, training | testing)


def rebind(
    contents: Contents,
    run: Run | None,
    space: Space | None = None,
    instances: Iterable[Any] | None = None,
    test_instances: Iterable[Any] | None = None,
) -> Binding:
    """Return the binding of a reopened archive. Plain values need not be given again.

    Whether the function and the objects are still the same is checked before anything runs.
    """
    _check_callable(run)
    scenario = contents.require_scenario()
    if not scenario.target.callable:
        problem = "it has a target of its own, so it takes no function. Leave that out."
        raise InputError.at(contents.path, None, problem)
    stored = Binding.stored_in(scenario)
    levels, objects = stored.levels, dict(stored.instances)
    if space is not None:
        text, levels = _read_space(space)
        if (text, _level_literals(levels)) != (scenario.parameters, scenario.level_literals):
            problem = "its runs were made in another space. Give that one, or use a new archive."
            raise InputError.at(contents.path, None, problem)
    names = [each.name for each in scenario.instances]
    for what, given, own, taken in (
        ("instances", instances, names, []),
        ("test_instances", test_instances, [each.name for each in scenario.test_instances], names),
    ):
        if given is not None:
            objects |= (found := _named_instances(given, what, taken))
            if list(found) != own:
                problem = f"its {what} are: {', '.join(own) or 'none':.200}."
                remedy = "Give those, in that order, or use a new archive."
                raise InputError.at(contents.path, None, f"{problem} {remedy}")
    return Binding(run, levels, objects)


def refuse_other_scenario(contents: Contents, given: Scenario) -> None:
    """Refuse to continue an archive's tuning as another. The budget and workers may differ."""
    old, usual = contents.require_scenario(), TuningSettings()
    same = {
        "target": old.target.callable
        and given.target.output in (None, old.target.output)
        and given.target.measure == old.target.measure
        and given.target.deterministic == old.target.deterministic,
        "space": (old.parameters, old.level_literals, old.initial)
        == (given.parameters, given.level_literals, given.initial),
        "instances": (old.instances, old.instance_literals)
        == (given.instances, given.instance_literals),
        "boxes": old.boxes == given.boxes,
        "objectives": given.objectives in ((), old.objectives),
    }
    for key, value in msgspec.structs.asdict(given.tuning).items():
        if key not in ("budget", "min_budget", "time_budget", "workers"):
            same[key] = value in (getattr(usual, key), getattr(old.tuning, key))
    if given.tuning.budget or given.tuning.time_budget:
        same["kind of budget"] = bool(given.tuning.time_budget) == bool(old.tuning.time_budget)
    if different := ", ".join(key for key, agrees in same.items() if not agrees):
        problem = (
            f"it holds a tuning that differs in: {different}. Give the same, or a new archive."
        )
        raise InputError.at(contents.path, None, problem)


def result_of_tuning(contents: Contents, binding: Binding | None = None) -> TuningResult:
    """Summarise a tuning, with values as they were given. Unbound objects appear by name."""
    result = tuning_result(contents)
    values = (binding or Binding.stored_in(contents.require_scenario())).values
    warnings = *_ignored_number(contents), *result.warnings, infeasible_winner(contents)
    return replace(
        result,
        best=values(result.best),
        warnings=tuple(filter(None, warnings)),
        elites=tuple(replace(each, values=values(each.values)) for each in result.elites),
        pareto=tuple(replace(each, values=values(each.values)) for each in result.pareto),
    )


def _ignored_number(contents: Contents) -> list[str]:
    """Warn of a pair that was read as a cost and a time, though nothing said that it is one."""
    scenario = contents.require_scenario()
    target, tuning = scenario.target, scenario.tuning
    meant = scenario.objectives or target.measure or tuning.time_budget or tuning.bound
    if meant or not target.callable or all(run.outcome.time is None for run in contents.runs):
        return []
    return [
        "The function's two numbers were read as a cost and a time, so only the first was tuned. "
        'To tune both, give objectives=["a", "b"]; to confirm, name just the first.'
    ]


def _by_name(boxes: object) -> object:
    """Let a plain instance, such as a number or a path, stand for its name."""
    return {str(key): box for key, box in boxes.items()} if isinstance(boxes, dict) else boxes


def _check_callable(run: object) -> None:
    if run is None:
        return
    if not callable(run) or inspect.iscoroutinefunction(run):
        raise InputError(f"The target cannot be {run!r:.80}. Give a plain function {_CALL}.")
    try:
        inspect.signature(run, follow_wrapped=False).bind_partial({}, None, 0)
    except TypeError:
        raise InputError(f"The target must take three arguments. Write {_CALL}.") from None
    except ValueError:  # A compiled function may have no signature.
        pass


def _read_space(space: object) -> tuple[str, Mapping[str, Mapping[str, Any]]]:
    if not isinstance(space, Space):
        remedy = "Give Space(rate=Real(0, 1), …), or read_parameters(file)."
        raise InputError(f"The space cannot be {space!r:.80}. {remedy}")
    return space.text, space.levels if isinstance(space, PythonSpace) else {}


def _level_literals(levels: Mapping[str, Mapping[str, Any]]) -> dict[str, dict[str, str | None]]:
    return {name: found for name, each in levels.items() if (found := literals(each))}


def _named_instances(given: object, what: str, taken: Iterable[str] = ()) -> dict[str, Any]:
    return named(() if given is None else given, what, set(taken))


def _objectives(given: object, maximise: object) -> list[Objective]:
    given, maximise = _plain(given), _plain(maximise)
    listed = [given] if isinstance(given, str | Objective) else () if given is None else given
    if not isinstance(listed, list | tuple) or not all(
        isinstance(each, str | Objective) for each in listed
    ):
        raise InputError(f"objectives cannot be {given!r:.80}. Give a list of names.")
    objectives = [Objective(each) if isinstance(each, str) else each for each in listed]
    if maximise is None or maximise is False:
        return objectives
    flags = [True] * max(1, len(objectives)) if maximise is True else maximise
    names, wanted = [each.name for each in objectives], [flags] if isinstance(flags, str) else flags
    if isinstance(wanted, list | tuple) and wanted and all(each in names for each in wanted):
        flags = [name in wanted for name in names]
    if (
        not isinstance(flags, list | tuple)
        or not all(isinstance(flag, bool) for flag in flags)
        or len(objectives) not in (0, len(flags))
    ):
        remedy = "Give True or False, one of them for each objective, or names from objectives."
        raise InputError(f"maximise cannot be {maximise!r:.80}. {remedy}")
    objectives = objectives or [Objective(f"f{k + 1}") for k in range(len(flags))]
    pairs = zip(objectives, flags, strict=True)
    return [msgspec.structs.replace(each, maximise=each.maximise or flag) for each, flag in pairs]


def _plain(value: object) -> object:
    """Turn NumPy's and pandas' values into Python's."""
    return value.tolist() if hasattr(value, "tolist") else value


def _spell(key: str) -> str:
    return key.removeprefix("tuning.").removeprefix("target.")
