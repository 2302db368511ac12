"""A tuning's stages: beginning one, what its method is given, and what it leaves on record."""

import numpy as np
from msgspec import structs

from frontrace.configurators import (
    SEED_LIMIT,
    Eliminated,
    Ended,
    Entry,
    Problem,
    RaceBegan,
    RaceEnded,
    RaceEvent,
    Request,
)
from frontrace.errors import InputError
from frontrace.results import criteria_of, metric_of, prior_runs, starting_points
from frontrace.scenarios import LARGEST_INTEGER
from frontrace.storage import Contents, Purpose, Race, Run, Stage, Verdict, Writer
from frontrace.tuning.numbering import Numbering


def begin_stage(archive: Writer, budget: float, *, rescored: bool = False) -> None:
    """End the current stage if it is open, and begin one under the choices now in force."""
    contents = archive.contents
    scoring = contents.scoring.in_force()
    if contents.stages:
        last = contents.stages[-1]
        ended = structs.replace(last, ending=last.ending or "Continued in the next stage.")
        archive.put("stages", len(contents.stages) - 1, ended)
    rescored = rescored or not contents.stages or contents.stages[-1].scoring != scoring
    training = max((stage.training or 0 for stage in contents.stages), default=0)
    archive.add("stages", Stage(budget, scoring, len(contents.runs), rescored, training=training))
    archive.commit()


def update_stage(archive: Writer, budget: float | None = None) -> None:
    """Begin a stage if the choices in force, or the total budget, are no longer the last one's."""
    total = checked_budget(archive.contents, budget)
    if not archive.contents.is_up_to_date or total != archive.contents.budget:
        begin_stage(archive, total)


def checked_budget(contents: Contents, budget: float | None) -> float:
    total = contents.budget if budget is None else budget
    if total > LARGEST_INTEGER:
        raise InputError(f"A budget of {budget} is too large. Give at most {LARGEST_INTEGER}.")
    spent = contents.spent()
    if total != contents.budget and not 0 < total >= spent:
        problem = f"it has already spent {spent:g}. The budget is the new total, so give more."
        raise InputError.at(contents.path, None, problem)
    return total


def request_of(contents: Contents, run: Run) -> Request:
    values = contents.values_of(run.configuration)
    alive = (values,) if run.purpose is Purpose.EVALUATOR else ()
    return Request(values, Entry(run.instance, run.seed), run.bound, alive)


def problem_of(numbering: Numbering, contents: Contents) -> Problem:
    scenario, space = contents.require_scenario(), numbering.calls.space
    number, stage = len(contents.stages) - 1, contents.stages[-1]
    tuning = scenario.tuning
    if contents.metric(stage.scoring).name == "ert":  # Ranks would hide what a miss costs.
        tuning = structs.replace(tuning, test="t-test") if tuning.by_ranks else tuning
    if stage.training:
        seed = np.random.default_rng([tuning.seed or 0, 3, stage.training]).integers(SEED_LIMIT)
        tuning = structs.replace(tuning, seed=int(seed))
    first = _first_stage(contents)
    total = stage.budget - contents.spent(first)
    budget = {"time_budget": total} if tuning.time_budget else {"budget": int(total)}
    history = sorted((r for r in contents.runs if first <= r.stage < number), key=_position)
    since = contents.last_rescored(number)
    own = {k for k in range(number) if contents.stages[k].training == stage.training}
    races = [race for race in contents.races if race.stage in own and race.elites]
    criteria = criteria_of(contents, stage.scoring, stage.first_run)
    given = scenario.initial + scenario.inherited
    metric = contents.metric(stage.scoring)
    timed = "time" in metric.indicators  # A part of a trace says nothing of that.
    stoppable = contents.over_time and not (scenario.target.constraints or timed)
    initial = [*starting_points(contents), *map(space.values_of, given)]
    return Problem(
        space=space,
        settings=structs.replace(tuning, **budget),
        metric=metric_of(contents, stage.scoring, stage.first_run),
        instances=numbering.instances(numbering.calls.training),
        deterministic=scenario.target.deterministic,
        evaluator=bool(scenario.target.evaluator),
        stage=number,
        initial=tuple(dict.fromkeys(initial)),
        history=[(request_of(contents, run), run.outcome) for run in history],
        prior=[(request_of(contents, run), run.outcome) for run in prior_runs(contents)],
        elites=tuple(contents.values_of(elite) for elite in races[-1].elites) if races else (),
        past_races=tuple(len(race.members) for race in races if race.stage >= since),
        criteria=criteria if len(criteria.names) > 1 else None,
        maximise=contents.maximise[1:] if stoppable else (),
        horizon=metric.horizon,
    )


def _first_stage(contents: Contents) -> int:
    """Return the stage with which the current training began."""
    return [stage.training for stage in contents.stages].index(contents.stages[-1].training)


def _position(run: Run) -> tuple[int, int]:
    return run.stage, run.order


class Recorder:
    """Stores a stage's events. On a replay it writes the same records to the same places."""

    def __init__(self, numbering: Numbering, contents: Contents) -> None:
        self._numbering, self._archive = numbering, numbering.archive
        self._number, self._stage = len(contents.stages) - 1, contents.stages[-1]
        self._races = sum(race.stage < self._number for race in contents.races)
        self._verdicts = sum(verdict.race < self._races for verdict in contents.verdicts)
        self._race = Race(self._number, ())
        first = _first_stage(contents)
        self._earlier = sum(r.purpose is Purpose.TUNING and r.stage < first for r in contents.runs)

    def record(self, event: RaceEvent) -> None:
        archive, number_of = self._archive, self._numbering.configuration
        match event:
            case RaceBegan(members, note):
                self._race = Race(self._number, tuple(map(number_of, members)), note)
                archive.put("races", self._races, self._race)
                self._races += 1
            case Eliminated(values, reason, rival):
                if rival is not None:
                    reason = reason.replace("{rival}", archive.name(number_of(rival)))
                verdict = Verdict(self._races - 1, number_of(values), reason)
                archive.put("verdicts", self._verdicts, verdict)
                self._verdicts += 1
            case RaceEnded(elites, cost, runs):
                numbers, runs = tuple(map(number_of, elites)), self._earlier + runs
                race = structs.replace(self._race, elites=numbers, runs=runs, cost=cost)
                archive.put("races", self._races - 1, race)
            case Ended(reason):
                archive.put("stages", self._number, structs.replace(self._stage, ending=reason))
                self._follow_training()

    def _follow_training(self) -> None:
        """Open the protocol's next stage in the same commit, so that it never looks finished."""
        contents, tuning = self._archive.contents, self._numbering.calls.scenario.tuning
        if tuning.trainings and self._stage.training is not None:
            following, budget = self._stage.training + 1, self._stage.budget
            if more := following < tuning.trainings:
                budget = contents.spent() + (tuning.time_budget or tuning.budget or 0)
            training = following if more else None
            stage = Stage(budget, self._stage.scoring, len(contents.runs), more, training=training)
            self._archive.add("stages", stage)
