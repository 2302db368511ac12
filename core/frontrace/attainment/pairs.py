"""Which two configurations to show: those that are each better somewhere."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from frontrace.attainment.box import Box, Corner
from frontrace.attainment.cells import Progress
from frontrace.attainment.difference import Difference, measure_pairs, prepare
from frontrace.attainment.eaf import Attainment
from frontrace.attainment.points import Runs
from frontrace.attainment.sampling import PAIR_SAMPLES

MAX_EXACT_WORK = 5 * 10**8
"""Three-objective pairs are sampled past this in all: 25 configurations of 10 runs × 200 points."""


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
    Values are exact for two objectives and for small sets with three; see `Pair.error`.
    """
    names = list(configurations)
    sides = prepare(dict(configurations), maximise)
    if len(sides) < 2:
        return []
    box = Box.around([side.span for side in sides], sides[0].maximise, ideal, ref)
    exact = len(box.ref) == 2 or (len(box.ref) == 3 and _affordable(sides))
    pairs = []
    for i, rows in enumerate(measure_pairs(sides, box, exact)):
        for right, areas in zip(names[i + 1 :], rows.tolist(), strict=True):
            error = 0.0 if exact else _standard_error(min(areas), box.volume)
            pairs.append(Pair(names[i], right, min(areas), areas[0], areas[1], error))
        if progress:
            progress(len(pairs), len(sides) * (len(sides) - 1) // 2)
    return sorted(pairs, key=lambda pair: -pair.value)


def _affordable(sides: Sequence[Attainment]) -> bool:
    work = (Difference(*pair).work for pair in itertools.combinations(sides, 2))
    return all(total <= MAX_EXACT_WORK for total in itertools.accumulate(work))


def _standard_error(value: float, volume: float) -> float:
    fraction = (value / volume * PAIR_SAMPLES + 1) / (PAIR_SAMPLES + 2)  # Never exactly 0.
    return volume * math.sqrt(fraction * (1 - fraction) / PAIR_SAMPLES)
