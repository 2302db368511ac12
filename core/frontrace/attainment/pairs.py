"""Which two configurations to show: those that are each better somewhere."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from frontrace.attainment.areas import areas
from frontrace.attainment.box import Box, Corner
from frontrace.attainment.cells import Progress
from frontrace.attainment.difference import prepare
from frontrace.attainment.eaf import Attainment
from frontrace.attainment.points import Runs


@dataclass(frozen=True, slots=True)
class Pair:
    """Two configurations, and how much of a trade-off there is between them.

    Attributes
    ----------
    value
        The smaller of the two areas. Zero means that there is no trade-off.
    left_area, right_area
        Where that side leads by 0.2 or more, within the box and in the objectives' units.
    error
        The standard error of `value` where it is sampled, and 0 where it is exact.
    """

    left: str
    right: str
    value: float
    left_area: float = 0.0
    right_area: float = 0.0
    error: float = 0.0


def rank_pairs(
    configurations: Mapping[str, Attainment | Runs],
    ideal: Corner = None,
    ref: Corner = None,
    *,
    maximise: Sequence[bool] | None = None,
    progress: Progress | None = None,
) -> list[Pair]:
    """Return every pair, best first, measured in one box (Diaz and López-Ibáñez 2021).

    A pair's left side is the one given first. `progress` counts pairs, and may raise to cancel.
    """
    names = list(configurations)
    sides = prepare(dict(configurations), maximise)
    if len(sides) < 2:
        return []
    box = Box.around([side.span for side in sides], sides[0].maximise, ideal, ref)
    low, high = box.minimised()
    pairs = []
    for i, left in enumerate(sides[:-1]):
        for j in range(i + 1, len(sides)):
            both = areas(left.steps, sides[j].steps, low, high)
            pairs.append(Pair(names[i], names[j], min(both), *both))
        if progress:
            progress(len(pairs), len(sides) * (len(sides) - 1) // 2)
    return sorted(pairs, key=lambda pair: -pair.value)
