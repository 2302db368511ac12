"""Conditions in Python's syntax, translated to irace's. They are parsed, and never evaluated."""

import ast
import operator
from collections.abc import Callable, Collection, Mapping
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np

from frontrace.errors import InputError
from frontrace.spaces.messages import quote, suggest
from frontrace.spaces.r_functions import as_number
from frontrace.spaces.r_syntax import write_name, write_string

_ARITHMETIC = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "^",
    ast.Mod: "%%",
    ast.FloorDiv: "%/%",
}
# The sign, the test, and the comparison with its sides swapped.
_COMPARISONS: dict[type, tuple[str, Callable[[Any, Any], bool], type]] = {
    ast.Eq: ("==", operator.eq, ast.Eq),
    ast.Lt: ("<", operator.lt, ast.Gt),
    ast.LtE: ("<=", operator.le, ast.GtE),
    ast.Gt: (">", operator.gt, ast.Lt),
    ast.GtE: (">=", operator.ge, ast.LtE),
}
_OPPOSITES = {ast.NotEq: ast.Eq, ast.IsNot: ast.Eq, ast.NotIn: ast.In}


def level_of(levels: Mapping[str, Any], wanted: object) -> str | None:
    """Return the name of the level that is a value, or that has this name."""
    for exact in (True, False):  # True and 1 may both be levels.
        for name, value in levels.items():
            alike = type(value) is type(wanted) or (not exact and _is_scalar(value))
            if value is wanted or (alike and _equal(value, wanted)):
                return name
    return wanted if isinstance(wanted, str) and wanted in levels else None


def _is_scalar(value: object) -> bool:
    return isinstance(value, Real | str) or getattr(value, "shape", None) == ()


def _equal(left: Any, right: Any) -> bool:
    try:
        return bool(left == right)
    except ValueError:  # Arrays.
        return isinstance(left, np.ndarray) and np.array_equal(left, right)


class Translator:
    """Translates for one space. `levels` holds the values of its categoricals and ordinals."""

    def __init__(
        self,
        names: Collection[str],
        levels: Mapping[str, Mapping[str, Any]],
        ordinals: Collection[str],
    ) -> None:
        self._names, self._levels, self._ordinals = names, levels, ordinals

    def translate(self, text: object) -> str:
        if not isinstance(text, str):
            raise InputError(f'a condition cannot be {text!r:.80}. Give text, such as "depth > 2".')
        try:
            return self._test(ast.parse(text.strip(), mode="eval").body)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            remedy = "Write it in Python, as in \"kind == 'tabu' and depth > 2\"."
            raise InputError(f"cannot read {quote(text)}. {remedy}") from None

    def _test(self, node: ast.expr) -> str:
        match node:
            case ast.BoolOp(op, parts):
                joint = " & " if isinstance(op, ast.And) else " | "
                return joint.join(f"({self._test(part)})" for part in parts)
            case ast.UnaryOp(ast.Not(), operand):
                return f"!({self._test(operand)})"
            case ast.Compare(left, ops, others):
                pairs = zip(ops, pairwise([left, *others]), strict=True)
                return " & ".join(self._compare(a, type(op), b) for op, (a, b) in pairs)
            case ast.Name(name) if name in self._levels:
                true = [k for k, value in self._levels[name].items() if _is_true(value)]
                return self._among(name, true)
        return f"{self._number(node)} != 0"

    def _compare(self, left: ast.expr, op: type, right: ast.expr) -> str:
        if op in _OPPOSITES:
            return f"(!({self._compare(left, _OPPOSITES[op], right)}))"
        if op is ast.In:
            if not isinstance(right, ast.List | ast.Tuple | ast.Set) or not right.elts:
                raise InputError(f"{quote(ast.unparse(right))} is no list. Write in [a, b].")
            return f"({' | '.join(self._compare(left, ast.Eq, each) for each in right.elts)})"
        op = ast.Eq if op is ast.Is else op
        sign, test, swapped = _COMPARISONS[op]
        if not self._reads_parameter(left) and self._reads_parameter(right):
            return self._compare(right, swapped, left)
        name = left.id if isinstance(left, ast.Name) else ""
        levels = self._levels.get(name)
        is_none = isinstance(right, ast.Constant) and right.value is None
        if is_none and name in self._names and level_of(levels or {}, None) is None:
            return f"is.na({write_name(name)})"
        if levels and isinstance(right, ast.Name) and right.id in self._levels and op is ast.Eq:
            return f"{write_name(name)} == {write_name(right.id)}"
        if levels and not self._reads_parameter(right):
            if op is ast.Eq:
                return self._among(name, [self._level(name, right)])
            if name in self._ordinals and not _are_numbers(levels):
                place = list(levels).index(self._level(name, right))
                return self._among(name, [k for n, k in enumerate(levels) if test(n, place)])
        return f"{self._number(left)} {sign} {self._number(right)}"

    def _reads_parameter(self, node: ast.expr) -> bool:
        return any(isinstance(each, ast.Name) and each.id in self._names for each in ast.walk(node))

    def _level(self, name: str, node: ast.expr) -> str:
        levels, written = self._levels[name], ast.unparse(node)
        try:
            wanted = ast.literal_eval(node)
        except (ValueError, TypeError):  # A class, a function or an enum's member, by its name.
            wanted = written.rpartition(".")[2]
        if (level := level_of(levels, wanted)) is None:
            raise InputError(
                f"{name} is never {written:.80}. Use one of: {', '.join(levels):.200}."
            )
        return level

    def _among(self, name: str, levels: list[str]) -> str:
        """Unlike %in%, this is neither true nor false while the parameter is inactive."""
        tests = [f"{write_name(name)} == {write_string(level)}" for level in levels] or ["FALSE"]
        return tests[0] if len(tests) == 1 else f"({' | '.join(tests)})"

    def _number(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(int() | float() as value):
                return repr(float(value))
            case ast.Name(name) if name not in self._names:
                remedy = suggest(name, self._names, "Use the names of parameters, and quote text.")
                raise InputError(f"there is no parameter {quote(name)}. {remedy}")
            case ast.Name(name) if name not in self._levels:
                return write_name(name)
            case ast.Name(name):
                if not _are_numbers(self._levels[name]):
                    raise InputError(f"{name} is not a number. Compare it with ==, != or in.")
                return f"as.numeric({write_name(name)})"
            case ast.UnaryOp(ast.USub(), operand):
                return f"(-{self._number(operand)})"
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                return f"({self._number(left)} {_ARITHMETIC[type(op)]} {self._number(right)})"
            case ast.Call(ast.Name("abs" | "min" | "max" as function), arguments, []):
                return f"{function}({', '.join(map(self._number, arguments))})"
        raise InputError(
            f"cannot use {quote(ast.unparse(node))} as a number. "
            "Use parameters, numbers, arithmetic, abs, min and max."
        )


def _is_true(value: object) -> bool:
    return bool(value) if value is None or _is_scalar(value) else not _equal(value, ())


def _are_numbers(levels: Mapping[str, Any]) -> bool:
    return all(isinstance(v, Real) and as_number(name) == v for name, v in levels.items())
