"""An immutable view of an archive, safe to pass between threads."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from math import inf
from pathlib import Path

import numpy as np
from msgspec import structs

from frontrace.arrays import Floats, Integers
from frontrace.attainment import MARGIN
from frontrace.errors import InputError
from frontrace.metric_settings import METRICS_BY_OUTPUT, MetricName, MetricSettings
from frontrace.metrics import improvements
from frontrace.objectives import Objective
from frontrace.preferences import Scoring
from frontrace.runs import find_rows, time_taken
from frontrace.scenarios import Scenario, within
from frontrace.storage.memory import Memory
from frontrace.storage.records import (
    NO_WINNER,
    Configuration,
    Header,
    Purpose,
    Race,
    Run,
    Stage,
    Verdict,
)


@dataclass(frozen=True, eq=False)
class Contents:
    """Everything in an archive and its journal at one moment.

    Attributes
    ----------
    notes
        Sentences about the state of the archive, to show on opening it.
    """

    location: Path | Memory
    header: Header
    instances: tuple[str, ...]
    configurations: tuple[Configuration, ...]
    runs: tuple[Run, ...]
    stages: tuple[Stage, ...]
    races: tuple[Race, ...]
    verdicts: tuple[Verdict, ...]
    notes: tuple[str, ...] = ()

    @property
    def path(self) -> Path:
        """The file, or for an archive in memory, a stand-in that names it in messages."""
        return self.location if isinstance(self.location, Path) else Path(str(self.location))

    @property
    def scenario(self) -> Scenario | None:
        return self.header.scenario

    def require_scenario(self) -> Scenario:
        if self.scenario is None:
            remedy = "Attach one with `frontrace tune SCENARIO -o ARCHIVE`."
            raise InputError.at(self.path, None, f"it has no scenario to run. {remedy}")
        return self.scenario

    @property
    def scoring(self) -> Scoring:
        return self.header.scoring

    @cached_property
    def over_time(self) -> bool:
        """Whether runs are judged by their traces, so that time is the first axis."""
        if self.scenario:
            return self.scenario.target.output == "trace"
        return len(self.header.objectives) == 1 and self.has_traces

    @cached_property
    def has_traces(self) -> bool:
        """Whether runs record their progress, as some that are judged by their fronts do too."""
        declared = self.scenario is not None and self.scenario.target.output == "trace"
        return declared or any(len(run.outcome.trace) for run in self.runs)

    @property
    def metric_names(self) -> tuple[MetricName, ...]:
        """The metrics that can score these runs, the default first."""
        if self.over_time:
            return METRICS_BY_OUTPUT["trace"]
        own = METRICS_BY_OUTPUT["front" if len(self.header.objectives) > 1 else "cost"]
        return own + METRICS_BY_OUTPUT["trace"] * self.has_traces

    def metric(self, scoring: Scoring | None = None) -> MetricSettings:
        """Return the metric in force under a scoring (default: the archive's), with its name."""
        seed = self.scenario.metric if self.scenario else MetricSettings()
        metric = (scoring or self.scoring).metric or seed
        return structs.replace(metric, name=metric.name or self.metric_names[0])

    @cached_property
    def axes(self) -> tuple[Objective, ...]:
        """The columns of `points`. Fewer than two when runs give a plain cost."""
        if not self.over_time:
            return self.header.objectives
        horizon = self.scenario.metric.horizon if self.scenario else None
        time = Objective("time", ideal=0.0, ref=horizon and MARGIN * horizon)
        return (time, *self.header.objectives)

    @cached_property
    def fixed(self) -> dict[int, tuple[Objective, ...]]:
        """The objectives on each instance that has a box of its own, with that box's corners."""
        boxes = self.scenario.boxes if self.scenario else {}
        return {
            number: within(self.header.objectives, boxes[name])
            for number, name in enumerate(self.instances if boxes else ())
            if name in boxes
        }

    def objectives_on(self, instance: int) -> tuple[Objective, ...]:
        return self.fixed.get(instance, self.header.objectives)

    def axes_on(self, instance: int) -> tuple[Objective, ...]:
        return self.axes[: self.over_time] + self.objectives_on(instance)

    def reference_front(self, instance: int) -> Floats | None:
        """Return the front that the scenario gives for an instance, if runs are fronts."""
        box = self.scenario.boxes.get(self.instances[instance]) if self.scenario else None
        return np.array(box.front, float) if box and box.front and not self.over_time else None

    @property
    def maximise(self) -> tuple[bool, ...]:
        return tuple(axis.maximise for axis in self.axes)

    def points(self, run: int) -> Floats:
        """Return a run's feasible front, or its improvements if `over_time`; shape (n, axes)."""
        outcome = self.runs[run].outcome
        if self.over_time:
            return improvements(outcome.feasible_trace, self.maximise[1:])
        return outcome.feasible_front

    def rows(self, run: int) -> Integers:
        """Return the outcome's row behind each of `points`. A feasible single cost is row 0."""
        outcome = self.runs[run].outcome
        if self.over_time:
            return outcome.scored_rows()[find_rows(self.points(run), outcome.feasible_trace)]
        return outcome.scored_rows()

    @cached_property
    def groups(self) -> dict[int, dict[int, list[int]]]:
        """Run numbers by instance, then by configuration.

        The evaluator's calls are left out, and so are stopped runs and uses of the winner.
        """
        groups: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number, run in enumerate(self.runs):
            if run.purpose not in (Purpose.EVALUATOR, Purpose.USE) and not run.outcome.stopped:
                groups[run.instance][run.configuration].append(number)
        return {instance: dict(sorted(groups[instance].items())) for instance in sorted(groups)}

    def evidence(self, runs: int | None = None) -> list[Run]:
        """Return the first runs (default: all), less stopped ones and the winner's uses."""
        finished = (run for run in self.runs[:runs] if not run.outcome.stopped)
        return [run for run in finished if run.purpose is not Purpose.USE]

    @cached_property
    def by_configuration(self) -> dict[int, list[int]]:
        """Run numbers by configuration, for those that have any."""
        runs: dict[int, list[int]] = defaultdict(list)
        for group in self.groups.values():
            for configuration, numbers in group.items():
                runs[configuration] += numbers
        return dict(sorted(runs.items()))

    @cached_property
    def busiest_instance(self) -> int | None:
        """The instance with the most runs. Those that judge a winner must not steer it too."""
        judging = (Purpose.VALIDATION, Purpose.TEST, Purpose.EVALUATOR, Purpose.USE)
        runs = [run for run in self.runs if run.purpose not in judging]
        counts = Counter(run.instance for run in runs)
        feasible = {run.instance for run in runs if run.outcome.feasible}
        return max(self.groups, key=lambda k: (k in feasible, counts[k]), default=None)

    @property
    def elites(self) -> tuple[int, ...]:
        """The elites of the last finished race, best first. A tie leaves none."""
        if self.stages and self.stages[-1].ending.startswith(NO_WINNER):
            return ()
        return next((race.elites for race in reversed(self.races) if race.elites), ())

    @property
    def budget(self) -> float:
        """The total at which the tuning ends."""
        tuning = self.require_scenario().tuning
        return self.stages[-1].budget if self.stages else tuning.time_budget or tuning.budget or 0

    def spent(self, stages: float = inf) -> float:
        """Return the runs, or the seconds of a time budget, used in the first `stages`."""
        tuning = self.require_scenario().tuning
        runs = [r for r in self.runs if 0 <= r.stage < stages and r.purpose is Purpose.TUNING]
        if not tuning.time_budget:
            return len(runs)
        return sum(time_taken(run.outcome, tuning.min_time) for run in runs)

    @property
    def failed_in_tuning(self) -> int:
        return sum(run.outcome.failed for run in self.runs if run.stage >= 0)

    @property
    def is_up_to_date(self) -> bool:
        """Whether the last stage scores by the choices now in force."""
        return bool(self.stages) and self.stages[-1].scoring == self.scoring.in_force()

    def runs_for(self, purpose: Purpose) -> list[Run]:
        """Return the runs made for a purpose; where the evaluator judged one, its call instead."""
        finished = (r for r in self.runs if r.purpose is purpose and not r.outcome.stopped)
        runs = {(r.configuration, r.instance, r.seed): r for r in finished}
        if not self.scenario or not self.scenario.target.evaluator:
            return list(runs.values())
        for run in self.runs:
            key = (run.configuration, run.instance, run.seed)
            if run.purpose is Purpose.EVALUATOR and key in runs and not runs[key].outcome.failed:
                runs[key] = run
        return [run for run in runs.values() if run.purpose is not purpose or run.outcome.failed]

    def values_of(self, configuration: int) -> tuple[int | float | str | None, ...]:
        values = self.configurations[configuration].values
        assert values is not None, "an imported configuration cannot be run"
        return values

    def last_rescored(self, stage: int) -> int:
        """Return the earliest stage whose costs are still comparable with this one's."""
        return max(k for k in range(stage + 1) if self.stages[k].rescored)

    def name(self, configuration: int) -> str:
        return self.configurations[configuration].label or self.configurations[configuration].name

    def find_configuration(self, name: str) -> int:
        """Find one by the user's label, or by the name that it was given at first."""
        names = [c.name for c in self.configurations]
        labels = [c.label or c.name for c in self.configurations]
        return self._find("configuration", names if name in names else labels, name)

    def find_instance(self, name: str) -> int:
        return self._find("instance", list(self.instances), name)

    def _find(self, noun: str, names: list[str], name: str) -> int:
        if name in names:
            return names.index(name)
        nearest = ", ".join(map(repr, get_close_matches(name, names[:5000], n=5, cutoff=0)))
        remedy = f"The nearest are {nearest}." if names else "It has none."
        raise InputError.at(self.path, None, f"no {noun} is named {name!r}. {remedy}")
