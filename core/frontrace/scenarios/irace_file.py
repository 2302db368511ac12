"""Translating an irace scenario file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from frontrace.errors import InputError
from frontrace.objectives import Objective
from frontrace.scenarios import irace_options as options
from frontrace.scenarios.checks import IRACE_PLACEHOLDERS, PLACEHOLDER, contradictions, explain
from frontrace.scenarios.configurations import read_configurations
from frontrace.scenarios.instances import (
    distinct,
    list_instances,
    name_instances,
    read_instance_list,
)
from frontrace.scenarios.irace_assignments import Assignments
from frontrace.scenarios.irace_paths import Places
from frontrace.scenarios.scenario import Instance, Scenario, TargetSettings, TuningSettings
from frontrace.spaces import (
    DEFAULT_DIGITS,
    MAX_SIZE,
    Value,
    compile_condition,
    flatten,
    format_parameters,
    located,
    parse_parameters,
    quote,
    read_parameter_text,
    shell_words,
    split_words,
    statements,
    suggest,
    variables,
)
from frontrace.text import read_text

_TEMPLATE = "{configurationID} {instanceID} {seed} {instance} {bound} {targetRunnerArgs}"
_EVALUATOR = ("{configuration_id}", "{instance_id}", "{seed}", "{instance}", "{alive}")
_SHELL_OPERATORS = {"|", "||", "&&", ">", ">>", "<", "2>", "2>&1", "2>/dev/null", ">/dev/null"}
_OPTION_OF_KEY = {key: option for option, key in options.KEYS.items()}


def read_irace_scenario(path: Path, overrides: Mapping[str, str] | None = None) -> Scenario:
    """Read a scenario in irace's format, with every file that it names."""
    given = Assignments(path, overrides)
    places = Places(given)
    for name, alternative in options.UNSUPPORTED.items():
        if given.values.get(name, 0) not in (0, "0"):
            with given.at(name):
                raise InputError(alternative)
    target, tuning = _settings(given)
    parameters, initial = _parameters(given, places)
    notes: list[str] = []
    if "configurationsFile" in given.values:
        table = places.file("configurationsFile")
        initial, notes = read_configurations(table, parse_parameters(parameters))
    if "targetEvaluator" in given.values:
        target = replace(target, evaluator=(places.program("targetEvaluator"), *_EVALUATOR))
    instances = _training_instances(given, places)
    tests = distinct(_instances(given, "testInstances", "test", places), instances)
    command = _command(given, places)
    scenario = Scenario(
        folder=str(places.working_folder()),
        parameters=parameters,
        target=replace(target, command=command, irace_output=True),
        tuning=tuning,
        objectives=_objectives(given, target),
        instances=instances,
        test_instances=tests,
        initial=tuple(initial),
        notes=(*places.notes, *notes),
    )
    for key, problem in contradictions(scenario, _OPTION_OF_KEY.__getitem__):
        with given.at(_OPTION_OF_KEY[key]):
            raise InputError(problem)
    return scenario


def _settings(given: Assignments) -> tuple[TargetSettings, TuningSettings]:
    values = {
        name: value
        for name, value in given.values.items()
        if not (name in options.ZERO_IS_DEFAULT and value in (0, "0"))
    }
    values.setdefault("parallel", 1)  # A runner written for irace may expect to run alone.
    if "minExperiments" in values:
        values.pop("maxExperiments", None)
    if isinstance(test := values.get("testType"), str):
        values["testType"] = options.TEST_NAMES.get(test.lower(), test.lower())
    if isinstance(share := values.get("postselection"), float) and 0 < share < 1:
        values["postselection"] = False
    if isinstance(seed := values.get("seed"), int) and seed < 0:
        values["seed"] = seed % 2**32

    tables: dict[str, dict[str, Any]] = {"target": {}, "tuning": {}, "tuning.capping": {}}
    for name, key in options.SETTINGS.items():
        if name in values:
            table, _, field = key.rpartition(".")
            tables[table][field] = values[name]
    tables["tuning"]["capping"] = tables["tuning.capping"]
    try:
        checked = msgspec.convert(
            {
                "folder": "",
                "parameters": "",
                "target": tables["target"],
                "tuning": tables["tuning"],
            },
            Scenario,
            strict=False,
        )
    except msgspec.ValidationError as error:
        key, reason = explain(error)
        name = _OPTION_OF_KEY[key]
        with given.at(name):
            raise InputError(f"{quote(given.values[name])} is not allowed. {reason}") from None
    tuning = checked.tuning
    capping = values.get("capping", bool(tuning.elitist and tuning.time_budget and tuning.bound))
    if capping not in (0, 1, "0", "1"):
        with given.at("capping"):
            raise InputError(f"{quote(capping)} is not allowed. Give 0 or 1.")
    if int(capping):
        return checked.target, tuning
    # Without capping, irace ranks by default, and has no penalty for a time-out.
    uncapped = replace(tuning, capping=None, test=tuning.test or "F-test", bound_penalty=1)
    return checked.target, uncapped


def _parameters(given: Assignments, places: Places) -> tuple[str, list[dict[str, Value]]]:
    """Return the parameter text, with older options folded in, and a PCS file's default."""
    path = places.file("parameterFile", "parameters.txt")
    text, default = read_parameter_text(path)
    space = parse_parameters(text, str(path))
    names = variables(space.parameters)
    rules = list(space.forbidden)
    with given.at("forbiddenExps"):
        rules += [compile_condition(rule, names) for rule in given.texts("forbiddenExps")]
    if "forbiddenFile" in given.values:
        file = places.file("forbiddenFile")
        for line, rule in statements(read_text(file, MAX_SIZE)):
            with located(file, line):
                rules.append(compile_condition(rule, names))
    digits = given.values.get("digits", space.digits)
    with given.at("digits"):
        if digits not in range(1, 16):
            raise InputError(f"{quote(digits)} is not allowed. Give a number from 1 to 15.")
        if default is None and space.digits not in (digits, DEFAULT_DIGITS):
            raise InputError(f"{path.name} sets digits = {space.digits}. Keep one of the two.")
    if len(rules) > len(space.forbidden) or digits != space.digits:
        forbidden = [" ".join(part for _, part in statements(rule.text)) for rule in rules]
        text = format_parameters(space.rows(), forbidden, int(digits))
        if default is not None:
            space = parse_parameters(text)
            with located(path, None, "the default configuration"):
                default = space.as_dict(space.values_of(default))
    return text, [] if default is None else [default]


def _command(given: Assignments, places: Places) -> tuple[str, ...]:
    runner = places.program("targetRunner", "./target-runner")
    launched = "targetRunnerLauncher" in given.values
    legacy = launched and "targetRunnerLauncherArgs" in given.values
    name = "targetRunnerLauncherArgs" if legacy else "targetCmdline"
    with given.at(name):
        template = given.text(name, _TEMPLATE)
        if legacy:
            template = template.replace("{targetRunnerArgs}", _TEMPLATE)
        words = _template_words(template, runner)
    if not launched:
        return runner, *words
    launcher = places.program("targetRunnerLauncher")
    return (launcher, *words) if "{targetRunner}" in template else (launcher, runner, *words)


def _template_words(template: str, runner: str) -> list[str]:
    words = shell_words(template)
    if words is None:
        raise InputError(f"{quote(template)} leaves a quote open. Close it.")
    for word in _SHELL_OPERATORS.intersection(words):
        raise InputError(f"{quote(word)} needs a shell, and none is run. Move it into the runner.")
    meanings = {theirs: f"{{{ours}}}" for theirs, ours in IRACE_PLACEHOLDERS.items()}
    meanings |= {"targetRunner": runner, "output": "{output}"}
    used = PLACEHOLDER.findall(template)
    for name in used:
        if name not in meanings:
            remedy = suggest(name, meanings, f"Choose from {_TEMPLATE}.")
            raise InputError(f"there is no placeholder {{{name}}}. {remedy}")
    for name in ("seed", "instance", "targetRunnerArgs"):
        if name not in used:
            raise InputError(f"the target must be given {{{name}}}. Add it.")
    return [PLACEHOLDER.sub(lambda m: meanings.get(m[1], m[0]), word) for word in words]


def _training_instances(given: Assignments, places: Places) -> tuple[Instance, ...]:
    if instances := _instances(given, "instances", "train", places):
        return instances
    if places.has_folder("Instances"):  # The default until irace 3.5.
        return list_instances(places.folder("trainInstancesDir", "Instances"))
    problem = "no instances are given. Set trainInstancesDir or trainInstancesFile."
    raise InputError.at(given.path, None, problem)


def _instances(given: Assignments, inline: str, use: str, places: Places) -> tuple[Instance, ...]:
    typed = given.overrides.keys() & {f"{use}InstancesDir", f"{use}InstancesFile"}
    if inline in given.values and not typed:
        with given.at(inline):
            return name_instances([split_words(text) for text in given.texts(inline)])
    folder, listed = None, f"{use}InstancesFile" in given.values
    if (name := f"{use}InstancesDir") in given.values:
        folder = places.folder(name)
    if listed:
        return read_instance_list(places.file(f"{use}InstancesFile"), folder)
    return list_instances(folder) if folder else ()


def _objectives(given: Assignments, target: TargetSettings) -> tuple[Objective, ...]:
    """Read `.maximise`: the numbers of the maximised objectives, or TRUE or FALSE for each."""
    if ".maximise" not in given.values:
        return ()
    values = flatten([given.values[".maximise"]])
    if len(values) > 2 or not set(values) <= {False, 1, 2}:
        with given.at(".maximise"):
            raise InputError("write c(1), c(2) or c(1, 2), or TRUE or FALSE for each objective.")
    flags = [value for value in values if isinstance(value, bool)]
    if not flags:
        count = 1 if target.output in ("cost", "trace") and 2 not in values else 2
        flags = [number in values for number in range(1, count + 1)]
    return tuple(Objective(f"f{number}", flag) for number, flag in enumerate(flags, 1))
