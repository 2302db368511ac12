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
    """

    name: MetricName | None = None
    horizon: Annotated[float, Meta(gt=0)] | None = None
    weighting: Weighting = "none"
    log_time: bool = False
    target: float | None = None
    floor: float | None = None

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
