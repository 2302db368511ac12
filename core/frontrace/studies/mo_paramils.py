"""MO-ParamILS against ParamILS on one indicator and on a weighted sum (Blot et al. 2016)."""

from frontrace.studies.lab import Lab
from frontrace.studies.local_searches import Bench
from frontrace.studies.protocol import Approach, compare
from frontrace.table import Table

MULTI, SINGLE, WEIGHTED = "MO-ParamILS", "ParamILS, hypervolume", "ParamILS, weighted sum"


def study(lab: Lab) -> list[Table]:
    bench, budget = Bench.of(lab, "mols-flowshop"), lab.runs(100, 1000)
    space = lab.size("parameters.txt", "parameters-10920.txt")
    approaches = {
        MULTI: Approach(bench, space, "mo-paramils", budget),
        SINGLE: Approach(bench, space, "paramils", budget, (1, 0)),
        WEIGHTED: Approach(bench, space, "paramils", budget, (0.75, 0.25)),
    }
    return compare(lab, approaches, lab.size(10, 20), [(MULTI, SINGLE), (MULTI, WEIGHTED)])
