"""Adding runs from elsewhere to an archive."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import structs

from frontrace.archive.archive import StrPath, edit_archive
from frontrace.archive.contents import Contents
from frontrace.archive.records import Purpose, Run
from frontrace.attainment.points import Runs, as_points, directions
from frontrace.errors import InputError
from frontrace.formats.options import ImportOptions
from frontrace.formats.results import ImportedRun, Results
from frontrace.objectives import Objective
from frontrace.runs import Outcome


def results_of_arrays(
    configurations: Mapping[str, Runs],
    names: Sequence[str] | None,
    maximise: Sequence[bool] | None,
    instance: str,
) -> Results:
    """Check runs given as {configuration: [(n, objectives) array, ...]}."""
    flags = directions(maximise, [run for runs in configurations.values() for run in runs])
    names = names or [f"f{k + 1}" for k in range(len(flags))]
    if len(names) != len(flags):
        raise InputError(
            f"There are {len(flags)} objectives but {len(names)} names. Name each one."
        )
    runs = (
        ImportedRun(str(name), instance, as_points(run, len(flags), f"A run of {name!r}").copy())
        for name, runs in configurations.items()
        for run in runs
    )
    return Results(tuple(map(Objective, names, flags)), tuple(runs))


def import_files(
    path: StrPath, files: Sequence[StrPath], options: ImportOptions
) -> tuple[Contents, list[str]]:
    """Read files and folders, and add their runs to an archive."""
    from frontrace.formats.reading import read_results

    return add_results(path, read_results([Path(file) for file in files], options))


def add_results(path: StrPath, results: Results) -> tuple[Contents, list[str]]:
    """Add runs to an archive, creating it if need be. Return it, with notes for the user."""
    with edit_archive(path, create=True) as archive:
        before = archive.contents
        if before.scenario and not before.header.objectives:
            raise InputError.at(path, None, "it tunes a plain cost. Import into a new archive.")
        held = {
            (run.configuration, run.instance, *_fingerprint(run.outcome))
            for run in before.runs
            if run.purpose is Purpose.IMPORTED
        }
        archive.update_header(objectives=merge_objectives(before, results.objectives, "the files"))
        for run in results.runs:
            outcome = Outcome(front=run.front, trace=run.trace)
            place = archive.configuration(run.configuration), archive.instance(run.instance)
            if not held or (*place, *_fingerprint(outcome)) not in held:
                archive.add("runs", Run(*place, 0, Purpose.IMPORTED, outcome))
    contents, notes = archive.contents, list(results.notes)
    if skipped := len(results.runs) - (len(contents.runs) - len(before.runs)):
        notes.append(f"Skipped {skipped} runs that the archive already holds.")
    return contents, notes


def _fingerprint(outcome: Outcome) -> tuple[bytes, bytes]:
    return outcome.front.tobytes(), outcome.trace.tobytes()


def merge_objectives(
    contents: Contents, offered: Sequence[Objective], source: str
) -> tuple[Objective, ...]:
    """Return an archive's objectives, completed from others that must agree with them.

    An objective still called f1, f2, … and minimised says nothing, so it agrees with any.
    """
    held = contents.header.objectives
    if not held or not contents.runs:
        return tuple(offered)
    if len(held) != len(offered):
        count = len(offered) or "gives a plain cost"
        problem = f"it has {len(held)} objectives, but {source} {count}. Use a new archive."
        raise InputError.at(contents.path, None, problem)
    names, merged = [objective.name.casefold() for objective in held], []
    for k, (old, new) in enumerate(zip(held, offered, strict=True)):
        blank = Objective(f"f{k + 1}")
        if new.name.casefold() in names and names[k] != new.name.casefold():
            problem = f"its objective {k + 1} is {old.name!r}, but {new.name!r} in {source}."
            raise InputError.at(contents.path, None, f"{problem} Put them in the same order.")
        if new.maximise and not old.maximise:
            problem = f"it minimises {old.name!r}, which is maximised in {source}."
            remedy = "Import into a new archive with --maximise."
            raise InputError.at(contents.path, None, f"{problem} {remedy}")
        merged.append(
            structs.replace(
                old,
                name=new.name if old.name == blank.name else old.name,
                ideal=old.ideal if new.ideal is None else new.ideal,
                ref=old.ref if new.ref is None else new.ref,
            )
        )
    return tuple(merged)
