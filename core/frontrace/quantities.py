"""Numbers as people read them, alike in the window, the console and reports."""

from math import floor, isfinite, log10


def readable(value: float, resolution: float = 0) -> str:
    """Write a number with thousands separators, and with an exponent only if it is extreme.

    Parameters
    ----------
    resolution
        A difference that should show, such as the width of a range. It decides the last digit.
        Without one, there are four significant digits, and whole digits are never rounded.

    Examples
    --------
    >>> readable(13012.4), readable(0.123456), readable(2.5e-9)
    ('13,012', '0.1235', '2.5e-09')
    >>> readable(468213, 9000), readable(1000.01234, 0.002)
    ('468,200', '1,000.0123')
    """
    if not value or not isfinite(value):
        return f"{value + 0:g}"
    size = floor(log10(abs(value)))
    last = floor(log10(resolution)) - 1 if 0 < resolution < float("inf") else min(size - 3, 0)
    if not -5 < size < 15:
        return f"{value:.{min(max(size - last + 1, 1), 15) if resolution else 4}g}"
    text = f"{round(value, -max(min(last, size), size - 14)):,.{max(-min(last, size), 0)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, whose plural must end in a plain "s".

    Examples
    --------
    >>> counted(1, "run"), counted(1200, "fresh run")
    ('1 run', '1,200 fresh runs')
    """
    return f"{count:,} {noun}{'s' * (count != 1)}"
