"""Racing the genetic algorithm as Ye et al. (2022) did: an experiment is ten runs."""

from dataclasses import dataclass, field
from zlib import crc32

import numpy as np

import frontrace
from frontrace.algorithms import PROBLEMS, hitting_times
from frontrace.arrays import Floats
from frontrace.configurators import Entry, Problem
from frontrace.metrics import ReportedCost, expected_running_time
from frontrace.runs import Outcome
from frontrace.scenarios import EliteRule, TuningSettings
from frontrace.spaces import Space, Values
from frontrace.studies.direct import elites_by_race
from frontrace.studies.lab import Configuration, Lab

# The study's targets for 100 bits, in the order of the problems.
_TARGETS = (100, 100, 5050, 50, 90, 33, 100, 51, 100, 100, 50, 90, 33, 7, 51, 100, 100)
_TARGETS_AFTER = (4.215852, 98, 180, 260, 42, 9, 17.196, -0.2965711)
TARGETS = dict(zip(PROBLEMS, _TARGETS + _TARGETS_AFTER, strict=True))
FLOORS = {"mis": -19_500, "nqueens": -3_950_000, "nklandscapes": -1}
FULL_RUN, JUDGED_RUNS = 50_000, 500
_RUNS, _LEVELS = 10, 100


def ga_space(lab: Lab) -> Space:
    scenario = frontrace.write_example("ga-ert", lab.folder / "ga-ert")
    return frontrace.read_parameters(scenario.with_name("parameters.txt"))


@dataclass(frozen=True)
class Experiments:
    """Tunings on one problem. With the same seed they begin alike, and share those experiments."""

    lab: Lab
    space: Space
    problem: str
    cut_off: int = FULL_RUN
    _made: dict[tuple[Values, Entry], dict[str, float]] = field(default_factory=dict)

    def tune(
        self, metric: str, budget: int, seed: int, elites: EliteRule = "best"
    ) -> list[tuple[Values, ...]]:
        """Return each race's elites, by "ERT" or "AUC"."""
        levels = np.linspace(FLOORS.get(self.problem, 0), TARGETS[self.problem], _LEVELS)

        def run(values: Values, entry: Entry) -> Outcome:
            if (key := (values, entry)) not in self._made:
                hits = self._hits(self.space.as_dict(values), entry.seed, _RUNS, levels)
                self._made[key] = costs(hits, self.cut_off, crc32(repr(key).encode()) / 2**32)
            return Outcome(cost=self._made[key][metric])

        settings = TuningSettings(budget=budget, seed=seed, test="t-test", elites=elites, width=1)
        problem = Problem(space=self.space, settings=settings, metric=ReportedCost())
        return elites_by_race(problem, run, self.lab.workers)

    def _hits(self, values: Configuration, seed: int, runs: int, levels: Floats) -> Floats:
        name = f"{self.problem}-100"
        return hitting_times(
            values, name, seed, runs=runs, targets=levels, evaluations=self.cut_off
        )


def costs(hits: Floats, cut_off: int, chance: float) -> dict[str, float]:
    """Return the ERT and minus the AUC. Without a success, the ERT is a penalty, partly random.

    Examples
    --------
    >>> costs(np.array([[10.0], [30.0], [np.inf]]), 100, 0.5)
    {'ERT': 70.0, 'AUC': -0.54}
    """
    last = hits[:, -1]
    successes = np.count_nonzero(last < np.inf)
    spent = float(np.minimum(last, cut_off).sum())
    return {
        "ERT": spent / int(successes) if successes else spent * (100 + chance),
        "AUC": -float(np.maximum(cut_off + 1 - hits, 0).sum()) / (cut_off * hits.size),
    }


def judged(problem: str, configuration: Configuration, repetition: int) -> dict[str, float]:
    """Return the ERT of fresh, full runs, and the standard error of its inverse."""
    name, seed, target = f"{problem}-100", 2**32 + repetition, np.array([TARGETS[problem]])
    hits = hitting_times(
        configuration, name, seed, runs=JUDGED_RUNS, targets=target, evaluations=FULL_RUN
    )[:, 0]
    ert, spent = float(expected_running_time(hits, FULL_RUN)), np.minimum(hits, FULL_RUN)
    error = np.std(np.isfinite(hits) - spent / ert, ddof=1) / np.sqrt(len(hits)) / spent.mean()
    return {"ERT": ert, "error": float(error)}
