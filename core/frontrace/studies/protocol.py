"""Training, validation and test, as in Blot (2018). The test instances decide nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import moocore
import numpy as np

from frontrace.arrays import Floats
from frontrace.configurators import SEVERAL_INDICATORS
from frontrace.scenarios import TuningSettings
from frontrace.spaces import Value
from frontrace.studies.lab import Lab, fresh_seeds
from frontrace.studies.local_searches import Bench
from frontrace.studies.tables import averages, contrasts
from frontrace.table import Table

MEASURES = CONVERGENCE, SPREAD, BOTH = "1 − hypervolume", "spread", "trade-off area"
_FINAL_TEST = 5  # Times as many seeds as for one training.
_Finalist = Mapping[str, Any]
"""Its `values`, and its mean indicators in `validation`."""


@dataclass(frozen=True, slots=True)
class Approach:
    """`parameters` is a file of the bench's example, and `weights` sum the two indicators."""

    bench: Bench
    parameters: str
    method: str
    budget: int
    weights: tuple[float, float] | None = None

    def finalists(self, seed: int) -> list[dict[str, Value]]:
        space = self.bench.space(self.parameters)
        settings = TuningSettings(method=self.method, budget=self.budget, seed=seed, width=1)
        elites = self.bench.tune(space, settings, self.weights)[-1]
        return list(map(space.as_dict, elites if self.method in SEVERAL_INDICATORS else elites[:1]))


def compare(
    lab: Lab, approaches: Mapping[str, Approach], count: int, pairs: Iterable[tuple[str, str]]
) -> list[Table]:
    """Return the test of what validation keeps: of all trainings together, and of each alone."""
    runs = lab.size(4, 10)

    @cache
    def means(name: str, values: tuple[tuple[str, Value], ...], seeds: range, test: bool) -> Any:
        bench = approaches[name].bench
        return bench.means(dict(values), bench.testing if test else bench.training, seeds)

    def tested(name: str, finalists: Sequence[_Finalist], seeds: range) -> dict[str, float]:
        distinct = list({tuple(f["values"].items()): f["validation"] for f in finalists}.items())
        validation = np.array([each for _, each in distinct])
        kept = np.flatnonzero(moocore.is_nondominated(validation))
        test = np.array([means(name, distinct[k][0], seeds, True) for k in kept])
        return summary(validation[kept], test)

    def training(_: Path, seed: int) -> dict[str, Any]:
        found = {}
        for name, approach in approaches.items():
            finalists = [
                {"values": v, "validation": means(name, tuple(v.items()), range(runs), False)}
                for v in approach.finalists(seed)
            ]
            test = tested(name, finalists, fresh_seeds(seed, runs))
            found[name] = {"finalists": finalists, "test": test}
        return found

    trainings = lab.repeat("training", count, training)

    def together(_: Path) -> dict[str, dict[str, float]]:
        seeds = range(1000, 1000 + _FINAL_TEST * runs)
        return {
            name: tested(name, [f for each in trainings for f in each[name]["finalists"]], seeds)
            for name in approaches
        }

    overall = lab.once(f"test-of-{len(trainings)}", together)
    rows = [(name, *figures.values()) for name, figures in overall.items()]
    title = f"On unseen flow shops, validated across {len(trainings)} trainings"
    trials = [{name: each[name]["test"] for name in approaches} for each in trainings]
    return [
        Table(("approach", *MEASURES, "configurations"), rows, title),
        averages("Each training alone", trials),
        contrasts(trials, [(measure, *pair) for pair in pairs for measure in MEASURES]),
    ]


def summary(validation: Floats, test: Floats) -> dict[str, float]:
    """Return each indicator's test mean for the best in validation, and the area that all dominate.

    The area reaches up to 1 in 1 − hypervolume, and to 2 in spread.
    """
    return {
        CONVERGENCE: float(test[validation[:, 0].argmin(), 0]),
        SPREAD: float(test[validation[:, 1].argmin(), 1]),
        BOTH: float(moocore.hypervolume(test, ref=[1, 2])),
        "configurations": float(len(test)),
    }
