"""Running a tuning's current stage, from its beginning or from wherever it was cut off."""

import numpy as np
from msgspec import structs

from frontrace.configurators.methods import find_method
from frontrace.configurators.protocol import (
    Eliminated,
    Ended,
    Entry,
    News,
    Problem,
    RaceBegan,
    RaceEnded,
    Request,
)
from frontrace.configurators.stream import SEED_LIMIT
from frontrace.progress import Work
from frontrace.results.scoring import criteria_of, metric_of
from frontrace.storage.access import Writer
from frontrace.storage.contents import Contents
from frontrace.storage.records import Purpose, Race, Run, Stage, Verdict
from frontrace.tuning.driver import Diverged, Driver, Meter
from frontrace.tuning.ties import TieWatch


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


def run_stage(driver: Driver) -> Work[None]:
    """Finish the last stage, and any trainings after it.

    If a stage's runs no longer replay, a new stage builds on them.
    """
    while not (contents := driver.archive.contents).stages[-1].ending:
        number, stage = len(contents.stages) - 1, contents.stages[-1]
        if stage.training is None:
            return
        tuning = contents.require_scenario().tuning
        least = tuning.min_time if tuning.time_budget else None
        meter = Meter("Tuning", stage.budget, least, contents.spent(), contents.failed_in_tuning)
        method = find_method(tuning.method or "")
        if tuning.trainings:
            meter.activity = f"Training {stage.training + 1} of {tuning.trainings}"
        problem = _problem(driver, contents)
        try:
            yield from driver.drive(
                TieWatch(method(problem), problem, contents),
                meter,
                Purpose.TUNING,
                stage=number,
                stored={run.order: run for run in contents.runs if run.stage == number},
                hear=_Recorder(driver, contents).hear,
            )
        except Diverged:
            begin_stage(driver.archive, stage.budget, rescored=True)


def request_of(contents: Contents, run: Run) -> Request:
    values = contents.values_of(run.configuration)
    alive = (values,) if run.purpose is Purpose.EVALUATOR else ()
    return Request(values, Entry(run.instance, run.seed), run.bound, alive)


def _problem(driver: Driver, contents: Contents) -> Problem:
    scenario, space = contents.require_scenario(), driver.calls.space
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
    prior = [r for r in contents.runs[: stage.first_run] if r.purpose is Purpose.INHERITED]
    since = contents.last_rescored(number)
    own = {k for k in range(number) if contents.stages[k].training == stage.training}
    races = [race for race in contents.races if race.stage in own and race.elites]
    criteria = criteria_of(contents, stage.scoring, stage.first_run)
    chosen = [contents.configurations[c.chosen].values for c in reversed(stage.scoring.choices)]
    given = scenario.initial + scenario.inherited
    initial = [*filter(None, chosen), *map(space.values_of, given)]
    return Problem(
        space=space,
        settings=structs.replace(tuning, **budget),
        metric=metric_of(contents, stage.scoring, stage.first_run),
        instances=driver.instances(driver.calls.training),
        deterministic=scenario.target.deterministic,
        evaluator=bool(scenario.target.evaluator),
        stage=number,
        initial=tuple(dict.fromkeys(initial)),
        history=[(request_of(contents, run), run.outcome) for run in history],
        prior=[(request_of(contents, run), run.outcome) for run in prior],
        elites=tuple(contents.values_of(elite) for elite in races[-1].elites) if races else (),
        past_races=tuple(len(race.members) for race in races if race.stage >= since),
        criteria=criteria if len(criteria.names) > 1 else None,
    )


def _first_stage(contents: Contents) -> int:
    """Return the stage with which the current training began."""
    return [stage.training for stage in contents.stages].index(contents.stages[-1].training)


def _position(run: Run) -> tuple[int, int]:
    return run.stage, run.order


class _Recorder:
    """Stores a stage's news. On a replay it writes the same records to the same places."""

    def __init__(self, driver: Driver, contents: Contents) -> None:
        self._driver, self._archive = driver, driver.archive
        self._number, self._stage = len(contents.stages) - 1, contents.stages[-1]
        self._races = sum(race.stage < self._number for race in contents.races)
        self._verdicts = sum(verdict.race < self._races for verdict in contents.verdicts)
        self._race = Race(self._number, ())
        first = _first_stage(contents)
        self._earlier = sum(r.purpose is Purpose.TUNING and r.stage < first for r in contents.runs)

    def hear(self, news: News) -> None:
        archive, number_of = self._archive, self._driver.configuration
        match news:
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
        contents, tuning = self._archive.contents, self._driver.calls.scenario.tuning
        if tuning.trainings and self._stage.training is not None:
            following, budget = self._stage.training + 1, self._stage.budget
            if more := following < tuning.trainings:
                budget = contents.spent() + (tuning.time_budget or tuning.budget or 0)
            training = following if more else None
            stage = Stage(budget, self._stage.scoring, len(contents.runs), more, training=training)
            self._archive.add("stages", stage)
