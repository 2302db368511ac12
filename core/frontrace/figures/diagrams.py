"""The plots that explain a tuning, as values. One drawing of each serves screen and paper."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from frontrace.arrays import Floats
from frontrace.figures.table import Row


class Diagram(ABC):
    @abstractmethod
    def rows(self) -> Iterable[Row]:
        """Return a header, then the numbers that are drawn."""


@dataclass(frozen=True, slots=True)
class Dimension:
    """A parameter's axis, which runs from 0 to 1, with its labels by position."""

    name: str
    ticks: Mapping[float, str]


@dataclass(frozen=True, eq=False)
class Bars(Diagram):
    """Named shares of a whole, the first on top, each with an interval if there are `errors`."""

    names: Sequence[str]
    shares: Sequence[float]
    label: str
    errors: Sequence[tuple[float, float]] = ()

    def rows(self) -> Iterable[Row]:
        return [("name", self.label), *zip(self.names, self.shares, strict=True)]


@dataclass(frozen=True, eq=False)
class MeanRanks(Diagram):
    """A critical-difference diagram. Unless the ranks `differ` as a whole, no two of them do."""

    names: Sequence[str]
    ranks: Sequence[float]
    critical: float
    differ: bool
    label: str

    def rows(self) -> Iterable[Row]:
        yield "name", "mean rank", "critical difference"
        yield from ((*each, self.critical) for each in zip(self.names, self.ranks, strict=True))

    def cliques(self) -> list[tuple[float, float]]:
        """Return the first and last rank of each largest group that cannot be told apart."""
        ranks, ends = sorted(self.ranks), dict[int, int]()
        for first, rank in enumerate(ranks):
            last = sum(not self.differ or other - rank < self.critical for other in ranks) - 1
            if last > first:
                ends.setdefault(last, first)
        return [(ranks[first], ranks[last]) for last, first in ends.items()]


@dataclass(frozen=True, eq=False)
class Leads(Diagram):
    """A bar for each name, up or down. `sides` says what each of the two directions means."""

    names: Sequence[str]
    leads: Sequence[float]
    label: str
    sides: tuple[str, str]

    def rows(self) -> Iterable[Row]:
        return [("name", self.label), *zip(self.names, self.leads, strict=True)]


@dataclass(frozen=True, eq=False)
class Waterfall(Diagram):
    """A value after each named step, the first on top. NaN leaves a gap."""

    names: Sequence[str]
    values: Sequence[float]
    label: str
    maximise: bool

    def rows(self) -> Iterable[Row]:
        return [("step", self.label), *zip(self.names, self.values, strict=True)]


@dataclass(frozen=True, eq=False)
class Parallel(Diagram):
    """A line for each row of `units` (NaN where inactive), with `ranks` from 0, the best, to 1."""

    dimensions: Sequence[Dimension]
    units: Floats
    ranks: Floats
    winner: int | None

    def rows(self) -> Iterable[Row]:
        header = [*(each.name for each in self.dimensions), "rank"]
        return [header, *np.column_stack((self.units, self.ranks)).tolist()]


@dataclass(frozen=True, eq=False)
class Drift(Diagram):
    """A panel for each column of `units` (NaN where inactive), against the runs spent."""

    dimensions: Sequence[Dimension]
    units: Floats
    times: Floats
    elite: NDArray[np.bool]
    winner: int | None

    def rows(self) -> Iterable[Row]:
        header = [*(each.name for each in self.dimensions), "runs spent", "elite"]
        return [header, *np.column_stack((self.units, self.times, self.elite)).tolist()]


@dataclass(frozen=True, eq=False)
class Trend(Diagram):
    """Values from 0 up, at whole numbers."""

    x: Sequence[int]
    y: Sequence[float]
    x_label: str
    y_label: str

    def rows(self) -> Iterable[Row]:
        return [(self.x_label, self.y_label), *zip(self.x, self.y, strict=True)]


@dataclass(frozen=True, slots=True)
class Period:
    """A part of a run, between two fractions of it."""

    start: float
    end: float
    kind: str
    text: str


@dataclass(frozen=True, slots=True, eq=False)
class Lane:
    """A run as periods, or as the share that each kind has of its equal parts."""

    name: str
    periods: Sequence[Period]
    shares: Mapping[str, Floats]


@dataclass(frozen=True, eq=False)
class Timeline(Diagram):
    """Lanes, the first on top, coloured by the position of each kind in `kinds`."""

    lanes: Sequence[Lane]
    kinds: Sequence[str]
    label: str

    def rows(self) -> Iterable[Row]:
        yield "name", "kind", "start", "end", "share"
        for lane in self.lanes:
            yield from ((lane.name, p.text, p.start, p.end, 1) for p in lane.periods)
            for kind, shares in lane.shares.items():
                for k, share in enumerate(shares.tolist()):
                    yield lane.name, kind, k / len(shares), (k + 1) / len(shares), share
