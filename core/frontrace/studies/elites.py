"""Racing with diverse elites in place of the best ones (Ye, Vermetten, Doerr and Bäck 2022)."""

from pathlib import Path
from statistics import fmean

import frontrace
from frontrace.configurators import diversity
from frontrace.storage import read_archive
from frontrace.studies.ert_auc import ert, scenario_of
from frontrace.studies.lab import Lab
from frontrace.studies.tables import Trial, averages, contrasts
from frontrace.table import Table

RULES = ("best", "random", "entropy", "gower")


def study(lab: Lab) -> list[Table]:
    def trial(folder: Path, seed: int) -> Trial:
        figures = {}
        for rule in RULES:
            scenario = scenario_of(folder / rule, "onemax", "auc", 1356, elites=rule)
            best = lab.tune(
                scenario, archive := folder / f"{rule}.h5", lab.size(1000, 50_000), seed
            )
            space = frontrace.read_parameters(scenario.with_name("parameters.txt"))
            contents = read_archive(archive)
            fields = ([contents.values_of(c) for c in race.elites] for race in contents.races)
            figures[rule] = {
                "diversity": fmean(diversity(space, elites) for elites in fields),
                "ERT": ert(lab, "onemax", best, seed),
            }
        return figures

    trials = lab.repeat("tuning", lab.size(10, 20), trial)
    wanted = [(measure, rule, "best") for measure in ("diversity", "ERT") for rule in RULES[1:]]
    return [averages("The GA on OneMax, by rule", trials, medians=True), contrasts(trials, wanted)]
