"""Reading what stands between a parameter's brackets."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate, pairwise

from frontrace.errors import InputError
from frontrace.spaces.expressions import LONGEST_NUMBER, Allowance, Term, compile_node, constant
from frontrace.spaces.messages import quote
from frontrace.spaces.parameter import MAX_INTEGER, MAX_REAL, Parameter, round_inwards
from frontrace.spaces.r_functions import as_number
from frontrace.spaces.r_syntax import Call, Constant, parse
from frontrace.spaces.words import decimals

_LEVEL = re.compile(r'(?:^|,)((?:"[^"]*"|[^",])*)')


def with_domain(
    parameter: Parameter, names: Mapping[str, Term], digits: int, allowance: Allowance
) -> Parameter:
    """Return the parameter with the levels or bounds that its `domain_text` gives."""
    if parameter.kind in "co":
        levels = _levels(parameter.domain_text, ordered=parameter.kind == "o")
        return replace(parameter, levels=levels, low=0, high=len(levels) - 1)
    limits = _limits(parameter.domain_text, names, allowance)
    fixed = [_bound(limit.value, parameter) for limit in limits if not limit.inputs]
    digits = max([digits, *map(decimals, fixed)]) if parameter.kind == "r" else 0
    if len(fixed) < 2:
        if parameter.log:
            raise InputError("a log scale needs fixed bounds. Remove ',log', or give numbers.")
        return replace(parameter, limits=limits, digits=digits)
    low, high = fixed
    low, high = (int(low), int(high)) if parameter.kind == "i" else round_inwards(low, high, digits)
    if low >= high:
        raise InputError(
            f"the lower bound must be below the upper, not ({parameter.domain_text}). "
            + ("Swap them." if low > high else "To fix a value, use type c with that value.")
        )
    return replace(parameter, low=low, high=high, digits=digits)


def longest_value(parameter: Parameter) -> int:
    """Return the most characters that a parameter's value can have, as text."""
    if parameter.kind in "ir":
        return LONGEST_NUMBER
    return max(map(len, _LEVEL.findall(parameter.domain_text)))


def balanced(text: str) -> bool:
    """Return whether the brackets outside quotes pair up."""
    brackets = re.findall(r'"[^"]*"|[()]', text)
    depths = [0, *accumulate((each == "(") - (each == ")") for each in brackets)]
    return min(depths) == depths[-1] == 0


def _levels(text: str, ordered: bool) -> tuple[str, ...]:
    # Blanks between a bare value and its comma belong to the value, as they do in irace.
    cells = [cell.strip() if '"' in cell else cell.lstrip() for cell in _LEVEL.findall(text)]
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    if "" in cells or text.startswith(","):
        raise InputError(f'({text[:80]}) lacks a value. Write "" for an empty one.')
    levels = tuple(cell.replace('"', "") for cell in cells)
    level, times = Counter(levels).most_common(1)[0]
    if times > 1:
        raise InputError(f"the value {quote(level)} appears {times} times. Keep one.")
    numbers = [number for number in map(as_number, levels) if number is not None]
    if ordered and len(numbers) == len(levels) and any(a >= b for a, b in pairwise(numbers)):
        raise InputError(f"ordinal numbers must ascend, unlike {quote(text)}. Sort them.")
    return levels


def _limits(text: str, names: Mapping[str, Term], allowance: Allowance) -> tuple[Term, ...]:
    numbers = [as_number(cell) for cell in text.split(",")]
    if None not in numbers:  # Plain numbers spare us building the parser.
        limits = tuple(map(constant, numbers))
    else:
        call = parse(f"c({text})")
        assert isinstance(call, Call)
        nodes = (
            parse(node.value) if isinstance(node, Constant) and type(node.value) is str else node
            for node in call.arguments
        )
        limits = tuple(allowance.spend(compile_node(node, names, allowance)) for node in nodes)
    if len(limits) != 2 or any(limit.vector for limit in limits):
        raise InputError(
            f"{quote(text)} is not two bounds. Write (lower, upper), with a point for decimals, "
            "or use type c or o for a list of values."
        )
    if any(limit.type == "text" for limit in limits):
        raise InputError(f"the bounds {quote(text)} must be numbers. Use only i and r parameters.")
    return limits


def _bound(value: float | None, parameter: Parameter) -> float:
    largest = MAX_INTEGER if parameter.kind == "i" else MAX_REAL
    domain = quote(parameter.domain_text)
    if value is None or abs(value) > largest or 0 < abs(value) < 1 / MAX_REAL:
        raise InputError(
            f"the bounds {domain} are out of range. "
            f"Give numbers within ±{largest:g}, with at most 100 decimals."
        )
    if parameter.kind == "i" and value % 1:
        raise InputError(f"the bounds {domain} are not whole. Round them, or use type r.")
    if parameter.log and value <= 0:
        raise InputError(f"a log scale needs positive bounds, not {domain}. Raise the lower one.")
    return value
