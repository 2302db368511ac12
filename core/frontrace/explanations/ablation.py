"""Ablation: from the baseline to the winner, one parameter at a time (Fawcett and Hoos 2016).

The path follows from the stored runs alone, so it is not saved, and interrupted work resumes.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import fmean

from msgspec import structs

from frontrace.archive.archive import StrPath, edit_archive
from frontrace.archive.contents import Contents
from frontrace.archive.records import Purpose
from frontrace.configurators.protocol import Entry
from frontrace.errors import InputError
from frontrace.preferences.scoring import Scoring
from frontrace.spaces.parameter import Value
from frontrace.spaces.space import Space, Values
from frontrace.workflows.calls import Calls, scenario_of
from frontrace.workflows.driver import open_driver
from frontrace.workflows.extra_runs import fresh_entries, run_missing
from frontrace.workflows.progress import Work
from frontrace.workflows.resources import Resources
from frontrace.workflows.scoring import metric_of, scored_runs
from frontrace.workflows.stages import values_of
from frontrace.workflows.validation import MOST_RUNS, baseline_and_winner

DEFAULT_RUNS = 10
# These keep the runs linear in the number of parameters, rather than quadratic.
_MOST_RETRIED = 8
_MOST_STEPS = 12


@dataclass(frozen=True, slots=True)
class Step:
    """One configuration on the path.

    Attributes
    ----------
    changes
        {parameter: (before, after)}, led by the one that was switched. Empty for the baseline.
    cost
        The mean over its successful runs, if there are any.
    """

    configuration: str
    changes: dict[str, tuple[Value, Value]]
    cost: float | None
    failed: int


@dataclass(frozen=True, slots=True)
class Ablation:
    """The baseline, then each step up to the winner. All made the same `runs` runs."""

    steps: tuple[Step, ...]
    runs: int


def ablate(path: StrPath, resources: Resources, runs: int | None = None) -> Work[Ablation]:
    """Make the runs that the path still needs: this many for each configuration tried."""
    if runs is not None and not 1 <= runs <= MOST_RUNS:
        raise InputError(f"Cannot ablate with {runs} runs. Give 1 to {MOST_RUNS}.")
    with edit_archive(path) as archive:
        if not archive.contents.elites:
            raise InputError.at(path, None, "it has no winner yet. Tune, or resume, first.")
        with open_driver(archive, resources) as driver:
            driver.instances(driver.calls.training)
            walker = _Walker(archive.contents)
            entries = walker.entries(runs or DEFAULT_RUNS)
            while isinstance(found := walker.walk(entries), list):
                numbers = [driver.configuration(values) for values in found]
                yield from run_missing(driver, numbers, entries, Purpose.ABLATION, "Ablation")
                walker.read(archive.contents)
    return found


def stored_ablation(contents: Contents) -> Ablation | None:
    """Return the current winner's ablation, with as many runs as are stored for the whole path."""
    held = sum(run.purpose is Purpose.ABLATION for run in contents.runs)
    if not held or not contents.elites:
        return None
    walker = _Walker(contents)
    entries = [entry for entry in walker.entries(held) if walker.has(walker.source, [entry])]
    for count in range(len(entries), 0, -1):
        if isinstance(found := walker.walk(entries[:count]), Ablation):
            return found
    return None


def ends(contents: Contents) -> tuple[int, int]:
    """Return the baseline and the winner. An imported side has no values, and is passed over."""
    baseline, winner = baseline_and_winner(contents)
    if contents.configurations[baseline].values is None:
        header = structs.replace(contents.header, scoring=Scoring())
        return baseline_and_winner(replace(contents, header=header))
    return baseline, winner


def switches(space: Space, current: Values, target: Values) -> dict[int, Values]:
    """Return the valid results of giving one parameter its target value, by that parameter.

    Parameters that this activates take their target values too.
    """
    base = space.as_dict(tuple(t if c is None else c for c, t in zip(current, target, strict=True)))
    found = {}
    for k, (old, new) in enumerate(zip(current, target, strict=True)):
        if old != new and None not in (old, new):
            with suppress(InputError):
                found[k] = space.values_of(base | {space.names[k]: new}, prune=True)
    return found


class _Walker:
    """Follows the path through stored runs."""

    def __init__(self, contents: Contents) -> None:
        calls = Calls(scenario_of(contents))
        self._space = calls.space
        self.source, self._target = (values_of(contents, end) for end in ends(contents))
        # The scale is that at the end of the tuning, so that ablation's own runs cannot move it.
        tuned = {number: run.instance for number, run in enumerate(contents.runs) if run.stage >= 0}
        self._metric = metric_of(contents, runs=max(tuned) + 1)
        self._instances = list(dict.fromkeys(tuned.values()))
        self._costs: dict[tuple[int, int, int], float | None] = {}
        self._switches: dict[Values, dict[int, Values]] = {}
        self.read(contents)

    def read(self, contents: Contents) -> None:
        self._contents = contents
        self._numbers = {each.values: k for k, each in enumerate(contents.configurations)}
        for run in scored_runs(contents, Purpose.ABLATION):
            key = (run.configuration, run.instance, run.seed)
            if key not in self._costs and run.instance in self._instances:
                failed = run.outcome.failed
                self._costs[key] = None if failed else self._metric.cost(run.instance, run.outcome)

    def entries(self, count: int) -> list[Entry]:
        stages = len(self._contents.stages)
        return fresh_entries(self._contents, sorted(self._instances), count, 3, stages)

    def has(self, values: Values, entries: Sequence[Entry]) -> bool:
        number = self._numbers.get(values, -1)
        return all((number, *entry) in self._costs for entry in entries)

    def walk(self, entries: Sequence[Entry]) -> Ablation | list[Values]:
        """Return the path, or the configurations that must run before it can go on."""
        current = self.source
        if missing := [v for v in (current, self._target) if not self.has(v, entries)]:
            return missing
        steps = [self._step(current, current, entries)]
        losses: dict[int, tuple[float, float]] = {}
        while current != self._target:
            options = self._options(current, losses) if len(steps) < _MOST_STEPS else {}
            if missing := [v for v in options.values() if not self.has(v, entries)]:
                return missing
            tried = {k: self._step(current, values, entries, k) for k, values in options.items()}
            for k, step in tried.items():
                losses[k] = step.failed - steps[-1].failed, (step.cost or 0) - (steps[-1].cost or 0)
            best = min(options, key=losses.__getitem__, default=-1)
            steps.append(tried.get(best) or self._step(current, self._target, entries))
            current = options.get(best, self._target)
        return Ablation(tuple(steps), len(entries))

    def _options(
        self, current: Values, losses: dict[int, tuple[float, float]]
    ) -> dict[int, Values]:
        """Return the switches not tried before, and those that did best when last tried."""
        if current not in self._switches:
            self._switches[current] = switches(self._space, current, self._target)
        options = self._switches[current]
        retried = sorted((k for k in options if k in losses), key=losses.__getitem__)
        return {k: v for k, v in options.items() if k not in retried[_MOST_RETRIED:]}

    def _step(self, old: Values, new: Values, entries: Sequence[Entry], lead: int = -1) -> Step:
        number = self._numbers[new]
        costs = [cost for entry in entries if (cost := self._costs[number, *entry]) is not None]
        changed = sorted((k for k in range(len(old)) if old[k] != new[k]), key=lambda k: k != lead)
        return Step(
            self._contents.name(number),
            {self._space.names[k]: (old[k], new[k]) for k in changed},
            fmean(costs) if costs else None,
            len(entries) - len(costs),
        )
