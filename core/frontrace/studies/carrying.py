"""A choice made on one W-RoTS instance, tuned for on others, and judged on yet others."""

from pathlib import Path
from statistics import fmean

import frontrace
from frontrace.algorithms import format_instance, uniform_instance
from frontrace.outputs import write_file
from frontrace.studies.approaches import CONTROL
from frontrace.studies.lab import Lab, example, fresh_seeds
from frontrace.studies.tables import Trial, averages, contrasts
from frontrace.studies.wrots import judges, sides
from frontrace.table import Table

# Facilities, and the correlation between the flows. The choice is made on (30, −0.5).
SHAPES = ((20, -0.5), (25, -0.25), (30, -0.75))
CHOOSERS = ("goal", "exponential")


def study(lab: Lab) -> list[Table]:
    shown = sides(lab, example("wrots", lab.folder / "shown"))
    names = [f"{part}-{size}.dat" for part in ("train", "test") for size, _ in SHAPES]
    training, testing = names[:3], names[3:]
    scenario = example("wrots", lab.folder / "others", instances=training, test_instances=testing)
    for number, (name, (size, correlation)) in enumerate(zip(names, 2 * SHAPES, strict=True), 2):
        instance = uniform_instance(size, correlation=correlation, seed=number)
        write_file(scenario.with_name(name), format_instance(instance).encode())
    dms = {name: judges(sides(lab, scenario, name)) for name in testing}

    def trial(folder: Path, seed: int) -> Trial:
        figures = {}
        for chooser in (CONTROL, *CHOOSERS):
            archive = folder / f"{chooser}.h5"
            if chooser != CONTROL:
                frontrace.write_archive(archive, shown, instance="shown")
                frontrace.choose(archive, "C1", "C2", judges(shown)[chooser].side(*shown.values()))
                frontrace.set_score(archive, model="regions")
            best = lab.tune(scenario, archive, lab.size(200, 500), seed)
            fronts = {name: lab.fronts(scenario, best, fresh_seeds(seed, 15), name) for name in dms}
            figures[chooser] = {
                kind: fmean(dms[name][kind].satisfaction(fronts[name]) for name in testing)
                for kind in (*CHOOSERS, "uniform")
            } | {"length": float(best["length"] or 0)}
        return figures

    trials = lab.repeat("tuning", lab.size(10, 30), trial)
    return [
        averages("Share attained on unseen instances, by who chose", trials),
        contrasts(trials, [(kind, kind, CONTROL) for kind in CHOOSERS]),
    ]
