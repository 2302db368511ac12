"""How iterated racing divides its budget between races (López-Ibáñez et al. 2016)."""

from math import ceil, log2
from typing import NamedTuple

from frontrace.scenarios import TuningSettings

MOST_CANDIDATES = 1024


class Allowance(NamedTuple):
    """One race's runs, and its candidates, elites included."""

    runs: int
    candidates: int


class Schedule:
    """The budget arithmetic for a space with `tuned` parameters.

    Attributes
    ----------
    iterations
        Planned so far. It grows while budget remains, unless the scenario fixes it.
    places
        How many elites a race keeps.
    new_entries
        Unseen entries that each elitist race starts with.
    """

    def __init__(self, settings: TuningSettings, tuned: int) -> None:
        self._settings = settings
        block = settings.block_size
        self.first_test, self.each_test = block * settings.first_test, block * settings.each_test
        self.new_entries = block * settings.elitist_new_instances
        self.iterations = settings.iterations or int(2 + log2(tuned))
        self.places = settings.survivors or int(2 + log2(tuned))
        self._mu = max(settings.mu, self.first_test)
        self._most = MOST_CANDIDATES

    def least_budget(self) -> int:
        """Return the runs that the planned iterations need."""
        count, e, n = self.iterations, self.each_test, self.new_entries
        if not self._settings.elitist:
            length = 5 * e
        elif count <= 5:
            length = e + (count - 1) * max(e, n)
        else:
            length = e + (count - 5) * n + 5 * max(e, n)
        return (self.places + 1) * count * (self._mu + length)

    def fit(self, runs: int, done: int) -> None:
        """Plan fewer iterations if the runs are too few, and count on from `done` earlier ones."""
        while self.iterations > 1 and runs < self.least_budget():
            self.iterations -= 1
            if self._settings.time_budget:
                self._most = 2 * self.places
        self.iterations += done

    def allowance(self, iteration: int, runs: int, elites: int, seen: int) -> Allowance | None:
        """Return what an iteration may use of the remaining runs, or None if it cannot be held.

        A race of a fixed size that its share cannot pay for takes the next one's share too.
        """
        last = max(iteration, self.iterations) if self._settings.candidates else iteration
        found = (self._allowance(k, runs, elites, seen) for k in range(iteration, last + 1))
        return next(filter(None, found), None)

    def _allowance(self, iteration: int, runs: int, elites: int, seen: int) -> Allowance | None:
        settings, mu = self._settings, self._mu
        if iteration > self.iterations and settings.iterations:
            return None
        self.iterations = max(self.iterations, iteration)
        budget = min(runs, settings.runs_per_iteration or runs // (self.iterations - iteration + 1))
        reuse = settings.elitist and elites > 0

        def candidates(mu: int, iteration: int) -> int:
            e, stored = self.each_test, seen * reuse
            length = max(
                mu + e * min(5, iteration), ceil((stored + self.new_entries * reuse) / e) * e
            )
            return min(self._most, (budget + elites * stored) // length)

        count = candidates(mu, iteration)
        if reuse and count <= self.places:
            self.new_entries = 0
            count = candidates(mu, iteration)
            if count <= self.places:
                count = candidates(1, 1)
        count = settings.candidates or count
        needed = (count - elites) * mu + elites * min(self.new_entries, mu) if reuse else count * mu
        if count <= max(self.places, elites) or needed > budget:
            return None
        return Allowance(budget, count)
