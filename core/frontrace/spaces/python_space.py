"""A parameter space built in Python."""

import math
import numbers
import random
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from typing import Any, ClassVar

import numpy as np

from frontrace.errors import InputError
from frontrace.spaces import space
from frontrace.spaces.messages import located, quote
from frontrace.spaces.parameter import Value, round_inwards
from frontrace.spaces.parameter_file import DEFAULT_DIGITS, parse_parameters
from frontrace.spaces.python_conditions import Translator, level_of
from frontrace.spaces.python_values import literals, named
from frontrace.spaces.words import decimals, format_number

_Default = Enum("_Default", "NONE")
_NO_DEFAULT = _Default.NONE
_ATTEMPTS = 1000


@dataclass(frozen=True)
class _Range:
    low: float
    high: float
    _: KW_ONLY
    log: bool = False
    default: float | None = None
    when: str | None = None

    kind: ClassVar[str]

    def __post_init__(self) -> None:
        for name in ("low", "high", "default"):
            if isinstance(number := getattr(self, name), np.number):
                # By way of its text, since float32's 0.1 is 0.10000000149 as a float.
                plain = float(str(number)) if isinstance(number, np.floating) else number.item()
                object.__setattr__(self, name, plain)
        whole, default = self.kind == "i", self.default
        for value in (self.low, self.high, *(() if default is None else (default,))):
            is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
            if not is_number or not abs(value) <= 1e100:
                raise self._error(f"{value!r:.80} is not a finite number. Give one.")
            if whole and value % 1:
                raise self._error(f"{value} is not whole. Round it, or use Real.")
        if self.low > self.high:
            raise self._error("the lower bound is above the upper. Swap them.")
        if self.low == self.high:
            raise self._error(f"the range is empty. To fix a value, use Categorical([{self.low}]).")
        if self.log not in (True, False):
            raise self._error(f"log cannot be {self.log!r:.80}. Give True or False.")
        if self.log and self.low <= 0:
            raise self._error("a log scale needs positive bounds. Raise the lower one.")
        if default is not None and not self.low <= default <= self.high:
            raise self._error(f"the default, {default}, is outside the range. Change one of them.")

    def _error(self, problem: str) -> InputError:
        return InputError(f"{type(self).__name__}({self.low!r:.40}, {self.high!r:.40}): {problem}")


class Integer(_Range):
    """A whole number from `low` to `high`, both included. See `Space` for the options."""

    kind = "i"


class Real(_Range):
    """A real number from `low` to `high`. See `Space` for the options."""

    kind = "r"

    @property
    def digits(self) -> int:
        """Enough decimals for the default, and for four figures anywhere in the range."""
        span = self.high - self.low
        finest = min(span, self.low) if self.log else span
        needed = DEFAULT_DIGITS - 1 - math.floor(math.log10(finest))
        return max(DEFAULT_DIGITS, needed, decimals(float(self.default or 0)))


@dataclass(frozen=True)
class Categorical:
    """One of a list of any values, or of a dictionary that names them."""

    values: Iterable[Any]
    _: KW_ONLY
    default: Any = _NO_DEFAULT
    when: str | None = None
    levels: dict[str, Any] = field(init=False, repr=False, compare=False)

    kind: ClassVar[str] = "c"

    def __post_init__(self) -> None:
        name = type(self).__name__
        levels = named(self.values, f"The values of {name}")
        object.__setattr__(self, "levels", levels)
        if not levels:
            raise InputError(f"{name} has no values. Give at least one.")
        written, seen = literals(levels), set()
        for level, value in levels.items():
            if (key := written.get(level, repr(level)) or id(value)) in seen:
                raise InputError(f"{name} has the value {value!r:.80} twice. Keep one.")
            seen.add(key)
        if self.default is not _NO_DEFAULT and level_of(levels, self.default) is None:
            choices = f"{', '.join(levels):.200}"
            raise InputError(f"The default cannot be {self.default!r:.80}. Give one of: {choices}.")


class Ordinal(Categorical):
    """One of a list of values whose order matters, from least to most."""

    kind = "o"


Domain = Real | Integer | Categorical


class Space(space.Space):
    """Parameters by name, each a `Real`, an `Integer`, a `Categorical` or an `Ordinal`.

    The `default`s together are the user's own settings, which are tried first; a parameter without
    one takes the middle of its domain there. `when` is a condition in Python's syntax. Unless it
    holds, the parameter is inactive and its value is None.

    Parameters
    ----------
    forbidden
        Conditions that no configuration may meet.

    Examples
    --------
    >>> Space(deep=Categorical([False, True]), depth=Integer(1, 3, when="deep")).size()
    4
    """

    def __init__(
        self,
        parameters: Mapping[str, Domain] | None = None,
        /,
        *,
        forbidden: str | Iterable[str] = (),
        **others: Domain,
    ) -> None:
        if not isinstance(parameters, Mapping | None) or not (parameters or others):
            raise InputError("Give the parameters by name, as in Space(rate=Real(0, 1)).")
        self.domains = {**(parameters or {}), **others}
        for name, domain in self.domains.items():
            _check(name, domain)
        self.levels = {k: d.levels for k, d in self.domains.items() if isinstance(d, Categorical)}
        ordinals = [k for k, domain in self.domains.items() if isinstance(domain, Ordinal)]
        translator, lines = Translator(self.domains, self.levels, ordinals), []
        for name, domain in self.domains.items():
            with located(name, None):
                condition = "" if domain.when is None else translator.translate(domain.when)
            lines.append(_line(name, domain, condition))
        one = isinstance(forbidden, str) or not isinstance(forbidden, Iterable)
        with located("forbidden", None):
            if rules := list(map(translator.translate, [forbidden] if one else forbidden)):
                lines += ["[forbidden]", *rules]
        parsed = parse_parameters("\n".join(lines), "The space")
        super().__init__(
            parsed.parameters, parsed.order, parsed.forbidden, parsed.digits, parsed.text
        )
        with located("The defaults", None):
            self.default = self._default()

    def __repr__(self) -> str:
        return f"Space({', '.join(f'{name}={each!r}' for name, each in self.domains.items())})"

    def _default(self) -> dict[str, Value] | None:
        given: dict[str, Value] = {}
        for parameter, domain in zip(self.parameters, self.domains.values(), strict=True):
            if isinstance(domain, Categorical):
                if domain.default is not _NO_DEFAULT:
                    given[parameter.name] = level_of(domain.levels, domain.default)
            elif domain.default is not None:
                given[parameter.name] = min(max(domain.default, parameter.low), parameter.high)
        if not given:
            return None

        def completed(draw: Any) -> dict[str, Value]:
            rest = {p.name: p.decoder()(draw(), p.low, p.high) for p in self.parameters}
            return self.as_dict(self.values_of(rest | given, prune=True))

        for draw in (lambda: 0.499999, *[random.Random(0).random] * _ATTEMPTS):
            with suppress(space.ForbiddenError):
                return completed(draw)
        return completed(lambda: 0.5)


def _check(name: object, domain: object) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.:/-]*", name):
        raise InputError(f"{quote(name)} cannot name a parameter. Use letters, digits and _.")
    if not isinstance(domain, Domain):
        remedy = "Give Real(low, high), Integer(low, high), Categorical([…]) or Ordinal([…])."
        raise InputError(f"{name} cannot be {domain!r:.80}. {remedy}")


def _line(name: str, domain: Domain, condition: str) -> str:
    kind, comment = domain.kind, ""
    if isinstance(domain, Categorical):
        cells = [f'"{level}"' for level in domain.levels]
    else:
        kind += ",log" if domain.log else ""
        bounds = inner = float(domain.low), float(domain.high)
        if isinstance(domain, Real):
            comment, inner = f" # digits: {domain.digits}", round_inwards(*bounds, domain.digits)
        # A bound with too many digits to write, such as pi, gives way to one just inside.
        pairs = zip(bounds, inner, strict=True)
        cells = [format_number(a if float(format_number(a)) == a else b) for a, b in pairs]
    return (
        f'{name} "--{name} " {kind} ({", ".join(cells)}){condition and f" | {condition}"}{comment}'
    )


PythonSpace = Space
"""Its name among the other packages, where `Space` is the one that it extends."""
