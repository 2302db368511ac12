"""The bounds of time and quality that make the traces on one instance comparable."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment import MARGIN, Box, without_penalties
from frontrace.metric_settings import MetricSettings
from frontrace.metrics.anytime import TARGETS, Trajectory
from frontrace.metrics.growth_curve import growth
from frontrace.metrics.traces import improvements
from frontrace.objectives import Objective
from frontrace.preferences import box_of

# A trace often starts with a value that stands for "no solution yet", from 99999 up.
_LEAST_PLACEHOLDER = 99_999


@dataclass(frozen=True)
class Scale:
    """Quality is the objective or, with several, the hypervolume of all points so far, from 0 to 1.

    Attributes
    ----------
    box
        Each objective's best and worst value of interest.
    fixed
        For each objective, whether the user gave its best value, so that beating it gains nothing.
    counts
        Whether time is a count, such as of evaluations.
    """

    box: Box
    fixed: tuple[bool, ...]
    horizon: float
    counts: bool
    target: float = 1.0
    floor: float = 0.0

    @property
    def single(self) -> bool:
        return len(self.fixed) == 1

    @cached_property
    def maximise(self) -> bool:
        return not self.single or self.box.maximise[0]

    @cached_property
    def targets(self) -> Floats:
        return np.linspace(self.floor, self.target, TARGETS)

    def curve(self, lines: Floats) -> Trajectory:
        """Return the curve of a trace's improvements."""
        if self.single:
            return Trajectory(lines[:, 0], lines[:, 1], self.maximise)
        times, volumes = growth(lines[:, 0], self._unit(lines[:, 1:]), MARGIN)
        return Trajectory(times, volumes / MARGIN ** len(self.fixed), True)

    def costs(self, values: Floats) -> Floats:
        """Map qualities so that the best of interest is 0, and the worst 1."""
        return np.minimum(self._unit(values[:, None])[:, 0], 1) if self.single else 1 - values

    def elapsed(self, times: Floats, log: bool) -> Floats:
        """Map times so that the start is 0, and the horizon 1."""
        times = np.maximum(times, 0)
        return np.log1p(times) / np.log1p(self.horizon) if log else times / self.horizon

    def _unit(self, points: Floats) -> Floats:
        ideal, span, least = self._mapping
        return np.maximum((points - ideal) / span, least)

    @cached_property
    def _mapping(self) -> tuple[Floats, Floats, Floats]:
        ideal = np.array(self.box.ideal)
        return ideal, self.box.ref - ideal, np.where(self.fixed, 0, -np.inf)


class Extent:
    """The traces seen on one instance, from which the bounds that the user left open are found."""

    def __init__(self, objectives: Sequence[Objective], settings: MetricSettings) -> None:
        self._objectives, self._settings = objectives, settings
        self._maximise = [objective.maximise for objective in objectives]
        self._traces: list[Floats] = []
        self._seen, self._folded = np.empty((0, 1 + len(objectives))), 0
        self._counts = (settings.horizon or 0) % 1 == 0
        self._volumes: dict[Box, list[float]] = {}

    def lines(self, trace: Floats) -> Floats:
        """Return a trace's improvements up to the cut-off."""
        lines, horizon = improvements(trace, self._maximise), self._settings.horizon
        return lines if horizon is None else lines[: np.searchsorted(lines[:, 0], horizon, "right")]

    def add(self, trace: Floats) -> Floats:
        """Take note of a trace, and return its `lines`."""
        if len(lines := self.lines(trace)):
            self._traces.append(lines)
        return lines

    def scale(self, *, targets: bool) -> Scale:
        """Return the scale of all that was added. Finding its `targets` can take a while."""
        settings, objectives = self._settings, self._objectives
        seen = self._extremes()
        values: Sequence[Floats] = [seen[:, 1:]]
        if np.abs(values).max() >= _LEAST_PLACEHOLDER:  # The extremes alone do not show a gap.
            values = [lines[:, 1:] for lines in self._traces]
            values = without_penalties(values, self._maximise, _LEAST_PLACEHOLDER)
        box = box_of(objectives, values)
        worst = [  # An automatic box has a margin, which a scale adds by itself.
            ideal + (ref - ideal) / MARGIN if objective.ref is None else ref
            for objective, ideal, ref in zip(objectives, box.ideal, box.ref, strict=True)
        ]
        fixed = tuple(objective.ideal is not None for objective in objectives)
        horizon = settings.horizon or max(float(seen[1, 0]), 0) or 1.0
        scale = Scale(Box(box.ideal, tuple(worst)), fixed, horizon, self._counts)
        if not targets:
            return scale
        target = self._best(scale) if settings.target is None else settings.target
        floor = (worst[0] if scale.single else 0.0) if settings.floor is None else settings.floor
        return replace(scale, target=target, floor=(min if scale.maximise else max)(floor, target))

    def _extremes(self) -> Floats:
        """Return the least and the greatest of each column, as two rows."""
        if new := self._traces[self._folded :]:
            columns = np.ascontiguousarray(np.concatenate([self._seen, *new]).T)
            self._seen = np.array([columns.min(axis=1), columns.max(axis=1)])
            self._counts = self._counts and bool((columns[0] == np.rint(columns[0])).all())
            self._folded = len(self._traces)
        return self._seen if self._traces else np.zeros((2, self._seen.shape[1]))

    def _best(self, scale: Scale) -> float:
        if scale.single:
            return scale.box.ideal[0]
        volumes = self._volumes.get(scale.box, [])
        volumes += [float(scale.curve(lines).values[-1]) for lines in self._traces[len(volumes) :]]
        self._volumes = {scale.box: volumes}
        return max(volumes, default=1.0)
