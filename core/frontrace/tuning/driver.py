"""The one loop that executes runs: it asks, starts, saves, and tells in the order asked."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Event

from msgspec import structs

from frontrace.configurators.protocol import Configurator, News, Request
from frontrace.errors import FrontraceError, WorkError
from frontrace.progress import Paused, Progress, Work
from frontrace.running.calls import Calls
from frontrace.running.failures import commonest_failure
from frontrace.running.resources import Resources
from frontrace.running.target import Call, Executor
from frontrace.runs import Outcome, time_taken
from frontrace.spaces.space import Values
from frontrace.storage.access import Writer
from frontrace.storage.records import Purpose, Run
from frontrace.tuning.fingerprints import Fingerprints, TargetChanged
from frontrace.tuning.moving import follow_move

_REPORT_INTERVAL = 0.1
# Tuning stops after this many failures in a row, once they span this many entries.
_HOPELESS_RUNS, _HOPELESS_ENTRIES = 50, 3


class Diverged(Exception):
    """A replay asked for another run than the stored one, as a newer algorithm may."""


@dataclass(slots=True)
class Meter:
    """What an activity has spent of its total: runs, or with `least_time`, the target's seconds."""

    activity: str
    total: float
    least_time: float | None = None
    done: float = 0
    failed: int = 0

    @property
    def unit(self) -> str:
        return "runs" if self.least_time is None else "s"

    def count(self, run: Run) -> None:
        self.failed += run.outcome.failed
        if run.purpose is not Purpose.EVALUATOR:
            self.done += 1 if self.least_time is None else time_taken(run.outcome, self.least_time)


@dataclass(slots=True, eq=False)
class _Ticket:
    request: Request
    run: Run
    call: Call | None = None
    future: Future[Outcome] | None = None
    finished: bool = False


class _Fixed:
    """A `Configurator` that asks for given runs."""

    def __init__(self, requests: Sequence[Request]) -> None:
        self._requests = requests

    def ask(self) -> Sequence[Request]:
        requests, self._requests = self._requests, ()
        return requests

    def tell(self, request: Request, outcome: Outcome) -> None:
        pass


@contextmanager
def open_driver(archive: Writer, resources: Resources) -> Iterator["Driver"]:
    """Yield a driver for the archive's scenario. Leaving ends every process that it started.

    Raises
    ------
    TargetChanged
        Here, or from the driver as soon as a file changes under its runs.
    """
    scenario = follow_move(archive)
    prints = Fingerprints(scenario, archive.header.fingerprints)
    prints.refuse_changes(archive.contents)
    prints.save(archive)
    with closing(resources.executor(scenario)) as executor:
        yield Driver(archive, Calls(scenario), executor, resources.pause, prints)


class Driver:
    def __init__(
        self, archive: Writer, calls: Calls, executor: Executor, pause: Event, prints: Fingerprints
    ) -> None:
        self.archive, self.calls = archive, calls
        self._executor, self._pause, self._prints = executor, pause, prints
        self._names = {archive.instance(name): name for name in calls.training}
        self._numbers: dict[Values, int] = {}
        self._finished: SimpleQueue[_Ticket] = SimpleQueue()

    def instances(self, names: Sequence[str]) -> tuple[int, ...]:
        """Return the archive's numbers for some of the scenario's instances."""
        numbers = tuple(map(self.archive.instance, names))
        self._names.update(zip(numbers, names, strict=True))
        return numbers

    def configuration(self, values: Values) -> int:
        if values not in self._numbers:
            self._numbers[values] = self.archive.configuration(self.calls.name(values), values)
        return self._numbers[values]

    def run_all(
        self,
        requests: Sequence[Request],
        purpose: Purpose,
        activity: str,
        save: Callable[[Run], None] | None = None,
    ) -> Work[None]:
        """Make some runs outside the budget. `save` replaces appending them to the archive."""
        runs = [request for request in requests if not request.alive]
        yield from self.drive(_Fixed(requests), Meter(activity, len(runs)), purpose, save=save)

    def drive(
        self,
        configurator: Configurator,
        meter: Meter,
        purpose: Purpose,
        *,
        stage: int = -1,
        stored: Mapping[int, Run] | None = None,
        hear: Callable[[News], None] | None = None,
        save: Callable[[Run], None] | None = None,
    ) -> Work[None]:
        """Serve a configurator until it asks for nothing more.

        Parameters
        ----------
        stored
            Runs already made, by their order. They are told again, not repeated. News is held
            back until all have been asked for, so a replay that diverges leaves no trace.
        """
        stored = stored or {}
        replayed = max(stored, default=-1) + 1
        news: deque[News] = deque()
        tickets: deque[_Ticket] = deque()
        streak: list[_Ticket] = []
        order, pace = 0, _Pace(meter)
        self._finished = (
            SimpleQueue()
        )  # Runs left over from an abandoned drive stay out of this one.
        try:
            while True:
                for said in configurator.ask():
                    if isinstance(said, Request):
                        tickets.append(self._start(said, purpose, stage, order, stored))
                        order += 1
                    else:
                        news.append(said)
                    while hear and news and order >= replayed:
                        hear(news.popleft())
                if not tickets and order < replayed:
                    raise Diverged
                if not tickets:
                    break
                if pace.is_due():
                    yield self._report(meter, pace, tickets)
                while not tickets[0].finished:
                    self._collect(tickets, meter, save)
                    if pace.is_due():
                        yield self._report(meter, pace, tickets)
                ticket = tickets.popleft()
                configurator.tell(ticket.request, ticket.run.outcome)
                if ticket.call and purpose is Purpose.TUNING:
                    self._watch_failures(streak, ticket)
        except (GeneratorExit, KeyboardInterrupt, Diverged, WorkError):
            self._executor.cancel_waiting()
            with suppress(FrontraceError):
                self._refuse_edits(tickets, finished=False)  # Note what the cut runs have written.
                self._save_finished(meter, save, timeout=0)
            raise
        self.archive.commit()
        if order:
            yield self._report(meter, pace, tickets)

    def _start(
        self, request: Request, purpose: Purpose, stage: int, order: int, stored: Mapping[int, Run]
    ) -> _Ticket:
        values, (instance, seed), bound, alive = request
        configuration = self.configuration(values)
        purpose = Purpose.EVALUATOR if alive else purpose
        if run := stored.get(order):
            asked = (configuration, instance, seed, purpose, bound)
            if (run.configuration, run.instance, run.seed, run.purpose, run.bound) != asked:
                raise Diverged
            return _Ticket(request, run, finished=True)
        rivals = tuple(map(self.configuration, alive))
        call = self.calls.call(values, configuration, self._names[instance], seed, bound, rivals)
        run = Run(configuration, instance, seed, purpose, Outcome(), stage, order, bound)
        ticket = _Ticket(request, run, call)
        if not self._pause.is_set():
            self._prints.watch(self._names[instance])
            ticket.future, finished = self._executor.submit(call), self._finished
            ticket.future.add_done_callback(lambda _: finished.put(ticket))
        return ticket

    def _collect(
        self, tickets: deque[_Ticket], meter: Meter, save: Callable[[Run], None] | None
    ) -> None:
        awaited = tickets[0].future  # A pause that was lifted again has still cancelled runs.
        if self._pause.is_set() or not awaited or awaited.cancelled():
            self._executor.cancel_waiting()
            if not any(t.future and not t.finished and not t.future.cancelled() for t in tickets):
                self.archive.commit()
                raise Paused("Paused. Every finished run is saved; resume to continue.")
        self._save_finished(meter, save, _REPORT_INTERVAL)

    def _save_finished(
        self, meter: Meter, save: Callable[[Run], None] | None, timeout: float
    ) -> None:
        """Wait for a run, then commit in one transaction all that have finished."""
        batch = []
        with suppress(Empty):
            batch.append(self._finished.get(timeout=timeout))
            while True:
                batch.append(self._finished.get_nowait())
        if made := [ticket for ticket in batch if ticket.future and not ticket.future.cancelled()]:
            self._refuse_edits(made)
        for ticket in sorted(made, key=lambda t: bool(t.future and t.future.exception())):
            assert ticket.future
            ticket.run = structs.replace(ticket.run, outcome=ticket.future.result())
            ticket.finished, ticket.future = True, None
            meter.count(ticket.run)
            if save:
                save(ticket.run)
            else:
                self.archive.add("runs", ticket.run)
        self.archive.commit()

    def _refuse_edits(self, tickets: Iterable[_Ticket], *, finished: bool = True) -> None:
        """Stop, before some runs are saved, if their files have changed since they began."""
        instances = {self._names[ticket.run.instance] for ticket in tickets if ticket.call}
        if edits := self._prints.edits(instances, finished=finished):
            raise TargetChanged(self.archive.path, edits)
        self._prints.save(self.archive)

    def _watch_failures(self, streak: list[_Ticket], ticket: _Ticket) -> None:
        if not ticket.run.outcome.failed:
            if ticket.request.alive or not self.calls.scenario.target.evaluator:
                streak.clear()
            return
        streak.append(ticket)
        if (
            len(streak) >= _HOPELESS_RUNS
            and len({t.request.entry for t in streak}) >= _HOPELESS_ENTRIES
            and len({t.request.values for t in streak}) > 1
        ):
            raise commonest_failure(
                f"The last {len(streak)} runs all failed, so tuning has stopped. "
                "Mend the target, then resume and retry the failed runs.",
                [(self.calls.describe(t.call), t.run.outcome) for t in streak if t.call],
            )

    def _report(self, meter: Meter, pace: "_Pace", tickets: deque[_Ticket]) -> Progress:
        contents = self.archive.contents
        running = {
            t: f"{contents.name(t.run.configuration)} on {contents.instances[t.run.instance]}"
            for t in tickets
            if t.future and t.future.running()
        }
        live = [
            (t, so_far)
            for t in running
            if t.call and len(so_far := self._executor.trace_so_far(t.call))
        ]
        traces = tuple(
            (running[t], trace) for t, trace in live if t.run.instance == live[0][0].run.instance
        )
        return Progress(
            meter.activity,
            meter.done,
            meter.total,
            meter.unit,
            meter.failed,
            pace.seconds_left(),
            tuple(running.values()),
            contents,
            traces=traces,
        )


class _Pace:
    """Limits the rate of reports, and extrapolates the time left."""

    def __init__(self, meter: Meter) -> None:
        self._meter, self._done_at_start = meter, meter.done
        self._start, self._reported = time.monotonic(), 0.0

    def is_due(self) -> bool:
        if due := time.monotonic() - self._reported >= _REPORT_INTERVAL:
            self._reported = time.monotonic()
        return due

    def seconds_left(self) -> float | None:
        made, left = self._meter.done - self._done_at_start, self._meter.total - self._meter.done
        return max(0, left) * (time.monotonic() - self._start) / made if made > 0 else None
