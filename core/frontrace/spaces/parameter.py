"""One parameter, and the map between its values and the unit interval."""

import math
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from frontrace.errors import InputError
from frontrace.spaces.expressions import Condition, Term
from frontrace.spaces.messages import quote, suggest
from frontrace.spaces.r_functions import as_number
from frontrace.spaces.words import format_number

MAX_REAL = 1e100
MAX_INTEGER = 10**12

Value = int | float | str | None
Kind = Literal["i", "r", "c", "o"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Parameter:
    """A parameter of the target algorithm.

    Attributes
    ----------
    kind
        Integer, real, categorical or ordinal.
    domain_text
        The domain as written, without its brackets.
    low, high
        Inclusive bounds: 0 and K − 1 for K levels, and NaN if the domain is dependent.
    limits
        The two expressions of a dependent domain.
    digits
        Decimal places of a real: the file's setting, or more if a bound needs more. Otherwise 0.
    """

    name: str
    switch: str
    kind: Kind
    domain_text: str
    log: bool = False
    levels: tuple[str, ...] = ()
    low: float = field(default=math.nan, compare=False)
    high: float = field(default=math.nan, compare=False)
    limits: tuple[Term, ...] = field(default=(), compare=False, repr=False)
    condition: Condition | None = None
    digits: int = 0

    @property
    def fixed(self) -> bool:
        """Whether it has one value, which is passed to the target but never tuned."""
        return len(self.levels) == 1

    @property
    def dependent(self) -> bool:
        """Whether its bounds depend on other parameters."""
        return bool(self.limits)

    @property
    def inputs(self) -> frozenset[int]:
        """Positions of the parameters that its condition and its bounds read."""
        sources = (*self.limits, self.condition)
        return frozenset(k for source in sources if source for k in source.inputs)

    def bounds(self, values: Sequence[Value]) -> tuple[float, float] | None:
        """Return the least and greatest value, given the others, or None if there is no value."""
        if not self.limits:
            return self.low, self.high
        low, high = self.limits[0].evaluate(values), self.limits[1].evaluate(values)
        largest = MAX_INTEGER if self.kind == "i" else MAX_REAL
        if low is None or high is None or abs(low) > largest or abs(high) > largest:
            return None
        if self.kind == "i":
            low, high = int(low), int(high)
        else:
            low, high = round_inwards(low, high, self.digits)
        return (low, high) if low <= high else None

    def decoder(self) -> Callable[[float, float, float], Value]:
        """Return the function from a coordinate in [0, 1] and the current bounds to a value."""
        levels, scale, floor = self.levels, 10**self.digits, math.floor

        def level(u: float, low: float, high: float) -> Value:
            return levels[int(u * (high + 1))] if 0 <= u < 1 else levels[0 if u < 0 else -1]

        def integer(u: float, low: float, high: float) -> Value:
            value = low + floor(u * (high + 1 - low))
            return low if value < low else high if value > high else value

        def log_integer(u: float, low: float, high: float) -> Value:
            value = floor(low * ((high + 1) / low) ** u)
            return low if value < low else high if value > high else value

        # Dividing whole numbers gives the same float as round(x, digits), in far less time.
        def real(u: float, low: float, high: float) -> Value:
            value: float = floor((low + u * (high - low)) * scale + 0.5) / scale
            return low if value < low else high if value > high else value

        def log_real(u: float, low: float, high: float) -> Value:
            value: float = floor(low * (high / low) ** u * scale + 0.5) / scale
            return low if value < low else high if value > high else value

        if levels:
            return level
        if self.kind == "i":
            return log_integer if self.log else integer
        return log_real if self.log else real

    def coordinate(self, value: float | str, low: float, high: float) -> float:
        """Return the coordinate of a value: the centre of its cell, unless it is real."""
        if isinstance(value, str):
            return (self.levels.index(value) + 0.5) / len(self.levels)
        if self.kind == "i":
            if self.log:
                return math.log(math.sqrt(value * (value + 1)) / low) / math.log((high + 1) / low)
            return (value - low + 0.5) / (high + 1 - low)
        if self.log:
            return math.log(value / low) / math.log(high / low)
        return (value - low) / (high - low) if high > low else 0.5

    def count(self, low: float, high: float) -> int:
        """Return how many values lie within the bounds."""
        return int(round((high - low) * 10**self.digits)) + 1  # noqa: RUF046

    def accept(self, given: float | str, low: float, high: float) -> Value:
        """Return a user's value in this parameter's own type and spelling, if it is allowed."""
        if self.levels:
            return self._level(given)
        number = None if isinstance(given, bool) else as_number(str(given))
        if number is not None and self.kind == "r":
            # Rounding must not make it another setting, as 0 is for 0.00003.
            rounded, room = (
                round(number, self.digits),
                min(abs(number), number - low, high - number),
            )
            number = (number if 0 < room < 10 * abs(rounded - number) else rounded) + 0.0
        if number is None or not low <= number <= high or (self.kind == "i" and number % 1):
            raise InputError(
                f"{self.name} cannot be {quote(given)}. "
                f"Give a {'whole ' if self.kind == 'i' else ''}number "
                f"from {format_number(low)} to {format_number(high)}."
            )
        return int(number) if self.kind == "i" else number

    def _level(self, given: float | str) -> str:
        text = str(given)
        if text in self.levels:
            return text
        # Spreadsheets and TOML respell values: 1.0 for 1, TRUE for true.
        number = as_number(text)
        alike = [
            level
            for level in self.levels
            if _folded(level) == _folded(text)
            or (number is not None and as_number(level) == number)
        ]
        if len(alike) != 1:
            remedy = suggest(text, self.levels, f"Choose from {quote(self.domain_text)}.")
            raise InputError(f"{self.name} cannot be {quote(given)}. {remedy}")
        return alike[0]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


def round_inwards(low: float, high: float, digits: int) -> tuple[float, float]:
    """Round bounds to `digits` decimals without widening them by more than arithmetic's error."""
    scale: int = 10**digits
    least, most = round(low * scale), round(high * scale)
    least += least / scale < low - 4 * math.ulp(low)
    most -= most / scale > high + 4 * math.ulp(high)
    return least / scale, most / scale
