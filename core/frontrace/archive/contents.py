"""An immutable view of an archive, safe to pass between threads."""

from collections import defaultdict
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from frontrace.archive.records import Configuration, Header, Purpose, Race, Run, Stage, Verdict
from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.objectives import Objective
from frontrace.preferences.scoring import Scoring
from frontrace.scenarios.scenario import Scenario

TIME = Objective("time", ideal=0.0)


@dataclass(frozen=True, eq=False)
class Contents:
    """Everything in an archive and its journal at one moment."""

    path: Path
    header: Header
    instances: tuple[str, ...]
    configurations: tuple[Configuration, ...]
    runs: tuple[Run, ...]
    stages: tuple[Stage, ...]
    races: tuple[Race, ...]
    verdicts: tuple[Verdict, ...]

    @property
    def scenario(self) -> Scenario | None:
        return self.header.scenario

    @property
    def scoring(self) -> Scoring:
        return self.header.scoring

    @cached_property
    def over_time(self) -> bool:
        """Whether runs are judged by their traces, so that time is the first axis."""
        if self.scenario:
            return self.scenario.target.output == "trace"
        return len(self.header.objectives) == 1 and any(len(r.outcome.trace) for r in self.runs)

    @property
    def axes(self) -> tuple[Objective, ...]:
        """The columns of `points`. Fewer than two when runs give a plain cost."""
        return (TIME, *self.header.objectives) if self.over_time else self.header.objectives

    @property
    def maximise(self) -> tuple[bool, ...]:
        return tuple(axis.maximise for axis in self.axes)

    def points(self, run: int) -> Floats:
        """Return the front of a run, or its trace if `over_time`; shape (n, axes)."""
        outcome = self.runs[run].outcome
        return outcome.trace if self.over_time else outcome.front

    @cached_property
    def groups(self) -> dict[int, dict[int, list[int]]]:
        """Run numbers by instance, then by configuration, without the evaluator's calls."""
        groups: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number, run in enumerate(self.runs):
            if run.purpose is not Purpose.EVALUATOR:
                groups[run.instance][run.configuration].append(number)
        return {instance: dict(sorted(groups[instance].items())) for instance in sorted(groups)}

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
        """The instance with the most runs."""
        return max(self.groups, key=lambda i: sum(map(len, self.groups[i].values())), default=None)

    @property
    def elites(self) -> tuple[int, ...]:
        """The elites of the last finished race, best first."""
        return next((race.elites for race in reversed(self.races) if race.elites), ())

    def name(self, configuration: int) -> str:
        return self.configurations[configuration].name

    def find_configuration(self, name: str) -> int:
        return self._find("configuration", [c.name for c in self.configurations], name)

    def find_instance(self, name: str) -> int:
        return self._find("instance", list(self.instances), name)

    def _find(self, noun: str, names: list[str], name: str) -> int:
        if name in names:
            return names.index(name)
        nearest = ", ".join(map(repr, get_close_matches(name, names[:5000], n=5, cutoff=0)))
        remedy = f"The nearest are {nearest}." if names else "It has none."
        raise InputError.at(self.path, None, f"no {noun} is named {name!r}. {remedy}")
