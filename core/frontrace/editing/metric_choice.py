"""Changing the metric of an archive. Stored runs are rescored, and none is repeated."""

import msgspec
from msgspec import structs

from frontrace.errors import InputError
from frontrace.metric_settings import MetricSettings
from frontrace.preferences import Scoring
from frontrace.scenarios import explain
from frontrace.storage import Contents


def with_metric(contents: Contents, scoring: Scoring, /, **changes: object) -> Scoring:
    """Return a scoring with some of its `MetricSettings` changed. Numbers may be given as text."""
    if not changes:
        return scoring
    if changes.get("name") not in (None, *contents.metric_names) or not contents.has_traces:
        problem = f"its runs can be scored by {', '.join(contents.metric_names)} only."
        remedy = "" if contents.has_traces else " Metrics over time need traces."
        raise InputError.at(contents.path, None, problem + remedy)
    fields = structs.asdict(contents.metric(scoring)) | changes
    try:
        metric = msgspec.convert(fields, MetricSettings, strict=False)
    except msgspec.ValidationError as error:
        key, reason = explain(error)
        raise InputError(f"The {key} cannot be {fields[key]!r}. {reason}") from None
    for key, problem in metric.problems(contents.header.objectives):
        raise InputError(f"The {key} cannot be {fields[key]!r}: {problem}")
    return structs.replace(scoring, metric=None if metric == contents.metric(Scoring()) else metric)
