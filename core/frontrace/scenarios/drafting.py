"""A scenario while someone edits it in a form: text as typed, on top of the settings not shown."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import structs

from frontrace.errors import InputError
from frontrace.metric_settings import MetricSettings
from frontrace.objectives import Objective
from frontrace.scenarios.checks import PLACEHOLDER, contradictions, explain
from frontrace.scenarios.instances import distinct
from frontrace.scenarios.paths import existing_folder
from frontrace.scenarios.scenario import (
    Clock,
    Instance,
    OutputKind,
    Scenario,
    Section,
    TargetSettings,
    TuningSettings,
    implied_objectives,
    time_out_cost,
)
from frontrace.spaces import (
    DEFAULT_DIGITS,
    ParameterRow,
    Value,
    format_parameters,
    parse_parameters,
    shell_words,
)

BUDGETS = ("budget", "min_budget", "time_budget")
_LABELS = {
    "target": "Command",
    "target.command": "Command",
    "target.success_codes": "Exit statuses",
    "target.timeout": "Time-out",
    "target.solutions": "Solutions",
    "target.objectives_after": "Objectives",
    "objectives": "Objectives",
    "tuning.workers": "Workers",
    "tuning.seed": "Seed",
} | {f"tuning.{key}": "Budget" for key in BUDGETS}

S = TypeVar("S", bound=Section)


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """The fields of the form. `Draft.of(scenario).scenario()` equals `scenario`.

    Attributes
    ----------
    base
        The scenario being edited, if any. It supplies every other setting.
    command
        Empty to keep the Python function of `base`.
    defaults, initial
        The user's own value of each row, or ""; and any further configurations to try first.
    budget_kind
        One of `BUDGETS`.
    """

    base: Scenario | None = None
    command: str = ""
    folder: str = "."
    output: OutputKind | None = None
    success_codes: str = "0"
    cost_after: str = ""
    objectives_after: tuple[str, ...] = ()
    measure: Clock | None = None
    constraints: int = 0
    solutions: bool = False
    deterministic: bool = False
    objectives: tuple[Objective, ...] = ()
    rows: tuple[ParameterRow, ...] = ()
    defaults: tuple[str, ...] = ()
    forbidden: str = ""
    digits: int = DEFAULT_DIGITS
    initial: tuple[dict[str, Value], ...] = ()
    instances: tuple[Instance, ...] = ()
    test_instances: tuple[Instance, ...] = ()
    budget: str = "1000"
    budget_kind: str = "budget"
    timeout: str = ""
    workers: str = ""
    method: str | None = None
    seed: str = ""

    @classmethod
    def of(cls, scenario: Scenario) -> "Draft":
        target, tuning = scenario.target, scenario.tuning
        kind = next((key for key in BUDGETS if getattr(tuning, key)), "budget")
        return cls(
            base=scenario,
            command=command_text(target.command),
            folder=scenario.folder,
            output=target.output,
            success_codes=", ".join(map(str, target.success_codes)),
            cost_after=target.cost_after,
            objectives_after=target.objectives_after,
            measure=target.measure,
            constraints=target.constraints,
            solutions=target.solutions,
            deterministic=target.deterministic,
            objectives=scenario.objectives,
            instances=scenario.instances,
            test_instances=scenario.test_instances,
            budget=_text(getattr(tuning, kind)),
            budget_kind=kind,
            timeout=_text(target.timeout),
            workers=_text(tuning.workers),
            method=tuning.method,
            seed=_text(tuning.seed),
        ).with_parameters(scenario.parameters, scenario.initial)

    @classmethod
    def following(cls, earlier: Scenario) -> "Draft":
        """Return a draft of an archive's scenario, without what that tuning settled for itself."""
        tuning = structs.replace(earlier.tuning, seed=None, width=None)
        if tuning.failure_cost == time_out_cost(earlier):
            tuning = structs.replace(tuning, failure_cost=None)
        return cls.of(structs.replace(earlier, tuning=tuning, inherited=(), notes=()))

    def with_parameters(self, text: str, initial: tuple[dict[str, Value], ...]) -> "Draft":
        """Return the draft with the parameters of a text in irace's format."""
        space = parse_parameters(text)
        forbidden = "\n".join(rule.text for rule in space.forbidden)
        own = [initial[0].get(name) if initial else None for name in space.names]
        return replace(
            self,
            rows=tuple(space.rows()),
            defaults=tuple(value if isinstance(value, str) else _text(value) for value in own),
            forbidden=forbidden,
            digits=space.digits,
            initial=initial[1:],
        )

    def aiming_at(self, labels: Sequence[str], clock: Clock | None = None) -> "Draft":
        """Return the draft with the numbers after these labels, or else a time, as objectives."""
        old = self.objectives_after or (self.cost_after,)
        named = dict(zip(old, self.objectives, strict=False))
        implied = implied_objectives(TargetSettings(objectives_after=tuple(labels)))
        return replace(
            self,
            measure=clock,
            output="front" if len(labels) > 1 else "cost",
            cost_after=labels[0] if len(labels) == 1 else "",
            objectives_after=tuple(labels) if len(labels) > 1 else (),
            objectives=tuple(named.get(*pair) for pair in zip(labels, implied, strict=True)),
        )

    def scenario(self) -> Scenario:
        """Return the scenario, or raise an `InputError` about the first field that needs work."""
        scenario = self.outline()
        self._check_placeholders(scenario.target.command)
        return scenario

    def outline(self) -> Scenario:
        """Return the scenario as soon as it has a command line, even if that lacks something."""
        target, parameters = self._target(), self._parameters()
        scenario = Scenario(
            folder=self._folder(),
            parameters=parameters,
            target=target,
            tuning=self._tuning(),
            metric=self._metric(),
            objectives=self.objectives,
            instances=self.instances,
            test_instances=distinct(self.test_instances, self.instances),
            initial=self._initial(parameters),
            notes=self.base.notes if self.base else (),
        )
        for key, problem in contradictions(scenario):
            raise InputError(f"{_LABELS.get(key, key)}: {problem}")
        return scenario

    def _folder(self) -> str:
        if not self.folder.strip():
            raise InputError("Choose the folder that the program runs in.")
        return str(existing_folder(self.folder, Path.cwd()))

    def _target(self) -> TargetSettings:
        old = self.base.target if self.base else TargetSettings()
        words = shell_words(self.command)
        if words is None:
            raise InputError("Command: a quotation mark is left open. Close it.")
        if not words and not old.function:
            raise InputError("Choose the program to tune, or start from a scenario or an example.")
        command = old.command if self.command == command_text(old.command) else words
        return _typed(
            structs.replace(old, function=None, options={}) if words else old,
            "target",
            command=command,
            output=self.output,
            success_codes=re.findall(r"[^\s,;]+", self.success_codes) or [0],
            cost_after=self.cost_after,
            objectives_after=self.objectives_after,
            measure=self.measure,
            constraints=self.constraints,
            solutions=self.solutions,
            variables=old.variables if self.solutions or not words else (),
            deterministic=self.deterministic,
            timeout=self.timeout.strip() or None,
        )

    def _metric(self) -> MetricSettings:
        kept = self.base and self.base.target.output == self.output
        return self.base.metric if self.base and kept else MetricSettings()

    def _tuning(self) -> TuningSettings:
        return _typed(
            self.base.tuning if self.base else TuningSettings(),
            "tuning",
            **dict.fromkeys(BUDGETS) | {self.budget_kind: self.budget.strip() or None},
            workers=self.workers.strip() or None,
            method=self.method,
            seed=self.seed.strip() or None,
        )

    def _parameters(self) -> str:
        if self.base:
            old = self.with_parameters(self.base.parameters, ())
            if (old.rows, old.forbidden, old.digits) == (self.rows, self.forbidden, self.digits):
                return self.base.parameters  # With its comments and layout.
        used = {k: row for k, row in enumerate(self.rows, 1) if any(row._replace(kind=""))}
        if not used:
            raise InputError("Add the parameters to tune, under Parameters.")
        for number, row in used.items():
            if not re.fullmatch(r"""[^\s"'`#|(),=]+""", row.name.strip()):
                raise InputError(f"Parameter {number}: name it with letters, digits, . _ or -.")
            if not row.domain.strip():
                example = "its values: a, b, c" if row.kind in "co" else "its bounds: 1, 10"
                raise InputError(f"Parameter {number}: give {row.name} a domain, as in {example}.")
        text = format_parameters(used.values(), self.forbidden.splitlines(), self.digits)
        try:
            parse_parameters(text)
        except InputError as error:
            places = {f"parameters, line {k}": f"Parameter {n}" for k, n in enumerate(used, 1)}
            place, _, problem = str(error).partition(": ")
            problem = problem.removeprefix("[forbidden]: ")
            raise InputError(f"{places.get(place, 'Forbidden')}: {problem}") from None
        return text

    def _initial(self, parameters: str) -> tuple[dict[str, Value], ...]:
        space, first = parse_parameters(parameters), []
        pairs = zip(self.rows, self.defaults, strict=False)
        if given := {row.name.strip(): text.strip() for row, text in pairs if text.strip()}:
            try:
                first = [space.as_dict(space.values_of(given, prune=True))]
            except InputError as error:
                raise InputError(f"Your settings, under Parameters: {error}") from None
        for values in self.initial:
            try:
                space.values_of(values)
            except InputError as error:
                cause = str(error).split(". ")[0].rstrip(".")
                raise InputError(
                    f"An initial configuration no longer fits: {cause}. Under Parameters, undo "
                    "the change or untick the further configurations."
                ) from None
        return (*first, *(values for values in self.initial if values not in first))

    def _check_placeholders(self, command: tuple[str, ...]) -> None:
        old = self.base and (self.base.target.command, bool(self.base.instances))
        if not command or old == (command, bool(self.instances)):
            return
        used = PLACEHOLDER.findall(" ".join(command))
        if "parameters" not in used:
            raise InputError("Command: write {parameters} where the parameters belong.")
        if self.instances and "instance" not in used:
            raise InputError("Command: write {instance} where the instance belongs.")
        if "instance" in used and not self.instances:
            raise InputError(
                "Add the problems to tune on, under Instances, or take {instance} out of the "
                "command."
            )


def command_text(words: tuple[str, ...]) -> str:
    """Return a command as one line, without quotes around plain placeholders."""
    bare = (PLACEHOLDER.sub("x", word) for word in words)
    return " ".join(
        word if shlex.quote(plain) == plain else shlex.quote(word)
        for word, plain in zip(words, bare, strict=True)
    )


def _text(number: float | None) -> str:
    return "" if number is None else repr(number).removesuffix(".0")


def _typed(section: S, table: str, **fields: Any) -> S:
    """Return a section with some fields replaced, converting those that are still text."""
    try:
        return msgspec.convert(structs.asdict(section) | fields, type(section), strict=False)
    except msgspec.ValidationError as error:
        key, reason = explain(error)
        key = f"{table}.{key.partition('[')[0]}"
        reason = reason.replace(">=", "of at least").replace(">", "above")
        if "," in str(fields.get(key.partition(".")[2])) and key != "target.success_codes":
            reason = "Write it without commas, and any decimals after a point."
        raise InputError(f"{_LABELS.get(key, key)}: {reason[0].lower()}{reason[1:]}") from None
