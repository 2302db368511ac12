"""Carrying calls to an executor, and their outcomes back."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue

from frontrace.configurators import Request
from frontrace.errors import FrontraceError, WorkError
from frontrace.progress import Paused, Progress, Work
from frontrace.running import Calls, Executor, Resources
from frontrace.runs import Outcome
from frontrace.storage import Purpose, Run, Writer
from frontrace.tuning.fingerprints import Fingerprints, TargetChanged
from frontrace.tuning.moving import follow_move
from frontrace.tuning.numbering import Numbering
from frontrace.tuning.sittings import note_sitting
from frontrace.tuning.tickets import Asker, FixedRuns, Meter, Ticket

_REPORT_INTERVAL = 0.1


@contextmanager
def open_driver(archive: Writer, resources: Resources) -> Iterator["Driver"]:
    """Yield a driver for the archive's scenario. Leaving ends every process that it started.

    Raises
    ------
    TargetChanged
        Here, or from the driver as soon as a file changes under its runs.
    """
    scenario = follow_move(archive)
    prints = Fingerprints(scenario, archive.header.fingerprints, resources.binding_for(scenario))
    prints.refuse_changes(archive.contents)
    prints.save(archive)
    with closing(resources.executor(scenario)) as executor:
        yield Driver(archive, Calls(scenario), executor, resources, prints)


class Driver(Numbering):
    def __init__(
        self,
        archive: Writer,
        calls: Calls,
        executor: Executor,
        resources: Resources,
        prints: Fingerprints,
    ) -> None:
        super().__init__(archive, calls)
        self._executor, self._pause, self._prints = executor, resources.pause, prints
        self._scheduler, self._noted = resources.scheduler, False
        self._out: dict[Ticket, Future[Outcome]] = {}
        self._finished: SimpleQueue[Ticket] = SimpleQueue()

    def run_all(
        self,
        requests: Sequence[Request],
        purpose: Purpose,
        activity: str,
        save: Callable[[Run], None] | None = None,
    ) -> Work[None]:
        """Make some runs outside the budget. `save` replaces appending them to the archive."""
        tickets = [Ticket.issue(self, each, purpose, -1, k) for k, each in enumerate(requests)]
        yield from self.drive(
            FixedRuns(tickets, activity, save or partial(self.archive.add, "runs"))
        )

    def drive(self, asker: Asker) -> Work[None]:
        """Make the runs that are asked for until there are no more."""
        waiting: deque[Ticket] = deque()
        pace, had_work = _Pace(asker.meter), not asker.is_over
        # Runs left over from an abandoned drive stay out of this one.
        self._out, self._finished = {}, SimpleQueue()
        try:
            while not asker.is_over:
                if waiting:
                    self._submit(waiting.popleft())
                elif awaited := asker.awaited:
                    self._wait(asker, awaited)
                else:
                    waiting += asker.ask()
                if pace.is_due():
                    self._save_finished(asker, timeout=0)  # In this process, submitting runs them.
                    yield self._report(asker.meter, pace)
        except (GeneratorExit, KeyboardInterrupt, WorkError):
            self._executor.cancel_waiting()
            with suppress(FrontraceError):
                self._refuse_edits(self._out, finished=False)  # Note what cut runs have written.
                self._save_finished(asker, timeout=0)
            raise
        finally:
            with suppress(WorkError):
                if self._prints.note_written_objects():
                    self._prints.save(self.archive)
                    self.archive.commit()
        self.archive.commit()
        if had_work:
            yield self._report(asker.meter, pace)

    def _submit(self, ticket: Ticket) -> None:
        if not self._pause.is_set():
            if not self._noted:
                self._noted = True
                note_sitting(self.archive, self._scheduler)
            self._prints.watch(self.instance_names[ticket.run.instance])
            future, finished = self._executor.submit(ticket.call), self._finished
            self._out[ticket] = future
            future.add_done_callback(lambda _: finished.put(ticket))

    def _wait(self, asker: Asker, awaited: Ticket) -> None:
        future = self._out.get(awaited)  # A pause that was lifted again has still cancelled runs.
        if self._pause.is_set() or not future or future.cancelled():
            self._executor.cancel_waiting()
            if all(each.cancelled() for each in self._out.values()):
                self.archive.commit()
                raise Paused("Paused. Every finished run is saved; resume to continue.")
        self._save_finished(asker, _REPORT_INTERVAL)

    def _save_finished(self, asker: Asker, timeout: float) -> None:
        """Wait for a run, then commit in one transaction all that have finished."""
        batch = []
        with suppress(Empty):
            batch.append(self._finished.get(timeout=timeout))
            while True:
                batch.append(self._finished.get_nowait())
        if made := [ticket for ticket in batch if not self._out[ticket].cancelled()]:
            self._refuse_edits(made)
        for ticket in sorted(made, key=lambda each: bool(self._out[each].exception())):
            asker.tell(ticket, self._out.pop(ticket).result())
        if made or timeout:
            self.archive.commit()

    def _refuse_edits(self, tickets: Iterable[Ticket], *, finished: bool = True) -> None:
        """Stop, before some runs are saved, if their files have changed since they began."""
        instances = {self.instance_names[ticket.run.instance] for ticket in tickets}
        if edits := self._prints.edits(instances, finished=finished):
            raise TargetChanged(self.archive.path, edits)
        self._prints.save(self.archive)

    def _report(self, meter: Meter, pace: "_Pace") -> Progress:
        contents = self.archive.contents
        running = {
            t: contents.name(t.run.configuration)
            + f" on {contents.instances[t.run.instance]}" * (len(contents.instances) > 1)
            for t, future in self._out.items()
            if future.running()
        }
        live = [(t, so_far) for t in running if len(so_far := self._executor.trace_so_far(t.call))]
        traces = tuple(
            (running[t], trace) for t, trace in live if t.run.instance == live[0][0].run.instance
        )
        return Progress(
            meter.activity,
            meter.done,
            meter.total,
            meter.unit,
            meter.failed,
            pace.seconds_left(meter),
            tuple(running.values()),
            contents,
            traces=traces,
        )


class _Pace:
    """Limits the rate of reports, and extrapolates the time left."""

    def __init__(self, meter: Meter) -> None:
        self._done_at_start = meter.done
        self._start, self._reported = time.monotonic(), 0.0

    def is_due(self) -> bool:
        if due := time.monotonic() - self._reported >= _REPORT_INTERVAL:
            self._reported = time.monotonic()
        return due

    def seconds_left(self, meter: Meter) -> float | None:
        made, left = meter.done - self._done_at_start, meter.total - meter.done
        return max(0, left) * (time.monotonic() - self._start) / made if made > 0 else None
