"""Starting and continuing a tuning."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import msgspec

from frontrace.configurators import grid_note
from frontrace.errors import InputError, StrPath
from frontrace.progress import Progress, Work
from frontrace.results import TuningResult, infeasible_winner
from frontrace.running import Resources
from frontrace.scenarios import Scenario, TuningSettings, read_scenario
from frontrace.storage import Contents, Location, Writer, edit_archive
from frontrace.tuning.attaching import (
    attach,
    check_attachable,
    runs_hold_for,
    with_defaults,
    with_indicators,
)
from frontrace.tuning.changes import accept_repair, refuse_other_target
from frontrace.tuning.driver import open_driver
from frontrace.tuning.extra_runs import retry_failed, run_tests
from frontrace.tuning.final_phases import run_final_phases
from frontrace.tuning.moving import home_of, located
from frontrace.tuning.preflight import Checked, check
from frontrace.tuning.python_targets import result_of_tuning
from frontrace.tuning.stages import checked_budget, update_stage
from frontrace.tuning.tuner import Tuner
from frontrace.tuning.warm_start import inherit_runs, read_earlier, with_earlier_elites
from frontrace.tuning.widening import widen


def load_scenario(
    path: StrPath,
    budget: int | None = None,
    *,
    irace_paths: Mapping[str, str] | None = None,
    **settings: object,
) -> Scenario:
    """Read a scenario, overriding any `[tuning]` settings that are not None."""
    return with_settings(
        read_scenario(Path(path), budget=budget, irace_paths=irace_paths), **settings
    )


def with_settings(scenario: Scenario, /, **settings: object) -> Scenario:
    """Return the scenario with those `[tuning]` settings that are not None."""
    given = {name: value for name, value in settings.items() if value is not None}
    try:
        tuning = msgspec.convert(msgspec.to_builtins(scenario.tuning) | given, TuningSettings)
    except msgspec.ValidationError as error:
        raise InputError(f"A tuning option cannot be used: {error}.") from error
    return msgspec.structs.replace(scenario, tuning=tuning)


def tune(
    scenario: Scenario, path: Location, resources: Resources, earlier: Location | None = None
) -> Work[TuningResult]:
    """Add a tuning to a new archive, or to one that has none, using its runs and choices.

    Parameters
    ----------
    earlier
        An archive of the same target, whose runs and elites the tuning starts from.
    """
    source = None if earlier is None else read_earlier(earlier)
    scenario = with_defaults(scenario, resources.worker_count(scenario))
    with edit_archive(path, create=True) as archive:
        checked = yield from _tried(archive, scenario, resources)
        scenario = with_earlier_elites(checked.scenario, source) if source else checked.scenario
        samples = [trial.outcome for trial in checked.trials]
        scenario = with_indicators(scenario, samples)
        attach(archive, scenario, samples)
        left_out = _inherit(archive, scenario, source) if source else ""
        plan = [left_out, *scenario.notes[len(checked.scenario.notes) :], grid_note(scenario)]
        for sentence in (*checked.warnings, " ".join(filter(None, plan))):
            yield Progress("Tuning", notice=sentence, contents=archive.contents)
        yield from continue_tuning(archive, resources)
    result = result_of_tuning(archive.contents, resources.binding)
    extra = {"pre-flight": len(checked.trials)} | result.extra_runs
    return replace(result, extra_runs=extra, warnings=checked.warnings + result.warnings)


def prepare(scenario: Scenario, path: Location, resources: Resources) -> Work[None]:
    """Give an archive a scenario whose target works, and tune nothing."""
    with edit_archive(path, create=True) as archive:
        if scenario.tuning.seed is None and (old := archive.contents.scenario):
            scenario = with_settings(scenario, seed=old.tuning.seed)  # Stored runs are used again.
        scenario = with_defaults(scenario, resources.worker_count(scenario), to_tune=False)
        checked = yield from _tried(archive, scenario, resources)
        samples = [trial.outcome for trial in checked.trials]
        attach(archive, with_indicators(checked.scenario, samples), samples)
        for warning in checked.warnings:
            yield Progress("Checking", notice=warning)


def _tried(archive: Writer, scenario: Scenario, resources: Resources) -> Work[Checked]:
    """Make the pre-flight runs, and record what the target consists of."""
    check_attachable(archive.contents, scenario)
    prints = refuse_other_target(archive.contents, scenario, resources.binding_for(scenario))
    tried = [instance.name for instance in scenario.instances[:1]]
    prints.expect_outputs(tried)
    checked = yield from check(scenario, resources)
    prints.note_written_objects()
    prints.edits(tried)  # Pre-flight's runs are not stored, but show what the target writes.
    prints.refuse_changes(archive.contents)
    own = prints.files.label(archive.contents.path.absolute())  # The window may be reading it.
    if opened := set(checked.opened) - {own}:
        prints.note_opened(sorted(opened))
    archive.update_header(fingerprints=prints.stored(), home=home_of(archive.path))
    return checked


def _inherit(archive: Writer, scenario: Scenario, earlier: Contents) -> str:
    """Take over the earlier runs, unless their numbers mean something else."""
    if not runs_hold_for(earlier, scenario):
        return f"{earlier.path} ran or measured something else, so only its elites are tried."
    return inherit_runs(archive, scenario, earlier)


def resume(
    path: Location,
    resources: Resources,
    budget: float | None = None,
    *,
    retry: bool = False,
    wider: Scenario | None = None,
) -> Work[TuningResult]:
    """Continue a tuning under the choices now in force.

    Parameters
    ----------
    budget
        The new total: runs, or seconds if the scenario has a time budget.
    retry
        First run the failed runs again. The target may have been mended, if other runs repeat.
    wider
        The scenario to go on with, as `widened` gives it.
    """
    with edit_archive(path) as archive:
        if wider:
            refuse_other_target(archive.contents, located(archive.contents), resources.binding)
            widen(archive, wider, budget or archive.contents.budget)
        yield from continue_tuning(archive, resources, budget, retry=retry)
    return result_of_tuning(archive.contents, resources.binding)


def continue_tuning(
    archive: Writer, resources: Resources, budget: float | None = None, *, retry: bool = False
) -> Work[None]:
    total = checked_budget(archive.contents, budget)
    repaired = retry and (yield from accept_repair(archive, resources))
    with open_driver(archive, resources) as driver:
        if retry:
            yield from retry_failed(driver, repaired=repaired)
        update_stage(archive, total)
        yield from driver.drive(Tuner(driver))
        protocol = driver.calls.scenario.tuning.trainings
        yield from run_final_phases(driver) if protocol else run_tests(driver)
    if notice := infeasible_winner(archive.contents):
        yield Progress("Tuning", notice=notice)
