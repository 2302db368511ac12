"""From a log of every evaluation to its front and its improvements."""

from collections.abc import Sequence

import moocore
import numpy as np

from frontrace.arrays import Floats, Integers
from frontrace.formats.sources import RawRun
from frontrace.outcome_checks import with_solutions
from frontrace.runs import NO_POINTS, Outcome, Status


def front_and_trace(log: Floats, maximise: Sequence[bool]) -> tuple[Floats, Floats]:
    """Return the nondominated points of a log, and the rows that improved on all earlier ones.

    Parameters
    ----------
    log
        Shape (evaluations, 1 + objectives): the time, in any order, then the objective values.

    Returns
    -------
    front, trace
        The front has no duplicates, and the trace is in time order.
    """
    front, trace = _best_rows(log, maximise)
    return log[front, 1:], log[trace]


def outcome_of(run: RawRun, maximise: Sequence[bool]) -> Outcome:
    """Return what is stored of a run. Solutions that an archive cannot hold are left out.

    A log keeps its feasible front or, if nothing is feasible, the point that came nearest.
    """
    if run.failed:
        return Outcome(Status.CRASH, front=run.values, problem="Its tuner recorded a failure.")
    trace = NO_POINTS
    if run.times is not None:
        if run.violations is not None and (run.violations > 0).any():
            feasible = np.flatnonzero(run.violations <= 0)
            if not len(feasible):
                nearest = run.take(np.array([run.violations.argmin()]))
                return outcome_of(nearest._replace(times=None), maximise)
            return outcome_of(run.take(feasible), maximise)
        log = np.column_stack([run.times, run.values])
        front, improvements = _best_rows(log, maximise)
        run, trace = run.take(front), log[improvements]
    cost = float(run.values[0, 0]) if run.times is None and run.values.shape == (1, 1) else None
    outcome = Outcome(front=np.ascontiguousarray(run.values), trace=trace, cost=cost)
    solutions: object = run.solutions if len(run.values) else None
    if run.solutions is not None and run.solutions.dtype == object:
        solutions = run.solutions.tolist() or None
    elif run.solutions is not None and np.isnan(run.solutions).any():
        solutions = [None if np.isnan(row[0]) else row for row in run.solutions]
    whole = with_solutions(outcome, solutions, run.violations, run.variables)
    return with_solutions(outcome, None, run.violations) if whole.failed else whole


def _best_rows(log: Floats, maximise: Sequence[bool]) -> tuple[Integers, Integers]:
    if not len(log):
        return np.arange(0), np.arange(0)
    # With time as one more objective, an improvement is simply a nondominated row.
    trace = np.flatnonzero(moocore.is_nondominated(log, maximise=[False, *maximise]))
    trace = trace[np.argsort(log[trace, 0], kind="stable")]
    if len(maximise) == 1:
        return trace[-1:], trace
    return trace[moocore.is_nondominated(log[trace, 1:], maximise=list(maximise))], trace
