"""Reading result files and folders of any supported kind."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from frontrace.errors import InputError, refusing_odd_paths
from frontrace.formats import coco, iohprofiler, jmetal, pisa
from frontrace.formats.files import list_folder, mapped, open_file, read_file
from frontrace.formats.headings import Role
from frontrace.formats.logs import front_and_trace
from frontrace.formats.naming import configuration_names
from frontrace.formats.options import NO_OPTIONS, ImportOptions
from frontrace.formats.results import ImportedRun, Results, digests
from frontrace.formats.sources import NoResultsError, Source, describe
from frontrace.objectives import Objective
from frontrace.runs import NO_POINTS
from frontrace.text import NotTextError

__all__ = ["ImportOptions", "Preview", "Role", "preview_table", "read_results"]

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
    depths = _list_files(paths)
    sources, guides, notes = _read_files(depths, options)
    sources = _name_runs(sources, depths, options)
    names, sources = _align_objectives(sources, options)
    stated = _directions(sources, len(names), options)
    maximise = stated or (False,) * len(names)
    notes = list(dict.fromkeys([*(note for source in sources for note in source.notes), *notes]))
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"There are {len(notes) - _MOST_NOTES} more such notes."]
    return Results(
        tuple(map(Objective, names, maximise)),
        tuple(run for source in sources for run in _finish(source, maximise)),
        tuple(notes),
        directed=stated is not None,
        files=digests(dict.fromkeys([*(source.path for source in sources), *guides])),
        configuration=options.configuration or "",
        instance=options.instance or "",
    )


def preview_table(path: Path, options: ImportOptions = NO_OPTIONS) -> Preview | None:
    """Return the first table in a file or folder, or None if it has no columns to map.

    Ambiguous contents raise nothing here: see `Preview.question`.
    """
    if path.is_dir():
        files = list_folder(path)
        beside = jmetal.companions(files)
        for file in files:
            try:
                if file not in beside:
                    return preview_table(file, options)
            except (NoResultsError, NotTextError):
                continue
        return None
    if iohprofiler.is_index(path):
        return None
    found = open_file(path, replace(options, header=options.header or "no"))
    if isinstance(found, Source):
        return None
    table = next((table for table in found if len(table)), found[0])
    try:
        mapping = mapped(table, options)[1]
        roles, question = mapping.roles, mapping.question
    except InputError as error:
        roles, question = (Role.UNSURE,) * len(table.header), str(error)
    columns = tuple(name or f"Column {k}" for k, name in enumerate(table.header, 1))
    return Preview(columns, tuple(map(tuple, table.sample())), roles, question)


def _list_files(paths: Sequence[Path]) -> dict[Path, int | None]:
    """Return each file once, with its depth in the folder given, or None if it was named itself."""
    if not paths:
        raise InputError("There is nothing to import. Name a file or a folder.")
    found: dict[Path, tuple[Path, int | None]] = {}
    for path in map(Path, paths):
        if not path.is_dir():
            found[path.resolve()] = path, None
        elif files := list_folder(path):
            for file in files:
                found.setdefault(file.resolve(), (file, len(file.relative_to(path).parts) - 1))
        else:
            raise InputError.at(path, None, "this folder holds no result files. Check the path.")
    return dict(found.values())


def _read_files(
    depths: dict[Path, int | None], options: ImportOptions
) -> tuple[list[Source], list[Path], list[str]]:
    """Return the runs, the files that describe them, and notes."""
    beside = jmetal.companions(list(depths))
    notes = [f"Skipped {len(beside)} jMetal files that are not runs."] if beside else []
    directions = {path: found for path in depths if (found := pisa.read_directions(path))}
    files = [path for path in depths if path not in beside and path not in directions]
    sources: list[Source] = []
    refusals = []
    done, guides = set(), list(directions)
    for path in sorted(files, key=lambda path: not iohprofiler.is_index(path)):
        try:
            if iohprofiler.is_index(path):
                entries = iohprofiler.read_index(path)
                sources += [iohprofiler.read_entry(entry, options) for entry in entries]
                done |= {entry.path.resolve() for entry in entries}
                guides.append(path)
            elif not done or path.resolve() not in done:
                sources += read_file(path, options)
        except (NoResultsError, NotTextError) as error:
            if depths[path] is None:
                raise
            refusals.append(error)
    if len(kept := coco.without_repeats(sources)) < len(sources):
        notes.append("Skipped COCO's _hyp.dat curves. Import those into an archive of their own.")
        sources = kept
    if not sources:
        problem = "holds no results. Give the files with the points as well."
        raise refusals[0] if refusals else InputError.at(next(iter(depths)), None, problem)
    for path, maximise in directions.items():
        near = len(directions) == 1
        sources = [
            replace(source, maximise=source.maximise or maximise)
            if (near or source.path.parent == path.parent)
            and source.objective_count == len(maximise)
            else source
            for source in sources
        ]
    return sources, guides, notes + [f"Skipped {error}" for error in refusals]


def _name_runs(
    sources: list[Source], depths: dict[Path, int | None], options: ImportOptions
) -> list[Source]:
    variants = defaultdict(set)
    for source in sources:
        variants[source.runs[0].configuration].add(source.variant)
    in_folder = {path for path, depth in depths.items() if depth is not None}
    named = []
    for source, (name, parts) in zip(sources, configuration_names(sources, in_folder), strict=True):
        instance = ""
        if len(sources) > 1 or source.path in in_folder:
            place = jmetal.place_in_study(source.path, depths.get(source.path) or 0)
            name, instance = place or (name, "")
        clash = source.variant and len(variants[source.runs[0].configuration]) > 1
        suffix = f" ({source.variant})" if clash else ""
        runs = tuple(
            run._replace(
                configuration=options.configuration or (run.configuration or name) + suffix,
                instance=options.instance or run.instance or instance,
                parts=None if options.configuration or run.configuration or instance else parts,
            )
            for run in source.runs
        )
        named.append(replace(source, runs=runs))
    return named


def _align_objectives(
    sources: list[Source], options: ImportOptions
) -> tuple[tuple[str, ...], list[Source]]:
    """Return the names of the objectives, and the sources with their columns in that order."""
    model = next((source for source in sources if source.names), sources[0])
    count, other = model.objective_count, describe(model.path, model.parts)
    wanted = [name.casefold() for name in model.names or ()]
    aligned = []
    for source in sources:
        where = describe(source.path, source.parts)
        if source.objective_count != count:
            problem = (
                f"has {source.objective_count} objectives, but {other} has {count}. "
                "Import them separately, or choose the same number with --columns."
            )
            raise InputError.at(where, None, problem)
        own = [name.casefold() for name in source.names or ()]
        if own and own != wanted and sorted(own) == sorted(wanted):
            order = [own.index(name) for name in wanted]
            runs = tuple(run._replace(values=run.values[:, order]) for run in source.runs)
            flags = source.maximise and tuple(source.maximise[k] for k in order)
            source = replace(source, runs=runs, maximise=flags)
        elif own and own != wanted and not options.names:
            problem = (
                f"calls its objectives {', '.join(source.names or ())}, but {other} has "
                f"{', '.join(model.names or ())}. If they are the same, name them with --names."
            )
            raise InputError.at(where, None, problem)
        aligned.append(source)
    names = tuple(options.names or model.names or (f"f{k}" for k in range(1, count + 1)))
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
        front, trace, log = np.ascontiguousarray(run.values), NO_POINTS, None
        if run.times is not None:
            log = np.column_stack([run.times, run.values])
            front, trace = front_and_trace(log, maximise)
        yield ImportedRun(
            run.configuration, run.instance, front, trace, log, file, run.parts, source.variant
        )
