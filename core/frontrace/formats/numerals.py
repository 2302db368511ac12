"""Numbers as people and spreadsheets spell them."""

import re
from functools import lru_cache

_SPACES = " '’\u00a0\u202f\u2009"


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{group}{_SPACES}][0-9]{{3}})+)"
    body = rf"{whole}(?:[{decimal}][0-9]+)?"
    if decimal == ".":
        body += rf"|{whole}\.|\.[0-9]+"
    return re.compile(rf"[-+−]?(?:{body})(?:[eE][-+−]?[0-9]+)?")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_PLAIN = {
    ".": str.maketrans("−", "-", "," + _SPACES),
    ",": str.maketrans("−,", "-.", "." + _SPACES),
}
# The full-width digits and signs that East Asian keyboards type.
_NARROW = {ord(sign) + 0xFEE0: sign for sign in "0123456789.,+-"}
_GAP = re.compile(r"|[-+]?(nan|inf|infinity)|na|#?n/a|null|none", re.IGNORECASE)


def _narrow(cell: str) -> str:
    return cell if cell.isascii() else cell.translate(_NARROW)


def parse_number(cell: str, decimal: str) -> float | None:
    """Return the value of a cell, which may have its thousands grouped, or None.

    Examples
    --------
    >>> parse_number("1.234,5", ","), parse_number("1.234,5", ".")
    (1234.5, None)
    """
    if _PATTERNS[decimal].fullmatch(cell := _narrow(cell)):
        return float(cell.translate(_PLAIN[decimal]))
    return None


def parse_number_or_gap(cell: str, decimal: str) -> float | None:
    if is_gap(cell):
        return float(cell if "inf" in cell.lower() else "nan")
    return parse_number(cell, decimal)


def fitting_marks(cell: str) -> str:
    """Return the decimal marks under which a cell is a number: none, one or both."""
    return "".join(mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(_narrow(cell)))


@lru_cache(maxsize=1024)
def is_number(cell: str) -> bool:
    return bool(fitting_marks(cell))


def is_gap(cell: str) -> bool:
    """Whether a cell stands where a number is missing."""
    return _GAP.fullmatch(cell) is not None
