"""Three answers under each preference model, against none, with the default tuning method."""

from pathlib import Path

import frontrace
from frontrace.preferences import DEFAULT_MODEL, MODELS
from frontrace.studies.approaches import CONTROL, continued, person, satisfactions
from frontrace.studies.lab import Lab, example
from frontrace.studies.tables import Trial, averages, contrasts
from frontrace.table import Table

PLACES = {"low goal": 0.25, "high goal": 0.9, "extremes": None}
ANSWERS = 3


def study(lab: Lab) -> list[Table]:
    if lab.scenario:
        return _compare(lab, lab.scenario.absolute().parent.name, lab.scenario)
    scenarios = {name: example(name, lab.folder / name) for name in ("wrots", "planning")}
    return [table for each in scenarios.items() for table in _compare(lab, *each)]


def _compare(lab: Lab, name: str, scenario: Path) -> list[Table]:
    runs = lab.size(300, 600)

    def trial(folder: Path, seed: int) -> Trial:
        frontrace.tune(
            scenario, start := folder / "start.h5", budget=runs, seed=seed, workers=lab.workers
        )
        people = {kind: person(start, place) for kind, place in PLACES.items()}
        found = {CONTROL: dict.fromkeys(people, continued(lab, start, runs))} | {
            model: {
                kind: continued(lab, start, runs, who, model, ANSWERS)
                for kind, who in people.items()
            }
            for model in MODELS
        }
        return satisfactions(lab, scenario, people, found, seed)

    trials = lab.repeat(name, lab.size(6, 30), trial)
    rivals = [rival for rival in trials[0] if rival != DEFAULT_MODEL]
    return [
        averages(f"Share of each person's own preference attained on {name}", trials),
        contrasts(trials, [(kind, DEFAULT_MODEL, rival) for kind in PLACES for rival in rivals]),
    ]
