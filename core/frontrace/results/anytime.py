"""How some configurations progress over time on one instance: charts and tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import moocore
import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment import Box
from frontrace.errors import InputError
from frontrace.figures import Chart, Curve
from frontrace.metric_settings import MetricSettings
from frontrace.metrics import TRACE_METRICS, Extent, Scale, Trajectory, expected_running_time
from frontrace.preferences import Scoring
from frontrace.quantities import readable
from frontrace.results.captions import box_over_time
from frontrace.results.comparing import describe_fairness, fair_runs
from frontrace.results.curves import quality_name, time_name
from frontrace.results.evidence import TALLY, Tally, numbered
from frontrace.results.winners import labels
from frontrace.storage import Contents

_TIMES = 400
_COLUMNS = 5
# Runs' fronts are added until there are this many points.
_MOST_DOTS = 400
# Quality that spans this factor is shown on a logarithmic axis.
_WIDE = 1e4

Table = tuple[list[str], list[list[str]]]


@dataclass(frozen=True, eq=False)
class Study:
    """The `fair_runs` of some configurations on one instance. A failed run reaches nothing.

    Attributes
    ----------
    labels
        Each configuration's name, with what it was tuned for.
    lines
        Each configuration's runs, as their improvements up to the horizon.
    caveat
        Whether tuning runs are among them.
    """

    contents: Contents
    settings: MetricSettings
    scale: Scale
    labels: dict[int, str]
    lines: dict[int, list[Floats]]
    tallies: dict[int, tuple[int, ...]]
    instance: str
    caveat: str

    @property
    def box(self) -> Box:
        """What the anytime hypervolume is a fraction of: time, then the objectives."""
        return box_over_time(self.scale)

    @cached_property
    def curves(self) -> dict[int, list[Trajectory]]:
        return {c: list(map(self.scale.curve, runs)) for c, runs in self.lines.items()}

    def times(self, log: bool, count: int = _TIMES) -> Floats:
        """Return evenly spaced times that end at the horizon."""
        horizon = self.scale.horizon
        if log:
            starts = (t for runs in self.lines.values() for r in runs for t in r[:2, 0] if t > 0)
            times = np.geomspace(min(starts, default=horizon), horizon, count)
        else:
            times = np.linspace(0, horizon, count + 1)[1:]
        return np.unique(np.ceil(times - 1e-9) if self.scale.counts else times)

    def targets(self, count: int) -> Floats:
        """Return evenly spaced qualities from the floor to the target."""
        ends = self.scale.floor, self.scale.target
        targets: Floats = (np.geomspace if self._is_wide else np.linspace)(*ends, count)
        return targets if ends[0] != ends[1] else targets[:1]

    def quality_chart(self, log: bool) -> Chart:
        """Return each median, with a band from the lower to the upper quartile."""
        times = self.times(log)
        curves = (
            Curve(self.labels[c], times, *self._quantiles(c, times, (0.5, 0.25, 0.75)))
            for c in self.curves
        )
        quality = f"{quality_name(self.contents)}: median, quartiles"
        return Chart(tuple(curves), time_name(self.scale), quality, (log, self._is_wide))

    def ecdf_chart(self, log: bool) -> Chart:
        """Return the fraction of (run, target) pairs that have been met by each time."""
        times, curves = self.times(log), []
        for c in self.curves:
            hits = np.sort(self._hits(c, self.scale.targets), axis=None)
            met = np.searchsorted(hits, times, "right") / len(hits)
            curves.append(Curve(self.labels[c], times, met))
        return Chart(tuple(curves), time_name(self.scale), "Share of targets reached", (log, False))

    def ert_chart(self, log: bool) -> Chart:
        """Return the expected running time against the target. A curve ends where none succeed."""
        targets = np.sort(self.targets(_TIMES))
        curves = tuple(Curve(self.labels[c], targets, self._ert(c, targets)) for c in self.curves)
        target = f"Target ({quality_name(self.contents)})"
        return Chart(curves, target, "Expected running time", (self._is_wide, log))

    def fronts_chart(self, time: float, axes: tuple[int, int] = (0, 1)) -> Chart:
        """Return the first runs' fronts at one moment, on axes that stay put as it moves."""
        objectives, curves = self.contents.header.objectives, []
        maximise = [objective.maximise for objective in objectives]
        for c, runs in self.lines.items():
            points = np.empty((0, len(objectives)))
            for lines in runs:
                if len(points) < _MOST_DOTS and len(found := lines[lines[:, 0] <= time, 1:]):
                    points = np.vstack((points, moocore.filter_dominated(found, maximise=maximise)))
            curves.append(Curve(self.labels[c], points[:, axes[0]], points[:, axes[1]]))
        x, y = ((self.scale.box.ideal[k], self.scale.box.ref[k]) for k in axes)
        names = objectives[axes[0]].name, objectives[axes[1]].name
        return Chart(tuple(curves), *names, marks="dots", view=(x, y))

    def summary(self) -> dict[str, dict[str, float]]:
        """Return each configuration's tally, how many runs reach the target, and every metric."""
        objectives = self.contents.header.objectives
        metrics = {name: make(objectives, self.settings) for name, make in TRACE_METRICS.items()}
        return {
            self.contents.name(c): {
                "runs": len(curves),
                "successes": int(np.isfinite(self._hits(c, np.array([self.scale.target]))).sum()),
                **{
                    n: m.summary([(each, self.scale) for each in curves])
                    for n, m in metrics.items()
                },
                "failed": self.tallies[c][1],
                "timed_out": self.tallies[c][2],
                **dict(zip(["feasible"], self.tallies[c][3:], strict=False)),
            }
            for c, curves in self.curves.items()
        }

    def fixed_budget(self, times: Floats) -> dict[str, list[float]]:
        """Return each configuration's median quality at some times."""
        name = self.contents.name
        return {name(c): self._quantiles(c, times, (0.5,))[0].tolist() for c in self.curves}

    def fixed_target(self, targets: Floats) -> dict[str, list[float]]:
        """Return each configuration's expected running time to some targets."""
        return {self.contents.name(c): self._ert(c, targets).tolist() for c in self.curves}

    def columns(self, log: bool) -> tuple[Floats, Floats]:
        """Return a few times and targets to tabulate."""
        return self.times(log, _COLUMNS), self.targets(_COLUMNS + 1)[-_COLUMNS:]

    @property
    def _is_wide(self) -> bool:
        low, high = sorted((self.scale.floor, self.scale.target))
        return 0 < low < high / _WIDE

    def _quantiles(self, configuration: int, times: Floats, levels: Sequence[float]) -> Floats:
        """Return values that some run has; of two equally near, the worse."""
        values = [curve.at(times) for curve in self.curves[configuration]]
        if self.scale.maximise:
            return np.quantile(values, levels, axis=0, method="lower")
        return np.quantile(values, levels, axis=0, method="higher")

    def _hits(self, configuration: int, targets: Floats) -> Floats:
        return np.array([curve.hits(targets) for curve in self.curves[configuration]])

    def _ert(self, configuration: int, targets: Floats) -> Floats:
        return expected_running_time(self._hits(configuration, targets), self.scale.horizon)


CHARTS = {
    "quality": ("Quality over time", Study.quality_chart),
    "ecdf": ("Targets reached (ECDF)", Study.ecdf_chart),
    "ert": ("ERT against target", Study.ert_chart),
}
TABLES = ("Summary", "Fixed budget", "Fixed target")


def study(
    contents: Contents, configurations: Sequence[int], instance: int, scoring: Scoring | None = None
) -> Study:
    """Study those of the configurations that have run on an instance, on the metric's own scale."""
    if not contents.has_traces:
        problem = 'its runs have no traces. Import logs, or tune with output = "trace".'
        raise InputError.at(contents.path, None, problem)
    settings, group = contents.metric(scoring), contents.groups.get(instance, {})
    extent = Extent(contents.objectives_on(instance), settings)
    lines = {
        r: extent.add(contents.runs[r].outcome.feasible_trace) for c in group for r in group[c]
    }
    runs = {c: fair_runs(contents, group[c]) for c in configurations if c in group}
    shown = {c: [lines[r] for r in own] for c, own in runs.items()}
    tally, caveat = Tally(contents), describe_fairness(contents, instance, runs)
    tallies = {c: tally.of(numbered(contents, own)) for c, own in runs.items()}
    scale, name = extent.scale(targets=True), contents.instances[instance] if group else ""
    return Study(contents, settings, scale, labels(contents, shown), shown, tallies, name, caveat)


def tables(found: Study, times: Floats, targets: Floats) -> dict[str, Table]:
    """Return the tables as people read them, by their titles."""
    titles = ["runs", "successes", *(m.brief for m in TRACE_METRICS.values()), *TALLY[1:]]
    titles += ["feasible"] * any(each[3:] for each in found.tallies.values())
    summary = {name: list(row.values()) for name, row in found.summary().items()}

    def written(value: float) -> str:
        return readable(value).replace("inf", "∞")

    def table(corner: str, columns: Iterable[str], rows: dict[str, list[float]]) -> Table:
        return [corner, *columns], [[name, *map(written, row)] for name, row in rows.items()]

    made = (
        table("configuration", titles, summary),
        table("median quality at time", map(written, times), found.fixed_budget(times)),
        table("ERT to reach", map(written, targets), found.fixed_target(targets)),
    )
    return dict(zip(TABLES, made, strict=True))
