"""Single runs of a target before a tuning, and how their results compare."""

from collections.abc import Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass

import numpy as np
from msgspec import structs

from frontrace.progress import Progress, Work
from frontrace.quantities import readable
from frontrace.running import Call, Calls, Executor
from frontrace.runs import Outcome
from frontrace.scenarios import implied_objectives

# Results with fewer significant digits, such as counts and rounded times, can be equal by chance.
_FINE_DIGITS = 5
_TRYING = Progress("Trying the target")


@dataclass(frozen=True, slots=True)
class Trial:
    """A pre-flight run. It is not stored.

    Attributes
    ----------
    names
        The objectives', if they are measured or picked from labelled lines.
    """

    command: str
    instance: str
    outcome: Outcome
    names: tuple[str, ...] = ()

    @property
    def reading(self) -> str:
        """How the output was understood, in a sentence."""
        outcome = self.outcome
        if outcome.failed:
            return f"Failed ({outcome.status.label}). {outcome.problem}"
        if not outcome.row_count:
            return "Read as a run that found nothing feasible."
        remarks = [self._values()]
        if outcome.violations is not None:
            remarks.append(f"Feasible: {len(outcome.scored_rows())} of {outcome.row_count}.")
        if outcome.solutions is not None:
            remarks.append(f"The last solution is {outcome.solution(outcome.row_count - 1)!r:.60}.")
        return " ".join(remarks)

    def _values(self) -> str:
        outcome = self.outcome
        if self.names:
            pairs = zip(self.names, result_of(outcome), strict=False)
            return f"Read as {', '.join(f'{name} = {readable(value)}' for name, value in pairs)}."
        if len(outcome.front):
            return "Read as a front of {} points with {} objectives.".format(*outcome.front.shape)
        if len(outcome.trace):
            return f"Read as a trace of {len(outcome.trace)} improvements."
        time = "" if outcome.time is None else f" and the time {outcome.time:g}"
        return f"Read as the cost {outcome.cost:g}{time}."


def attempt(
    calls: Calls, executor: Executor, call: Call, instance: str, progress: Progress = _TRYING
) -> Work[Trial]:
    """Make a run, and have the evaluator judge it if there is one."""
    (outcome,) = yield from awaited([executor.submit(call)], progress)
    if calls.scenario.target.evaluator and not outcome.failed:
        call = structs.replace(call, alive=(call.configuration_id,))
        (judged,) = yield from awaited([executor.submit(call)], progress)
        outcome = structs.replace(judged, time=judged.time or outcome.time, seconds=outcome.seconds)
    implied = implied_objectives(calls.scenario.target)
    named = (calls.scenario.objectives or implied) if implied else ()
    return Trial(calls.describe(call), instance, outcome, tuple(each.name for each in named))


def awaited(
    futures: Sequence[Future[Outcome]], progress: Progress = _TRYING
) -> Work[list[Outcome]]:
    while wait(futures, 0.1).not_done:
        yield progress
    return [future.result() for future in futures]


def result_of(outcome: Outcome) -> tuple[float, ...]:
    """Return the numbers that a run is scored by; none if it failed."""
    cost = [] if outcome.cost is None else [outcome.cost]
    violations = np.empty(0) if outcome.violations is None else outcome.violations
    parts = np.array(cost), outcome.front.ravel(), outcome.trace.ravel(), violations[violations > 0]
    return tuple(np.concatenate(parts).tolist())


def is_fine(result: Sequence[float]) -> bool:
    """Whether a result has too many digits to come up twice by chance."""
    digits = (f"{abs(value):.9e}".partition("e")[0].rstrip("0") for value in result)
    return sum(len(text) - 1 for text in digits) >= _FINE_DIGITS
