"""Two plant managers, each tuning for their own goal (Diaz and López-Ibáñez 2021)."""

from pathlib import Path

from frontrace.studies.approaches import CONTROL, continued, person, satisfactions
from frontrace.studies.lab import Lab, example
from frontrace.studies.tables import Trial, averages, contrasts
from frontrace.table import Table
from frontrace.text import read_text

# Where each manager's goal lies in the range of profits.
GOALS = {"cautious": 0.25, "bold": 0.9}
ONE, OTHER = "one choice", "the other manager's choice"


def study(lab: Lab) -> list[Table]:
    """The second part takes away the starts that specialise, to show what the tuner found."""
    scenario = example("planning", lab.folder / "scenario")
    space = read_text(scenario.with_name("parameters.txt")).replace(", light, heavy)", ")")
    narrow = example("planning", lab.folder / "narrow", parameters=space)
    return [
        *tune_for_goals(lab, "four starts", scenario),
        *tune_for_goals(lab, "two starts", narrow),
    ]


def tune_for_goals(lab: Lab, name: str, scenario: Path) -> list[Table]:
    stage = lab.size(300, 1000)

    def trial(folder: Path, seed: int) -> Trial:
        lab.tune(scenario, start := folder / "start.h5", stage, seed)
        dms = {name: person(start, place) for name, place in GOALS.items()}
        found = {
            CONTROL: dict.fromkeys(dms, continued(lab, start, stage)),
            ONE: {name: continued(lab, start, stage, dm, "regions") for name, dm in dms.items()},
        }
        found[OTHER] = dict(zip(GOALS, reversed(found[ONE].values()), strict=True))
        return satisfactions(lab, scenario, dms, found, seed)

    trials = lab.repeat(name.replace(" ", "-"), lab.size(10, 30), trial)
    both = sum(all(each[ONE][own] > each[OTHER][own] for own in GOALS) for each in trials)
    return [
        averages(f"Share of each manager's goal attained, with {name}", trials),
        contrasts(trials, [(own, ONE, rival) for own in GOALS for rival in (OTHER, CONTROL)]),
        Table(
            ("both", "of"),
            [(both, len(trials))],
            "Repetitions in which both managers' own planners serve them better than the other's",
        ),
    ]
