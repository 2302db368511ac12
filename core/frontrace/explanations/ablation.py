"""Ablation: from the baseline to the winner, one parameter at a time (Fawcett and Hoos 2016).

The path follows from the stored runs alone, so it is not saved, and interrupted work resumes.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import fmean

from frontrace.configurators import Entry
from frontrace.errors import InputError
from frontrace.metrics import Gain, paired_gain
from frontrace.progress import Work
from frontrace.results import costs_of, first_tried, fresh_entries, rivals, tally, without_repeats
from frontrace.running import Calls, Resources
from frontrace.spaces import Space, Value, Values
from frontrace.storage import Contents, Location, Purpose, Run, edit_archive
from frontrace.tuning import MOST_RUNS, open_driver, run_missing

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
        The mean over its runs, failures and time-outs included.
    """

    configuration: str
    changes: dict[str, tuple[Value, Value]]
    cost: float
    failed: int
    timed_out: int


@dataclass(frozen=True, slots=True)
class Ablation:
    """The baseline, then each step up to the winner. All made the same `runs` runs.

    `gain` is that of the whole path, and `failure_cost` what a failed run was counted as.
    """

    steps: tuple[Step, ...]
    runs: int
    gain: Gain
    failure_cost: float
    instances: tuple[str, ...]


def ablate(path: Location, resources: Resources, runs: int | None = None) -> Work[Ablation]:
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
    baseline = next(iter(rivals(contents).values()))
    if contents.configurations[baseline].values is None:
        baseline = first_tried(contents)
    return baseline, contents.elites[0]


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
        calls = Calls(contents.require_scenario())
        self._space = calls.space
        self.source, self._target = (contents.values_of(end) for end in ends(contents))
        # The scale is that at the end of the tuning, so that ablation's own runs cannot move it.
        tuned = {number: run.instance for number, run in enumerate(contents.runs) if run.stage >= 0}
        self._costs = costs_of(contents, runs=max(tuned) + 1)
        self._instances = list(dict.fromkeys(tuned.values()))
        self._runs: dict[tuple[int, int, int], tuple[Run, float]] = {}
        self._switches: dict[Values, dict[int, Values]] = {}
        self.read(contents)

    def read(self, contents: Contents) -> None:
        self._contents = contents
        self._numbers = {each.values: k for k, each in enumerate(contents.configurations)}
        for run in contents.runs_for(Purpose.ABLATION):
            key = (run.configuration, run.instance, run.seed)
            if key not in self._runs and run.instance in self._instances:
                self._runs[key] = run, self._costs.cost(run.instance, run.outcome, run.bound)

    def entries(self, count: int) -> list[Entry]:
        stages = len(self._contents.stages)
        return fresh_entries(self._contents, sorted(self._instances), count, 3, stages)

    def has(self, values: Values, entries: Sequence[Entry]) -> bool:
        number = self._numbers.get(values, -1)
        return all((number, *entry) in self._runs for entry in entries)

    def walk(self, entries: Sequence[Entry]) -> Ablation | list[Values]:
        """Return the path, or the configurations that must run before it can go on."""
        current = self.source
        if missing := [v for v in (current, self._target) if not self.has(v, entries)]:
            return missing
        steps = [self._step(current, current, entries)]
        losses: dict[int, float] = {}
        while current != self._target:
            options = self._options(current, losses) if len(steps) < _MOST_STEPS else {}
            if missing := [v for v in options.values() if not self.has(v, entries)]:
                return missing
            tried = {k: self._step(current, values, entries, k) for k, values in options.items()}
            for k, step in tried.items():
                losses[k] = step.cost - steps[-1].cost
            best = min(options, key=losses.__getitem__, default=-1)
            steps.append(tried.get(best) or self._step(current, self._target, entries))
            current = options.get(best, self._target)
        old, new = (self._made(end, entries) for end in (self.source, self._target))
        before, after = without_repeats(list(old), list(new))
        gain = paired_gain([old[run] for run in before], [new[run] for run in after])
        names = dict.fromkeys(self._contents.instances[run.instance] for run in new)
        return Ablation(tuple(steps), len(entries), gain, self._costs.failure, tuple(names))

    def _made(self, values: Values, entries: Sequence[Entry]) -> dict[Run, float]:
        """Return a configuration's runs, with their costs."""
        return dict(self._runs[self._numbers[values], *entry] for entry in entries)

    def _options(self, current: Values, losses: dict[int, float]) -> dict[int, Values]:
        """Return the switches not tried before, and those that did best when last tried."""
        if current not in self._switches:
            self._switches[current] = switches(self._space, current, self._target)
        options = self._switches[current]
        retried = sorted((k for k in options if k in losses), key=losses.__getitem__)
        return {k: v for k, v in options.items() if k not in retried[_MOST_RETRIED:]}

    def _step(self, old: Values, new: Values, entries: Sequence[Entry], lead: int = -1) -> Step:
        made = self._made(new, entries)
        changed = sorted((k for k in range(len(old)) if old[k] != new[k]), key=lambda k: k != lead)
        return Step(
            self._contents.name(self._numbers[new]),
            {self._space.names[k]: (old[k], new[k]) for k in changed},
            fmean(made.values()),
            *tally(self._contents, list(made))[1:],
        )
