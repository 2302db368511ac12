"""Ask and tell, for those who run the target themselves."""

import os
import weakref
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from msgspec import structs

from frontrace import tuning
from frontrace.api.archive import Archive
from frontrace.api.showing import ShownTuning, shown
from frontrace.errors import FrontraceError, InputError
from frontrace.objectives import Objective
from frontrace.running import Calls, Expected, crashed, outcome_of
from frontrace.runs import Outcome
from frontrace.scenarios import Scenario
from frontrace.spaces import Space
from frontrace.storage import Memory, Writer, edit_archive, read_archive
from frontrace.tuning import (
    Fingerprints,
    Numbering,
    Ticket,
    attach,
    check_attachable,
    refuse_other_scenario,
    result_of_tuning,
    scenario_for,
    update_stage,
    with_defaults,
    with_indicators,
    with_output,
)

_NEED_A_TARGET = ("test_instances", "trainings", "timeout", "retries")
_open: "weakref.WeakValueDictionary[Path | Memory, Tuner]" = weakref.WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class Call:
    """A run to make. `bound` is its time limit, if the tuning has one."""

    parameters: dict[str, Any]
    instance: Any
    seed: int
    bound: float | None = None


class Tuner:
    """A tuning whose runs you make. With the same seed, it ends where `Archive.tune` does.

    Parameters
    ----------
    archive
        A path or an `Archive`. If it holds this tuning, that goes on, to any new `budget`. It is
        locked until the tuning ends or is closed, and another `Tuner` here takes it over.
    settings
        As for `Archive.tune`: `budget`, `seed`, `method`, `maximise` and so on.
    """

    def __init__(
        self,
        space: Space,
        *,
        instances: Iterable[Any] = (),
        objectives: Iterable[str | Objective] = (),
        archive: Any = None,
        **settings: Any,
    ) -> None:
        for key in _NEED_A_TARGET:
            if settings.get(key):
                raise InputError(f"A Tuner runs nothing, so it has no {key}. Use Archive.tune.")
        self._given, self._binding = scenario_for(
            None, space, instances=instances, objectives=objectives, **settings
        )
        self.location = _location_of(archive)
        if earlier := _open.get(self.location):
            earlier.close()
        self._calls: dict[tuple[object, ...], Call] = {}
        self._tickets: dict[Call, Ticket] = {}
        with ExitStack() as stack:
            self._archive = stack.enter_context(edit_archive(self.location, create=True))
            self._begin()
            self._close = weakref.finalize(
                self, _close, stack.pop_all(), self._archive, self._prints
            )
        _open[self.location] = self

    def ask(self) -> list[Call]:
        """Return every call that has yet to be told, new or not. At the end there are none."""
        if not self._tuner.is_over:
            self._require_open()
        while not (self._tuner.is_over or self._tuner.awaited):
            self._tuner.ask()
        known, self._calls, self._tickets = self._calls, {}, {}
        for ticket in self._tuner.out():
            run = ticket.run
            key = run.stage, run.order, run.configuration, run.instance, run.seed
            call = known.get(key) or Call(*self._binding.arguments(ticket.call), run.bound)
            self._calls[key], self._tickets[call] = call, ticket
        if self._tuner.is_over:
            self.close()
        return list(self._tickets)

    def tell(self, call: Call, result: object) -> None:
        """Save what a call gave: what a target may return, or the exception that it raised."""
        if not isinstance(call, Call) or call not in self._tickets:
            raise InputError(
                f"{call!r:.200} has been told already, or is not this tuner's. "
                "Tell each call that ask() returns once, as tell(call, result)."
            )
        self._require_open()
        expected = Expected.of(self._scenario if self._knows_output else self._given)
        if isinstance(result, BaseException):
            outcome = crashed(result)
        else:  # A generator is run here, to its end or to its stop line.
            outcome = outcome_of(lambda: result, expected, self._tickets[call].call.stop)
        if self._given.tuning.time_budget and outcome.time is None and not outcome.failed:
            raise InputError("A time budget needs each run's time. Tell (cost, time).")
        learnt = None if self._knows_output or not outcome.row_count else self._learnt_from(outcome)
        self._tuner.tell(self._tickets.pop(call), outcome)
        if learnt:
            self._attach(learnt, outcome)
            self._replay()
            self.ask()  # The calls that are out get the tickets of the new replay.
        if self._close.alive:
            self._archive.commit()

    @property
    def archive(self) -> Archive:
        """The runs told so far, for tables, questions and saving."""
        archive = Archive(self.location, create=False)
        archive.steps.binding = self._binding
        return archive

    @property
    def result(self) -> ShownTuning:
        """The winner and the elites so far."""
        if self._close.alive:
            with suppress(FrontraceError):
                self.ask()  # The last outcomes may end a race.
        contents = self._archive.contents if self._close.alive else read_archive(self.location)
        return shown(ShownTuning, result_of_tuning(contents, self._binding))

    def close(self) -> None:
        """Let go of the archive. Whatever has been told is saved."""
        self._close()

    def __repr__(self) -> str:
        state = f"{len(self._tickets):,} calls out" if self._close.alive else "closed"
        return f"<Tuner: {len(self._archive.contents.runs):,} runs told, {state}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _begin(self) -> None:
        contents, given = self._archive.contents, self._given
        budget = given.tuning.time_budget or given.tuning.budget
        if contents.stages:
            refuse_other_scenario(contents, given)
        else:
            check_attachable(contents, given)
        self._prints = Fingerprints(given, contents.header.fingerprints, self._binding)
        self._prints.refuse_changes(contents)
        self._prints.save(self._archive)
        if not contents.stages:
            self._attach(with_defaults(given, 1))
        self._knows_output = any(r.stage >= 0 and r.outcome.row_count for r in contents.runs)
        update_stage(self._archive, budget)
        self._replay()

    def _learnt_from(self, outcome: Outcome) -> Scenario:
        """Return the scenario with the kind of output that the first success shows."""
        scenario = structs.replace(self._given, tuning=self._scenario.tuning)
        return with_indicators(with_output(scenario, [outcome]), [outcome])

    def _attach(self, scenario: Scenario, sample: Outcome | None = None) -> None:
        """Store the scenario. Until a run has succeeded, its output is a guess."""
        self._knows_output = sample is not None
        if sample is None:
            objectives = scenario.objectives or self._archive.header.objectives
            kind = scenario.target.output or ("front" if len(objectives) > 1 else "cost")
            count = {"cost": 0, "trace": 1, "front": 2}[kind]
            objectives = objectives or tuple(Objective(f"f{k + 1}") for k in range(count))
            target = structs.replace(scenario.target, output=kind)
            scenario = structs.replace(scenario, target=target, objectives=objectives)
        elif all(run.stage >= 0 for run in self._archive.contents.runs):
            self._archive.update_header(objectives=())
        attach(self._archive, scenario, [sample] if sample else [])

    def _replay(self) -> None:
        self._scenario = self._archive.contents.require_scenario()
        self._tuner = tuning.Tuner(Numbering(self._archive, Calls(self._scenario)))

    def _require_open(self) -> None:
        if not self._close.alive:
            raise InputError("This tuner has been closed. Go on with a new one, on its archive.")


def _location_of(archive: object) -> Path | Memory:
    location = Memory() if archive is None else getattr(archive, "location", archive)
    if not isinstance(location, str | os.PathLike | Memory):
        raise InputError(f"archive cannot be {archive!r:.80}. Give a path or an Archive.")
    return location if isinstance(location, Memory) else Path(location).absolute()


def _close(stack: ExitStack, archive: Writer, prints: Fingerprints) -> None:
    with stack:
        prints.note_written_objects()
        prints.save(archive)
