"""Words for what a figure rests on: its instances, its box and its failed runs."""

from collections.abc import Iterable, Mapping, Sequence
from math import isinf

from frontrace.attainment import Box
from frontrace.metrics import LEVEL, FrontMetric, Gain, Metric, Scale, TraceMetric, has_result
from frontrace.quantities import readable
from frontrace.running import NO_INSTANCE
from frontrace.storage import Contents, Run

_MOST_NAMED = 3
_ENOUGH_RUNS = 30


def on_instances(names: Sequence[str]) -> str:
    """Return " on instances a, b", or nothing for a lone instance that has no name."""
    if len(names) == 1 and names[0] in ("", NO_INSTANCE.name):
        return ""
    shown = ", ".join(name or "(unnamed)" for name in names[:_MOST_NAMED])
    more = len(names) - _MOST_NAMED
    where = f" on instances {shown}" if names[1:] else f" on instance {shown}"
    return f"{where} and {more:,} more" if more > 0 else where


def describe_instance(contents: Contents, instance: int) -> str:
    """Return a sentence that names the instance; nothing if it is alone and has no name."""
    name, count = contents.instances[instance], len(contents.groups)
    if count > 1:
        return f"On instance {name or '(unnamed)'} only, one of {count:,}."
    return on_instances([name]) and f"On instance {name}."


def boxes_of(contents: Contents, metric: Metric, runs: Iterable[Run]) -> dict[str, Box]:
    """Return the box in which a metric measures some runs, by the name of their instance."""
    plain = (metric.base or metric) if isinstance(metric, FrontMetric) else metric
    filled = sorted(
        {run.instance for run in runs if has_result(run.outcome) and run.outcome.feasible}
    )
    if isinstance(plain, TraceMetric):
        return {contents.instances[k]: box_over_time(plain.scale(k)) for k in filled}
    if isinstance(metric, FrontMetric):
        return {contents.instances[k]: metric.box(k) for k in filled}
    return {}


def box_over_time(scale: Scale) -> Box:
    return Box((0, *scale.box.ideal), (scale.horizon, *scale.box.ref))


def corner(values: Sequence[float]) -> str:
    return f"({', '.join(f'{value:.7g}' for value in values)})"


def describe_boxes(boxes: Mapping[str, Box], most: int = _MOST_NAMED) -> str:
    each = [
        f"ideal {corner(box.ideal)} to reference {corner(box.ref)}{on_instances([name])}"
        for name, box in list(boxes.items())[:most]
    ]
    if len(boxes) > most:
        each.append(f"and {len(boxes) - most:,} more, which a report lists")
    return f"Measured in the box from {'; '.join(each)}."


def describe_failures(name: str, runs: int, failed: int, timed_out: int) -> str:
    """Return a sentence on a configuration's failures and time-outs, or nothing without any."""
    counts = {"failed": failed, "timed out": timed_out}
    what = " and ".join(f"{verb} in {count}" for verb, count in counts.items() if count)
    return what and f"{name} {what} of {runs} runs."


def describe_gain(gain: Gain) -> str:
    """Return a gain's size and interval. It is called better or worse only beyond noise.

    Examples
    --------
    >>> describe_gain(Gain(-2, -3, -1, 0.001))
    'worse by 2 (95% interval 1 to 3)'
    """
    if isinf(gain.high):
        return "which these runs cannot test"
    step, sign = (gain.high - gain.low) / 10, gain.sign or 1
    mean = readable(abs(gain.mean), step)
    ends = " to ".join(readable(end, step) for end in sorted((sign * gain.low, sign * gain.high)))
    if not gain.sign:
        return f"which could be noise (95% interval of the gain {ends})"
    return f"{'better' if sign > 0 else 'worse'} by {mean} (95% interval {ends})"


def few_runs(count: int) -> list[str]:
    """Return a warning if the runs are few enough to miss a penalty altogether."""
    if not 1 < count < _ENOUGH_RUNS:
        return []
    return [
        f"{count} runs can miss a failure or outlier that comes in up to "
        f"{1 - LEVEL ** (1 / count):.0%} of runs. No interval or p allows for one that was not "
        f"seen: ask for {_ENOUGH_RUNS} or more."
    ]
