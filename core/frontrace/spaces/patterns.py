"""Regular expressions from parameter files, refused if a search could take long."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from re import _parser
from typing import Any

from frontrace.errors import InputError
from frontrace.spaces.messages import quote

MAX_ATTEMPTS = 10**7


def compile_pattern(text: str, longest: int) -> Callable[[str], bool]:
    """Return a test of whether the pattern occurs in a value of up to `longest` characters."""
    try:
        pattern = re.compile(text)
        starts = 1 if text.startswith("^") and "|" not in text else longest + 1
        attempts = starts * _ways(_parser.parse(text), longest)
    except (re.error, RecursionError, OverflowError) as error:
        raise InputError(f"grepl's pattern is faulty: {error}. Correct it.") from None
    if attempts > MAX_ATTEMPTS:
        raise InputError(
            f"grepl's pattern {quote(text)} can match in too many ways, so a search may never end. "
            "Use fewer repeats and none inside another, or list the values with %in%."
        )
    return lru_cache(maxsize=10_000)(lambda value: pattern.search(value) is not None)


def _ways(node: Any, longest: int) -> float:
    """Return an upper bound on the paths that backtracking can take through a parsed pattern."""
    if isinstance(node, list):  # Alternatives.
        return sum(_ways(each, longest) for each in node)
    if isinstance(node, tuple):
        return math.prod((_ways(each, longest) for each in node), start=1.0)
    if not isinstance(node, _parser.SubPattern):
        return 1.0
    ways = 1.0
    for operator, arguments in node:
        if operator.name.endswith("_REPEAT"):
            least, most, body = arguments
            most = min(most, max(least, longest // max(1, body.getwidth()[0])))
            each = min(_ways(body, longest), MAX_ATTEMPTS + 1)
            idle = 1 if body.getwidth()[0] else max(1, least)
            ways *= (most - least + 1) * idle * each ** min(most, 30)
        elif operator.name != "IN":
            ways *= _ways(arguments, longest)
    return ways
