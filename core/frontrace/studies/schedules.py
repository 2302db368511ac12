"""Schedules of local searches against single ones, all tuned by MO-ParamILS (Blot 2018)."""

from frontrace.studies.lab import Lab, example
from frontrace.studies.mo_paramils import BOTH, CONVERGENCE, SPREAD, compare
from frontrace.studies.tables import averages, contrasts
from frontrace.table import Table

SINGLE = "one stage"
# The example, and its file of parameters.
SPACES = {
    SINGLE: ("mols-flowshop", "parameters-60.txt"),
    "up to two": ("mols-schedule", "parameters.txt"),
    "up to three": ("mols-schedule", "parameters-658860.txt"),
}


def study(lab: Lab) -> list[Table]:
    names = list(SPACES)[: lab.size(2, 3)]
    scenarios = {
        name: example(SPACES[name][0], lab.folder / name, parameters=SPACES[name][1], initial=[])
        for name in names
    }
    trials = compare(lab, scenarios, lab.size(200, 10_000), lab.size(6, 20))
    wanted = [(m, name, SINGLE) for m in (CONVERGENCE, SPREAD, BOTH) for name in names[1:]]
    return [averages("Results on unseen flow shops", trials), contrasts(trials, wanted)]
