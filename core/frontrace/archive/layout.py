"""The HDF5 layout of an archive. `docs/archive.md` describes it for other programs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import isnan
from pathlib import Path
from typing import IO, Any

import h5py
import msgspec
import numpy as np
from numpy.typing import NDArray

from frontrace.archive.records import TABLES, Purpose, Run
from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.hdf5 import open_checked
from frontrace.runs import NO_POINTS, Outcome, Status

FORMAT = "frontrace"
VERSION = 1
_WHOLE = ("configuration", "instance", "seed", "stage", "order")
# Rows converted in one call. Between calls other threads, such as the window's, get their turn.
_STRIDE = 8192

Tables = dict[str, list[Any]]


@dataclass(frozen=True, slots=True)
class Stored:
    """An HDF5 file's lists, and the tokens that name its journal and its predecessor's."""

    tables: Tables
    token: str
    previous_token: str


def write(file: IO[bytes], stored: Stored) -> None:
    """Write a whole archive. A Python file object turns a full disk into an ordinary error."""
    encoder = msgspec.json.Encoder()
    with h5py.File(file, "w") as root:
        root.attrs.update(
            format=FORMAT, version=VERSION, token=stored.token, previous_token=stored.previous_token
        )
        for name, records in stored.tables.items():
            if name != "runs":
                lines = b"".join(encoder.encode(record) + b"\n" for record in records)
                root[name] = np.frombuffer(lines, np.uint8)
        _write_runs(root.create_group("runs"), stored.tables["runs"])


def read(path: Path) -> Stored:
    """Read a whole archive, without its journal."""
    with open_checked(path) as root:
        if str(root.attrs.get("format")) != FORMAT:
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
            tokens = [bytes.fromhex(root.attrs[key]).hex() for key in ("token", "previous_token")]
        except (KeyError, ValueError, TypeError, IndexError, msgspec.MsgspecError) as error:
            problem = f"this archive is damaged ({error}). Restore a copy."
            raise InputError.at(path, None, problem) from error
    return Stored(tables, *tokens)


def _read_lines(dataset: h5py.Dataset, kind: type) -> list[Any]:
    decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder(kind)
    return [decoder.decode(line) for line in dataset[()].tobytes().splitlines()]


def _write_runs(group: h5py.Group, runs: Sequence[Run]) -> None:
    outcomes = [run.outcome for run in runs]
    for name in _WHOLE:
        group[name] = np.array([getattr(run, name) for run in runs], np.int64)
    group["exit_status"] = np.array([outcome.exit_status for outcome in outcomes], np.int64)
    group["bound"] = np.array([run.bound for run in runs], float)
    for name in ("cost", "time", "seconds"):
        group[name] = np.array([getattr(outcome, name) for outcome in outcomes], float)
    _write_labels(group, "purpose", list(Purpose), (run.purpose for run in runs))
    _write_labels(group, "status", list(Status), (outcome.status for outcome in outcomes))
    for name in ("front", "trace"):
        arrays = [getattr(outcome, name) for outcome in outcomes]
        group[f"{name}_offsets"] = np.cumsum([0, *map(len, arrays)])
        filled = [array for array in arrays if len(array)]
        group[name] = np.concatenate(filled) if filled else NO_POINTS
    for name in ("log", "problem"):
        texts = [getattr(outcome, name).encode(errors="replace") for outcome in outcomes]
        group[f"{name}_offsets"] = np.cumsum([0, *map(len, texts)])
        group[name] = np.frombuffer(b"".join(texts), np.uint8)


def _write_labels(group: h5py.Group, name: str, labels: list[Any], column: Iterable[Any]) -> None:
    codes = {label: code for code, label in enumerate(labels)}
    group[name] = np.array([codes[label] for label in column], np.uint8)
    group[name].attrs["labels"] = [str(label) for label in labels]


def _read_runs(group: h5py.Group) -> list[Run]:
    def items(name: str) -> Iterator[Any]:
        column: NDArray[Any] = group[name][()]
        for start in range(0, len(column), _STRIDE):
            yield from column[start : start + _STRIDE].tolist()

    def optional(name: str) -> list[float | None]:
        return [None if isnan(value) else value for value in items(name)]

    def labels(name: str, kind: type) -> list[Any]:
        meanings = [kind(label) for label in group[name].attrs["labels"]]
        return [meanings[code] for code in items(name)]

    def arrays(name: str) -> list[Floats]:
        rows = np.asarray(group[name], float)
        rows.flags.writeable = False
        return [rows[a:b] if b > a else NO_POINTS for a, b in pairwise(items(f"{name}_offsets"))]

    def texts(name: str) -> list[str]:
        data = group[name][()].tobytes()
        return [data[a:b].decode() for a, b in pairwise(items(f"{name}_offsets"))]

    outcome_rows = zip(
        labels("status", Status),
        optional("cost"),
        optional("time"),
        arrays("front"),
        arrays("trace"),
        items("seconds"),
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
