"""Ways to tell the tuner what a simulated decision maker wants, on W-RoTS measured in millions."""

from functools import lru_cache
from pathlib import Path

from frontrace.algorithms import wrots
from frontrace.arrays import Floats
from frontrace.studies.approaches import PAIRS, satisfactions, winners
from frontrace.studies.lab import Configuration, Lab, example
from frontrace.studies.tables import Trial, averages, contrasts
from frontrace.studies.wrots import judges, sides
from frontrace.table import Table

KINDS = ("goal", "exponential")


def in_millions(parameters: Configuration, instance: str, seed: int) -> Floats:
    """W-RoTS in units that make its box small. The approaches share many runs, so they are kept."""
    return _front(parameters["length"], Path(instance).absolute(), seed) / 1e6


@lru_cache(maxsize=10_000)
def _front(length: int, instance: Path, seed: int) -> Floats:
    return wrots.run({"length": length}, str(instance), seed).front


def study(lab: Lab) -> list[Table]:
    target = {"function": f"{__name__}:in_millions"}
    scenario = example("wrots", lab.folder / "scenario", target=target)
    dms = {kind: dm for kind, dm in judges(sides(lab, scenario)).items() if kind in KINDS}
    budgets = lab.size((150, 240), (500, 600))

    def trial(folder: Path, seed: int) -> Trial:
        lab.tune(scenario, start := folder / "start.h5", budgets[0], seed)
        return satisfactions(lab, scenario, dms, winners(lab, start, dms, budgets), seed)

    trials = lab.repeat("approaches", lab.size(10, 30), trial)
    return [
        averages("Share of the decision maker's own preference attained", trials),
        contrasts(trials, [(kind, *pair) for kind in KINDS for pair in PAIRS]),
    ]
