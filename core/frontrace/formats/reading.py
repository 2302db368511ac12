"""Reading result files and folders of any supported kind."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from frontrace.errors import InputError, refusing_odd_paths
from frontrace.formats.columns import map_columns
from frontrace.formats.empty_runs import empty_runs
from frontrace.formats.files import list_files, open_file, read_file, recognised
from frontrace.formats.grid import Grid
from frontrace.formats.headings import Role
from frontrace.formats.interface import File
from frontrace.formats.logs import outcome_of
from frontrace.formats.naming import configuration_names, first_spellings
from frontrace.formats.options import NO_OPTIONS, ImportOptions
from frontrace.formats.results import ImportedRun, Results, digests
from frontrace.formats.sources import BlankError, NoResultsError, Source, describe
from frontrace.objectives import Objective
from frontrace.outcome_checks import SOLUTIONS_LIMIT
from frontrace.quantities import counted
from frontrace.text import MEGABYTE, NotTextError

_MOST_NOTES = 20


@dataclass(frozen=True, slots=True)
class Preview:
    """The top of a table, for mapping its columns by hand.

    Attributes
    ----------
    columns
        The headings, with "Column 3" and so on where there are none.
    question
        Why the table cannot be read with these roles. Empty if it can.
    """

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    roles: tuple[Role, ...]
    question: str = ""


@refusing_odd_paths()
def read_results(paths: Sequence[Path], options: ImportOptions = NO_OPTIONS) -> Results:
    """Read files and folders as one set of runs.

    Raises
    ------
    InputError
        If a file is malformed or ambiguous, or the files disagree about their objectives.
    """
    files, skipped = list_files(paths)
    sources, used, refused = _read_files(files, options)
    if not sources:
        problem = "holds no results. Give the files with the points as well."
        raise refused[0] if refused else InputError.at(paths[0], None, problem)
    upright = {source.objective_count for source in sources if not source.doubt}
    for source in (source for source in sources if source.objective_count not in upright):
        raise InputError.at(describe(source.path, source.parts), None, source.doubt)
    sources = _name_runs(sources, {file.path for file in files if not file.named}, options)
    names, sources = _align_objectives(sources, options)
    stated = _directions(sources, len(names), options)
    maximise = stated or (False,) * len(names)
    runs = tuple(run for source in sources for run in _finish(source, maximise))
    notes = [*_losses(sources, runs), *(note for source in sources for note in source.notes)]
    notes += _near_names(runs)
    notes = list(dict.fromkeys([*notes, *skipped, *(f"Skipped {error}" for error in refused)]))
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"There are {len(notes) - _MOST_NOTES} more such notes."]
    return Results(
        tuple(map(Objective, names, maximise)),
        runs,
        tuple(notes),
        directed=stated is not None,
        files=digests(dict.fromkeys(used)),
        configuration=options.configuration or "",
        instance=options.instance or "",
        tunings={source.path.resolve(): source.tuning for source in sources if source.tuning},
    )


def preview_table(path: Path, options: ImportOptions = NO_OPTIONS) -> Preview | None:
    """Return the first table in a file or folder, or None if it has no columns to map.

    Ambiguous contents raise nothing here: see `Preview.question`.
    """
    for file in list_files([path])[0]:
        try:
            found = open_file(file, replace(options, header=options.header or "no"))
        except (NoResultsError, NotTextError):
            if file.named:
                raise
        else:
            tables = [each for each in found if isinstance(each, Grid)]
            filled = next(filter(len, tables), None)
            return None if filled is None else _preview(filled, file, options)
    return None


def _preview(table: Grid, file: File, options: ImportOptions) -> Preview:
    try:
        table = recognised(table, file, options)[0]
        mapping = map_columns(table, options)
        roles, question = mapping.roles, mapping.question
    except InputError as error:
        roles, question = (Role.UNSURE,) * len(table.header), str(error)
    columns = tuple(name or f"Column {k}" for k, name in enumerate(table.header, 1))
    return Preview(columns, tuple(map(tuple, table.sample())), roles, question)


def _read_files(
    files: list[File], options: ImportOptions
) -> tuple[list[Source], list[Path], list[InputError]]:
    """Return the runs, every file that went into them, and why others in folders gave none."""
    read: dict[File, list[Source]] = {}
    refused: dict[File, InputError] = {}
    for file in files:
        try:
            read[file] = read_file(file, options)
        except (NoResultsError, NotTextError) as error:
            if file.named and not isinstance(error, BlankError):
                raise
            refused[file] = error
    empty = empty_runs([f for f, why in refused.items() if isinstance(why, BlankError)], read)
    for file, source in empty.items():
        note = (
            f"Counted {counted(len(empty), 'file')} without points, such as "
            f"{next(iter(empty)).path}, among the runs that found nothing. "
            "Remove any whose run has not ended."
        )
        read[file] = [replace(source, notes=(note,))]
        del refused[file]
    for file in (file for file in refused if file.named):
        raise refused[file]
    kept = [file for file in files if file in read]
    used = [path for file in kept for path in (file.path, *file.companions)]
    return [source for file in kept for source in read[file]], used, list(refused.values())


def _name_runs(sources: list[Source], in_folder: set[Path], options: ImportOptions) -> list[Source]:
    runs = [run for source in sources for run in source.runs]
    labels, respelt = first_spellings(run.configuration for run in runs)
    instances, also = first_spellings(run.instance for run in runs)
    variants = defaultdict(set)
    for source in sources:
        variants[labels[source.runs[0].configuration]].add(source.variant)
    named = []
    for source, (name, parts) in zip(sources, configuration_names(sources, in_folder), strict=True):
        clash = source.variant and len(variants[labels[source.runs[0].configuration]]) > 1
        suffix = f" ({source.variant})" if clash else ""
        own = tuple(
            run._replace(
                configuration=options.configuration or (labels[run.configuration] or name) + suffix,
                instance=options.instance or instances[run.instance],
                parts=None if options.configuration or run.configuration else parts,
            )
            for run in source.runs
        )
        named.append(replace(source, runs=own, notes=source.notes + respelt + also))
    return named


def _without_remarks(sources: list[Source]) -> list[Source]:
    """Drop the names from comments that have no word in common with another file's names."""
    words = [frozenset(name.casefold() for name in source.names or ()) for source in sources]
    kinds = set(filter(None, words))
    note = "The comments above the columns differ between files, so they were not taken as names."
    return [
        replace(source, names=None, notes=(*source.notes, note))
        if source.tentative and own and any(own.isdisjoint(kind) for kind in kinds)
        else source
        for source, own in zip(sources, words, strict=True)
    ]


def _align_objectives(
    sources: list[Source], options: ImportOptions
) -> tuple[tuple[str, ...], list[Source]]:
    """Return the names of the objectives, and the sources with their columns in that order."""
    sources = _without_remarks(sources)
    model = next((source for source in sources if source.names), sources[0])
    count, other = model.objective_count, describe(model.path, model.parts)
    wanted = [name.casefold() for name in model.names or ()]
    numbered, aligned = [f"f{k}" for k in range(1, count + 1)], []
    for source in sources:
        where = describe(source.path, source.parts)
        if source.objective_count != count:
            problem = (
                f"has {source.objective_count} objectives, but {other} has {count}. "
                "Import them separately, or choose the same number with --columns."
            )
            raise InputError.at(where, None, problem)
        plain = numbered if set(numbered) == set(wanted) else []
        own = [name.casefold() for name in source.names or plain]
        if own and own != wanted and sorted(own) == sorted(wanted):
            order = [own.index(name) for name in wanted]
            runs = tuple(run._replace(values=run.values[:, order]) for run in source.runs)
            flags = source.maximise and tuple(source.maximise[k] for k in order)
            tuning = source.tuning and source.tuning.reordered(order)
            source = replace(source, runs=runs, maximise=flags, tuning=tuning)
        elif own and own != wanted and not options.names:
            problem = (
                f"calls its objectives {', '.join(source.names or ())}, but {other} has "
                f"{', '.join(model.names or ())}. If they are the same, name them with --names. "
                "If not, import them separately, or choose with --columns."
            )
            raise InputError.at(where, None, problem)
        aligned.append(source)
    names = tuple(options.names or model.names or numbered)
    if len(names) != count or len(set(names)) != count or not all(map(str.strip, names)):
        problem = f"has {count} objectives, so --names needs {count} different names."
        raise InputError.at(other, None, problem)
    return names, aligned


def _directions(
    sources: list[Source], count: int, options: ImportOptions
) -> tuple[bool, ...] | None:
    if options.maximise is not None:
        for index in options.maximise:
            if not 0 <= index < count:
                problem = (
                    f"has no objective {index + 1}. Give --maximise numbers from 1 to {count}."
                )
                raise InputError.at(sources[0].path, None, problem)
        return tuple(index in options.maximise for index in range(count))
    stated = {source.maximise: source.path for source in sources if source.maximise}
    if len(stated) > 1:
        first, second, *_ = stated.values()
        problem = f"disagrees with {first} on what to maximise. Settle it with --maximise."
        raise InputError.at(second, None, problem)
    return next(iter(stated), None)


def _finish(source: Source, maximise: tuple[bool, ...]) -> Iterator[ImportedRun]:
    file = source.path.resolve()
    for run in source.runs:
        outcome, log = outcome_of(run, maximise), None if run.times is None else run
        yield ImportedRun(
            run.configuration, run.instance, outcome, log, file, run.parts, source.variant, run.seed
        )


def _near_names(runs: Sequence[ImportedRun]) -> Iterator[str]:
    """Names from files are kept apart, since a folder may hold both `a.txt` and `A.txt`."""
    for name, first in first_spellings({run.configuration: 0 for run in runs})[0].items():
        if name != first:
            yield f"{first!r} and {name!r} differ only in letter case. Rename one to pool them."


def _losses(sources: list[Source], runs: Sequence[ImportedRun]) -> Iterator[str]:
    raw = [run for source in sources for run in source.runs]
    if count := sum(int(np.sum(run.violations > 0)) for run in raw if run.violations is not None):
        yield f"Left {counted(count, 'infeasible point')} out of the fronts (see --violated)."
    if count := sum(
        rows.solutions is not None
        and run.outcome.solutions is None
        and len(run.outcome.front) > 0
        and (rows.solutions.dtype == object or not np.isnan(rows.solutions).any())
        for rows, run in zip(raw, runs, strict=True)
    ):
        limit = f"the {SOLUTIONS_LIMIT // MEGABYTE} MB that a run may keep"
        yield f"Left out the solutions of {counted(count, 'run')}, which take more than {limit}."
