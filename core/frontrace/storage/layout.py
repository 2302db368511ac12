"""The HDF5 layout of an archive. `docs/archive.md` describes it for other programs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import pairwise
from math import isnan
from pathlib import Path
from typing import Any

import h5py
import msgspec
import numpy as np
from numpy.typing import NDArray

from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.hdf5 import open_checked
from frontrace.runs import NO_POINTS, Outcome, Status
from frontrace.storage.records import TABLES, Purpose, Run

FORMAT = "frontrace"
VERSION = 1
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


def encode(stored: Stored) -> memoryview:
    """Return a whole archive. It is built in memory, since a failed write can crash HDF5."""
    encoder, image = msgspec.json.Encoder(), BytesIO()
    # HDF5 1.10 has checksums on all its structure, except strings of variable length.
    with h5py.File(image, "w", libver=("v110", "v110")) as root:
        texts = {"format": FORMAT, "token": stored.token, "previous_token": stored.previous_token}
        root.attrs.update({key: np.bytes_(text) for key, text in texts.items()}, version=VERSION)
        root.attrs["journalled"] = int(stored.journalled)
        for name, records in stored.tables.items():
            if name != "runs":
                lines = b"".join(encoder.encode(record) + b"\n" for record in records)
                _store(root, name, np.frombuffer(lines, np.uint8))
        _write_runs(root.create_group("runs"), stored.tables["runs"])
    return image.getbuffer()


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
            tables = {
                name: _read_runs(root[name]) if kind is Run else _read_lines(root[name], kind)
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


def _read_runs(group: h5py.Group) -> list[Run]:
    def items(name: str, kind: type = np.int64) -> Iterator[Any]:
        column = _read_array(group[name], kind)
        if len(column) != len(group["seed"]) + name.endswith("_offsets"):
            raise ValueError(f"{name} has the wrong length")
        for start in range(0, len(column), _STRIDE):
            yield from column[start : start + _STRIDE].tolist()

    def optional(name: str) -> Iterator[float | None]:
        return (None if isnan(value) else value for value in items(name, float))

    def labels(name: str, kind: type) -> Iterator[Any]:
        meanings = [kind(label) for label in group[name].attrs["labels"].astype(str)]
        return map(meanings.__getitem__, items(name, np.uint8))

    def spans(name: str) -> Iterator[tuple[int, int]]:
        offsets = _read_array(group[f"{name}_offsets"], np.int64)
        if offsets[0] or offsets[-1] != len(group[name]) or (offsets[1:] < offsets[:-1]).any():
            raise ValueError(f"the offsets of {name} are out of order")
        return pairwise(items(f"{name}_offsets"))

    def arrays(name: str) -> Iterator[Floats]:
        rows = _read_array(group[name], float, 2)
        return (rows[a:b] if b > a else NO_POINTS for a, b in spans(name))

    def texts(name: str) -> Iterator[str]:
        data = _read_array(group[name], np.uint8).data
        return (str(data[a:b], "utf-8") if b > a else "" for a, b in spans(name))

    outcome_rows = zip(
        labels("status", Status),
        [None] * len(group["seed"]),
        [None] * len(group["seed"]),
        optional("cost"),
        optional("time"),
        arrays("front"),
        arrays("trace"),
        [()] * len(group["seed"]),
        items("seconds", float),
        items("exit_status"),
        texts("log"),
        texts("problem"),
        strict=True,
    )
    rows = zip(
        items("configuration"),
        items("instance"),
        items("seed"),
        labels("purpose", Purpose),
        (Outcome(*row) for row in outcome_rows),
        items("stage"),
        items("order"),
        optional("bound"),
        strict=True,
    )
    return [Run(*row) for row in rows]
