"""An archive's methods that tune, and that make further runs."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, Unpack

from msgspec import structs

from frontrace.api.handle import Runner, Running, resources_of, step
from frontrace.api.showing import ShownTuning, ShownValidation, shown
from frontrace.errors import InputError, StrPath
from frontrace.progress import Work
from frontrace.results.comparing import ENOUGH_RUNS, pick_instance
from frontrace.scenarios.scenario import Scenario, TuningSettings
from frontrace.storage.contents import Contents
from frontrace.tuning import extra_runs, starting, validation
from frontrace.tuning.changes import WayOn, go_on
from frontrace.tuning.moving import located


class TuningSteps(Runner):
    @step
    def tune(
        self,
        target: StrPath | Scenario,
        *,
        budget: int | None = None,
        seed: int | None = None,
        method: str | None = None,
        earlier: StrPath | None = None,
        on_change: WayOn | None = None,
        exist_ok: bool = True,
        **options: Unpack[Running],
    ) -> Work[ShownTuning]:
        """Tune a scenario."""
        settings = {"budget": budget, "seed": seed, "method": method}
        if isinstance(target, Scenario):
            scenario = starting.with_settings(target, **settings)
        else:
            scenario = starting.load_scenario(target, budget, seed=seed, method=method)
        resources = self._resources(options)
        if on_change and isinstance(self.location, Path) and self.location.exists():
            go_on(self.location, on_change)
        result = yield from starting.tune(scenario, self.location, resources, earlier)
        return shown(ShownTuning, result)

    @step
    def resume(
        self,
        budget: float | None = None,
        *,
        retry_failed: bool = False,
        on_change: WayOn | None = None,
        **options: Unpack[Running],
    ) -> Work[ShownTuning]:
        """Continue the tuning under its latest choices."""
        resources = self._resources(options)
        if on_change == "set-aside":
            go_on(self.location, on_change)
        with self._editing("accept" if on_change else None):
            work = starting.resume(self.location, resources, budget, retry=retry_failed)
            return shown(ShownTuning, (yield from work))

    @step
    def validate(
        self,
        runs: int | None = None,
        *,
        on_change: Literal["accept"] | None = None,
        **options: Unpack[Running],
    ) -> Work[ShownValidation]:
        """Compare the winner with the baseline, on fresh seeds and any test instances.

        Parameters
        ----------
        runs
            For each side. By default 30, or one on every test instance if there are more.

        Returns
        -------
        Validation
            With `best`, `baseline`, `p_value`, `findings()` and `table()`.

        Raises
        ------
        FrontraceError
            If there is no winner yet, or the target has changed and `on_change` is not "accept".
        """
        resources = self._resources(options)
        with self._editing(on_change):
            work = validation.validate(self.location, resources, runs)
            return shown(ShownValidation, (yield from work))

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
        if not 1 <= runs <= validation.MOST_RUNS:
            raise InputError(f"Cannot top up to {runs} runs. Give 1 to {validation.MOST_RUNS}.")
        contents, resources = self.contents, self._resources(options)
        numbers = list(dict.fromkeys(map(contents.find_configuration, configurations)))
        place = pick_instance(contents, instance)
        return (yield from extra_runs.top_up(self.location, numbers, place, resources, runs))

    @step
    def ablate(self, runs: int | None = None, **options: Unpack[Running]) -> Work[Contents]:
        """Make the runs that `explain("ablation")` needs: by default 10 of each configuration.

        Returns
        -------
        Contents
            The archive with those runs, which are outside the budget.
        """
        from frontrace.explanations.ablation import ablate

        yield from ablate(self.location, self._resources(options), runs)
        return self.contents
