"""What follows repeated trainings: validation chooses among their results, and a test measures."""

from collections.abc import Sequence
from math import ceil

from msgspec import structs

from frontrace.configurators import SEVERAL_INDICATORS, Entry
from frontrace.progress import Work
from frontrace.quantities import counted
from frontrace.results import criteria_of, fresh_entries, trade_off
from frontrace.storage import Contents, Purpose, Race, Verdict
from frontrace.tuning.driver import Driver
from frontrace.tuning.extra_runs import run_missing

USUAL_TRAININGS, USUAL_RUNS = 5, 20
_SELECTION_KEY, _TEST_KEY = 30, 31


def finalists(contents: Contents) -> list[int]:
    """Return what each training ended with: its Pareto set, or else its winner."""
    several = contents.require_scenario().tuning.method in SEVERAL_INDICATORS
    kept = None if several and len(criteria_of(contents, runs=0).names) > 1 else 1
    last = {contents.stages[race.stage].training: race for race in contents.races if race.elites}
    results = (race.elites[:kept] for training, race in last.items() if training is not None)
    return list(dict.fromkeys(elite for elites in results for elite in elites))


def run_final_phases(driver: Driver) -> Work[None]:
    """Finish the archive's last stage, if it is an open one of validation and test."""
    archive, calls = driver.archive, driver.calls
    contents = archive.contents
    number, stage = len(contents.stages) - 1, contents.stages[-1]
    if stage.training is not None or stage.ending:
        return
    ending = "No training found a configuration that runs."
    if members := finalists(contents):
        if contents.races[-1].stage != number:
            note = "Validation: the results of all trainings, on the same fresh runs."
            archive.add("races", Race(number, tuple(members), note))
        entries = _entries(driver, calls.training, _SELECTION_KEY)
        yield from run_missing(driver, members, entries, Purpose.SELECTION, "Validating")
        chosen = archive.contents.races[-1].elites or _choose(driver, members)
        ending = "No result of a training succeeded in validation."
        if chosen:
            entries = _entries(driver, calls.testing or calls.training, _TEST_KEY)
            yield from run_missing(driver, chosen, entries, Purpose.TEST, "Testing")
            where = "the test instances" if calls.testing else "fresh seeds, lacking test instances"
            ending = (
                f"Training gave {counted(len(members), 'configuration')}. "
                f"Validation kept {len(chosen)}, then tested on {where}."
            )
    archive.put("stages", number, structs.replace(stage, ending=ending))
    archive.commit()


def _entries(driver: Driver, names: Sequence[str], key: int) -> list[Entry]:
    """Return fresh entries, the same number on each instance."""
    instances = driver.instances(names)
    each = ceil((driver.calls.scenario.tuning.final_runs or USUAL_RUNS) / len(instances))
    return fresh_entries(driver.archive.contents, instances, each * len(instances), key)


def _choose(driver: Driver, members: Sequence[int]) -> tuple[int, ...]:
    """End the validation race, with the nondominated as its elites."""
    archive, contents = driver.archive, driver.archive.contents
    found, race = trade_off(contents, "validation", members), len(contents.races) - 1
    if found is None:
        return ()
    chosen = found.pareto
    if weights := contents.metric().weights:
        sums = dict(zip(chosen, found.means[:, : len(weights)] @ weights, strict=False))
        chosen = tuple(sorted(chosen, key=sums.__getitem__))
    for member in members:
        if member not in chosen:
            archive.add("verdicts", Verdict(race, member, "Beaten in validation."))
    spent = sum(run.purpose is Purpose.TUNING for run in contents.runs)
    archive.put("races", race, structs.replace(contents.races[race], elites=chosen, runs=spent))
    archive.commit()
    return chosen
