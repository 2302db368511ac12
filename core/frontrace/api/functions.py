"""Short forms: one call on an archive's file. Import them from `frontrace`."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Unpack

from frontrace.api.archive import Archive
from frontrace.api.checking import checked
from frontrace.api.handle import Running, complete
from frontrace.api.questions import NoQuestion
from frontrace.api.scenarios import check_scenario
from frontrace.arrays import Floats
from frontrace.attainment import Runs
from frontrace.errors import StrPath
from frontrace.preferences import Kind, Side
from frontrace.results import Inventory, RivalComparison, TuningResult, Validation
from frontrace.tuning import Checked


def _at(archive: StrPath) -> Archive:
    return Archive(archive, create=False)


@checked
def check(scenario: StrPath, **options: Unpack[Running]) -> Checked:
    """Try a scenario's target on a few configurations, and save nothing."""
    return complete(check_scenario(scenario, **options), options.get("progress"))


@checked
def tune(scenario: StrPath, archive: StrPath, **options: Any) -> TuningResult:
    """Tune a scenario into an archive. The options are those of `Archive.tune`."""
    return _at(archive).tune(scenario, **options)


@checked
def resume(archive: StrPath, **options: Any) -> TuningResult:
    """Continue a tuning under its latest choices. The options are those of `Archive.resume`."""
    return _at(archive).resume(**options)


@checked
def validate(archive: StrPath, **options: Any) -> Validation | RivalComparison:
    """Compare the winner with the baseline. The options are those of `Archive.validate`."""
    return _at(archive).validate(**options)


@checked
def choose(archive: StrPath, left: str, right: str, side: Side, **options: Any) -> None:
    """Record which configuration is preferred. The options are those of `Archive.choose`."""
    _at(archive).choose(left, right, side, **options)


@checked
def prefer(archive: StrPath, kind: Kind, **options: Any) -> None:
    """State a preference directly. The options are those of `Archive.prefer`."""
    _at(archive).prefer(kind, **options)


@checked
def set_score(archive: StrPath, **options: Any) -> None:
    """Set how choices are scored. The options are those of `Archive.set_score`."""
    _at(archive).set_score(**options)


@checked
def next_pair(
    archive: StrPath,
    *,
    instance: str | None = None,
    on_change: Literal["accept"] | None = None,
    **options: Unpack[Running],
) -> tuple[str, str] | None:
    """Name the two sides of `Archive.question`, or return None if there is nothing to ask."""
    try:
        question = _at(archive).question(instance, on_change=on_change, **options)
    except NoQuestion:
        return None
    return question.left, question.right


@checked
def import_results(
    paths: StrPath | Sequence[StrPath], archive: StrPath, **options: Any
) -> Inventory:
    """Add result files to an archive. The options are those of `Archive.import_results`."""
    return _at(archive).import_results(paths, **options)


@checked
def write_archive(
    archive: StrPath, configurations: Mapping[Any, Runs], **options: Any
) -> Inventory:
    """Add {configuration: runs} to an archive. The options are those of `Archive.add_runs`."""
    return _at(archive).add_runs(configurations, **options)


@checked
def conditional_fronts(
    table: StrPath,
    archive: StrPath,
    variables: Sequence[str | int],
    objectives: Sequence[str | int],
    **options: Any,
) -> Inventory:
    """Add fronts sampled from a table of designs, as `Archive.conditional_fronts` does."""
    return _at(archive).conditional_fronts(table, variables, objectives, **options)


@checked
def read_runs(archive: StrPath, instance: str | None = None) -> dict[str, list[Floats]]:
    """Return {configuration: its fronts} on an instance; by default, the one with the most runs."""
    return _at(archive).fronts(instance)
