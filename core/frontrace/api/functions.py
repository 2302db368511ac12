"""The operations on archives, as plain blocking functions. Import them from `frontrace`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any, Literal

from msgspec import structs

from frontrace.arrays import Floats
from frontrace.attainment.points import Runs, directions
from frontrace.editing import choosing, importing
from frontrace.errors import InputError, StrPath
from frontrace.preferences.scoring import DEFAULT_MEAN, Area, Kind, Side
from frontrace.progress import Progress, finish
from frontrace.results import comparing
from frontrace.results.inventory import Inventory, inventory
from frontrace.results.questions import questions
from frontrace.results.tuning_result import TuningResult
from frontrace.results.validation_result import Validation
from frontrace.running.in_process import InProcess
from frontrace.running.resources import Resources
from frontrace.runs import Outcome
from frontrace.spaces.parameter import Value
from frontrace.storage.access import read_archive
from frontrace.tuning import starting as tuning
from frontrace.tuning import validation
from frontrace.tuning.changes import WayOn, go_on
from frontrace.tuning.plain_runs import run_configuration
from frontrace.tuning.questions import top_up_shortlist

Observer = Callable[[Progress], None] | None
Workers = int | Literal["here"] | None
"""Runs at a time. "here" calls a Python target in this process: no start-up, and no protection."""


def tune(
    scenario: StrPath,
    archive: StrPath,
    *,
    budget: int | None = None,
    seed: int | None = None,
    workers: Workers = None,
    scheduler: str | None = None,
    method: str | None = None,
    earlier: StrPath | None = None,
    on_change: WayOn | None = None,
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
    on_change
        What to do if the target or an instance has changed since the archive's runs: "set-aside"
        those runs, or "accept" the change. None refuses.
    progress
        Called up to ten times a second. If it raises, the tuning stops and can be resumed.
    """
    loaded = tuning.load_scenario(scenario, budget, seed=seed, method=method)
    work = tuning.tune(loaded, archive, _resources(workers, scheduler), earlier)
    if on_change and Path(archive).exists():
        go_on(archive, on_change)
    return finish(work, progress)


def resume(
    archive: StrPath,
    *,
    budget: float | None = None,
    workers: Workers = None,
    scheduler: str | None = None,
    retry_failed: bool = False,
    on_change: WayOn | None = None,
    progress: Observer = None,
) -> TuningResult:
    """Continue a tuning under its latest choices. `budget` is the new total."""
    work = tuning.resume(archive, _resources(workers, scheduler), budget, retry=retry_failed)
    go_on(archive, on_change)
    return finish(work, progress)


def validate(
    archive: StrPath,
    *,
    runs: int | None = None,
    workers: Workers = None,
    scheduler: str | None = None,
    on_change: Literal["accept"] | None = None,
    progress: Observer = None,
) -> Validation:
    """Compare the winner with the baseline on fresh seeds and test instances."""
    go_on(archive, on_change, ("accept",))
    return finish(validation.validate(archive, _resources(workers, scheduler), runs), progress)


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


def prefer(
    archive: StrPath,
    kind: Kind,
    *,
    goal: Sequence[float] | None = None,
    mean: float = DEFAULT_MEAN,
    instance: str | None = None,
) -> None:
    """State a "goal", "exponential" or "uniform" preference, in place of any stated before."""
    contents = read_archive(archive)
    number = comparing.pick_instance(contents, instance)
    choosing.state(contents, choosing.make_statement(contents, number, kind, goal, mean))


def set_score(
    archive: StrPath, *, strength: float | None = None, published: bool | None = None
) -> None:
    """Set how much choices count, or whether they are scored by the published formula."""
    old = read_archive(archive).scoring
    given = {"strength": strength, "published": published}
    new = structs.replace(old, **{key: v for key, v in given.items() if v is not None})
    choosing.set_scoring(archive, old, new)


def next_pair(
    archive: StrPath,
    *,
    instance: str | None = None,
    workers: Workers = None,
    scheduler: str | None = None,
    on_change: Literal["accept"] | None = None,
    progress: Observer = None,
) -> tuple[str, str] | None:
    """Top up the configurations that differ most, and name the best pair that has a trade-off."""
    contents = read_archive(archive)
    number = comparing.pick_instance(contents, instance)
    if contents.scenario:
        go_on(archive, on_change, ("accept",))
        work = top_up_shortlist(archive, number, _resources(workers, scheduler))
        contents = finish(work, progress)
    for left, right, value in questions(contents, number):
        if value:
            return contents.name(left), contents.name(right)
    return None


def run(
    scenario: StrPath,
    configuration: Mapping[str, Value],
    seeds: Iterable[int],
    *,
    instance: str | None = None,
    workers: Workers = None,
    scheduler: str | None = None,
) -> list[Outcome]:
    """Run a configuration once for each seed, on a named instance or the first. Save nothing."""
    loaded, resources = tuning.load_scenario(scenario), _resources(workers, scheduler)
    return run_configuration(loaded, configuration, seeds, instance, resources)


def write_example(name: str, folder: StrPath) -> Path:
    """Write a built-in example into a folder, and return the path of its scenario."""
    from frontrace.algorithms import examples

    return examples.write_example(name, Path(folder))


def import_results(paths: Sequence[StrPath], archive: StrPath, **options: Any) -> Inventory:
    """Add result files to an archive. The options are the fields of `ImportOptions`."""
    from frontrace.formats.options import ImportOptions

    return inventory(importing.import_files(archive, paths, ImportOptions(**options))[0])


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


def conditional_fronts(
    table: StrPath,
    archive: StrPath,
    variables: Sequence[str | int],
    objectives: Sequence[str | int],
    *,
    maximise: Sequence[bool] | None = None,
    kernels: Sequence[str] = ("matern32", "rbf"),
    lengths: Sequence[float | None] = (None,),
    noises: Sequence[float | None] = (None,),
    bounds: Sequence[Sequence[float]] | None = None,
    samples: int = 50,
    seed: int = 0,
    progress: Observer = None,
) -> Inventory:
    """Fit Gaussian processes to a table of designs, and add fronts sampled from them to an archive.

    Each combination of a kernel, a length scale and a noise level becomes a configuration; None is
    fitted. Columns are given by name, or by number from 1.
    """
    from frontrace.algorithms.bayesian.models import Model
    from frontrace.editing.conditional import add_conditional_fronts, read_designs

    models = [Model(*setting) for setting in product(kernels, lengths, noises)]
    if maximise is not None and len(directions(maximise)) != len(objectives):
        raise InputError(f"maximise is {maximise!r}. Give True or False for each objective.")
    maximised = [k for k, flag in enumerate(directions(maximise)) if flag]
    designs = read_designs(table, variables, objectives, maximised, bounds)
    work = add_conditional_fronts(archive, designs, models, samples, seed)
    return inventory(finish(work, progress))


def read_runs(archive: StrPath, instance: str | None = None) -> dict[str, list[Floats]]:
    """Return {configuration: its fronts} on an instance; by default, the one with the most runs."""
    contents = read_archive(archive)
    group = contents.groups.get(comparing.pick_instance(contents, instance), {})
    return {contents.name(c): list(map(contents.points, runs)) for c, runs in group.items()}


def _resources(workers: Workers, scheduler: str | None) -> Resources:
    if workers == "here":
        return Resources(None, scheduler) if scheduler else InProcess()
    return Resources(workers, scheduler)
