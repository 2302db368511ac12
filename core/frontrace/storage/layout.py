"""The HDF5 layout of an archive. `docs/archive.md` describes it for other programs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import pairwise, repeat, starmap
from math import isnan
from pathlib import Path
from typing import Any, BinaryIO

import h5py
import msgspec
import numpy as np
from numpy.typing import NDArray

from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.hdf5 import open_checked
from frontrace.runs import NO_POINTS, Outcome, Status, count_rows
from frontrace.storage.records import TABLES, Purpose, Run
from frontrace.storage.solutions import ENCODINGS, PackedSolutions, SolutionFile, blocks

FORMAT = "frontrace"
VERSION = 2
_WHOLE = ("configuration", "instance", "seed", "stage", "order")
# Rows converted in one call. Between calls other threads, such as the window's, get their turn.
_STRIDE = 8192
_CHUNK_BYTES = 2**18

Tables = dict[str, list[Any]]


@dataclass(frozen=True, slots=True)
class Stored:
    """An HDF5 file's lists, and the tokens that name its journal and its predecessor's.

    `journalled` says that its writer went on in the journal, so that the file alone is incomplete.
    """

    tables: Tables
    token: str
    previous_token: str
    journalled: bool = False


def write(stored: Stored, file: BinaryIO) -> None:
    """Write a whole archive.

    A failed write can crash HDF5, so it builds the file in memory. It only sets room aside for the
    solutions, at the very end, and they are then copied there a block at a time.
    """
    image = BytesIO()
    # HDF5 1.10 has checksums on all its structure, except strings of variable length.
    with h5py.File(image, "w", libver=("v110", "v110")) as root:
        texts = {"format": FORMAT, "token": stored.token, "previous_token": stored.previous_token}
        root.attrs.update({key: np.bytes_(text) for key, text in texts.items()}, version=VERSION)
        root.attrs["journalled"] = int(stored.journalled)
        for name, records in stored.tables.items():
            if name != "runs":
                _write_lines(root, name, records)
        _write_runs(root.create_group("runs"), stored.tables["runs"])
        offset = _write_solutions(root.create_group("solutions"), stored.tables["runs"])
    file.write(image.getbuffer())
    if offset is not None:
        file.seek(offset)
        file.writelines(blocks(stored.tables["runs"]))


def read(path: Path) -> Stored:
    """Read a whole archive, without its journal."""
    with open_checked(path) as root:
        if _text(root, "format") != FORMAT:
            problem = "this HDF5 file is not a Frontrace archive. To read runs from it, import it."
            raise InputError.at(path, None, problem)
        try:
            if (version := int(root.attrs["version"])) > VERSION:
                problem = (
                    f"its format version is {version}, newer than {VERSION}. Update Frontrace."
                )
                raise InputError.at(path, None, problem)
            solutions = SolutionFile(path.resolve())
            tables = {
                name: _read_runs(root, version, solutions)
                if kind is Run
                else _read_lines(root[name], kind)
                for name, kind in TABLES.items()
            }
            tokens = [bytes.fromhex(_text(root, key)).hex() for key in ("token", "previous_token")]
            journalled = bool(root.attrs.get("journalled"))
        except (LookupError, ValueError, TypeError, AttributeError, msgspec.MsgspecError) as error:
            problem = f"this archive is damaged ({error}). Restore a copy."
            raise InputError.at(path, None, problem) from error
    return Stored(tables, tokens[0], tokens[1], journalled)


def read_token(path: Path) -> str:
    with open_checked(path) as root:
        return _text(root, "token")


def _text(root: h5py.File, attribute: str) -> str:
    value = root.attrs.get(attribute)
    return value.decode() if isinstance(value, bytes) else str(value)


def _write_lines(group: h5py.Group, name: str, records: list[Any]) -> None:
    _store(group, name, np.frombuffer(msgspec.json.Encoder().encode_lines(records), np.uint8))


def _read_lines(dataset: h5py.Dataset, kind: type) -> list[Any]:
    decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder(kind)
    return [decoder.decode(line) for line in BytesIO(_read_array(dataset, np.uint8).data)]


def _store(group: h5py.Group, name: str, array: NDArray[Any]) -> h5py.Dataset:
    """Write an array with checksums, so that damage is noticed and never read as data."""
    if not array.size:
        return group.create_dataset(name, data=array)
    chunks = (min(len(array), max(1, _CHUNK_BYTES // array[0].nbytes)), *array.shape[1:])
    return group.create_dataset(name, data=array, chunks=chunks, fletcher32=True)


def _write_runs(group: h5py.Group, runs: Sequence[Run]) -> None:
    outcomes = [run.outcome for run in runs]
    for name in _WHOLE:
        _store(group, name, np.array([getattr(run, name) for run in runs], np.int64))
    _store(group, "exit_status", np.array([each.exit_status for each in outcomes], np.int64))
    _store(group, "bound", np.array([run.bound for run in runs], float))
    for name in ("cost", "time", "seconds"):
        _store(group, name, np.array([getattr(outcome, name) for outcome in outcomes], float))
    _write_labels(group, "purpose", list(Purpose), (run.purpose for run in runs))
    _write_labels(group, "status", list(Status), (outcome.status for outcome in outcomes))
    for name in ("front", "trace"):
        arrays = [getattr(outcome, name) for outcome in outcomes]
        _store(group, f"{name}_offsets", np.cumsum([0, *map(len, arrays)]))
        filled = [array for array in arrays if len(array)]
        _store(group, name, np.concatenate(filled) if filled else NO_POINTS)
    for name in ("log", "problem"):
        texts = [getattr(outcome, name).encode(errors="replace") for outcome in outcomes]
        _store(group, f"{name}_offsets", np.cumsum([0, *map(len, texts)]))
        _store(group, name, np.frombuffer(b"".join(texts), np.uint8))
    _store(group, "constrained", np.array([o.violations is not None for o in outcomes], np.uint8))
    violations = [() if each.violations is None else each.violations for each in outcomes]
    _store(group, "violations_offsets", np.cumsum([0, *map(len, violations)]))
    _store(group, "violations", np.concatenate([np.empty(0), *filter(len, violations)]))


def _write_solutions(group: h5py.Group, runs: Sequence[Run]) -> int | None:
    """Write all but the bytes themselves, and return where in the file those belong."""
    each_run = [run.outcome.solutions for run in runs]
    _write_labels(
        group, "encoding", list(ENCODINGS), (s.encoding if s else "none" for s in each_run)
    )
    _store(group, "digest", np.array([s.digest if s else 0 for s in each_run], np.int64))
    offsets = np.cumsum([0, *(s.size if s else 0 for s in each_run)])
    _store(group, "offsets", offsets)
    names: dict[tuple[str, ...], int] = {}
    codes = [names.setdefault(tuple(run.outcome.variables), len(names)) for run in runs]
    _store(group, "variables", np.array(codes, np.int64))
    _write_lines(group, "variable_names", list(names))
    group.file.flush()
    room = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    room.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
    data = group.create_dataset("data", offsets[-1:], np.uint8, dcpl=room, fill_time="never")
    return int(data.id.get_offset()) if data.size else None


def _write_labels(group: h5py.Group, name: str, labels: list[Any], column: Iterable[Any]) -> None:
    codes = {label: code for code, label in enumerate(labels)}
    dataset = _store(group, name, np.array([codes[label] for label in column], np.uint8))
    dataset.attrs["labels"] = np.array(labels, "S")


def _read_array(dataset: h5py.Dataset, kind: type, dimensions: int = 1) -> NDArray[Any]:
    if dataset.ndim != dimensions or dataset.dtype.kind != np.dtype(kind).kind:
        raise ValueError(f"{dataset.name} has the wrong shape or type")
    array: NDArray[Any] = np.empty(dataset.shape, kind)
    step = max(1, 16 * _CHUNK_BYTES // max(1, array[:1].nbytes))
    for start in range(0, len(array) if array.size else 0, step):
        array[start : start + step] = dataset[start : start + step]
    array.flags.writeable = False
    return array


class _Columns:
    """Reads the datasets of a group that hold something for each run."""

    def __init__(self, group: h5py.Group, runs: int) -> None:
        self.group, self._runs = group, runs

    def items(self, name: str, kind: type = np.int64) -> Iterator[Any]:
        column = _read_array(self.group[name], kind)
        if len(column) != self._runs + name.endswith("offsets"):
            raise ValueError(f"{name} has the wrong length")
        for start in range(0, len(column), _STRIDE):
            yield from column[start : start + _STRIDE].tolist()

    def optional(self, name: str) -> Iterator[float | None]:
        return (None if isnan(value) else value for value in self.items(name, float))

    def labels(self, name: str, kind: Callable[[str], object]) -> Iterator[Any]:
        meanings = [kind(label) for label in self.group[name].attrs["labels"].astype(str)]
        return map(meanings.__getitem__, self.items(name, np.uint8))

    def spans(self, name: str, index: str = "") -> Iterator[tuple[int, int]]:
        index = index or f"{name}_offsets"
        offsets = _read_array(self.group[index], np.int64)
        if offsets[0] or offsets[-1] != len(self.group[name]) or (np.diff(offsets) < 0).any():
            raise ValueError(f"the offsets of {name} are out of order")
        return pairwise(self.items(index))

    def arrays(self, name: str) -> Iterator[Floats]:
        rows = _read_array(self.group[name], float, 2)
        return (rows[a:b] if b > a else NO_POINTS for a, b in self.spans(name))

    def texts(self, name: str) -> Iterator[str]:
        data = _read_array(self.group[name], np.uint8).data
        return (str(data[a:b], "utf-8") if b > a else "" for a, b in self.spans(name))


def _read_runs(root: h5py.File, version: int, file: SolutionFile) -> list[Run]:
    count = len(root["runs/seed"])
    runs = _Columns(root["runs"], count)
    costs = list(runs.optional("cost"))
    fronts, traces = list(runs.arrays("front")), list(runs.arrays("trace"))
    added: Sequence[Iterable[Any]] = [repeat(absent, count) for absent in (None, None, ())]
    if version > 1:
        rows = list(map(count_rows, fronts, traces, costs))
        kept = _Columns(root["solutions"], count)
        added = _read_solutions(kept, rows, file), _read_violations(runs, rows), _read_names(kept)
    solutions, violations, variables = added
    outcomes = zip(
        runs.labels("status", Status),
        solutions,
        violations,
        costs,
        runs.optional("time"),
        fronts,
        traces,
        variables,
        runs.items("seconds", float),
        runs.items("exit_status"),
        runs.texts("log"),
        runs.texts("problem"),
        strict=True,
    )
    fields = zip(
        runs.items("configuration"),
        runs.items("instance"),
        runs.items("seed"),
        runs.labels("purpose", Purpose),
        starmap(Outcome, outcomes),
        runs.items("stage"),
        runs.items("order"),
        runs.optional("bound"),
        strict=True,
    )
    return list(starmap(Run, fields))


def _read_violations(runs: _Columns, rows: list[int]) -> Iterator[Floats | None]:
    values = _read_array(runs.group["violations"], float)
    columns = runs.items("constrained", np.uint8), runs.spans("violations"), rows
    for constrained, (start, end), count in zip(*columns, strict=True):
        if constrained and end - start != count:
            raise ValueError("a run's violations do not match its points")
        yield values[start:end] if constrained else None


def _read_solutions(
    kept: _Columns, rows: list[int], file: SolutionFile
) -> Iterator[PackedSolutions | None]:
    data = kept.group["data"]
    if data.dtype != np.uint8 or (data.size and data.id.get_offset() is None):
        raise ValueError("its solutions are not stored as plain, contiguous bytes")
    encodings = kept.labels("encoding", lambda label: ENCODINGS[ENCODINGS.index(label)])
    columns = encodings, rows, kept.spans("data", "offsets"), kept.items("digest")
    for encoding, count, (start, end), digest in zip(*columns, strict=True):
        if encoding == "none":
            yield None
        else:
            yield PackedSolutions(encoding, count, end - start, digest, file)


def _read_names(kept: _Columns) -> Iterator[tuple[str, ...]]:
    names = _read_lines(kept.group["variable_names"], tuple[str, ...])
    return map(names.__getitem__, kept.items("variables"))
