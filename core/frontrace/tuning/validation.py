"""The winner against the baseline, on runs that played no part in choosing it."""

from collections.abc import Mapping
from contextlib import suppress
from math import ceil

from frontrace.errors import InputError
from frontrace.progress import Work
from frontrace.results import (
    MOST_RANKED,
    RivalComparison,
    Validation,
    entrants,
    rivals,
    stored_comparison,
    stored_validation,
    validation_entries,
)
from frontrace.running import Resources
from frontrace.spaces import Values
from frontrace.storage import Location, Purpose, Rival, edit_archive
from frontrace.tuning.driver import Driver, open_driver
from frontrace.tuning.extra_runs import run_missing

DEFAULT_RUNS = 30
MOST_RUNS = 100_000


def validate(path: Location, resources: Resources, runs: int | None = None) -> Work[Validation]:
    """Run the winner and the baseline on fresh seeds, and on test instances if there are any.

    By default each runs 30 times, or once on every test instance if there are more.
    """
    _check_runs(runs)
    with edit_archive(path) as archive, open_driver(archive, resources) as driver:
        return (yield from run_validation(driver, runs))


def validate_against(
    path: Location, resources: Resources, named: Mapping[str, Values], runs: int | None = None
) -> Work[RivalComparison]:
    """Run named configurations beside the default and any winner, on a validation's entries.

    By default each makes 30 runs, or the few more that give every instance as many.
    """
    _check_runs(runs)
    if not 1 <= len(named) <= MOST_RANKED:
        raise InputError(f"Cannot validate against {len(named)} rivals. Give 1 to {MOST_RANKED}.")
    with edit_archive(path) as archive, open_driver(archive, resources) as driver:
        _enter(driver, named)
        sides = _sides(driver)
        count = len(driver.calls.testing or driver.calls.training)
        entries = validation_entries(archive.contents, runs or ceil(DEFAULT_RUNS / count) * count)
        sides += entrants(archive.contents).values()
        yield from run_missing(driver, sides, entries, Purpose.VALIDATION, "Validating")
        found = stored_comparison(archive.contents, len(entries))
    assert found is not None
    return found


def _check_runs(runs: int | None) -> None:
    if runs is not None and not 1 <= runs <= MOST_RUNS:
        raise InputError(f"Cannot validate with {runs} runs. Give 1 to {MOST_RUNS}.")


def _enter(driver: Driver, named: Mapping[str, Values]) -> None:
    """Record the rivals in place of any earlier ones, and label those that are new."""
    archive, contents = driver.archive, driver.archive.contents
    for old in contents.header.rivals:
        number = driver.configuration(old.values)
        if named.get(old.name, old.values) != old.values and contents.name(number) == old.name:
            archive.label_configuration(number, "")
    for name, values in named.items():
        if (number := driver.configuration(values)) >= len(contents.configurations):
            with suppress(InputError):  # If the name is taken, the comparison alone uses it.
                archive.label_configuration(number, name)
    archive.update_header(rivals=tuple(Rival(*each) for each in named.items()))


def _sides(driver: Driver) -> list[int]:
    """Enter the default and the test instances, and return the winner with its own rivals."""
    calls = driver.calls
    for initial in calls.scenario.initial[:1]:
        driver.configuration(calls.space.values_of(initial))
    driver.instances(calls.testing)
    contents = driver.archive.contents
    sides = (*rivals(contents).values(), contents.elites[0]) if contents.elites else ()
    return [side for side in sides if contents.configurations[side].values is not None]


def run_validation(driver: Driver, runs: int | None = None) -> Work[Validation]:
    contents, calls = driver.archive.contents, driver.calls
    if not contents.elites:
        raise InputError.at(contents.path, None, "it has no winner yet. Tune, or resume, first.")
    sides = _sides(driver)
    contents = driver.archive.contents
    entries = validation_entries(contents, runs or max(DEFAULT_RUNS, len(calls.testing)))
    yield from run_missing(driver, sides, entries, Purpose.VALIDATION, "Validating")
    validation = stored_validation(driver.archive.contents, len(entries))
    assert validation is not None
    return validation
