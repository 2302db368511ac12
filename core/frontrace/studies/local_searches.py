"""The local search on an example's instances, measured in fixed boxes (Blot 2018)."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

import frontrace
from frontrace.arrays import Floats
from frontrace.attainment import Box
from frontrace.configurators import Entry, Problem
from frontrace.metrics import Criteria, ReportedCost, spread
from frontrace.objectives import Objective
from frontrace.preferences import hypervolume
from frontrace.runs import Outcome
from frontrace.scenarios import TuningSettings
from frontrace.spaces import Space, Values
from frontrace.studies.direct import elites_by_race, mapper
from frontrace.studies.lab import Configuration, Lab, setting

_UNIT_AXES = (Objective("first", ideal=0, ref=1), Objective("second", ideal=0, ref=1))
_UNIT_BOX = Box((0, 0), (1, 1))
_WIDENING = 0.1
_PILOTS = [
    {"selectStrat": select, "explorStrat": explore, "perturbStrat": "restart"}
    for select in ("all", "rand", "newest", "oldest")
    for explore in ("all", "all_imp", "imp", "imp_ndom", "ndom")
]


@dataclass(frozen=True, slots=True)
class Bench:
    """A target, and its instances' boxes: their pilot runs' extremes, widened by a tenth."""

    lab: Lab
    scenario: Path
    function: str
    evaluations: int
    training: list[str]
    testing: list[str]
    boxes: Mapping[str, Box]

    @classmethod
    def of(cls, lab: Lab, example: str, evaluations: int | None = None) -> "Bench":
        scenario = frontrace.write_example(example, lab.folder / example)
        target = setting(scenario, "target")
        length = evaluations or target["options"]["evaluations"]
        training, testing = setting(scenario, "instances"), setting(scenario, "test_instances")
        pilot = resolve_name(target["function"].removesuffix("_schedule"))

        def corners(name: str) -> Any:
            instance = str(scenario.parent / name)
            runs = (pilot(each, instance, k, evaluations=length) for k, each in enumerate(_PILOTS))
            points = np.vstack([run.front for run in runs])
            margin = _WIDENING * np.ptp(points, axis=0)
            return (points.min(axis=0) - margin).tolist(), (points.max(axis=0) + margin).tolist()

        found = lab.once(f"{example}-boxes", lambda _: {k: corners(k) for k in training + testing})
        boxes = {name: Box(*each) for name, each in found.items()}
        return cls(lab, scenario, target["function"], length, training, testing, boxes)

    def space(self, file: str) -> Space:
        return frontrace.read_parameters(self.scenario.with_name(file))

    def front(self, configuration: Configuration, instance: str, seed: int) -> Floats:
        """Return a run's front, with its box as the unit square."""
        path, run = str(self.scenario.parent / instance), resolve_name(self.function)
        outcome = run(configuration, path, seed, evaluations=self.evaluations)
        return self.boxes[instance].to_unit(outcome.front)

    def tune(
        self, space: Space, settings: TuningSettings, weights: tuple[float, float] | None = None
    ) -> list[tuple[Values, ...]]:
        """Return each race's elites, by 1 − hypervolume and spread, or by their weighted sum."""

        def run(values: Values, entry: Entry) -> Outcome:
            front = self.front(space.as_dict(values), self.training[entry.instance], entry.seed)
            if weights:
                return Outcome(cost=float(np.dot(weights, _indicators(front))))
            return Outcome(front=front, cost=0.0)

        problem = Problem(
            space=space,
            settings=settings,
            metric=ReportedCost(),
            instances=tuple(range(len(self.training))),
            criteria=Criteria(("hypervolume", "spread"), ReportedCost(), _UNIT_AXES),
        )
        return elites_by_race(problem, run, self.lab.workers)

    def means(
        self, configuration: Configuration, instances: list[str], seeds: range
    ) -> list[float]:
        """Return the means of 1 − hypervolume and of the spread."""
        with mapper(self.lab.workers) as each:
            fronts = each(lambda run: self.front(configuration, *run), product(instances, seeds))
            return list(map(float, np.mean(list(map(_indicators, fronts)), axis=0)))


def _indicators(front: Floats) -> tuple[float, float]:
    return 1 - hypervolume(front, _UNIT_BOX), spread(front)
