"""Two plant managers, each tuning for their own goal (Diaz and López-Ibáñez 2021)."""

import shutil
from itertools import permutations, product
from pathlib import Path

import moocore
import numpy as np

import frontrace
from frontrace.preferences.simulated import SimulatedDM
from frontrace.studies.lab import Lab, answer, example, fresh_seeds
from frontrace.studies.tables import Table, Trial, averages, contrasts
from frontrace.text import read_text

MAXIMISE = (True, False)
# Where each manager's goal lies in the range of profits.
GOALS = {"cautious": 0.25, "bold": 0.9}
# A manager chooses a side of the pair on offer, or states the goal itself.
WAYS = ("chooses", "states")
CONTROL = "no choice"


def managers(archive: Path) -> dict[str, SimulatedDM]:
    """Return decision makers whose goals lie on the front of all the runs so far."""
    runs = [run for each in frontrace.read_runs(archive).values() for run in each]
    front = moocore.filter_dominated(np.vstack(runs), maximise=MAXIMISE)
    places = (front[:, 0] - front[:, 0].min()) / np.ptp(front[:, 0])
    return {
        name: frontrace.SimulatedDM(
            "goal", runs, maximise=MAXIMISE, goal=front[np.argmin(abs(places - place))]
        )
        for name, place in GOALS.items()
    }


def study(lab: Lab) -> list[Table]:
    """Greedy starts suit both goals, so the trade-off is looked for without them as well."""
    return [*tune_for_goals(lab, "random", 10), *tune_for_goals(lab, "random, greedy", 3)]


def tune_for_goals(lab: Lab, starts: str, repetitions: int) -> list[Table]:
    name, stage = starts.replace(", ", "-"), lab.size(300, 1000)
    space = read_text(example("planning", lab.folder / name).with_name("parameters.txt"))
    space = space.replace("(random, greedy)", f"({starts})")
    scenario = example("planning", lab.folder / name, parameters=space)

    def trial(folder: Path, seed: int) -> Trial:
        lab.tune(scenario, start := folder / "start.h5", stage, seed)
        dms, figures = managers(start), {}
        pair = frontrace.next_pair(start, workers=lab.workers)
        for name, way in (("", ""), *product(GOALS, WAYS)):
            approach = f"{name} {way}" if name else CONTROL
            archive = Path(shutil.copy(start, folder / f"{approach}.h5"))
            if way == "chooses":
                answer(archive, pair, dms[name])
            elif way == "states":
                frontrace.prefer(archive, "goal", goal=dms[name].preference.goal)
            fronts = lab.fronts(scenario, lab.resume(archive, 2 * stage), fresh_seeds(seed, 30))
            figures[approach] = {f"{own} goal": dm.satisfaction(fronts) for own, dm in dms.items()}
        return figures

    trials = lab.repeat(name, repetitions, trial)
    wanted = [
        (f"{own} goal", f"{own} {way}", rival)
        for way, (own, other) in product(WAYS, permutations(GOALS))
        for rival in (f"{other} {way}", CONTROL)
    ]
    title = f"Share of each goal attained, with init in ({starts})"
    return [averages(title, trials), contrasts(trials, wanted)]
