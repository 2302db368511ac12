"""Adding runs from elsewhere to an archive."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from frontrace.attainment import Runs, as_points, check_sizes, directions
from frontrace.editing.import_origins import Plan, plan_import
from frontrace.errors import InputError, StrPath
from frontrace.formats import (
    ImportedRun,
    ImportOptions,
    Results,
    doubt_directions,
    doubt_trend,
    outcome_of,
)
from frontrace.objectives import Objective
from frontrace.runs import Outcome
from frontrace.storage import Contents, Location, Purpose, Run, Source, Writer, edit_archive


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
        ImportedRun(str(name), instance, Outcome(front=front.copy()))
        for name, runs in configurations.items()
        for front in (as_points(run, len(flags), f"A run of {name!r}") for run in runs)
    )
    return Results(tuple(map(Objective, names, flags)), tuple(runs), directed=maximise is not None)


def import_files(
    path: Location, files: Sequence[StrPath], options: ImportOptions
) -> tuple[Contents, list[str]]:
    """Read files and folders, and add their runs to an archive."""
    from frontrace.formats import read_results

    results = read_results([Path(file) for file in files], options)
    contents, notes = add_results(path, results, confirmed=results.directed)
    objectives = contents.header.objectives
    if not results.directed and (
        doubt := doubt_directions(_aligned(contents, results).runs, objectives)
    ):
        notes.append(f"{doubt} If so, import into a new archive with --maximise.")
    return contents, notes


def add_results(
    path: Location, results: Results, *, confirmed: bool = True
) -> tuple[Contents, list[str]]:
    """Add runs to an archive, creating it if need be. Return it, with notes for the user."""
    with edit_archive(path, create=True) as archive:
        before = archive.contents
        unsaid = not (confirmed or before.runs)
        if unsaid and (doubt := doubt_trend(results.runs, results.objectives)):
            # A log keeps only its improvements, so this could not be corrected afterwards.
            raise InputError(f'{doubt} Say so with --maximise 1, or else give --maximise "".')
        objectives, plan = prepare(before, results)
        numbers, held = defaultdict(list), before.runs
        for run, number in zip(plan.runs, plan.held, strict=True):
            if number is None:
                place = archive.configuration(run.configuration), archive.instance(run.instance)
                number = archive.add("runs", Run(*place, run.seed, Purpose.IMPORTED, run.outcome))
            else:
                _renew_solutions(archive, number, held[number], run.outcome)
            numbers[run.file].append(number)
        tunings = _aligned(before, results).tunings if results.tunings else {}
        new = [
            Source(str(file), digest, tuple(numbers[file]), tunings.get(file))
            for file, digest in results.files.items()
        ]
        renewed = {source.path for source in new}
        kept = (source for source in plan.sources if source.runs or source.path not in renewed)
        archive.update_header(objectives=objectives, sources=(*kept, *new))
        archive.remove_runs(plan.outdated)
    return archive.contents, [*results.notes, *plan.notes]


def _renew_solutions(archive: Writer, number: int, held: Run, offered: Outcome) -> None:
    """Give a run that is there already the solutions that its files have now."""
    old = held.outcome
    if offered.solutions is not None and (
        old.variables != offered.variables
        or any(old.solution(row) != offered.solution(row) for row in range(old.row_count))
    ):
        archive.put("runs", number, structs.replace(held, outcome=offered))


def prepare(contents: Contents, results: Results) -> tuple[tuple[Objective, ...], Plan]:
    """Return an archive's objectives after an import, and what that does to its runs."""
    if contents.scenario and not contents.header.objectives:
        raise InputError.at(
            contents.path, None, "it tunes a plain cost. Import into a new archive."
        )
    results = _aligned(contents, results)
    objectives = merge_objectives(contents, results.objectives, "the files")
    plan = plan_import(contents, results)
    outdated = set(plan.outdated)
    held = (
        (contents.instances[run.instance], run.outcome)
        for number, run in enumerate(contents.runs)
        if number not in outdated
    )
    check_results(plan.runs, objectives, held)
    return objectives, plan


def _aligned(contents: Contents, results: Results) -> Results:
    """Return results with the order and the directions of an archive's objectives."""
    held, offered = contents.header.objectives, results.objectives
    if not contents.runs or len(held) != len(offered):
        return results
    order = column_order(held, offered)
    for k, (old, new) in enumerate(zip(held, (offered[c] for c in order), strict=True), 1):
        if f"f{k}" not in (old.name, new.name) and old.name.casefold() != new.name.casefold():
            problem = f"its objective {k} is {old.name!r}, but {new.name!r} in the new runs."
            remedy = "If they are the same, give them the archive's names with --names."
            raise InputError.at(contents.path, None, f"{problem} {remedy}")
        if results.directed and old.maximise != new.maximise:
            verbs = ("maximise", "minimise") if old.maximise else ("minimise", "maximise")
            problem = f"it {verbs[0]}s {old.name!r}, which is {verbs[1]}d in the new runs."
            remedy = "Give its directions with --maximise, or import into a new archive."
            raise InputError.at(contents.path, None, f"{problem} {remedy}")
    objectives = [Objective(offered[c].name, held[k].maximise) for k, c in enumerate(order)]
    return with_objectives(results, objectives, order)


def with_objectives(results: Results, objectives: Sequence[Objective], order: list[int]) -> Results:
    """Take the objectives from the columns in `order`, and reduce logs in their directions."""
    maximise = [objective.maximise for objective in objectives]
    if order == sorted(order) and maximise == [each.maximise for each in results.objectives]:
        return replace(results, objectives=tuple(objectives))

    def turned(run: ImportedRun) -> ImportedRun:
        if run.log is None:
            front = run.outcome.front.take(order, axis=1)
            return replace(run, outcome=structs.replace(run.outcome, front=front))
        log = run.log._replace(values=run.log.values.take(order, axis=1))
        return replace(run, outcome=outcome_of(log, maximise), log=log)

    tunings = {file: trials.reordered(order) for file, trials in results.tunings.items()}
    runs = tuple(map(turned, results.runs))
    return replace(results, objectives=tuple(objectives), runs=runs, tunings=tunings)


def column_order(held: Sequence[Objective], offered: Sequence[Objective]) -> list[int]:
    """Return the offered column for each held objective: by name if all match, else by position."""
    old, new = ([each.name.casefold() for each in side] for side in (held, offered))
    by_name = sorted(old) == sorted(set(new))
    return [new.index(name) for name in old] if by_name else list(range(len(new)))


def check_results(
    runs: Sequence[ImportedRun],
    objectives: Sequence[Objective],
    held: Iterable[tuple[str, Outcome]] = (),
) -> None:
    """Refuse values that cannot be measured, together with those held on the same instance."""
    outcomes: defaultdict[str, list[Outcome]] = defaultdict(list)
    for run in runs:
        outcomes[run.instance].append(run.outcome)
    for instance, outcome in held:
        if instance in outcomes:
            outcomes[instance].append(outcome)
    names = [objective.name for objective in objectives]
    for found in outcomes.values():
        check_sizes([each.feasible_front for each in found], names)
        check_sizes([each.feasible_trace for each in found], ["time", *names])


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
