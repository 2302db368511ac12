"""The sequence of instances and seeds on which configurations are compared."""

from collections.abc import Iterator

import numpy as np

from frontrace.configurators.protocol import Entry, Problem

SEED_LIMIT = 2**31


class Stream:
    """Shuffles of the training instances, one after another, each entry with a fresh seed.

    It depends on the tuning's seed alone, so every stage meets the entries in the same order. For a
    deterministic target it ends after one pass.
    """

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._random = np.random.default_rng(problem.settings.seed)
        self._entries: list[Entry] = []

    def first(self, count: int) -> list[Entry]:
        """Return the first entries; fewer if the stream ends."""
        self._reach(count)
        return self._entries[:count]

    def after(self, count: int) -> Iterator[Entry]:
        while self._reach(count + 1):
            yield self._entries[count]
            count += 1

    def _reach(self, count: int) -> bool:
        instances, settings = self._problem.instances, self._problem.settings
        while len(self._entries) < count:
            if self._entries and self._problem.deterministic:
                return False
            starts = np.arange(0, len(instances), settings.block_size)
            if settings.shuffle_instances:
                self._random.shuffle(starts)
            order = [i for start in starts for i in instances[start : start + settings.block_size]]
            seeds = self._random.integers(1, SEED_LIMIT, len(order)).tolist()
            self._entries += map(Entry, order, seeds)
        return True
