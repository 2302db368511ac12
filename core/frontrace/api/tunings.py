"""An archive's methods that tune, and that make further runs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any, Unpack

from msgspec import structs

from frontrace.api.checking import checked
from frontrace.api.handle import (
    Handle,
    Observer,
    Runner,
    Running,
    Workers,
    known_settings,
    resources_of,
    step,
)
from frontrace.api.showing import ShownTuning, shown
from frontrace.editing import with_metric
from frontrace.errors import InputError, StrPath
from frontrace.metrics import describe_metric
from frontrace.progress import Progress, Work
from frontrace.results import ENOUGH_RUNS, pick_instance
from frontrace.running import Binding
from frontrace.scenarios import Scenario, TuningSettings
from frontrace.spaces import Space
from frontrace.storage import Contents
from frontrace.tuning import (
    MOST_RUNS,
    WayOn,
    go_on,
    load_scenario,
    located,
    rebind,
    refuse_other_scenario,
    resume,
    scenario_for,
    top_up,
    tune,
    widened,
    with_settings,
)

Target = Callable[..., object]


class TuningSteps(Runner):
    @step
    def tune(
        self,
        /,
        target: Target | StrPath | Scenario,
        space: Space | None = None,
        *,
        budget: int | None = None,
        seed: int | None = None,
        method: str | None = None,
        earlier: StrPath | Handle | None = None,
        on_change: WayOn | None = None,
        exist_ok: bool = True,
        workers: Workers = None,
        scheduler: str | None = None,
        pause: Event | None = None,
        progress: Observer = None,
        **settings: Any,
    ) -> Work[ShownTuning]:
        """Tune a Python callable over a space, or else a scenario file.

        Any runs and choices in the archive are used. The same call again returns the result,
        after finishing the tuning or extending it to a larger budget. With wider ranges or more
        values, it goes on in that space with all its runs.

        Parameters
        ----------
        target
            `run(parameters, instance, seed)`, which returns a cost, a front or an `Outcome`; or
            the path of a scenario.
        budget, seed, method
            The number of runs, the seed of the whole tuning, and how to search.
        earlier
            An archive of the same target to start from.
        on_change
            What to do if the target or an instance has changed since the archive's runs:
            "set-aside" those runs, or "accept" the change. None refuses.
        exist_ok
            False refuses an archive that holds any tuning.
        workers, scheduler, pause, progress
            See `Archive`. Later calls on this archive keep these workers and this scheduler.
        settings
            The keys of a scenario's `[tuning]`. With a callable, also `instances` and
            `test_instances` (any objects, or a dictionary that names them), `objectives` (names),
            `maximise`, `metric`, `timeout`, `deterministic`, and `measure` ("cpu" or "wall"),
            which makes a run's time its cost.

        Returns
        -------
        TuningResult
            With `best`, `elites`, `runs` and `failed`.

        Raises
        ------
        FrontraceError
            If the archive holds another tuning, or no configuration succeeds.

        Examples
        --------
        >>> from frontrace import Archive, Categorical, Space
        >>> space = Space(fast=Categorical([False, True]))
        >>> Archive().tune(lambda given, instance, seed: 2 - given["fast"], space, budget=60).best
        {'fast': True}
        """
        settings |= {"seed": seed, "method": method}
        scenario, binding = scenario_of(target, space, budget, settings)
        placed: Running = {"workers": workers, "scheduler": scheduler}
        resources = resources_of(placed | {"pause": pause}, binding)
        held = self.contents if self._exists() else None
        if again := bool(held and held.stages and exist_ok):
            _refuse_other_tuning(self.contents, scenario)
        with self._bound(binding):
            self._placed = placed
            if held and on_change:
                self._set_aside(on_change)
                again = again and bool(self.contents.stages)
            with self._editing(on_change if held else None, create=True):
                if again:
                    total = scenario.tuning.time_budget or scenario.tuning.budget or 0
                    total, wider = (
                        max(total, self.contents.budget),
                        widened(self.contents, scenario),
                    )
                    work = resume(self.location, resources, total, wider=wider)
                else:
                    source = earlier.location if isinstance(earlier, Handle) else earlier
                    work = tune(scenario, self.location, resources, source)
                return shown(ShownTuning, (yield from work))

    @step
    def resume(
        self,
        target: Target | None = None,
        space: Space | None = None,
        *,
        budget: float | None = None,
        instances: Any = None,
        test_instances: Any = None,
        metric: str | Mapping[str, Any] | None = None,
        retry_failed: bool = False,
        on_change: WayOn | None = None,
        **options: Unpack[Running],
    ) -> Work[ShownTuning]:
        """Continue the tuning under its latest choices.

        Parameters
        ----------
        target, space, instances, test_instances
            In a new process, the callable again, and whichever of the others hold more than
            plain values. See `bind`.
        budget
            The new total: runs, or seconds for a time budget.
        metric
            The name of another metric, or a dictionary of settings as for `metric`.
        retry_failed
            First make the failed runs again.
        on_change
            As for `tune`.

        Returns
        -------
        TuningResult

        Raises
        ------
        FrontraceError
            If there is no tuning, the budget is below what is spent, or the target has changed.
        """
        contents, binding = self.contents, self.binding
        if any(each is not None for each in (target, space, instances, test_instances)):
            binding = self._rebound(target, space, instances, test_instances)
        changes = {"name": metric} if isinstance(metric, str) else dict(metric or {})
        with_metric(contents, contents.scoring, **known_settings(changes))  # Refuse first.
        with self._bound(binding):
            resources = self._resources(options)
            if aside := self._set_aside(on_change):
                yield Progress("Tuning", notice=f"The old runs are now in {aside}.")
            with self._editing(on_change):
                if changes:
                    described = describe_metric(self._change_metric(changes))
                    yield Progress("Tuning", notice=f"Metric: {described}.")
                work = resume(self.location, resources, budget, retry=retry_failed)
                return shown(ShownTuning, (yield from work))

    @checked
    def bind(
        self,
        target: Target,
        space: Space | None = None,
        *,
        instances: Any = None,
        test_instances: Any = None,
    ) -> None:
        """Give a reopened archive the Python objects that it does not store, and run nothing."""
        self.binding = self._rebound(target, space, instances, test_instances)

    def _rebound(self, target: Target | None, space: Space | None, *instances: Any) -> Binding:
        old = self.binding or Binding()
        new = rebind(self.contents, target or old.run, space, *instances)
        levels = new.levels if space or not self.binding else old.levels
        given = any(each is not None for each in instances)
        objects = (
            {**old.instances, **new.instances} if given else {**new.instances, **old.instances}
        )
        return Binding(new.run, levels, objects)

    @contextmanager
    def _bound(self, binding: Binding | None) -> Iterator[None]:
        """Take a binding for good, unless the block refuses it."""
        before = self.binding, self._placed
        self.binding = binding
        try:
            yield
        except InputError:
            self.binding, self._placed = before
            raise

    def _exists(self) -> bool:
        return not isinstance(self.location, Path) or self.location.exists()

    def _set_aside(self, way: WayOn | None) -> Path | None:
        return go_on(self.location, way, binding=self.binding) if way == "set-aside" else None

    @step
    def top_up(
        self,
        configurations: Sequence[str],
        instance: str | None = None,
        runs: int = ENOUGH_RUNS,
        **options: Unpack[Running],
    ) -> Work[Contents]:
        """Give each named configuration this many runs that played no part in tuning.

        Returns
        -------
        Contents
            The archive with those runs, which are outside the budget.
        """
        if not 1 <= runs <= MOST_RUNS:
            raise InputError(f"Cannot top up to {runs} runs. Give 1 to {MOST_RUNS}.")
        contents, resources = self.contents, self._resources(options)
        numbers = list(dict.fromkeys(map(contents.find_configuration, configurations)))
        place = pick_instance(contents, instance)
        return (yield from top_up(self.location, numbers, place, resources, runs))

    @step
    def ablate(self, runs: int | None = None, **options: Unpack[Running]) -> Work[Contents]:
        """Make the runs that `explain("ablation")` needs: by default 10 of each configuration.

        Returns
        -------
        Contents
            The archive with those runs, which are outside the budget.
        """
        from frontrace.explanations import ablate

        yield from ablate(self.location, self._resources(options), runs)
        return self.contents


def scenario_of(
    target: Target | StrPath | Scenario,
    space: Space | None,
    budget: int | None,
    settings: dict[str, Any],
) -> tuple[Scenario, Binding | None]:
    if callable(target):
        if space is None:
            raise InputError("A function needs a space. Write tune(run, Space(...), budget=...).")
        return scenario_for(target, space, budget=budget, **settings)
    unknown = settings.keys() - TuningSettings.__struct_fields__
    for name in ["space"] if space else unknown:
        raise InputError(f"With a scenario, tune() has no argument {name!r}. Set it in the file.")
    if isinstance(target, Scenario):
        return with_settings(target, budget=budget, **settings), None
    return load_scenario(target, budget, **settings), None


def _refuse_other_tuning(contents: Contents, given: Scenario) -> None:
    old = located(contents)
    if widened(contents, given):
        given = structs.replace(
            given, parameters=old.parameters, level_literals=old.level_literals, initial=old.initial
        )
    if not given.target.callable:
        learnt = {"output": old.target.output, "concurrent": old.target.concurrent}
        if structs.replace(given.target, **learnt) != old.target:
            problem = "it holds a tuning of another target. Resume that, or use a new archive."
            raise InputError.at(contents.path, None, problem)
        old = structs.replace(old, target=structs.replace(old.target, callable="the same"))
    indicators = given.metric.indicators or old.metric.indicators
    if structs.replace(given.metric, indicators=indicators) != old.metric:
        problem = "it holds a tuning with another metric. Use resume(metric=...), or a new archive."
        raise InputError.at(contents.path, None, problem)
    header = structs.replace(contents.header, scenario=old)
    refuse_other_scenario(replace(contents, header=header), given)
