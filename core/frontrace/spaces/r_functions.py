"""R's operators and functions on single values. None is NA, and a tuple is a vector."""

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

from frontrace.errors import InputError
from frontrace.spaces.r_syntax import Scalar

MAX_RANGE = 100_000
MAX_TEXT = 100_000

Type = Literal["logical", "number", "text"]


class Function(NamedTuple):
    """A function whose result is NA if any argument is. `takes` is None for any type."""

    apply: Callable[..., Any]
    takes: Type | None
    gives: Type
    least: int = 1
    most: float = 1


def as_text(value: Scalar) -> str | None:
    """Convert as R does, to the shorter of fixed and scientific notation.

    Examples
    --------
    >>> as_text(10000), as_text(100000), as_text(0.25)
    ('10000', '1e+05', '0.25')
    """
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    mantissa, exponent = f"{value + 0.0:.14e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    decimals = max(0, len(mantissa.partition(".")[2]) - int(exponent))
    return min(f"{value + 0.0:.{decimals}f}", f"{mantissa}e{exponent}", key=len)


def as_number(value: Scalar) -> float | None:
    """Convert to a number, or to NA."""
    try:
        number = math.nan if value is None else float(value)
    except ValueError:
        return None
    return None if math.isnan(number) else number


def collation(text: str) -> tuple[str, str]:
    """Sort key that orders letters as dictionaries do, on every machine: a, A, b, B."""
    return text.casefold(), text.swapcase()


def flatten(values: Iterable[Any]) -> tuple[Scalar, ...]:
    """Join values and vectors into one vector, as `c` does."""
    joined: list[Scalar] = []
    for value in values:
        joined += value if isinstance(value, tuple) else (value,)
        if len(joined) > MAX_RANGE:
            raise InputError(f"a vector holds more than the limit of {MAX_RANGE} values.")
    return tuple(joined)


def sequence(first: float | None, last: float | None, by: float = 1) -> tuple[float, ...]:
    """Return `first:last`, which may count down."""
    if first is None or last is None or not abs(last - first) < MAX_RANGE * abs(by):
        raise InputError(f"a range must hold 1 to {MAX_RANGE} values. Compare with >= and <=.")
    step = math.copysign(by, last - first)
    return tuple(first + k * step for k in range(int((last - first) / step + 1e-10) + 1))


def paste(separator: str, values: Iterable[Any]) -> str | tuple[str, ...]:
    """Join values as text. Vectors are joined element by element, the shorter ones repeating."""
    columns = [value if isinstance(value, tuple) else (value,) for value in values]
    columns = [column for column in columns if column]
    rows, size = [], 0
    for k in range(max(map(len, columns), default=1)):
        texts = (as_text(column[k % len(column)]) for column in columns)
        cells = ["NA" if text is None else text for text in texts]
        length = sum(map(len, cells)) + len(separator) * (len(cells) - 1)
        size += length + 10 * len(cells)
        if length > MAX_TEXT or size > 100 * MAX_TEXT:
            raise InputError(f"pasted text is longer than the limit of {MAX_TEXT} characters.")
        rows.append(separator.join(cells))
    return rows[0] if len(rows) == 1 else tuple(rows)


def _divide(left: float, right: float) -> float:
    return left / right if right else left * math.inf


def _log(value: float, base: float = math.e) -> float:
    return math.log(value, base) if value else -math.inf


def _round(value: float, digits: float = 0) -> float:
    return round(float(value), int(digits))


COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_BINARY: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "^": math.pow,
    "%%": operator.mod,
    "%/%": operator.floordiv,
}
_UNARY: dict[str, Callable[[float], float]] = {
    "abs": abs,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "log2": math.log2,
    "log10": math.log10,
    "floor": math.floor,
    "ceiling": math.ceil,
    "trunc": math.trunc,
}
FUNCTIONS: dict[str, Function] = {
    **{name: Function(apply, "number", "number", 2, 2) for name, apply in _BINARY.items()},
    **{name: Function(apply, "number", "number") for name, apply in _UNARY.items()},
    "log": Function(_log, "number", "number", 1, 2),
    "round": Function(_round, "number", "number", 1, 2),
    "min": Function(lambda *values: min(values), "number", "number", 1, math.inf),
    "max": Function(lambda *values: max(values), "number", "number", 1, math.inf),
    "!": Function(operator.not_, "number", "logical"),
    "xor": Function(lambda a, b: bool(a) != bool(b), "number", "logical", 2, 2),
    "as.numeric": Function(float, None, "number"),
    "as.double": Function(float, None, "number"),
    "as.integer": Function(lambda value: int(float(value)), None, "number"),
    "as.character": Function(as_text, None, "text"),
    "nchar": Function(len, "text", "number"),
    "startsWith": Function(str.startswith, "text", "logical", 2, 2),
    "endsWith": Function(str.endswith, "text", "logical", 2, 2),
}
