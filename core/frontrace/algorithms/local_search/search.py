"""One run of the search: its archives, its budget, and the perturbations between descents."""

import math
import time

import numpy as np

from frontrace.algorithms.finds import within_limit
from frontrace.algorithms.local_search import kernels
from frontrace.algorithms.local_search.configuration import Configuration
from frontrace.algorithms.local_search.kernels import (
    BORN,
    EXPLORED,
    FIRST,
    SECOND,
    SLOT,
    Archive,
    Orders,
    Problem,
    Rules,
)
from frontrace.algorithms.local_search.problems import greedy_solutions
from frontrace.arrays import Floats
from frontrace.runs import Outcome

UNLIMITED = 2**62
# Evaluations between two looks at the clock.
_SLICE = 2000
# The trace takes in the result archive each time the evaluations have grown by this factor.
_TRACE_GROWTH = 1.25
_SELECT_BY = {"oldest": kernels.OLDEST, "newest": kernels.NEWEST}


class Search:
    """A search that stops at the first limit it meets. The clock starts after the first solutions.

    Parameters
    ----------
    first
        Says how to start.
    """

    def __init__(
        self,
        problem: Problem,
        first: Configuration,
        seed: int,
        evaluations: int = UNLIMITED,
        seconds: float = math.inf,
    ) -> None:
        self.rng = np.random.default_rng(seed % 2**64)
        self._problem = problem._replace(moves=problem.moves.copy())
        self._size = len(problem.data)
        self._evaluations, self._seconds = evaluations, seconds
        self._state = np.zeros(1, kernels.STATE)[0]
        self._state["random"] = self.rng.bit_generator.random_raw()
        self.working, self.result, self._before = (_empty_archive(self._size) for _ in range(3))
        self._trace: list[Floats] = []
        self._traced = 0
        self._exhausted = False
        greedy = first.init_strat == "greedy"
        self._add(greedy_solutions(problem, self.rng) if greedy else self._random(), 0, first)
        self._advance(self._rules(first), 0)  # Loads the compiled code.
        self._started = time.perf_counter()

    @property
    def spent(self) -> int:
        """Evaluations so far."""
        return int(self._state["spent"])

    def reached(self, fraction: float) -> bool:
        """Return whether this fraction of the budget is used."""
        if self.spent >= self._quota(fraction):
            return True
        return time.perf_counter() - self._started >= fraction * self._seconds

    def descend(self, configuration: Configuration, end: float = 1) -> None:
        """Descend from the working archive, until that ends or the fraction `end` is reached.

        If the previous descent ended by itself, perturb first.
        """
        if self._exhausted:
            self._perturb(configuration)
        for counter in kernels.STATE.fields or ():
            if counter not in ("random", "spent"):
                self._state[counter] = 0
        self.working.keys[EXPLORED] = 0
        self._exhausted = False
        rules = self._rules(configuration)
        while not self._exhausted and not self.reached(end):
            checkpoint = int(_TRACE_GROWTH * self._traced) + 100
            look = self.spent + _SLICE if self._seconds < math.inf else UNLIMITED
            self._exhausted = self._advance(rules, min(self._quota(end), checkpoint, look))
            if self.spent >= checkpoint:
                self._trace.append(self._untraced())
                self._traced = self.spent

    def front(self) -> Floats:
        """Return the result archive's objectives, with the first ascending."""
        return self.result.keys[[FIRST, SECOND], : self.result.size[0]].T.astype(float, order="C")

    def solutions(self) -> Orders:
        """Return the job order or tour behind each row of `front`, counting from 0."""
        return self.result.orders[self.result.keys[SLOT, : self.result.size[0]]]

    def outcome(self) -> Outcome:
        """Return the front with its solutions, and a trace of evaluations and objectives.

        The trace records the front each time the evaluations have grown by a quarter, and dates
        each point by the evaluation that found it. It leaves out points that were found and beaten
        between two such records.
        """
        trace = np.vstack([*self._trace, self._untraced()])
        return Outcome(front=self.front(), trace=trace, solutions=within_limit(self.solutions()))

    def _quota(self, fraction: float) -> int:
        return self._evaluations if fraction == 1 else round(fraction * self._evaluations)

    def _rules(self, each: Configuration) -> Rules:
        whole_scan = each.explor_strat in ("all", "all_imp")
        return Rules(
            select_by=_SELECT_BY.get(each.select_strat, kernels.RANDOM),
            select_size=UNLIMITED if each.select_strat == "all" else each.select_size,
            against_archive=each.explor_ref == "arch",
            accept_nondominated=each.explor_strat not in ("imp", "all_imp"),
            count_nondominated=each.explor_strat == "ndom",
            explore_size=UNLIMITED if whole_scan else each.explor_size,
            archive_size=each.archive_size if each.archive_strat == "bounded" else UNLIMITED,
            iterations=each.iteration_length or self._size**2,
            stagnation=each.iteration_stagnation or self._size,
        )

    def _advance(self, rules: Rules, until: int) -> bool:
        self._make_room(1)
        archives = self.working, self.result, self._before
        return kernels.descend(self._problem, rules, *archives, self._state, until)

    def _perturb(self, each: Configuration) -> None:
        self.working.size[0] = 0
        if each.perturb_strat == "restart":
            self._add(self._random(), 0, each)
            return
        slots = self.rng.permutation(self.result.keys[SLOT, : self.result.size[0]])
        chosen = slots[: each.perturb_size] if each.perturb_strat == "kick" else slots
        self._add(self.result.orders[chosen], each.perturb_strength, each)

    def _random(self) -> Orders:
        return self.rng.permutation(self._size).astype(np.uint16).reshape(1, -1)

    def _add(self, orders: Orders, kicks: int, each: Configuration) -> None:
        orders = orders[: self._evaluations - self.spent]
        self._make_room(len(orders))
        limit = self._rules(each).archive_size
        kernels.add(self._problem, orders, kicks, limit, self.working, self.result, self._state)

    def _make_room(self, extra: int) -> None:
        needed = max(self.working.size[0], self.result.size[0]) + extra
        if needed > len(self.result.orders):
            archives = self.working, self.result, self._before
            self.working, self.result, self._before = (_grown(a, 2 * needed) for a in archives)

    def _untraced(self) -> Floats:
        rows = self.result.keys[[BORN, FIRST, SECOND], : self.result.size[0]].T
        rows = rows[rows[:, 0] > self._traced]
        return rows[np.argsort(rows[:, 0])].astype(float)


def _empty_archive(length: int, capacity: int = 64) -> Archive:
    keys = np.zeros((SLOT + 1, capacity), np.int64)
    keys[SLOT] = np.arange(capacity)
    return Archive(keys, np.zeros((capacity, length), np.uint16), np.zeros(1, np.int64))


def _grown(archive: Archive, capacity: int) -> Archive:
    old, length = archive.orders.shape
    new = _empty_archive(length, capacity)
    new.keys[:, :old], new.orders[:old], new.size[:] = archive
    return new
