"""What stopping hopeless runs has saved."""

from collections import defaultdict
from statistics import fmean

from frontrace.quantities import counted
from frontrace.runs import Status
from frontrace.storage import Contents

_LITTLE = 0.02


def saved_share(contents: Contents) -> float:
    """Estimate the share of the target's time in tuning that was saved by stopping runs.

    A stopped run is taken to need as long as the finished ones on its instance did on average.
    """
    runs = [run for run in contents.runs if run.stage >= 0]
    finished: dict[int, list[float]] = defaultdict(list)
    for run in runs:
        if run.outcome.status is Status.OK:
            finished[run.instance].append(run.outcome.seconds)
    usual = {instance: fmean(seconds) for instance, seconds in finished.items()}
    stopped = (run for run in runs if run.outcome.stopped and run.instance in usual)
    saved = sum(usual[run.instance] - run.outcome.seconds for run in stopped)
    return saved / (saved + sum(run.outcome.seconds for run in runs)) if saved > 0 else 0.0


def describe_stops(stopped: int, saved: float) -> str:
    """Return a sentence for a tuning's summary; "" if no run was stopped.

    Examples
    --------
    >>> describe_stops(180, 0.52)
    "Stopped 180 hopeless runs early, which saved about 52% of the target's time."
    """
    if not stopped:
        return ""
    what = f"Stopped {counted(stopped, 'hopeless run')} early"
    if saved < _LITTLE:
        return f"{what}, but no saving was measured."
    return f"{what}, which saved about {saved:.0%} of the target's time."
