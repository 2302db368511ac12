"""Round numbers along an axis, written so that neighbours differ at any zoom."""

import math
from collections.abc import Callable, Iterator

from frontrace.figures.viewport import Span

Ticks = list[tuple[float, str]]


def ticks(span: Span, length: float, room: Callable[[str], float]) -> Ticks:
    """Return as many values and labels as fit along an axis.

    Parameters
    ----------
    length
        The length of the axis.
    room
        The length that a label needs, with the gap to the next, in the same unit.
    """
    if not 0 < span.high - span.low < math.inf:
        return []
    fitting: Ticks = []
    for found in _ever_sparser(span):
        if len(found) < 2:
            return found or fitting[:1]
        fitting = found
        places = span.fractions([value for value, _ in found]) * length
        if (places[1:] - places[:-1]).min() >= max(room(found[0][1]), room(found[-1][1])):
            break
    return fitting


def level_ticks(
    span: Span, length: float, width: Callable[[str], float], neighbours: tuple[bool, bool]
) -> Ticks:
    """Return `ticks` for a horizontal axis, whose labels are `width` wide.

    `neighbours` says whether another panel touches the left and the right end. A label that would
    come too close to one is blank.
    """
    gap = width("00")
    start, stop = (gap / 8 if touching else -gap for touching in neighbours)
    found = []
    for value, label in ticks(span, length, lambda label: width(label) + 0.8 * gap):
        centre, half = span.fractions(value) * length, width(label) / 2
        found.append((value, label if start + half <= centre <= length - stop - half else ""))
    return found


def number(value: float, step: float) -> str:
    """Write `value` with just the digits that tell it from a value `step` away."""
    if value == 0:
        return "0"
    last = math.floor(math.log10(step) + 1e-9)
    first = math.floor(math.log10(abs(value)) + 1e-9)
    if (last >= 6 and first >= 8) or first >= 12 or first < -4:
        digits, exponent = f"{value:.{max(first - last, 0)}e}".split("e")
        text = f"{digits}e{int(exponent)}"
    else:
        text = f"{value:,.{max(-last, 0)}f}"
    return text.replace("-", "−")


def _ever_sparser(span: Span) -> Iterator[Ticks]:
    low, high = span.ends
    if span.log and high - low >= 1:
        powers = range(math.floor(low), math.ceil(high) + 1)
        choices = [((1, 2, 5), 1), ((1, 3), 1)] if high - low < 4 else []
        for digits, stride in choices + [((1,), n) for n in (1, 2, 3, 5, 10, 20, 50, 100)]:
            values = [d * 10.0**power for power in powers if power % stride == 0 for d in digits]
            yield [(v, number(v, v)) for v in values if span.low <= v <= span.high]
        return
    finest = (span.high - span.low) / 12
    unit = 10.0 ** math.floor(math.log10(finest))
    for step in (unit * factor for factor in (1, 2, 5, 10, 20, 50, 100, 200)):
        if step >= finest:
            steps = range(math.ceil(span.low / step), math.floor(span.high / step) + 1)
            yield [(n * step, number(n * step, step)) for n in steps]
