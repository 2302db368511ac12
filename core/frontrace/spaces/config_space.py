"""Translating the JSON files of ConfigSpace, which SMAC uses, to irace's format."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from frontrace.errors import InputError
from frontrace.spaces.messages import located, quote
from frontrace.spaces.parameter import Value
from frontrace.spaces.r_functions import COMPARISONS, as_number
from frontrace.spaces.r_syntax import write_name, write_string
from frontrace.spaces.words import decimals, format_number, keeping_whole

_OPERATORS = {
    **dict.fromkeys(("EQ", "EQUALS"), "=="),
    **dict.fromkeys(("LT", "LESS"), "<"),
    **dict.fromkeys(("GT", "GREATER"), ">"),
    **dict.fromkeys(("LE", "LESSEQUAL"), "<="),
    **dict.fromkeys(("GE", "GREATEREQUAL"), ">="),
    "NEQ": "!=",
    "IN": "in",
}
_NUMERIC = re.compile(r"(uniform|normal|beta)_(int|float)")
_WRITABLE = re.compile(r"""[^\s"'`#|(),=]+""")


class Hyperparameter(msgspec.Struct):
    """One entry of the file, in any version of the format."""

    type: str
    name: str
    lower: float | None = None
    upper: float | None = None
    log: bool | None = False
    choices: list[Any] = []
    sequence: list[Any] = []
    value: Any = None
    default_value: Any = msgspec.UNSET
    default: Any = msgspec.UNSET
    q: float | None = None

    @property
    def levels(self) -> list[str]:
        constant = self.type in ("constant", "unparametrized")
        return list(map(str, [self.value] if constant else self.choices or self.sequence))

    def spelt(self, value: Any) -> str:
        """Return a value as its level is written: a rule may say 1 for 1.0."""
        equal = (str(level) for level in self.choices or self.sequence if level == value)
        return str(value) if str(value) in self.levels else next(equal, str(value))

    @property
    def whole(self) -> bool:
        return self.type.endswith("_int")


class _Rule(msgspec.Struct):
    type: str
    child: str = ""
    parent: str = ""
    name: str = ""
    left: str = ""
    right: str = ""
    relation: str = msgspec.field(default="", name="lambda")
    value: Any = None
    values: list[Any] = []
    conditions: "list[_Rule]" = []
    clauses: "list[_Rule]" = []


class ConfigSpace(msgspec.Struct):
    hyperparameters: list[Hyperparameter]
    conditions: list[_Rule] = []
    forbiddens: list[_Rule] = []


def is_config_space(text: str) -> bool:
    return bool(re.match(r'\s*\{\s*"', text))


def parse_config_space(text: str, path: Path) -> ConfigSpace:
    try:
        return msgspec.convert(json.loads(text), ConfigSpace)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        problem = f"this is not ConfigSpace's JSON ({error}). Write it with to_json."
        raise InputError.at(path, None, problem) from error


def translate_config_space(text: str, path: Path) -> tuple[list[str], dict[str, Value]]:
    """Return lines in irace's format, and every default value.

    Each switch is `--name=`, which is how SMAC passes a parameter to a script. Priors and weights
    are dropped.
    """
    space = parse_config_space(text, path)
    known = {each.name: each for each in space.hyperparameters}
    with located(path, None):
        conditions: dict[str, list[str]] = {}
        for rule in space.conditions:
            child = _find(rule.child, known).name
            conditions.setdefault(child, []).append(_expression(rule, known))
        lines = [_line(each, conditions.get(each.name, [])) for each in space.hyperparameters]
        forbidden = [_expression(rule, known) for rule in space.forbiddens]
    defaults = {name: _default(each) for name, each in known.items()}
    reals = (value for value in defaults.values() if isinstance(value, float))
    # A log scale needs room between its least values.
    least = (each.lower / 100 for each in known.values() if each.log and each.lower)
    digits = min(15, max([4, *map(decimals, [*reals, *least])]))
    return [*lines, "[forbidden]", *forbidden, "[global]", f"digits = {digits}"], defaults


def _find(name: str, known: Mapping[str, Hyperparameter]) -> Hyperparameter:
    if name not in known:
        raise InputError(f"a rule names {quote(name)}, which is no hyperparameter. Remove it.")
    return known[name]


def _levels(each: Hyperparameter) -> list[str]:
    """Return the levels or, for a range in steps of `q`, its values."""
    if not each.q or each.lower is None or each.upper is None or (each.whole and each.q == 1):
        return each.levels
    count = (each.upper - each.lower) / each.q + 1e-9
    if not 0 < count <= 1000:
        raise InputError(f"{each.name} has too many steps of q. Remove q, or use an ordinal.")
    return [format_number(each.lower + k * each.q) for k in range(int(count) + 1)]


def _line(each: Hyperparameter, conditions: list[str]) -> str:
    if not _WRITABLE.fullmatch(each.name):
        raise InputError(f"{quote(each.name)} cannot name a parameter. Use letters, digits and _.")
    if levels := _levels(each):
        for level in filter(re.compile(r'["\r\n]').search, levels):
            raise InputError(f"{each.name} has {quote(level)}. Remove its quotes and line breaks.")
        ordinal = each.type == "ordinal" or not each.levels
        if ordinal and all(as_number(level) is not None for level in levels):
            levels = sorted(levels, key=float)
        kind, domain = "o" if ordinal else "c", ", ".join(f'"{level}"' for level in levels)
    elif _NUMERIC.fullmatch(each.type) and each.lower is not None and each.upper is not None:
        kind = ("i" if each.whole else "r") + ",log" * bool(each.log)
        domain = f"{format_number(each.lower)}, {format_number(each.upper)}"
    else:
        raise InputError(f"{each.name} has neither choices nor bounds. Give it lower and upper.")
    condition = f" | {' & '.join(conditions)}" if conditions else ""
    switch = keeping_whole(f"--{each.name}=", levels)
    return f'{each.name} "{switch}" {kind} ({domain}){condition}'


def _default(each: Hyperparameter) -> Value:
    given = each.default if each.default_value is msgspec.UNSET else each.default_value
    if each.levels:
        return each.spelt(given) if each.spelt(given) in each.levels else each.levels[0]
    return given if isinstance(given, int | float) else each.lower


def _expression(rule: _Rule, known: Mapping[str, Hyperparameter]) -> str:
    if rule.type in ("AND", "OR"):
        parts = (_expression(part, known) for part in rule.conditions or rule.clauses)
        return f"({(' & ' if rule.type == 'AND' else ' | ').join(parts)})"
    operator = _OPERATORS.get(rule.relation or rule.type.rpartition("_")[2])
    if operator is None:
        raise InputError(f"there is no kind of rule {quote(rule.type)}. Remove it.")
    if rule.left:
        sides = [_find(name, known) for name in (rule.left, rule.right)]
        numeric = all(as_number(level) is not None for each in sides for level in _levels(each))
        form = "as.numeric({})" if numeric else "{}"
        return f" {operator} ".join(form.format(write_name(each.name)) for each in sides)
    parent = _find(rule.parent or rule.name, known)
    test = _comparison(parent, operator, rule.values if operator == "in" else [rule.value])
    # In ConfigSpace, an inactive parent differs from every value.
    return f"(is.na({write_name(parent.name)}) | {test})" if operator == "!=" else test


def _comparison(parent: Hyperparameter, operator: str, given: list[Any]) -> str:
    name, levels, values = write_name(parent.name), parent.levels, list(map(parent.spelt, given))
    for value in values:
        if value not in levels if levels else as_number(value) is None:
            raise InputError(f"{parent.name} cannot be {quote(value)}. Use a value of its domain.")
    if levels and operator[0] in "<>":
        compare, position = COMPARISONS[operator], levels.index(values[0])
        operator, values = "in", [v for k, v in enumerate(levels) if compare(k, position)]
    if not levels and _levels(parent):
        name = f"as.numeric({name})"
    literals = ", ".join(map(write_string, values) if levels else values)
    return f"{name} %in% c({literals})" if operator == "in" else f"{name} {operator} {literals}"
