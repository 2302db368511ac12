"""An archive's methods that judge configurations on fresh runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Unpack

from frontrace.api.handle import Observer, Running, Workers, resources_of, step
from frontrace.api.showing import ShownRivals, ShownValidation, shown
from frontrace.api.tunings import Target, TuningSteps, scenario_of
from frontrace.errors import InputError, StrPath
from frontrace.progress import Progress, Work
from frontrace.running import Binding
from frontrace.scenarios import Scenario, read_named_configurations
from frontrace.spaces import Space, Values
from frontrace.tuning import prepare, validate, validate_against


class ValidationSteps(TuningSteps):
    @step
    def attach(
        self,
        /,
        target: Target | StrPath | Scenario,
        space: Space | None = None,
        *,
        workers: Workers = None,
        scheduler: str | None = None,
        progress: Observer = None,
        **settings: Any,
    ) -> Work[None]:
        """Give the archive a target without tuning it, so that `validate(against=...)` can run it.

        The arguments are those of `tune`, but no budget is needed.
        """
        scenario, binding = scenario_of(target, space, settings.pop("budget", None), settings)
        placed: Running = {"workers": workers, "scheduler": scheduler}
        with self._bound(binding), self._editing(None, create=True):
            self._placed = placed
            yield from prepare(scenario, self.location, resources_of(placed, binding))

    @step
    def validate(
        self,
        runs: int | None = None,
        *,
        against: StrPath | Mapping[str, Mapping[str, Any]] | None = None,
        on_change: Literal["accept"] | None = None,
        **options: Unpack[Running],
    ) -> Work[ShownValidation | ShownRivals]:
        """Compare the winner with the baseline, on fresh seeds and any test instances.

        Parameters
        ----------
        runs
            For each side. By default 30, or one on every test instance if there are more.
        against
            Further configurations to run on the same instances and seeds: {name: parameters}, or
            a file of them with a `name` column. After `attach`, these need no winner.

        Returns
        -------
        Validation or RivalComparison
            With `best`, `baseline`, `p_value`, `findings()` and `table()`. With `against`, the
            latter, which has `sides`, `rivals`, `tests`, `findings()`, `table()` and `plot()`.

        Raises
        ------
        FrontraceError
            If there is no winner yet, or the target has changed and `on_change` is not "accept".

        Examples
        --------
        >>> from frontrace import Archive, Integer, Space
        >>> archive = Archive()
        >>> archive.attach(lambda given, instance, seed: given["n"], Space(n=Integer(1, 5)))
        >>> [side.cost for side in archive.validate(against={"a": {"n": 4}, "b": {"n": 2}}).sides]
        [2.0, 4.0]
        """
        resources = self._resources(options)
        if against is None:
            with self._editing(on_change):
                work = validate(self.location, resources, runs)
                return shown(ShownValidation, (yield from work))
        scenario = self.contents.require_scenario()
        if isinstance(against, Mapping):
            named = _values(against, scenario.space, self.binding or Binding.stored_in(scenario))
        else:
            named, notes = read_named_configurations(Path(against), scenario.space)
            yield from (Progress("Validating", notice=note) for note in notes)
        with self._editing(on_change):
            found = yield from validate_against(self.location, resources, named, runs)
        return shown(ShownRivals, found)


def _values(
    against: Mapping[str, Mapping[str, Any]], space: Space, binding: Binding
) -> dict[str, Values]:
    def stored(parameter: str, value: Any) -> Any:
        levels = binding.levels.get(parameter, {}).items()
        same = [text for text, level in levels if level is value]
        equal = (text for text, level in levels if type(level) is type(value) and level == value)
        return same[0] if same else next(equal, value)

    named = {}
    for name, given in against.items():
        if not name.strip():
            raise InputError("A rival has no name. Give it one.")
        try:
            named[name] = space.values_of({k: stored(k, v) for k, v in given.items()}, prune=True)
        except InputError as error:
            raise InputError(f"The rival {name!r} cannot be run: {error}") from None
    return named
