"""The operations on archives, as plain blocking functions. Import them from `frontrace`."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from frontrace.archive.archive import StrPath, read_archive
from frontrace.arrays import Floats
from frontrace.attainment.points import Runs
from frontrace.preferences.scoring import Area, Side
from frontrace.workflows import choosing, comparing, importing, tuning, validation
from frontrace.workflows.driver import Resources
from frontrace.workflows.inventory import Inventory, inventory
from frontrace.workflows.progress import Progress, finish
from frontrace.workflows.tuning_result import TuningResult
from frontrace.workflows.validation import Validation

Observer = Callable[[Progress], None] | None


def tune(
    scenario: StrPath,
    archive: StrPath,
    *,
    budget: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    method: str | None = None,
    earlier: StrPath | None = None,
    progress: Observer = None,
) -> TuningResult:
    """Tune a scenario into a new archive, or into one that holds runs and choices but no tuning.

    Parameters
    ----------
    budget, seed, workers, method
        Override the scenario's.
    scheduler
        The address of a Dask scheduler, or "slurm", "pbs" or "sge".
    earlier
        An archive of the same target to start from.
    progress
        Called up to ten times a second. If it raises, the tuning stops and can be resumed.
    """
    loaded = tuning.load_scenario(scenario, budget, seed=seed, method=method)
    return finish(tuning.tune(loaded, archive, Resources(workers, scheduler), earlier), progress)


def resume(
    archive: StrPath,
    *,
    budget: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    retry_failed: bool = False,
    progress: Observer = None,
) -> TuningResult:
    """Continue a tuning under its latest choices. `budget` is the new total."""
    work = tuning.resume(archive, Resources(workers, scheduler), budget, retry=retry_failed)
    return finish(work, progress)


def validate(
    archive: StrPath,
    *,
    runs: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Observer = None,
) -> Validation:
    """Compare the winner with the baseline on fresh seeds and test instances."""
    return finish(validation.validate(archive, Resources(workers, scheduler), runs), progress)


def choose(
    archive: StrPath,
    left: str,
    right: str,
    side: Side,
    *,
    instance: str | None = None,
    area: Area | None = None,
) -> None:
    """Record that one of two named configurations is preferred, optionally within an area."""
    compared = comparing.compare_named(read_archive(archive), left, right, instance)
    choosing.choose(compared, side, area)


def import_results(paths: Sequence[StrPath], archive: StrPath, **options: Any) -> Inventory:
    """Add result files to an archive. The options are the fields of `ImportOptions`."""
    from frontrace.formats.options import ImportOptions
    from frontrace.formats.reading import read_results

    results = read_results([Path(path) for path in paths], ImportOptions(**options))
    return inventory(importing.add_results(archive, results)[0])


def write_archive(
    archive: StrPath,
    configurations: Mapping[str, Runs],
    *,
    names: Sequence[str] | None = None,
    maximise: Sequence[bool] | None = None,
    instance: str = "",
) -> Inventory:
    """Add runs, given as {configuration: [(n, objectives) array, ...]}, to an archive."""
    results = importing.results_of_arrays(configurations, names, maximise, instance)
    return inventory(importing.add_results(archive, results)[0])


def read_runs(archive: StrPath, instance: str | None = None) -> dict[str, list[Floats]]:
    """Return {configuration: its fronts} on an instance; by default, the one with the most runs."""
    contents = read_archive(archive)
    group = contents.groups.get(comparing.pick_instance(contents, instance), {})
    return {contents.name(c): list(map(contents.points, runs)) for c, runs in group.items()}
