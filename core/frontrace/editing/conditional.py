"""From a table of evaluated designs to an archive of conditional Pareto fronts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from frontrace.algorithms import Model, generator, sample_fronts
from frontrace.arrays import Floats
from frontrace.attainment import as_points, check_sizes, signs
from frontrace.editing.importing import add_results, merge_objectives, results_of_arrays
from frontrace.errors import InputError, StrPath, refusing_odd_paths
from frontrace.formats import (
    SUMMARY,
    Column,
    File,
    Grid,
    ImportOptions,
    digests,
    find_column,
    open_file,
)
from frontrace.objectives import Objective
from frontrace.progress import Progress, Work
from frontrace.storage import (
    Contents,
    Location,
    Memory,
    Writer,
    edit_archive,
    one_edit,
    read_archive,
)

DESIGNS = range(3, 1001)
VARIABLES, OBJECTIVES = range(1, 51), range(2, 11)
SAMPLES, MODELS = range(1, 1001), range(1, 101)
_MOST_SUMMARIES = 8
_SUMMARY = re.compile(
    rf"{SUMMARY.pattern}|(avg|median|(min|max)(imum)?|sd|std?\.? ?(dev)?)[.:]?", re.IGNORECASE
)


@dataclass(frozen=True, slots=True, eq=False)
class Designs:
    """Evaluated designs: `places` in the unit cube, and `values` in the user's units and signs."""

    places: Floats
    values: Floats
    objectives: tuple[Objective, ...]
    files: dict[Path, str]


@refusing_odd_paths()
def read_designs(
    path: StrPath,
    variables: Sequence[Column],
    objectives: Sequence[Column],
    maximise: Sequence[int] = (),
    bounds: Sequence[Sequence[float]] | None = None,
    options: ImportOptions | None = None,
) -> Designs:
    """Read one design a row. Without `bounds`, each variable spans the values in the table."""
    _require(len(variables), VARIABLES, "variables")
    _require(len(objectives), OBJECTIVES, "objectives")
    if not set(maximise) <= set(range(len(objectives))):
        count = len(objectives)
        raise InputError(
            f"There are {count} objectives. Number those to maximise from 1 to {count}."
        )
    table = _only_table(Path(path), options or ImportOptions())
    inputs = [find_column(table, column, "--variables") for column in variables]
    outputs = [find_column(table, column, "--objectives") for column in objectives]
    for column in inputs + outputs:
        if (inputs + outputs).count(column) > 1:
            raise table.error(f"{table.title(column)} is named twice. Name each column once.")
    if len(table) not in DESIGNS:
        raise table.error(f"it has {len(table):,} designs. Give {DESIGNS[0]} to {DESIGNS[-1]:,}.")
    numbers = table.numbers(inputs + outputs)
    for column, cells in zip(inputs + outputs, numbers.T, strict=True):
        check_sizes([cells[:, None]], [table.header[column] or table.title(column)])
    _refuse_summaries(table, numbers)
    places, values = np.hsplit(numbers, [len(inputs)])
    low, high = places.min(axis=0), places.max(axis=0)
    for k in np.flatnonzero(np.ptp(numbers, axis=0) == 0):
        title = table.title((inputs + outputs)[k])
        raise table.error(f"{title} never changes, so nothing can be learnt of it. Leave it out.")
    if bounds is not None:
        limits = as_points(bounds, 2, "The bounds")
        if len(limits) != len(inputs):
            raise InputError(f"Give a low and a high bound for each of {len(inputs)} variables.")
        low, high = limits.T
        if (low >= high).any():
            raise InputError("Give each variable's low bound first, and then a higher one.")
        for row, k in np.argwhere((places < low) | (places > high)):
            problem = (
                f"holds {places[row, k]:g}, outside {low[k]:g} to {high[k]:g}. Widen its bounds."
            )
            raise table.error(f"{table.title(inputs[k])} {problem}", row)
    named = (table.header[column] or f"f{k}" for k, column in enumerate(outputs, 1))
    axes = tuple(Objective(name, k in maximise) for k, name in enumerate(named))
    return Designs((places - low) / (high - low), values, axes, digests([Path(path)]))


def add_conditional_fronts(
    path: Location, designs: Designs, models: Sequence[Model], samples: int, seed: int
) -> Work[Contents]:
    """Add a configuration for each model, whose runs are the fronts sampled from it."""
    _require(samples, SAMPLES, "samples")
    _require(len(models), MODELS, "models")
    names = {f"{model.name} ({len(designs.values)} designs)": model for model in models}
    if isinstance(path, Memory) or Path(path).exists():
        held = read_archive(path)
        merged = merge_objectives(held, designs.objectives, "the table")
        for k, (old, new) in enumerate(zip(merged, designs.objectives, strict=True), 1):
            if new.name.casefold() not in (old.name.casefold(), f"f{k}"):
                problem = f"its objective {k} is {old.name!r}, but {new.name!r} in the table."
                raise InputError.at(path, None, f"{problem} Name a new archive.")
        known = {Path(source.path) for source in held.header.sources} >= designs.files.keys()
        for name in () if known else names.keys() & set(map(held.name, held.by_configuration)):
            problem = f"it already holds {name!r}, from another table. Name a new archive."
            raise InputError.at(path, None, problem)
        if held.runs and held.maximise != tuple(each.maximise for each in designs.objectives):
            problem = (
                "its objectives point another way. Give the same --maximise, or a new archive."
            )
            raise InputError.at(path, None, problem)
    maximise = [objective.maximise for objective in designs.objectives]
    factors, fronts = signs(maximise), {}
    for done, (name, model) in enumerate(names.items()):
        yield Progress("Sampling", done, len(names), "models")
        rng = generator(seed).spawn(done + 1)[-1]
        drawn = sample_fronts(designs.places, designs.values * factors, model, samples, rng)
        fronts[name] = [front * factors for front in drawn]
    yield Progress("Sampling", len(names), len(names), "models")
    titles = [objective.name for objective in designs.objectives]
    with one_edit(path, create=True):
        with edit_archive(path) as archive:
            fronts = _replacing(archive, fronts)
        results = results_of_arrays(fronts, titles, maximise, "")
        add_results(path, replace(results, files=designs.files))
    return read_archive(path)


def _replacing(archive: Writer, fronts: dict[str, list[Floats]]) -> dict[str, list[Floats]]:
    """Remove the runs that these models gave before, if they differ. Return those to add."""
    held, new, outdated = archive.contents, dict(fronts), []
    for configuration, numbers in held.by_configuration.items():
        if (drawn := fronts.get(name := held.name(configuration))) is not None:
            stored = [held.runs[number].outcome.front for number in numbers]
            if len(stored) == len(drawn) and all(map(np.array_equal, stored, drawn)):
                del new[name]
            else:
                outdated += numbers
    archive.remove_runs(outdated)
    return new


def has_conditional_fronts(contents: Contents) -> bool:
    return any(re.search(r" \(\d+ designs\)$", each.name) for each in contents.configurations)


def _refuse_summaries(table: Grid, numbers: Floats) -> None:
    """Spreadsheets often end in totals or means, and one such row would ruin the model."""
    last = range(max(len(table) - _MOST_SUMMARIES, 2), len(table))
    columns = [table.labels(column) for column in range(len(table.header))]
    remedy = "Delete it or, if it is a design, move it to the top."
    for row in last:
        above = numbers[:row]
        titles = (texts[codes[row]] for codes, texts in columns if (codes == codes[row]).sum() == 1)
        if np.allclose(numbers[row], above.sum(axis=0), 1e-3, 0):
            raise table.error(f"this row holds the totals of the others. {remedy}", row)
        if row == last[-1] and np.allclose(numbers[row], above.mean(axis=0), 1e-3, 0):
            raise table.error(f"this row holds the means of the others. {remedy}", row)
        for title in filter(_SUMMARY.fullmatch, titles):
            raise table.error(f"{title!r} looks like a summary. {remedy}", row)


def _only_table(path: Path, options: ImportOptions) -> Grid:
    tables = [
        each for each in open_file(File(path), options) if isinstance(each, Grid) and len(each)
    ]
    if len(tables) != 1:
        problem = f"it holds {len(tables)} tables. Give a file with one, and a design in each row."
        raise InputError.at(path, None, problem)
    return tables[0]


def _require(count: int, allowed: range, noun: str) -> None:
    if count not in allowed:
        raise InputError(f"Cannot use {count} {noun}. Give {allowed[0]} to {allowed[-1]:,}.")
