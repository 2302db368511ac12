"""Racing with diverse elites in place of the best ones (Ye, Vermetten, Doerr and Bäck 2022)."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from frontrace.configurators import diversity
from frontrace.scenarios import EliteRule, TuningSettings
from frontrace.spaces import Space, Values
from frontrace.studies.genetic import Experiments, ga_space, judged
from frontrace.studies.lab import Lab, fresh_seeds
from frontrace.studies.local_searches import Bench
from frontrace.studies.tables import Trial, averages, contrasts
from frontrace.table import Table

RULES: tuple[EliteRule, ...] = ("best", "random", "entropy", "gower")
_CUT_OFF, _TOUR_EVALUATIONS, _TEST_SEEDS = 1356, 30_000, 50


def study(lab: Lab) -> list[Table]:
    budget, count = lab.runs(500, 5000), lab.size(10, 20)
    tours = Bench.of(lab, "mols-tsp", _TOUR_EVALUATIONS)

    def on_onemax(_: Path, seed: int) -> Trial:
        space, figures = ga_space(lab), dict[str, dict[str, float]]()
        experiments = Experiments(lab, space, "onemax", _CUT_OFF)
        for rule in RULES:
            races = experiments.tune("AUC", budget, seed, rule)
            ert = judged("onemax", space.as_dict(races[-1][0]), seed)["ERT"]
            figures[rule] = {"diversity": _diversity(space, races), "ERT": ert}
        return figures

    def on_tours(_: Path, seed: int) -> Trial:
        space, figures = tours.space("parameters-ranges.txt"), dict[str, dict[str, float]]()
        for rule in RULES:
            settings = TuningSettings(
                budget=budget // 5, seed=seed, test="F-test", elites=rule, width=1
            )
            races = tours.tune(space, settings, (1, 0))
            winner, seeds = space.as_dict(races[-1][0]), fresh_seeds(seed, _TEST_SEEDS)
            cost = tours.means(winner, tours.testing, seeds)[0]
            figures[rule] = {"diversity": _diversity(space, races), "1 − hypervolume": cost}
        return figures

    return [
        *_tables("The GA on OneMax", lab.repeat("onemax", count, on_onemax)),
        *_tables("The local search on unseen tours", lab.repeat("tours", count, on_tours)),
    ]


def _diversity(space: Space, races: Sequence[Sequence[Values]]) -> float:
    return fmean(diversity(space, elites) for elites in races)


def _tables(title: str, trials: Sequence[Trial]) -> list[Table]:
    wanted = [(measure, rule, "best") for measure in trials[0]["best"] for rule in RULES[1:]]
    return [averages(f"{title}, by rule", trials, medians=True), contrasts(trials, wanted)]
