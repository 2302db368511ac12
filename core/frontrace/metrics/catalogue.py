"""The metrics, by the names that scenarios give them."""

from collections.abc import Callable

from frontrace.metric_settings import MetricSettings
from frontrace.metrics.front_metric import FrontMetric
from frontrace.metrics.metric import Metric, ReportedCost
from frontrace.metrics.trace_metrics import TRACE_METRICS

METRICS: dict[str, Callable[..., Metric]] = {
    "cost": lambda objectives, *_: ReportedCost(any(each.maximise for each in objectives)),
    "hypervolume": lambda objectives, _, fixed=None: FrontMetric(objectives, False, fixed),
    **TRACE_METRICS,
}
"""Each takes the objectives, the settings, and optionally the objectives `ByInstance`."""


def describe_metric(settings: MetricSettings, *, brief: bool = False, options: bool = True) -> str:
    """Return a metric's name in words, with the options that change it."""
    metric = TRACE_METRICS.get(settings.name or "")
    if metric is None:
        return settings.name or ""
    details = {
        "weighting": settings.weighting != "none" and f"favouring {settings.weighting}",
        "log_time": settings.log_time and "log time",
        "floor": settings.floor is not None and f"floor {settings.floor:g}",
        "target": settings.target is not None and f"target {settings.target:g}",
        "horizon": settings.horizon is not None and f"horizon {settings.horizon:g}",
    }
    used = ", ".join(text for key, text in details.items() if text and key in metric.options)
    name = metric.brief if brief else metric.title
    return f"{name} ({used})" if used and options else name


def written(value: float) -> str:
    """Return a metric's figure as text.

    Examples
    --------
    >>> written(1234.5678), written(float("inf"))
    ('1,234.57', '∞')
    """
    return f"{value:,.6g}".replace("inf", "∞")
