"""W-RoTS tuned for each side of one comparison (López-Ibáñez and Diaz 2021)."""

from pathlib import Path

import frontrace
from frontrace.arrays import Floats
from frontrace.preferences import KINDS, Side, SimulatedDM
from frontrace.studies.lab import Lab, example, fresh_seeds
from frontrace.studies.tables import Trial, averages, contrasts
from frontrace.table import Table

RUNS = 30
CONTROL = "plain hypervolume"
# The side that is chosen, and whether it is scored by the published formula.
APPROACHES: dict[str, tuple[Side, bool]] = {
    "C1's side": ("left", False),
    "C2's side": ("right", False),
    "C1's side, published": ("left", True),
    "C2's side, published": ("right", True),
}


def sides(lab: Lab, scenario: Path, instance: str | None = None) -> dict[str, list[Floats]]:
    """Return the fronts of many short searches, C1, and of a few long ones, C2."""
    return {
        name: lab.fronts(scenario, {"length": length}, range(RUNS), instance)
        for name, length in (("C1", 1), ("C2", 100))
    }


def judges(shown: dict[str, list[Floats]]) -> dict[str, SimulatedDM]:
    return {kind: frontrace.SimulatedDM(kind, shown["C1"] + shown["C2"]) for kind in KINDS}


def study(lab: Lab) -> list[Table]:
    scenario = example("wrots", lab.folder / "scenario")
    shown = sides(lab, scenario)
    dms = judges(shown)

    def trial(folder: Path, seed: int) -> Trial:
        figures = {}
        for number, approach in enumerate((CONTROL, *APPROACHES)):
            archive = folder / f"{number}.h5"
            if approach != CONTROL:
                side, published = APPROACHES[approach]
                frontrace.write_archive(archive, shown)
                frontrace.choose(archive, "C1", "C2", side)
                frontrace.set_score(archive, model="published" if published else "regions")
            best = lab.tune(scenario, archive, lab.size(200, 500), seed)
            fronts = lab.fronts(scenario, best, fresh_seeds(seed, RUNS))
            figures[approach] = {kind: dm.satisfaction(fronts) for kind, dm in dms.items()}
            figures[approach]["length"] = float(best["length"] or 0)
        return figures

    trials = lab.repeat("tuning", lab.size(10, 30), trial)
    first, second, first_published, second_published = APPROACHES
    wanted = [
        *(("goal", first, other) for other in (second, CONTROL, first_published)),
        ("goal", first_published, second_published),
        *(("exponential", second, other) for other in (first, CONTROL, second_published)),
        ("exponential", second_published, first_published),
    ]
    return [averages("Share of each hidden preference attained", trials), contrasts(trials, wanted)]
