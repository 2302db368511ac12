"""What another tuner tried, kept so that it can be explained and can start a new tuning."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
from msgspec import Struct, structs

from frontrace.arrays import Floats

Setting = int | float | str | None

_LARGEST = 1e100
_LOG_RATIO = 1000


class Domain(Struct, frozen=True):
    """The values of a parameter: integer, real, categorical or ordinal."""

    name: str
    kind: Literal["i", "r", "c", "o"]
    levels: tuple[str, ...] = ()
    low: float = 0
    high: float = 0
    log: bool = False


class Trials(Struct, frozen=True):
    """An imported tuning. Configurations are numbered by their place in `names`.

    Attributes
    ----------
    values
        For each configuration, one for each domain; None where it is inactive.
    tried, groups, costs
        For each trial, in the order made: its configuration; a number that it shares with the
        trials that it can be compared with; and its objective values, or None if it failed.
    elites
        After each iteration, best first, if the tuner says.
    spent
        The number of trials after each iteration.
    """

    tuner: str
    domains: tuple[Domain, ...]
    names: tuple[str, ...]
    values: tuple[tuple[Setting, ...], ...]
    tried: tuple[int, ...]
    groups: tuple[int, ...]
    costs: tuple[tuple[float, ...] | None, ...]
    elites: tuple[tuple[int, ...], ...] = ()
    spent: tuple[int, ...] = ()

    def settings(self, configuration: int) -> dict[str, Setting]:
        return {d.name: v for d, v in zip(self.domains, self.values[configuration], strict=True)}

    def reordered(self, order: Sequence[int]) -> "Trials":
        """Return the trials with their objectives in another order."""
        costs = tuple(cost and tuple(cost[k] for k in order) for cost in self.costs)
        return structs.replace(self, costs=costs)

    def scores(self, maximise: Sequence[bool]) -> Floats:
        """Return one number for each trial, lower being better: its cost, or its Pareto rank.

        A failed trial scores worse than any other of its group.
        """
        import moocore

        signs, groups = np.where(maximise, -1.0, 1.0), np.array(self.groups)
        costs = np.array([cost or (np.nan,) * len(signs) for cost in self.costs]) * signs
        scores = np.zeros(len(costs))
        order = np.argsort(groups, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
            if len(good := rows[~np.isnan(costs[rows, 0])]):
                own = costs[good, 0] if len(signs) == 1 else moocore.pareto_rank(costs[good])
                scores[rows] = own.max() + (own.std() or 1)
                scores[good] = own
        return scores

    def best(self, maximise: Sequence[bool]) -> tuple[int, ...]:
        """Return the tuner's last elites or else, of those that ran most often, the best few."""
        if self.elites:
            return self.elites[-1]
        scores, groups, tried = self.scores(maximise), np.array(self.groups), np.array(self.tried)
        scores -= (np.bincount(groups, scores) / np.maximum(1, np.bincount(groups)))[groups]
        sound = np.bincount(tried, [cost is not None for cost in self.costs])
        order = np.lexsort((np.bincount(tried, scores), -sound))
        return tuple(int(number) for number in order[:5] if sound[number])


def tabulate(
    columns: Mapping[str, Sequence[object]], declared: Sequence[Domain] = ()
) -> tuple[tuple[Domain, ...], tuple[tuple[Setting, ...], ...]]:
    """Return the parameters' domains, and each configuration's values.

    Parameters
    ----------
    columns
        Each parameter's value in every configuration, or None.
    declared
        A parameter that is not among them gets the range of its values.
    """
    known = {domain.name: domain for domain in declared}
    fitted = [_fitted(name, cells, known.get(name)) for name, cells in columns.items()]
    rows = zip(*(cells for _, cells in fitted), strict=True)
    return tuple(domain for domain, _ in fitted), tuple(rows)


def _fitted(
    name: str, cells: Sequence[object], declared: Domain | None
) -> tuple[Domain, Sequence[Setting]]:
    numbers = [_number(cell) for cell in cells]
    present = [number for number in numbers if number is not None]
    numeric = len(present) == sum(cell is not None for cell in cells)
    span = [*present, declared.low, declared.high] if declared else present
    if numeric and len(set(span)) > 1 and not (declared and declared.levels):
        low, high = min(span), max(span)
        whole = not any(number % 1 for number in span) and not (declared and declared.kind == "r")
        log = low > 0 and (declared.log if declared else high > _LOG_RATIO * low)
        if whole:
            integers = [None if number is None else int(number) for number in numbers]
            return Domain(name, "i", (), low, high, log), integers
        return Domain(name, "r", (), low, high, log), numbers
    texts = [None if cell is None else str(cell) for cell in cells]
    listed = declared.levels if declared else ()
    levels = (*listed, *sorted({text for text in texts if text is not None} - set(listed)))
    return Domain(name, declared.kind if declared and listed else "c", levels or ("",)), texts


def _number(cell: object) -> float | None:
    if isinstance(cell, bool) or not isinstance(cell, str | int | float):
        return None
    try:
        number = float(cell)
    except (ValueError, OverflowError):
        return None
    return number if abs(number) <= _LARGEST else None
