"""Translating PCS files, in both the ParamILS and the SMAC dialect, to irace's format."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from frontrace.errors import InputError
from frontrace.spaces.messages import located, quote, suggest
from frontrace.spaces.parameter import Value
from frontrace.spaces.r_functions import COMPARISONS, as_number
from frontrace.spaces.r_syntax import write_name, write_string
from frontrace.spaces.words import decimals, keeping_whole

_NAME = r"([^\s|{}\[\]=!<>,]+)"
_DEFAULT = r"\s*\[([^\]]*)\]"
_LISTED = re.compile(_NAME + r"(?:\s+(categorical|ordinal))?\s*\{([^}]*)\}" + _DEFAULT, re.I)
_RANGED = re.compile(
    _NAME + r"(?:\s+(integer|real))?\s*\[([^\]]*)\]" + _DEFAULT + r"\s*(log|i?\s?l?|li)", re.I
)
_CONDITION = re.compile(_NAME + r"\s*\|(.+)")
_MEMBERSHIP = re.compile(_NAME + r"\s+in\s*\{([^}]*)\}")
_COMPARISON = re.compile(_NAME + r"\s*([=!<>]=?)\s*([^\s=<>][^=<>]*)")
# A clause runs to the next connective or bracket, taking any {set} whole.
_TOKEN = re.compile(r"&&|\|\||[(),]|(?:\{[^{}]*\}|[^&|(),])+|.")
_CONNECTIVES = {"&&": " & ", ",": " & ", "||": " | ", "(": "(", ")": ")"}


@dataclass(slots=True)
class _Declared:
    line: int
    kind: str
    domain: str
    default: str
    levels: Sequence[str] = ()
    conditions: list[str] = field(default_factory=list)


def translate_pcs(
    lines: Sequence[tuple[int, str]], path: Path
) -> tuple[list[tuple[int, str]], dict[str, Value]]:
    """Return lines in irace's format, numbered as their sources were, and every default value.

    Each switch is `-name `, which is how ParamILS and SMAC pass a parameter.
    """
    declared: dict[str, _Declared] = {}
    rules = []
    for number, text in lines:
        line = text.partition("#")[0].strip()
        if match := _LISTED.fullmatch(line) or _RANGED.fullmatch(line):
            if match[1] in declared:
                raise InputError.at(path, number, f"{match[1]} is defined twice. Remove one.")
            declared[match[1]] = (_listed if match.re is _LISTED else _ranged)(match, number)
        elif line.lower() not in ("conditionals:", "forbidden:"):
            rules.append((number, line))

    forbidden = []
    for number, line in rules:
        with located(path, number):
            if line.startswith("{") and line.endswith("}"):
                forbidden.append((number, _expression(line[1:-1], declared)))
            elif match := _CONDITION.fullmatch(line):
                _find(match[1], declared).conditions.append(_expression(match[2], declared))
            else:
                raise InputError(
                    f"cannot read {quote(line)}. Write 'name [low, high] [default]', "
                    "'name {a, b} [default]', 'child | parent in {a}' or '{name=a, other=b}'."
                )

    reals = (as_number(each.default) for each in declared.values() if each.kind[0] == "r")
    digits = min(15, max([4, *(decimals(value) for value in reals if value)]))
    translated = [(each.line, _line(name, each)) for name, each in declared.items()]
    translated += [(0, "[forbidden]"), *forbidden, (0, "[global]"), (0, f"digits = {digits}")]
    return translated, {name: each.default for name, each in declared.items()}


def _values(text: str) -> list[str]:
    return [value.strip().strip('"') for value in text.split(",")]


def _listed(match: re.Match[str], line: int) -> _Declared:
    levels = _values(match[3])
    ordinal = (match[2] or "").lower() == "ordinal"
    numeric = all(as_number(level) is not None for level in levels)
    written = sorted(levels, key=float) if ordinal and numeric else levels
    domain = ", ".join(f'"{level}"' for level in written)
    return _Declared(line, "o" if ordinal else "c", domain, match[4].strip().strip('"'), levels)


def _ranged(match: re.Match[str], line: int) -> _Declared:
    flags = match[5].lower()
    integer = "i" in flags or (match[2] or "").lower() == "integer"
    kind = ("i" if integer else "r") + (",log" if "l" in flags else "")
    return _Declared(line, kind, match[3], match[4].strip())


def _line(name: str, declared: _Declared) -> str:
    conditions = declared.conditions
    if len(conditions) > 1:
        conditions = [f"({text})" if "|" in text else text for text in conditions]
    condition = f" | {' & '.join(conditions)}" if conditions else ""
    switch = keeping_whole(f"-{name} ", declared.levels)
    return f'{name} "{switch}" {declared.kind} ({declared.domain}){condition}'


def _find(name: str, declared: Mapping[str, _Declared]) -> _Declared:
    if name not in declared:
        remedy = suggest(name, declared, "Define it, or remove this line.")
        raise InputError(f"there is no parameter {quote(name)}. {remedy}")
    return declared[name]


def _expression(text: str, declared: Mapping[str, _Declared]) -> str:
    tokens = filter(None, map(str.strip, _TOKEN.findall(text)))
    return "".join(_CONNECTIVES.get(token) or _clause(token, declared) for token in tokens)


def _clause(text: str, declared: Mapping[str, _Declared]) -> str:
    if match := _MEMBERSHIP.fullmatch(text):
        operator, values = "in", _values(match[2])
    elif (match := _COMPARISON.fullmatch(text)) and match[2] != "!":
        operator, values = "==" if match[2] == "=" else match[2], _values(match[3])
    else:
        raise InputError(
            f"cannot read {quote(text)}. Write 'name == value' (or !=, <, >) or "
            "'name in {a, b}', joined by && or ||."
        )
    name, parent = write_name(match[1]), _find(match[1], declared)
    if operator != "in" and values[0] in declared and values[0] not in parent.levels:
        return f"{name} {operator} {write_name(values[0])}"
    for value in values:
        if value not in parent.levels if parent.levels else as_number(value) is None:
            raise InputError(f"{match[1]} cannot be {quote(value)}. Use a value of its domain.")
    if parent.levels and operator[0] in "<>":
        # PCS compares levels by position, where irace's format would compare their text.
        compare, position = COMPARISONS[operator], parent.levels.index(values[0])
        operator, values = "in", [v for k, v in enumerate(parent.levels) if compare(k, position)]
    literals = ", ".join(map(write_string, values) if parent.levels else values)
    return f"{name} %in% c({literals})" if operator == "in" else f"{name} {operator} {literals}"
