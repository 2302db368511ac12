"""Places on a front at which runs are read: limits on some objectives, and the best in another."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import floor, inf, log10

import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment import signs
from frontrace.metrics import FrontMetric, PreferenceMetric, TraceMetric
from frontrace.objectives import Objective
from frontrace.preferences import Focus
from frontrace.results.asking import out_of_reach
from frontrace.results.evidence import numbered
from frontrace.results.verdicts.sides import Field, Side
from frontrace.storage import Purpose, Run

_MOMENTS = (0.5, 0.25, 0.1, 1.0)
MOST_RUNS = 1000
_STEPS = 15
# How far limits are loosened, in turn, if typical runs stay far from the best points.
_ROOM = (0, 0.1, 0.2, 0.4, 0.8, 1.6)
_JUDGING = (Purpose.VALIDATION, Purpose.TEST)


@dataclass(frozen=True, slots=True)
class Place:
    """The best value of objective `read` among the points within limits on the others.

    Attributes
    ----------
    shares
        Each limit as a share of a typical front's range, from its best end; infinite for none.
    limits
        In their place, limits in minimised units, meant for one instance.
    tightest
        If given, the value is the mean over evenly spaced limits from these to `limits`. Fronts
        are staircases, so that is far less noisy than the value at one limit.
    """

    read: int
    shares: tuple[float, ...]
    limits: tuple[float, ...] | None = None
    tightest: tuple[float, ...] | None = None


class Gauge:
    """Reads a field's runs as fronts. A trace is a front of time and quality."""

    def __init__(self, field: Field) -> None:
        self.field, contents, metric = field, field.contents, field.costs.metric
        self.axes: Sequence[Objective] = contents.axes
        self.over_time = contents.over_time
        plain = (metric.base or metric) if isinstance(metric, FrontMetric) else metric
        self._tracer = plain if self.over_time and isinstance(plain, TraceMetric) else None
        self._plain = FrontMetric(contents.axes, contents.over_time, contents.fixed)
        if self._tracer and len(self.axes) > 2:
            self.axes = self.axes[0], Objective("hypervolume", maximise=True)
        self.signs = signs([axis.maximise for axis in self.axes])
        self._points: dict[Run, Floats] = {}
        self._ranges: dict[int, Floats] = {}

    def points(self, run: Run) -> Floats:
        """Return a run's feasible points, minimised."""
        if run not in self._points:
            points = self._plain.points(run.outcome)
            if self._tracer and len(points):
                curve = self._tracer.curve(run.instance, run.outcome)
                points = np.column_stack((curve.times, curve.values))
            self._points[run] = points.reshape(-1, len(self.axes)) * self.signs
        return self._points[run]

    def range(self, instance: int) -> Floats:
        """Return a typical front's best and worst values, from all sides' runs alike."""
        if instance not in self._ranges:
            runs = (run for side in self.field.sides for run in side.by_instance.get(instance, ()))
            ends = [(p.min(axis=0), p.max(axis=0)) for run in runs if len(p := self.points(run))]
            found = np.median(ends, axis=0) if ends else np.zeros((2, len(self.axes)))
            if ends:  # Fronts of one point have no range of their own.
                whole = np.min(ends, axis=(0, 1)), np.max(ends, axis=(0, 1))
                found = np.where(found[0] < found[1], found, whole)
            if self._tracer:
                found[:, 0] = 0, self._tracer.scale(instance).horizon
            self._ranges[instance] = found
        return self._ranges[instance]

    def limits(self, place: Place, instance: int) -> Floats:
        if place.limits:
            return np.array(place.limits)
        ends = zip(place.shares, *self.range(instance).tolist(), strict=True)
        return np.array([_round(a + s * (b - a), b - a) if s < inf else inf for s, a, b in ends])

    def values(self, place: Place, runs: Sequence[Run]) -> Floats:
        """Return each run's minimised value on one instance; infinity if it misses the limits."""
        limits = self.limits(place, runs[0].instance)
        held = limits < inf
        steps = limits[None, held]
        if place.tightest:
            steps = np.linspace(np.array(place.tightest)[held], limits[held], _STEPS)

        def value(points: Floats) -> float:
            within = (points[:, held] <= steps[:, None]).all(axis=2)
            return float(np.where(within, points[:, place.read], inf).min(1, initial=inf).mean())

        return np.array([value(self.points(run)) for run in runs])

    def place(self, read: int, share: float) -> Place:
        return Place(read, tuple(inf if k == read else share for k in range(len(self.axes))))

    def middle(self) -> Place:
        if self.over_time:
            return self._moment(_MOMENTS[0])
        return self.place(len(self.axes) - 1, 0.5 if len(self.axes) == 2 else 0.7)

    def outposts(self) -> list[Place]:
        """Return the fixed places at which a price is looked for."""
        if self.over_time:
            return [self._moment(share) for share in (1.0, 0.5, 0.1)]
        return [*(self.place(k, inf) for k in range(len(self.axes))), self.middle()]

    def wanted(self, instances: Sequence[int]) -> Place | None:
        """Return the place that was stated, or where the belief's weight lies."""
        metric, scoring = self.field.costs.metric, self.field.contents.scoring.in_force()
        if not isinstance(metric, PreferenceMetric) or self.over_time:
            return None
        home = next((k for k in instances if metric.boxes.has_points(k)), None)
        weights = () if home is None else metric.model.weights(home)
        if not (focus := next((each for _, each in weights if isinstance(each, Focus)), None)):
            return None
        ideal, span = (
            np.multiply(each, self.signs)
            for each in (focus.box.ideal, np.subtract(focus.box.ref, focus.box.ideal))
        )
        lower, centre, upper = np.quantile(
            focus.points, (0.25, 0.5, 0.75), axis=0, weights=focus.masses, method="inverted_cdf"
        )
        said = scoring.statement
        if said and said.limits and (missed := out_of_reach(self.field.contents, metric.boxes)):
            return self.place(min(missed, key=centre.__getitem__), inf)
        if said and said.limits and None in said.limits and [said.instance] == list(instances):
            given = zip(said.limits, self.signs.tolist(), strict=True)
            stated = tuple(inf if value is None else value * sign for value, sign in given)
            free = (k for k, limit in enumerate(stated) if limit == inf)
            return Place(min(free, key=centre.__getitem__), (), stated)
        if focus.is_split():
            return self.place(int(focus.ends().argmax()), inf)
        # The objective that is cared for most is read. The best points are rarely matched in
        # several others at once, so several limits get more room, and no band.
        read = int(centre.argmin())
        more = len(centre) - 2
        shares = np.maximum([upper if more else lower, upper], 0.25) + 0.1 * more
        shares[:, read] = inf
        if instances[1:]:
            return Place(read, tuple(np.where(shares[1] < 1, shares[1].round(1), inf).tolist()))
        for room in _ROOM:
            tightest, limits = (
                tuple(map(_round, (ideal + (row + room) * span).tolist(), span.tolist()))
                for row in shares
            )
            place = Place(read, (), limits, None if tightest == limits else tightest)
            if self._is_reached(place, instances[0]):
                return place
        return None

    def _is_reached(self, place: Place, instance: int) -> bool:
        """Whether most runs of some side, no matter which, meet the limits."""
        groups = (side.by_instance.get(instance, [])[:MOST_RUNS] for side in self.field.sides)
        return any(np.isfinite(self.values(place, runs)).mean() > 0.7 for runs in groups if runs)

    def promising(self, rival: Side) -> Place | None:
        """Return where the winner led a rival most in runs that play no part in the verdict."""
        contents, sides = self.field.contents, (rival, self.field.winner)
        if self.field.imported or not self.field.is_paired(rival):
            return None
        groups = (
            [
                [r for r in numbered(contents, group.get(s.configuration, ())) if _tunes(r)]
                for s in sides
            ]
            for group in contents.groups.values()
        )
        if not (pairs := [pair for pair in groups if all(pair)]):
            return None
        old, new = (
            Side(side.configuration, "", [run for pair in pairs for run in pair[k]])
            for k, side in enumerate(sides)
        )
        earlier = Gauge(Field(contents, new, (old,), self.field.costs))

        def lead(place: Place) -> float:
            gaps = []
            for pair in pairs:
                before, after = (typical(earlier.values(place, runs)) for runs in pair)
                width = np.ptp(earlier.range(pair[0][0].instance)[:, place.read]) or 1.0
                gaps.append((before - after) / width if max(before, after) < inf else 0.0)
            return float(np.median(gaps))

        if self.over_time:
            return max(map(self._moment, _MOMENTS), key=lead)
        shares = self.middle().shares[0], inf
        reads = reversed(range(len(self.axes)))
        return max((self.place(k, share) for k in reads for share in shares), key=lead)

    def _moment(self, share: float) -> Place:
        return Place(1, (share if share < 1 else inf, *[inf] * (len(self.axes) - 1)))


def typical(values: Floats) -> float:
    """Return the least value that half of the runs attain, as on the median attainment surface."""
    return float(np.sort(values)[(len(values) - 1) // 2])


def _tunes(run: Run) -> bool:
    return run.purpose not in _JUDGING


def _round(value: float, width: float) -> float:
    """Round a limit to a hundredth or so of a range, so that a sentence can give it exactly."""
    return round(value, 1 - floor(log10(width))) if 0 < width < inf else value
