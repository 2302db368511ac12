"""Refusing arguments of the wrong type at the boundary, by the annotations."""

import inspect
import reprlib
from collections import abc
from collections.abc import Callable
from functools import cache, wraps
from numbers import Integral, Real
from os import PathLike
from types import NoneType, UnionType
from typing import (
    Any,
    Literal,
    ParamSpec,
    TypeVar,
    Union,
    Unpack,
    get_args,
    get_origin,
    get_type_hints,
)

import numpy as np
from numpy.typing import ArrayLike

from frontrace.errors import InputError

P = ParamSpec("P")
T = TypeVar("T")

_NOUNS: dict[object, tuple[str, str]] = {
    bool: ("True or False", "True or False"),
    int: ("a whole number", "whole numbers"),
    float: ("a number", "numbers"),
    str: ("text", "texts"),
    NoneType: ("None", "None"),
    PathLike: ("a path", "paths"),
    abc.Callable: ("a function", "functions"),
    ArrayLike: ("an array", "arrays"),
    Any: ("a value", "values"),
}
_LISTS = (abc.Sequence, abc.Collection, abc.Iterable, tuple, list)


def checked(function: Callable[P, T]) -> Callable[P, T]:
    """Raise `InputError` for arguments that are unknown, missing or not as annotated.

    NumPy's numbers and arrays count as Python's numbers and lists, and are passed on as those.
    """
    signature, name = inspect.signature(function), function.__name__
    if name == "__init__":
        name = function.__qualname__.partition(".")[0]

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        hints, is_open = _hints(function)
        for key in () if is_open else kwargs.keys() - hints.keys():
            raise InputError(f"{name}() has no argument {key!r}. Use: {', '.join(hints)}.")
        try:
            bound = signature.bind(*args, **kwargs)
        except TypeError as error:
            raise InputError(f"{name}(): {error}. It takes: {', '.join(hints)}.") from None
        for key, value in bound.arguments.items():
            if signature.parameters[key].kind is inspect.Parameter.VAR_KEYWORD:
                value.update({k: check(k, v, hints.get(k, Any)) for k, v in value.items()})
            else:
                bound.arguments[key] = check(key, value, hints.get(key, Any))
        return function(*bound.args, **bound.kwargs)

    return call


def check(name: str, value: object, hint: object) -> Any:
    """Return a value as the type that a hint names, or raise `InputError`."""
    try:
        return _fitted(value, hint)
    except _Misfit:
        raise InputError(f"{name} is {reprlib.repr(value)}. Give {_describe(hint)}.") from None


class _Misfit(Exception):
    pass


@cache
def _hints(function: Callable[..., object]) -> tuple[dict[str, object], bool]:
    """Return each argument's annotation, and whether other keywords are allowed too."""
    hints = get_type_hints(function)
    hints.pop("return", None)
    if not (rest := inspect.getfullargspec(function).varkw):
        return hints, False
    keywords = hints.pop(rest)
    if get_origin(keywords) is Unpack:
        return hints | get_type_hints(get_args(keywords)[0]), False
    return hints, True


def _fitted(value: Any, hint: Any) -> Any:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if hint in (Any, object, ArrayLike):
        return value
    if kind in (Union, UnionType):
        for part in parts:
            try:
                return _fitted(value, part)
            except _Misfit:
                continue
    elif kind is Literal:
        if isinstance(value, str) and value in parts:
            return value
    elif kind is bool:
        if isinstance(value, Integral | np.bool_) and value in (0, 1):
            return bool(value)
    elif kind in (int, float):
        if isinstance(value, Integral) and not isinstance(value, bool):
            return int(value)
        if isinstance(value, Real) and not isinstance(value, bool):
            if kind is float:
                return float(value)
            if float(value).is_integer():
                return int(float(value))
    elif kind in _LISTS:
        return _fitted_list(value, kind, parts)
    elif kind in (abc.Mapping, dict):
        if isinstance(value, abc.Mapping):
            return {_fitted(k, parts[0]): _fitted(v, parts[1]) for k, v in value.items()}
    elif isinstance(value, kind):
        return value
    raise _Misfit


def _fitted_list(value: Any, kind: type, parts: tuple[Any, ...]) -> Any:
    scalar = isinstance(value, np.ndarray) and not value.ndim
    if (
        scalar
        or isinstance(value, str | bytes | abc.Mapping)
        or not isinstance(value, abc.Iterable)
    ):
        raise _Misfit
    items = list(value)
    hints = parts if kind is tuple and ... not in parts else parts[:1] * len(items)
    if len(hints) != len(items):
        raise _Misfit
    return (tuple if kind is tuple else list)(map(_fitted, items, hints))


def _describe(hint: Any, plural: bool = False) -> str:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if noun := _NOUNS.get(hint) or _NOUNS.get(kind):
        return noun[plural]
    if kind in (Union, UnionType):
        is_path = any(get_origin(part) is PathLike for part in parts)
        kept = (p for p in parts if p is not NoneType and not (is_path and p is str))
        return " or ".join(_describe(part, plural) for part in kept)
    if kind is Literal:
        return " or ".join(map(repr, parts))
    if kind in _LISTS:
        size = f"{len(parts)} " if kind is tuple and ... not in parts else ""
        return f"{'lists' if plural else 'a list'} of {size}{_describe(parts[0], True)}"
    if kind in (abc.Mapping, dict):
        return f"a dictionary from {_describe(parts[0], True)} to {_describe(parts[1], True)}"
    return f"{kind.__name__} objects" if plural else f"a {kind.__name__} object"
