"""What a tuning is to be good at: the `[metric]` table of a scenario."""

import math
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from frontrace.objectives import Objective

MetricName = Literal["cost", "hypervolume", "anytime", "final", "ert", "auc"]
Weighting = Literal["none", "early", "late", "quality"]

# The metrics that each kind of output allows, the default first.
METRICS_BY_OUTPUT: dict[str, tuple[MetricName, ...]] = {
    "cost": ("cost",),
    "front": ("hypervolume",),
    "trace": ("anytime", "final", "ert", "auc"),
}
# The indicators that each kind of output allows. So is the name of any objective.
INDICATORS_BY_OUTPUT = {
    "cost": ("cost", "time"),
    "front": ("hypervolume", "spread", "score", "time"),
    "trace": ("score", "time"),
}
MOST_INDICATORS = 20


class MetricSettings(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A metric and its options. Each metric ignores the options that it has no use for.

    Attributes
    ----------
    name
        None is the default for the target's output.
    horizon
        The cut-off, in the trace's unit of time. None is the latest improvement on the instance.
    target, floor
        The quality to reach, and the easiest of the AUC's targets: values of the objective or, with
        several objectives, hypervolumes from 0 to 1. None is the best and the worst of interest.
    indicators
        What to trade off. "score" is the metric, with the decision maker's choices, and an
        objective's name is its best value in a run.
    weights
        One for each indicator. A method that needs one number minimises the weighted sum or,
        without weights, the first indicator.
    """

    name: MetricName | None = None
    horizon: Annotated[float, Meta(gt=0)] | None = None
    weighting: Weighting = "none"
    log_time: bool = False
    target: float | None = None
    floor: float | None = None
    indicators: Annotated[tuple[str, ...], Meta(max_length=MOST_INDICATORS)] = ()
    weights: tuple[Annotated[float, Meta(ge=0, le=1e100)], ...] = ()

    def indicator_problems(
        self, output: str | None, objectives: Sequence[Objective]
    ) -> Iterator[tuple[str, str]]:
        """Yield (key, problem) for indicators that cannot be measured. None is any output."""
        if self.weights and (len(self.weights) != len(self.indicators) or not any(self.weights)):
            count = len(self.indicators)
            yield "weights", f"give one for each of the {count} indicators, not all of them zero."
        if len(set(self.indicators)) < len(self.indicators):
            yield "indicators", "one is repeated. Name each once."
        kinds = [output] if output else list(INDICATORS_BY_OUTPUT)
        known = [name for kind in kinds for name in INDICATORS_BY_OUTPUT[kind]]
        known = list(dict.fromkeys([*known, *(objective.name for objective in objectives)]))
        for name in self.indicators:
            if name not in known:
                yield "indicators", f"{name[:80]!r} cannot be measured. Use {', '.join(known)}."
            elif name == "spread" and len(objectives) not in (0, 2):
                yield "indicators", "spread needs two objectives. Remove it."

    def problems(self, objectives: Sequence[Objective]) -> Iterator[tuple[str, str]]:
        """Yield (key, problem) for each value that cannot be used with these objectives."""
        levels = {"target": self.target, "floor": self.floor}
        for key, value in (levels | {"horizon": self.horizon}).items():
            if value is not None and not math.isfinite(value):
                yield key, "it must be finite. Give a number, or leave it out."
            elif (
                value is not None and key in levels and len(objectives) > 1 and not 0 <= value <= 1
            ):
                yield key, "with several objectives it is a hypervolume. Give a number from 0 to 1."
        if objectives and self.target is not None and self.floor is not None:
            rising = len(objectives) > 1 or objectives[0].maximise
            if self.floor > self.target if rising else self.floor < self.target:
                side = "below" if rising else "above"
                yield "floor", f"it is the easiest target, so put it {side} {self.target:g}."
