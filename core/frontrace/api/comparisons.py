"""An archive's methods that compare configurations."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Unpack

import numpy as np

from frontrace.api.checking import checked
from frontrace.api.handle import Handle, Running, known_settings, step
from frontrace.api.questions import QuestionSteps
from frontrace.api.showing import ShownComparison, figure_of, shown
from frontrace.arrays import Floats
from frontrace.attainment import Corner, Pair
from frontrace.editing import with_metric
from frontrace.errors import InputError
from frontrace.figures import Chart
from frontrace.metric_settings import MetricSettings
from frontrace.preferences import box_of
from frontrace.progress import Progress, Work
from frontrace.results import (
    CHARTS,
    TABLES,
    Study,
    compare_named,
    indicator_table,
    notable,
    pairs,
    pick_instance,
    rank_table,
    require_fronts,
    study,
    trusted_configurations,
    weight_map,
)
from frontrace.storage import Contents
from frontrace.table import Table

AnytimePlot = Literal["quality", "ecdf", "ert", "fronts"]


class ComparisonSteps(QuestionSteps):
    @step
    def pairs(
        self,
        instance: str | None = None,
        *,
        ideal: Corner = None,
        ref: Corner = None,
        top_up: bool = False,
        **options: Unpack[Running],
    ) -> Work[list[Pair]]:
        """Rank the pairs of configurations by how much they trade off.

        Parameters
        ----------
        ideal, ref
            The best and the worst values of interest.
        top_up
            First add runs to those that seem to differ most, and rank only those.

        Returns
        -------
        list of Pair
            Best first, each with `left`, `right` and `value`.
        """
        contents, among, observe = self.contents, None, options.pop("progress", None)
        number = pick_instance(contents, instance)
        if top_up or ideal or ref:
            require_fronts(contents)
            runs = (run for group in contents.groups.get(number, {}).values() for run in group)
            fronts = list(map(contents.points, runs))
            box = box_of(contents.axes_on(number), fronts, ideal, ref)  # Refuse first.
            units = [box.to_unit(front) for front in fronts if len(front) and (ideal or ref)]
            if units and not any((each < 1).all(axis=1).any() for each in units):
                raise InputError("Every point lies beyond ref. Give the worst values of interest.")
            if units and (np.concatenate(units) <= 0).all(axis=0).any():
                raise InputError("Every point reaches the ideal. Give the best values of interest.")
        if top_up:
            contents = yield from self.shortlist(instance, **options)
            among = trusted_configurations(contents, number)

        def count(done: int, total: int) -> None:
            if observe:
                observe(Progress("Ranking", done, total, "pairs"))

        return pairs(contents, number, among=among, ideal=ideal, ref=ref, progress=count)


class Comparing(Handle):
    @checked
    def compare(self, left: str, right: str, instance: str | None = None) -> ShownComparison:
        """Compare two configurations; by default, on the instance where they have most runs.

        Returns
        -------
        Compared
            With `difference`, `extremes`, `noise` (`p_value`, `critical`) and `plot()`.

        Raises
        ------
        FrontraceError
            If a name is unknown, the two share no instance, or runs give only a cost.

        Examples
        --------
        >>> from frontrace import Archive
        >>> archive = Archive()
        >>> _ = archive.add_runs({"a": [[[1, 3]]], "b": [[[3, 1]]]})
        >>> archive.compare("a", "b").extremes
        (-1.0, 1.0)
        """
        return shown(ShownComparison, compare_named(self.contents, left, right, instance))

    @checked
    def fronts(self, instance: str | None = None) -> dict[str, list[Floats]]:
        """Return {configuration: a front for each run}; by default, on the busiest instance."""
        contents = self.contents
        group = contents.groups.get(pick_instance(contents, instance), {})
        return {
            contents.name(c): [contents.points(run).copy() for run in runs]
            for c, runs in group.items()
        }

    @checked
    def indicators(self, instance: str | None = None) -> Table:
        """Return each configuration's hypervolume, IGD+ and epsilon, with their deviations."""
        contents = self.contents
        return indicator_table(contents, pick_instance(contents, instance)).table()

    @checked
    def plot_indicator(
        self,
        indicator: Literal["hypervolume", "igd+", "epsilon"] = "hypervolume",
        instance: str | None = None,
        *,
        greys: bool = False,
    ) -> Any:
        """Return a matplotlib figure with a box for each of the leading configurations."""
        contents = self.contents
        found = indicator_table(contents, pick_instance(contents, instance))
        return figure_of(found.plot(indicator), greys)

    @checked
    def plot_weights(self, instance: str | None = None, *, greys: bool = False) -> Any:
        """Return a matplotlib figure of where the choices in force put their weight."""
        return figure_of(weights_of(self.contents, instance), greys)

    @checked
    def ranks(self, configurations: Sequence[str] = (), indicator: str | None = None) -> Table:
        """Rank configurations: 1 plus the number that are significantly better.

        Parameters
        ----------
        configurations
            By default a tuning's leaders, or else all.
        indicator
            "hypervolume", "spread", "time" or an objective. By default, the score or cost.
        """
        contents = self.contents
        named = [contents.find_configuration(name) for name in configurations]
        return rank_table(contents, named, indicator).table()

    @checked
    def metric(
        self, name: str | None = None, *, reset: bool = False, **settings: Any
    ) -> MetricSettings:
        """Return the metric in force, after any change. Stored runs are rescored, never repeated.

        Parameters
        ----------
        name
            "anytime", "final", "ert", "auc" or "hypervolume".
        reset
            First go back to the scenario's metric.
        settings
            Those of a scenario's `[metric]`, such as `horizon` and `target`. None is automatic.

        Raises
        ------
        FrontraceError
            If the runs cannot be scored that way.
        """
        return self._change_metric(settings | ({"name": name} if name else {}), reset)

    @checked
    def anytime(
        self,
        configurations: Sequence[str] = (),
        instance: str | None = None,
        *,
        times: Sequence[float] | None = None,
        targets: Sequence[float] | None = None,
        log: bool = False,
        **metric: Any,
    ) -> dict[str, Table]:
        """Tabulate quality over time.

        Parameters
        ----------
        configurations
            By default, the initial configuration and each metric's winner.
        times, targets
            The columns of the fixed-budget and the fixed-target table.
        metric
            Settings as for `metric`, which are not saved.

        Returns
        -------
        dict
            The tables "Summary", "Fixed budget" and "Fixed target".

        Raises
        ------
        FrontraceError
            If the runs have no traces.
        """
        found = progress_of(self.contents, configurations, instance, metric)[0]
        usual_times, usual_targets = found.columns(log)
        when, what = np.array(times or usual_times), np.array(targets or usual_targets)
        summary = found.summary()
        parts: tuple[tuple[Iterable[str], Mapping[str, Iterable[float]]], ...] = (
            (next(iter(summary.values()), ()), {n: row.values() for n, row in summary.items()}),
            ([f"{time:g}" for time in when], found.fixed_budget(when)),
            ([f"{target:g}" for target in what], found.fixed_target(what)),
        )
        return {
            title: Table(("configuration", *columns), [(n, *row) for n, row in rows.items()], title)
            for title, (columns, rows) in zip(TABLES, parts, strict=True)
        }

    @checked
    def plot_anytime(
        self,
        kind: AnytimePlot = "quality",
        configurations: Sequence[str] = (),
        instance: str | None = None,
        *,
        log: bool = False,
        at: float | None = None,
        greys: bool = False,
        **metric: Any,
    ) -> Any:
        """Return a matplotlib figure of progress over time. `at` is the moment of "fronts"."""
        found = progress_of(self.contents, configurations, instance, metric)[0]
        return figure_of(chart_of(found, kind, log, at), greys)


def progress_of(
    contents: Contents, names: Sequence[str], instance: str | None, metric: dict[str, Any]
) -> tuple[Study, list[int]]:
    """Return how configurations progress, and their numbers, whether or not they have run."""
    scoring = with_metric(contents, contents.scoring, **known_settings(metric))
    place = pick_instance(contents, instance)
    named = list(dict.fromkeys(map(contents.find_configuration, names)))
    numbers = named or notable(contents, place)
    return study(contents, numbers, place, scoring), numbers


def chart_of(found: Study, kind: AnytimePlot, log: bool, at: float | None) -> Chart:
    if kind != "fronts":
        return CHARTS[kind][1](found, log)
    if found.scale.single:
        raise InputError.at(found.contents.path, None, "one objective has no fronts. Omit --kind.")
    return found.fronts_chart(found.scale.horizon if at is None else at)


def weights_of(contents: Contents, instance: str | None) -> Any:
    picture = weight_map(contents, contents.scoring, pick_instance(contents, instance))
    if picture is None:
        raise InputError.at(contents.path, None, "no choice is switched on, so there is no map.")
    return picture
