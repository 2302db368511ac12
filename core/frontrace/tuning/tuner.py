"""Ask and tell over an archive: its stages, their replay, and telling in the order asked."""

from collections import deque
from collections.abc import Sequence

from frontrace.configurators import RaceEvent, Request, find_method
from frontrace.errors import WorkError
from frontrace.running import commonest_failure
from frontrace.runs import Outcome
from frontrace.storage import Purpose, Run
from frontrace.tuning.endings import EndingWatch
from frontrace.tuning.numbering import Numbering
from frontrace.tuning.stages import Recorder, begin_stage, problem_of
from frontrace.tuning.tickets import Meter, Ticket
from frontrace.tuning.ties import TieWatch

# Tuning stops after this many failures in a row, once they span this many entries.
_HOPELESS_RUNS, _HOPELESS_ENTRIES = 50, 3


class Tuner:
    """An `Asker` that finishes an archive's last stage, and any trainings after it.

    A stage begins by replaying its stored runs. If it asks for others, as a newer algorithm may,
    a new stage builds on them, and the runs that are out are dropped.
    """

    def __init__(self, numbering: Numbering) -> None:
        self._numbering, self._archive = numbering, numbering.archive
        self.meter = Meter("Tuning", 0)
        self._queue: deque[tuple[Request, Ticket]] = deque()
        self.is_over = self._has_asked = False
        self._method: TieWatch
        self._stored: dict[int, Run] = {}
        self._order = self._replayed = 0
        self._endings, contents = EndingWatch(numbering.calls), self._archive.contents
        for run in contents.runs if numbering.calls.scenario.target.measure else ():
            if call := numbering.calls.call_of(contents, run):
                self._endings.note(call, run.outcome)  # To resume is to accept what these show.
        self._open_stage()

    @property
    def awaited(self) -> Ticket | None:
        first = self._queue[0][1] if self._queue and self._has_asked else None
        return first if first and not first.finished else None

    def out(self) -> list[Ticket]:
        """Return the runs that have been asked for and not told."""
        return [ticket for _, ticket in self._queue if not ticket.finished]

    def ask(self) -> Sequence[Ticket]:
        """Tell the method the next outcome, and return what it asks for then."""
        if self.is_over or self.awaited:
            return ()
        if self._has_asked:
            request, ticket = self._queue.popleft()
            self._method.tell(request, ticket.run.outcome)
            self._has_asked = False
            if ticket.run.order not in self._stored:
                self._watch_failures(request, ticket)
                if problem := self._endings.note(ticket.call, ticket.run.outcome):
                    raise WorkError(problem)
        new = self._ask_method()
        if new is None or (not self._queue and self._order < self._replayed):
            begin_stage(self._archive, self.meter.total, rescored=True)
        elif self._queue:
            return new
        self._archive.commit()
        self._open_stage()
        return ()

    def tell(self, ticket: Ticket, outcome: Outcome) -> None:
        if ticket.run.stage == self._stage:
            self.meter.count(ticket.finish(outcome))
            self._archive.add("runs", ticket.run)

    def _open_stage(self) -> None:
        contents = self._archive.contents
        self._stage, stage = len(contents.stages) - 1, contents.stages[-1]
        self._queue.clear()
        self._has_asked = False
        self.is_over = bool(stage.ending) or stage.training is None
        if self.is_over:
            return
        tuning = contents.require_scenario().tuning
        least = tuning.min_time if tuning.time_budget else None
        activity = f"Training {(stage.training or 0) + 1} of {tuning.trainings}"
        activity = activity if tuning.trainings else "Tuning"
        self.meter = Meter(
            activity, stage.budget, least, contents.spent(), contents.failed_in_tuning
        )
        problem = problem_of(self._numbering, contents)
        self._method = TieWatch(find_method(tuning.method or "")(problem), problem, contents)
        self._recorder = Recorder(self._numbering, contents)
        self._stored = {run.order: run for run in contents.runs if run.stage == self._stage}
        self._order, self._replayed = 0, max(self._stored, default=-1) + 1
        self._events: deque[RaceEvent] = deque()
        self._failures: list[tuple[Request, Ticket]] = []

    def _ask_method(self) -> list[Ticket] | None:
        """Return the runs that are not stored, or None if the replay has diverged.

        Events wait until every stored run has been asked for, so a divergence leaves no trace.
        """
        new = []
        for said in self._method.ask():
            if isinstance(said, Request):
                ticket = Ticket.issue(
                    self._numbering, said, Purpose.TUNING, self._stage, self._order
                )
                if (stored := self._stored.get(self._order)) is None:
                    new.append(ticket)
                elif _conditions(stored) == _conditions(ticket.run) and (
                    said.stop or not stored.outcome.stopped
                ):
                    ticket.finish(stored.outcome)
                else:
                    return None
                self._queue.append((said, ticket))
                self._order += 1
            else:
                self._events.append(said)
            while self._events and self._order >= self._replayed:
                self._recorder.record(self._events.popleft())
        self._has_asked = True
        return new

    def _watch_failures(self, request: Request, ticket: Ticket) -> None:
        streak, calls = self._failures, self._numbering.calls
        if not ticket.run.outcome.failed:
            if calls.scores(ticket.run):
                streak.clear()
            return
        streak.append((request, ticket))
        if (
            len(streak) >= _HOPELESS_RUNS
            and len({each.entry for each, _ in streak}) >= _HOPELESS_ENTRIES
            and len({each.values for each, _ in streak}) > 1
        ):
            raise commonest_failure(
                f"The last {len(streak)} runs all failed, so tuning has stopped. "
                "Mend the target, then resume and retry the failed runs.",
                [(calls.describe(each.call), each.run.outcome) for _, each in streak],
            )


def _conditions(run: Run) -> tuple[object, ...]:
    return run.configuration, run.instance, run.seed, run.purpose, run.bound
