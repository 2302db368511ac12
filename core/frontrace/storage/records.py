"""The records that an archive holds. They refer to each other by position."""

from enum import StrEnum
from typing import Any

from msgspec import Struct

from frontrace.formats import Trials
from frontrace.objectives import Objective
from frontrace.preferences import Pending, Scoring
from frontrace.runs import Outcome
from frontrace.scenarios import Scenario

NO_WINNER = "There is no winner"
"""How the ending of a stage begins if all its configurations scored the same."""


class Purpose(StrEnum):
    """Why a run was made. Only `TUNING` counts towards the budget."""

    IMPORTED = "imported"
    INHERITED = "inherited"
    TUNING = "tuning"
    EVALUATOR = "evaluator"
    TOP_UP = "top-up"
    VALIDATION = "validation"
    TEST = "test"
    SELECTION = "selection"
    ABLATION = "ablation"
    BREEDING = "breeding"
    USE = "use"


class Run(Struct, frozen=True, eq=False, gc=False):
    """One finished run.

    Attributes
    ----------
    stage, order
        The stage that asked for it and its place among that stage's requests, or -1.
    bound
        The time limit that the target was given.
    """

    configuration: int
    instance: int
    seed: int
    purpose: Purpose
    outcome: Outcome
    stage: int = -1
    order: int = -1
    bound: float | None = None


class Configuration(Struct, frozen=True, gc=False):
    """A named configuration. An imported one has no values, and cannot be run.

    Attributes
    ----------
    label, note
        The user's own name for it, which is shown in place of `name`, and their remark.
    """

    name: str
    values: tuple[int | float | str | None, ...] | None = None
    label: str = ""
    note: str = ""


class Stage(Struct, frozen=True):
    """A stretch of tuning with one scoring and one budget, which replays from its own runs.

    Attributes
    ----------
    budget
        The total at which it ends, earlier stages included: runs, or seconds for a time budget.
    first_run
        How many runs the archive held when it began.
    rescored
        Whether costs differ from the previous stage's, so that its elites must be judged anew.
    ending
        Why it ended; empty while it can be resumed.
    training
        Which of the independent trainings it belongs to. None is the validation and test of their
        results.
    """

    budget: float
    scoring: Scoring
    first_run: int
    rescored: bool
    ending: str = ""
    training: int | None = 0


class Race(Struct, frozen=True):
    """One race. `elites` is best first, and empty until the race is over.

    Attributes
    ----------
    runs
        Tuning runs spent when it ended.
    cost
        Mean cost of the best elite's runs.
    """

    stage: int
    members: tuple[int, ...]
    note: str = ""
    elites: tuple[int, ...] = ()
    runs: int = 0
    cost: float | None = None


class Verdict(Struct, frozen=True, gc=False):
    """Why a configuration left a race."""

    race: int
    configuration: int
    reason: str


class Source(Struct, frozen=True):
    """A file that runs were imported from. `path` is absolute, with links resolved.

    `tuning` is what the tuner that wrote it tried.
    """

    path: str
    digest: str
    runs: tuple[int, ...]
    tuning: Trials | None = None


class KeptSolution(Struct, frozen=True):
    """A solution that the decision maker has set aside: one row of one run's outcome."""

    run: int
    row: int
    note: str = ""


class Rival(Struct, frozen=True):
    """A configuration that the user named, to be validated beside the winner."""

    name: str
    values: tuple[int | float | str | None, ...]


class Sitting(Struct, frozen=True):
    """When, where and how the runs from position `first_run` on were made. `date` is in UTC."""

    first_run: int
    date: str
    command: str
    processor: str
    system: str
    software: dict[str, str]

    @property
    def conditions(self) -> tuple[object, ...]:
        return self.date, self.command, self.processor, self.system, self.software


class Header(Struct, frozen=True):
    """What holds for the whole archive.

    Attributes
    ----------
    software
        Versions of Frontrace and its libraries when the archive was last written.
    home
        The archive's folder when its target last ran, by which a moved project is found.
    fingerprints
        The digest of each thing that the target's runs depended on, by its label or path.
    kept, decision
        The solutions set aside, and the position among them of the one that was decided on.
    pending
        The question that specialists were last bred for.
    """

    objectives: tuple[Objective, ...] = ()
    scenario: Scenario | None = None
    scoring: Scoring = Scoring()
    software: dict[str, str] = {}
    home: str = ""
    sources: tuple[Source, ...] = ()
    fingerprints: dict[str, str] = {}
    kept: tuple[KeptSolution, ...] = ()
    decision: int | None = None
    pending: Pending | None = None
    rivals: tuple[Rival, ...] = ()
    sittings: tuple[Sitting, ...] = ()


# The lists of an archive, and what each holds. `header` has one item.
TABLES: dict[str, type] = {
    "header": Header,
    "instances": str,
    "configurations": Configuration,
    "runs": Run,
    "stages": Stage,
    "races": Race,
    "verdicts": Verdict,
}


def is_consistent(tables: dict[str, list[Any]]) -> bool:
    """Whether every position that a record refers to exists."""
    configurations, instances, runs, races = (
        range(len(tables[name])) for name in ("configurations", "instances", "runs", "races")
    )
    stages = range(-1, len(tables["stages"]))
    choices = [c for each in tables["header"] + tables["stages"] for c in each.scoring.choices]
    entries = [c for each in tables["header"] + tables["stages"] for c in each.scoring.entries]
    return (
        len(tables["header"]) == 1
        and all(
            run.configuration in configurations
            and run.instance in instances
            and run.stage in stages
            for run in tables["runs"]
        )
        and all(c in configurations for race in tables["races"] for c in race.members + race.elites)
        and all(v.race in races and v.configuration in configurations for v in tables["verdicts"])
        and all(c.left in configurations and c.right in configurations for c in choices)
        and all(len(c.sight.at) == len(c.box.ideal) for c in choices if c.sight)
        and all(c.instance in instances for c in entries)
        and all(run in runs for c in choices for run in c.left_runs + c.right_runs)
        and all(run in runs for source in tables["header"][0].sources for run in source.runs)
        and can_keep(tables["header"][0], tables["runs"])
    )


def can_keep(header: Header, runs: list[Run]) -> bool:
    """Whether the kept solutions and the decision exist."""
    return header.decision in (None, *range(len(header.kept))) and all(
        0 <= each.run < len(runs) and 0 <= each.row < runs[each.run].outcome.row_count
        for each in header.kept
    )
