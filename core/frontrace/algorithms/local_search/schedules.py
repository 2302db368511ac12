"""Schedules: up to three configurations that run one after another on the same archives."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate

from frontrace.algorithms.local_search.configuration import Configuration, convert
from frontrace.errors import InputError

_SHARES = re.compile(r"[1-9][0-9]{0,5}(:[1-9][0-9]{0,5})*")


@dataclass(frozen=True, slots=True)
class Stage:
    """One part of a schedule, numbered from 1. `start` and `end` are fractions of the budget."""

    number: int
    start: float
    end: float
    configuration: Configuration

    @property
    def description(self) -> str:
        """Such as "select rand, explore ndom, kick"."""
        each = self.configuration
        return f"select {each.select_strat}, explore {each.explor_strat}, {each.perturb_strat}"


def timeline(parameters: Mapping[str, object]) -> list[Stage]:
    """Return the stages of a schedule, or raise InputError if the parameters are not one.

    Parameters
    ----------
    parameters
        `stages` is 1, 2 or 3, and `split2` or `split3` shares out the budget, as in "1:1:2". The
        others are those of a `Configuration`, each followed by its stage's number.
    """
    count = str(parameters.get("stages"))
    if count not in ("1", "2", "3"):
        raise InputError(f"A schedule cannot have stages = {count}. Give 1, 2 or 3.")
    split = "1" if count == "1" else str(parameters.get(f"split{count}"))
    if not _SHARES.fullmatch(split) or split.count(":") + 1 != int(count):
        raise InputError(
            f"A schedule cannot have split{count} = {split}. "
            f"Give {count} whole shares of the budget, separated by colons."
        )
    slots: dict[str, dict[str, object]] = {"1": {}, "2": {}, "3": {}}
    for name in parameters.keys() - {"stages", "split2", "split3"}:
        if name[-1:] not in slots:
            raise InputError(f"{name} belongs to no stage. End its name in 1, 2 or 3.")
        slots[name[-1]][name[:-1]] = parameters[name]
    edges = [0, *accumulate(map(int, split.split(":")))]
    return [
        Stage(
            k, edges[k - 1] / edges[-1], edges[k] / edges[-1], convert(slots[str(k)], Configuration)
        )
        for k in range(1, len(edges))
    ]
