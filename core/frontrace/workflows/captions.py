"""Words for what a figure rests on: its instances, its box and its failed runs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple

from frontrace.archive.contents import Contents
from frontrace.archive.records import Run
from frontrace.attainment.box import Box
from frontrace.metrics.front_metric import FrontMetric
from frontrace.metrics.mean_tests import Gain
from frontrace.metrics.metric import Metric
from frontrace.metrics.run_costs import has_result
from frontrace.metrics.scales import Scale
from frontrace.metrics.trace_metrics import TraceMetric
from frontrace.workflows.calls import NO_INSTANCE

_MOST_NAMED = 3


def on_instances(names: Sequence[str]) -> str:
    """Return " on a, b", or nothing for a lone instance that has no name."""
    if len(names) == 1 and names[0] in ("", NO_INSTANCE.name):
        return ""
    shown = ", ".join(name or "the unnamed instance" for name in names[:_MOST_NAMED])
    more = len(names) - _MOST_NAMED
    return f" on {shown} and {more:,} more" if more > 0 else f" on {shown}"


def describe_instance(contents: Contents, instance: int) -> str:
    """Return a sentence that names the instance; nothing if it is alone and has no name."""
    name, count = contents.instances[instance], len(contents.groups)
    if count > 1:
        return f"On {name or 'the unnamed instance'} only, of {count:,} instances."
    return on_instances([name]) and f"On {name}."


def boxes_of(contents: Contents, metric: Metric, runs: Iterable[Run]) -> dict[str, Box]:
    """Return the box in which a metric measures some runs, by the name of their instance."""
    plain = (metric.base or metric) if isinstance(metric, FrontMetric) else metric
    filled = sorted({run.instance for run in runs if has_result(run.outcome)})
    if isinstance(plain, TraceMetric):
        return {contents.instances[k]: box_over_time(plain.scale(k)) for k in filled}
    if isinstance(metric, FrontMetric):
        return {contents.instances[k]: metric.box(k) for k in filled}
    return {}


def box_over_time(scale: Scale) -> Box:
    return Box((0, *scale.box.ideal), (scale.horizon, *scale.box.ref))


def corner(values: Sequence[float]) -> str:
    return f"({', '.join(f'{value:.7g}' for value in values)})"


def describe_boxes(boxes: Mapping[str, Box]) -> str:
    each = [
        f"ideal {corner(box.ideal)} to reference {corner(box.ref)}{on_instances([name])}"
        for name, box in list(boxes.items())[:_MOST_NAMED]
    ]
    if len(boxes) > _MOST_NAMED:
        each.append(f"and {len(boxes) - _MOST_NAMED:,} more, which a report lists")
    return f"Measured in the box from {'; '.join(each)}."


def describe_failures(name: str, runs: int, failed: int, timed_out: int) -> str:
    """Return a sentence on a configuration's failures and time-outs, or nothing without any."""
    counts = {"failed": failed, "timed out": timed_out}
    what = " and ".join(f"{verb} in {count}" for verb, count in counts.items() if count)
    return what and f"{name} {what} of {runs} runs."


def describe_gain(gain: Gain, form: str = ".3g") -> str:
    """Return a gain's size, interval and p-value. It is called better or worse only beyond noise.

    Examples
    --------
    >>> describe_gain(Gain(-2, -3, -1, 0.001))
    'worse by 2 (95% interval 1 to 3, p = 0.001)'
    """
    if gain.high == float("inf"):
        return "a difference that these runs cannot test"
    mean, low, high = (-gain.mean, -gain.high, -gain.low) if gain.sign < 0 else astuple(gain)[:3]
    interval = f"{low:{form}} to {high:{form}}, p = {gain.p_value:.2g}"
    if not gain.sign:
        return f"which could be noise (95% interval of the gain {interval})"
    return f"{'better' if gain.sign > 0 else 'worse'} by {mean:{form}} (95% interval {interval})"
