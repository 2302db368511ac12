"""Schedules of local searches, tuned by MO-ParamILS, against every single one (Blot 2018)."""

from frontrace.studies.lab import Lab
from frontrace.studies.local_searches import Bench
from frontrace.studies.protocol import Approach, compare
from frontrace.table import Table

ONE, TWO, THREE = "one stage", "up to two", "up to three"
_SINGLE_SEARCHES = 60


def study(lab: Lab) -> list[Table]:
    single, staged = Bench.of(lab, "mols-flowshop"), Bench.of(lab, "mols-schedule")
    budget = lab.runs(200, 1000)
    approaches = {
        ONE: Approach(single, "parameters-60.txt", "exhaustive", max(budget, _SINGLE_SEARCHES)),
        TWO: Approach(staged, "parameters.txt", "mo-paramils", budget),
        THREE: Approach(staged, "parameters-658860.txt", "mo-paramils", 10 * budget),
    }
    return compare(lab, approaches, lab.size(6, 20), [(TWO, ONE), (THREE, ONE)])
