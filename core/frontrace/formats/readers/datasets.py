"""Arrays saved by users' own scripts: `.npy`, `.npz` and plain HDF5. Nothing is unpickled."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from frontrace.errors import InputError
from frontrace.formats.grid import ArrayGrid, Grid
from frontrace.formats.headings import Role, role_of
from frontrace.formats.interface import File, Format
from frontrace.formats.naming import FRONT_NAME, natural_order
from frontrace.formats.options import ImportOptions
from frontrace.formats.pairs import VARIABLES, find_pairs, holds, with_companion
from frontrace.formats.readers.orientation import sideways
from frontrace.formats.sources import SIZE_LIMIT, BlankError, NoResultsError, describe
from frontrace.hdf5 import open_checked
from frontrace.text import MEGABYTE

Parts = tuple[str, ...]
Arrays = dict[Parts, NDArray[Any]]

SAVE_RECIPE = "In Python, save each run's objective values with numpy.save('run1.npy', res.F)."
MOST_RUNS = 200_000
MOST_COLUMNS = 10_000
_LABELS = (Role.RUN, Role.CONFIGURATION, Role.INSTANCE, Role.TIME)
_SETTINGS = re.compile(r"ref(erence)?_?dir(ection)?s|weights|bounds", re.IGNORECASE)
# pymoo's res.F is None where nothing was feasible. Its bytes tell, so nothing is unpickled.
_SAVED_NONE = re.compile(
    rb"\x93NUMPY.{4}\{'descr': '\|O', [^}]*'shape': \(\), \}.*\](\x94|q.)Nat(\x94|q.)b\.", re.DOTALL
)


def _read(file: File, options: ImportOptions) -> list[Grid] | None:
    if file.suffix in (".npy", ".npz"):
        return _tables(file.path, load_numpy(file.path), options)
    if file.suffix in (".h5", ".hdf5", ".hdf"):
        return _tables(file.path, _load_hdf5(file.path), options)
    return None


def load_numpy(path: Path) -> Arrays:
    try:
        with path.open("rb") as file:
            if _SAVED_NONE.fullmatch(file.read(512)):
                return {(): np.empty((0, 1))}
            file.seek(0)
            loaded = np.load(file, allow_pickle=False)
            if isinstance(loaded, np.ndarray):
                arrays: Arrays = {(): loaded}
            else:
                check_unpacked_size(path, loaded.zip)
                arrays = {tuple(name.split("/")): np.asarray(loaded[name]) for name in loaded}
    except (ValueError, EOFError, OSError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        if "pickle" in str(error):
            problem = f"holds pickled objects, which are never opened. {SAVE_RECIPE}"
        else:
            problem = f"cannot be read as a numpy file ({error}). Save it again."
        raise InputError.at(path, None, problem) from error
    return arrays


def _load_hdf5(path: Path) -> Arrays:
    arrays: Arrays = {}

    def visit(name: str, item: Any) -> None:
        if "pandas_type" in item.attrs:
            raise InputError.at(path, None, "is a pandas store. Save the table with to_csv.")
        if isinstance(item, h5py.Dataset) and item.shape:
            arrays[tuple(name.split("/"))] = item[()]

    with open_checked(path) as file:
        if "frontrace" in str(file.attrs.get("format", "")).lower():
            raise NoResultsError.at(path, None, "is a Frontrace archive already. Open it instead.")
        file.visititems(visit)
    names = sorted(arrays, key=lambda parts: natural_order("/".join(parts)))
    return {parts: arrays[parts] for parts in names}


def check_unpacked_size(path: Path, archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > SIZE_LIMIT:
        problem = f"unpacks to more than the limit of {SIZE_LIMIT // MEGABYTE} MB. Split it."
        raise InputError.at(path, None, problem)


def _tables(path: Path, arrays: Arrays, options: ImportOptions) -> list[Grid]:
    groups: defaultdict[tuple[str, ...], Arrays] = defaultdict(dict)
    for parts, array in arrays.items():
        found_nothing = array.shape == (0,) and any(map(str.isdigit, "".join(parts)))
        groups[parts[:-1]][parts] = np.empty((0, 1)) if found_nothing else array
    has_fronts = any(_is_table(array) for array in arrays.values())
    tables: list[Grid] = []
    skipped = []
    for group, members in groups.items():
        vectors = {p: a for p, a in members.items() if p and a.ndim == 1 and not _is_table(a)}
        fronts = {p: a for p, a in members.items() if _is_table(a)}
        pairs = find_pairs(
            {parts: parts[-1] for parts in members if parts},
            lambda one, other: arrays[one].shape[:1] == arrays[other].shape[:1],
        )
        paired = {parts: kind for each in pairs.values() for parts, kind in each.items()}
        vectors = {p: a for p, a in vectors.items() if paired.get(p) != VARIABLES or role_of(p[-1])}
        fronts = {p: a for p, a in fronts.items() if p not in paired}
        pairs = {parts: others for parts, others in pairs.items() if parts in fronts}
        if len(fronts) > 1:
            fronts = {p: a for p, a in fronts.items() if FRONT_NAME.fullmatch(p[-1])} or {
                p: a for p, a in fronts.items() if not _is_beside(p[-1])
            }
        if len(fronts) == 1 and not pairs:
            others = [p for p in members if p not in fronts and holds(p[-1])]
            pairs = {next(iter(fronts)): {p: holds(p[-1]) for p in others}}
        used = {*fronts, *(p for parts in fronts for p in pairs.get(parts, ()))}
        if not has_fronts and len(vectors) > 1 and len(set(map(len, vectors.values()))) == 1:
            tables.append(ArrayGrid.of(path, group, [(p[-1], a) for p, a in vectors.items()]))
            used |= set(vectors)
        for parts, array in fronts.items():
            array = array.T if options.transpose else array
            # A lone matrix may have its run numbers or labels in vectors beside it.
            labels = {
                p: a
                for p, a in (vectors.items() if len(fronts) == 1 and array.ndim < 3 else ())
                if len(a) == len(array) and role_of(p[-1].removesuffix("s")) in _LABELS
            }
            used |= set(labels)
            for table in _unstack(path, parts, array, labels, options):
                for other, kind in pairs.get(parts, {}).items():
                    rows = rows_beside(table, members[other], options)
                    table = with_companion(table, kind, "/".join(other), rows, options)
                tables.append(table)
        skipped += ["/".join(parts) for parts in members if parts not in used]
    if not any(map(len, tables)):
        problem = "holds no points in an array of shape (points, objectives). " + SAVE_RECIPE
        blank = any(array.shape[:1] == (0,) for array in arrays.values()) or bool(tables)
        raise (BlankError if blank else NoResultsError).at(path, None, problem)
    if skipped:
        note = f"{path}: skipped {len(skipped)} arrays that are not fronts, such as {skipped[0]}."
        tables[0] = replace(tables[0], notes=(note,))
    return tables


def _is_beside(name: str) -> bool:
    """Without an F, H may be an algorithm."""
    return bool(_SETTINGS.fullmatch(name) or (name.lower() != "h" and holds(name)))


def rows_beside(table: Grid, array: NDArray[Any], options: ImportOptions) -> NDArray[Any]:
    """Return the rows of another array that go with those of a table, if it has as many."""
    if array.dtype.names:
        array = np.stack([array[name] for name in array.dtype.names], axis=-1)
    array = np.atleast_1d(array.T if options.transpose else array)
    shape = table.shape if isinstance(table, ArrayGrid) and table.shape else (len(table),)
    if array.shape[: len(shape)] != shape:
        return array[:0]
    if len(shape) > 1:
        array = array[int(table.parts[-1].removeprefix("run ")) - 1]
    return array[table.lines - 1] if isinstance(table, ArrayGrid) else array


def _is_table(array: NDArray[Any]) -> bool:
    if array.dtype.names:
        return array.ndim == 1 and not any(array.dtype[name].shape for name in array.dtype.names)
    return array.dtype.kind in "iuf" and array.ndim in (2, 3) and array.shape[-1] > 0


def _unstack(
    path: Path, parts: tuple[str, ...], array: NDArray[Any], labels: Arrays, options: ImportOptions
) -> Iterator[Grid]:
    """Yield the table in a matrix or record array, or one for each run of a 3-D stack."""
    extra = [(name[-1].removesuffix("s"), column) for name, column in labels.items()]
    if array.dtype.names:
        yield ArrayGrid.of(path, parts, [*((n, array[n]) for n in array.dtype.names), *extra])
        return
    if array.shape[-1] > MOST_COLUMNS or (array.ndim == 3 and len(array) > MOST_RUNS):
        raise InputError.at(describe(path, parts), None, sideways(array.shape))
    stack = (
        {(f"run {k}",): run for k, run in enumerate(array, 1)} if array.ndim == 3 else {(): array}
    )
    for name, matrix in stack.items():
        columns = [(f"f{k}" if extra else "", column) for k, column in enumerate(matrix.T, 1)]
        table = ArrayGrid.of(path, (*parts, *name), [*columns, *extra])
        table = replace(table, shape=array.shape[:-1])
        padding = np.isnan(matrix).all(axis=1)
        yield table.where(~padding) if padding.any() else table


FORMAT = Format(read=_read)
