"""Ways to tell the tuner what a simulated decision maker wants, on W-RoTS measured in millions."""

import shutil
from functools import lru_cache
from pathlib import Path

import frontrace
from frontrace.algorithms import wrots
from frontrace.arrays import Floats
from frontrace.preferences.simulated import SimulatedDM
from frontrace.studies.lab import Configuration, Lab, answer, example, fresh_seeds
from frontrace.studies.tables import Table, Trial, averages, contrasts
from frontrace.studies.wrots import judges, sides

KINDS = ("goal", "exponential")
CONTROL, ONE, THREE = "no choice", "one choice", "three choices"
PUBLISHED, STATED = "one choice, published", "stated directly"


def in_millions(parameters: Configuration, instance: str, seed: int) -> Floats:
    """W-RoTS in units that make its box small. The approaches share many runs, so they are kept."""
    return _front(parameters["length"], Path(instance).absolute(), seed) / 1e6


@lru_cache(maxsize=10_000)
def _front(length: int, instance: Path, seed: int) -> Floats:
    return wrots.run({"length": length}, str(instance), seed).front


def study(lab: Lab) -> list[Table]:
    target = {"function": f"{__name__}:in_millions"}
    scenario = example("wrots", lab.folder / "scenario", target=target)
    dms = judges(sides(lab, scenario))
    first, more = lab.size((150, 240), (500, 600))

    def continued(archive: Path, approach: str, dm: SimulatedDM) -> Configuration:
        """Spend the same further budget, in equal parts after each question."""
        frontrace.set_score(archive, published=approach == PUBLISHED)
        if approach == STATED:
            frontrace.prefer(archive, dm.preference.kind, goal=dm.preference.goal)
        parts = 3 if approach == THREE else 1
        for part in range(1, parts + 1):
            if approach not in (CONTROL, STATED):
                answer(archive, frontrace.next_pair(archive, workers=lab.workers), dm)
            best = lab.resume(archive, first + more * part // parts)
        return best

    def trial(folder: Path, seed: int) -> Trial:
        lab.tune(scenario, start := folder / "start.h5", first, seed)
        figures: dict[str, dict[str, float]] = {}
        for approach in (CONTROL, ONE, PUBLISHED, THREE, STATED):
            for kind in KINDS:
                archive = Path(shutil.copy(start, folder / f"{approach}, {kind}.h5"))
                best = continued(archive, approach, dms[kind])
                fronts = lab.fronts(scenario, best, fresh_seeds(seed, 30))
                figures.setdefault(approach, {})[kind] = dms[kind].satisfaction(fronts)
        return figures

    trials = lab.repeat("tuning", lab.size(10, 30), trial)
    pairs = (ONE, CONTROL), (ONE, PUBLISHED), (THREE, ONE), (THREE, CONTROL), (STATED, CONTROL)
    return [
        averages("Share of the decision maker's own preference attained", trials),
        contrasts(trials, [(kind, *pair) for kind in KINDS for pair in pairs]),
    ]
