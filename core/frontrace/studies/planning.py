"""Two plant managers, each tuning for their own goal (Diaz and López-Ibáñez 2021)."""

from collections.abc import Sequence
from pathlib import Path

import moocore
import numpy as np

import frontrace
from frontrace.preferences.simulated import SimulatedDM
from frontrace.studies.approaches import APPROACHES, CONTROL, ONE, PAIRS, satisfactions, winners
from frontrace.studies.lab import Lab, example
from frontrace.studies.tables import Trial, averages, contrasts
from frontrace.table import Table
from frontrace.text import read_text

MAXIMISE = (True, False)
# Where each manager's goal lies in the range of profits.
GOALS = {"cautious": 0.25, "bold": 0.9}
OTHER = "the other manager's choice"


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
    """The second part takes away the starts that specialise, to show what the tuner found."""
    scenario = example("planning", lab.folder / "scenario")
    space = read_text(scenario.with_name("parameters.txt")).replace(", light, heavy)", ")")
    narrow = example("planning", lab.folder / "narrow", parameters=space)
    return [
        *tune_for_goals(lab, "four starts", scenario, APPROACHES),
        *tune_for_goals(lab, "two starts", narrow, (CONTROL, ONE)),
    ]


def tune_for_goals(lab: Lab, name: str, scenario: Path, approaches: Sequence[str]) -> list[Table]:
    stage = lab.size(300, 1000)

    def trial(folder: Path, seed: int) -> Trial:
        lab.tune(scenario, start := folder / "start.h5", stage, seed)
        dms = managers(start)
        found = winners(lab, start, dms, (stage, stage), approaches)
        found[OTHER] = dict(zip(GOALS, reversed(found[ONE].values()), strict=True))
        return satisfactions(lab, scenario, dms, found, seed)

    trials = lab.repeat(name.replace(" ", "-"), lab.size(10, 30), trial)
    pairs = [(ONE, OTHER), *(pair for pair in PAIRS if set(pair) <= set(approaches))]
    both = sum(all(each[ONE][own] > each[OTHER][own] for own in GOALS) for each in trials)
    return [
        averages(f"Share of each manager's goal attained, with {name}", trials),
        contrasts(trials, [(own, *pair) for own in GOALS for pair in pairs]),
        Table(
            ("both", "of"),
            [(both, len(trials))],
            "Repetitions in which both managers' own planners serve them better than the other's",
        ),
    ]
