"""Python values under the names by which an archive knows them."""

import ast
import math
import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from frontrace.errors import InputError

_LONGEST_NAME, _LONGEST_LITERAL = 60, 2000
_NOT_LITERAL = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError)


def named(values: object, what: str, taken: Collection[str] = ()) -> dict[str, Any]:
    """Name each of a list's values, or take a dictionary's keys. Plain text is its own name."""
    if isinstance(values, str | bytes | set | frozenset) or not isinstance(values, Iterable):
        raise InputError(f"{what} cannot be {values!r:.80}. Give a list, or a dictionary by name.")
    items = list(values.values() if isinstance(values, Mapping) else values)
    wishes = [_name(key) for key in values] if isinstance(values, Mapping) else map(_name, items)
    texts = {item for item in items if isinstance(item, str)}
    found: dict[str, Any] = {}
    counts: dict[str, int] = {}
    for wish, item in zip(wishes, items, strict=True):
        name, own = wish, item if isinstance(item, str) else None
        while name in found or name in taken or (name in texts and name != own):
            counts[wish] = counts.get(wish, 1) + 1
            name = f"{wish} ({counts[wish]})"
        found[name] = item
    return found


def literals(values: Mapping[str, Any]) -> dict[str, str | None]:
    """Return the literal of each value that is not its own name; None if it has none."""
    return {k: _literal(v) for k, v in values.items() if not (isinstance(v, str) and v == k)}


def from_literals(written: Mapping[str, str | None]) -> dict[str, Any]:
    """Return the values that have a literal. It is parsed as data, and nothing is run."""
    values = {}
    for name, text in written.items():
        with suppress(*_NOT_LITERAL):
            values[name] = ast.literal_eval((text or "")[:_LONGEST_LITERAL])
    return values


def _literal(value: object) -> str | None:
    value = value.item() if isinstance(value, np.generic) else value
    if type(value) is float and math.isinf(value):
        return "1e999" if value > 0 else "-1e999"
    if value is None or type(value) in (bool, int, float, complex, str, tuple, list, dict):
        with suppress(*_NOT_LITERAL):
            if len(text := repr(value)) <= _LONGEST_LITERAL:
                ast.literal_eval(text)
                return text
    return None


def _name(value: object) -> str:
    if isinstance(value, str | os.PathLike | np.generic):
        text = str(value)
    elif isinstance(own := getattr(value, "__name__", getattr(value, "name", None)), str):
        text = own
    else:
        text = repr(value)
        if "0x" in text or "\n" in text or len(text) > _LONGEST_NAME:
            text = type(value).__name__
    return "".join(c if c.isprintable() else " " for c in text.replace('"', "'")) or "''"
