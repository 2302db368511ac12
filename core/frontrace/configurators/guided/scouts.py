"""Scouts: configurations that run on an entry or a few, to teach the model."""

from collections import deque
from collections.abc import Iterator
from itertools import cycle
from math import ceil

from frontrace.configurators.guided.pipeline import Pipeline
from frontrace.configurators.guided.proposals import Proposer
from frontrace.configurators.guided.stopping import Stopper
from frontrace.configurators.protocol import Entry, Problem
from frontrace.configurators.sampling import Sampler
from frontrace.configurators.scoreboard import Scoreboard
from frontrace.configurators.stepwise import Steps
from frontrace.spaces import Values

TEAM = 10
"""Scouts that share an entry, or under capping two."""

# Teams sent between two fits: the least, and from so many runs on, this many.
_TEAMS_A_FIT, _LATE, _TEAMS_A_LATE_FIT = 2, 200, 4
_DESIGN_SHARE, _MOST_DESIGN = 0.125, 200
# Up to this share of the runs looks for configurations that avoid an entry's disaster.
_PROBE_SHARE = 0.15
# One team in so many is sure of a fresh entry. An entry then rests for some teams.
_FRESH_EVERY, _REST = 3, 4
# The share of the design that varies the given configurations, or under capping the fastest.
_NEAR, _NEAR_CAPPED, _FASTEST = 0.4, 0.7, 3


class Scouts:
    """Sends the given configurations first, then a design, then the model's choices.

    Attributes
    ----------
    entries_a_team
        Under capping a team splits, since so few runs finish that one entry's quirks would mislead.
    """

    def __init__(
        self,
        problem: Problem,
        board: Scoreboard,
        pipeline: Pipeline,
        proposer: Proposer,
        sampler: Sampler,
        stopper: Stopper,
    ) -> None:
        self._problem, self._board, self._pipeline = problem, board, pipeline
        self._proposer, self._sampler = proposer, sampler
        self._given = [values for values in problem.initial if values not in board.outcomes]
        self._probed: set[Entry] = set()
        self._stopper = stopper
        self.entries_a_team = 2 if pipeline.limits.active else 1
        self._teams, self._latest = 0, deque[Entry](maxlen=_REST)
        # Costly entries would eat a time budget. Fronts and evaluators have no plain costs.
        timed = problem.settings.time_budget or pipeline.limits.active
        self._revisits = not (timed or pipeline.thorough or problem.evaluator)

    def send(
        self, racing: list[Values], entries: list[Entry], teams: int, repeats: int
    ) -> Steps[None]:
        """Run some teams, each on `repeats` of the entries, as far as the budget can spare."""
        pipeline = self._pipeline
        size = 1 if pipeline.limits.active else _TEAMS_A_FIT
        if self._board.runs > _LATE:
            size = _TEAMS_A_LATE_FIT
        course, repeats = cycle(entries), min(repeats, len(entries))
        yield from self._stopper.lead(racing, entries[: teams * repeats])
        for sent in range(0, teams, size):
            count = min(min(size, teams - sent) * TEAM, ceil(pipeline.spare() / repeats))
            if not count:
                return
            if not self._problem.evaluator:  # Its runs have no cost until their race ends.
                self._proposer.update(racing, TEAM, climbs=1)
            together = ceil(count * self.entries_a_team / TEAM)
            ahead = [self._next(course, repeats == 1) for _ in range(together * repeats)]
            yield from self._probe()
            scouts = self._choose(count, ahead)
            for position, entry in enumerate(ahead):
                team = scouts[position // repeats :: together][: pipeline.spare()]
                yield from self._stopper.run(team, entry, racing, self._proposer.favourites)

    def _next(self, course: Iterator[Entry], may_return: bool) -> Entry:
        """Go back to an entry that tells configurations apart, or on to a fresh one."""
        self._teams += 1
        back = self._revisits and may_return and self._teams % _FRESH_EVERY
        telling = self._proposer.surrogate.telling_entries if back else []
        fit = (
            e for e in telling if e not in self._latest and e.instance in self._problem.instances
        )
        self._latest.append(next(fit, None) or next(course))
        return self._latest[-1]

    def _probe(self) -> Steps[None]:
        """Send an even team to an entry that was a disaster, to see if anything avoids it."""
        costly = self._proposer.surrogate.costly_entries
        fit = (e for e in costly if e not in self._probed and e.instance in self._problem.instances)
        pipeline = self._pipeline
        allowed = _PROBE_SHARE * (pipeline.asked + pipeline.left()) // TEAM
        if len(self._probed) < allowed and (entry := next(fit, None)):
            self._probed.add(entry)
            team = self._sampler.evenly(TEAM, self._board.outcomes)
            yield from pipeline.run(team[: pipeline.spare()], entry, pipeline.limits.scout)

    def _choose(self, count: int, entries: list[Entry]) -> list[Values]:
        pipeline = self._pipeline
        scouts, self._given = self._given[:count], self._given[count:]
        design = int(min(_MOST_DESIGN, _DESIGN_SHARE * (pipeline.asked + pipeline.left())))
        even = design - pipeline.asked - len(self._problem.prior)

        if pipeline.limits.active:  # Arbitrary configurations are slow.
            even = 0

        def is_new(values: Values) -> bool:
            return values not in scouts and not any(self._stopper.has(values, e) for e in entries)

        scouts += self._proposer.scouts(count - max(even, len(scouts)), is_new, pipeline.pending())
        anchors = pipeline.limits.finishers()[:_FASTEST] or list(self._problem.initial)
        near = int((count - len(scouts)) * (_NEAR_CAPPED if pipeline.limits.active else _NEAR))
        if anchors and near:
            mutants = dict.fromkeys(self._proposer.mutants(anchors, 2 * near))
            scouts += list(filter(is_new, mutants))[:near]
        return scouts + self._sampler.evenly(count - len(scouts), self._board.outcomes)
