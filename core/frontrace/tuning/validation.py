"""The winner against the baseline, on runs that played no part in choosing it."""

from frontrace.errors import InputError
from frontrace.progress import Work
from frontrace.results.validating import rivals, stored_validation, validation_entries
from frontrace.results.validation_result import Validation
from frontrace.running.resources import Resources
from frontrace.storage.access import Location, edit_archive
from frontrace.storage.records import Purpose
from frontrace.tuning.driver import Driver, open_driver
from frontrace.tuning.extra_runs import run_missing

DEFAULT_RUNS = 30
MOST_RUNS = 100_000


def validate(path: Location, resources: Resources, runs: int | None = None) -> Work[Validation]:
    """Run the winner and the baseline on fresh seeds, and on test instances if there are any.

    By default each runs 30 times, or once on every test instance if there are more.
    """
    if runs is not None and not 1 <= runs <= MOST_RUNS:
        raise InputError(f"Cannot validate with {runs} runs. Give 1 to {MOST_RUNS}.")
    with edit_archive(path) as archive, open_driver(archive, resources) as driver:
        return (yield from run_validation(driver, runs))


def run_validation(driver: Driver, runs: int | None = None) -> Work[Validation]:
    contents, calls = driver.archive.contents, driver.calls
    if not contents.elites:
        raise InputError.at(contents.path, None, "it has no winner yet. Tune, or resume, first.")
    for initial in calls.scenario.initial[:1]:
        driver.configuration(calls.space.values_of(initial))
    driver.instances(calls.testing)
    contents = driver.archive.contents
    sides = [
        side
        for side in (*rivals(contents).values(), contents.elites[0])
        if contents.configurations[side].values is not None
    ]
    entries = validation_entries(contents, runs or max(DEFAULT_RUNS, len(calls.testing)))
    yield from run_missing(driver, sides, entries, Purpose.VALIDATION, "Validating")
    validation = stored_validation(driver.archive.contents, len(entries))
    assert validation is not None
    return validation
