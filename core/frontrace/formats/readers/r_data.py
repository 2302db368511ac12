"""R's data files as plain values. Code in them is never run, and is left out."""

import bz2
import gzip
import lzma
import warnings
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from io import BufferedIOBase
from pathlib import Path
from typing import Any

import numpy as np
from rdata.parser import DEFAULT_ALTREP_MAP, RObject, RObjectType
from rdata.parser._xdr import ParserXDR

from frontrace.errors import InputError
from frontrace.formats.sources import SIZE_LIMIT, NoResultsError
from frontrace.text import MEGABYTE, decode

_PACKINGS: dict[bytes, Callable[[Path], BufferedIOBase]] = {
    b"\x1f\x8b": gzip.GzipFile,
    b"BZ": bz2.BZ2File,
    b"\xfd7": lzma.LZMAFile,
}
# A package's environment, the base namespace and an unbound value, which irace's logs hold and the
# library lacks, are each laid out like a type that it knows.
_STAND_INS = {248: 249, 250: 253, 252: 251}
_WITHIN_BYTE_CODE = {2, 6, 21, 239, 240, 243, 244}
_ATOMS = (RObjectType.LGL, RObjectType.INT, RObjectType.REAL)


class _Parser(ParserXDR):
    """Gets past the functions that irace saves with its results."""

    def parse_R_object(
        self, reference_list: Any = None, bytecode_rep_list: Any = None, info_int: Any = None
    ) -> RObject:
        if info_int not in _WITHIN_BYTE_CODE:
            bytecode_rep_list = info_int = None  # It is laid out as if it stood outside any code.
            with self.file.getbuffer() as data:
                place = self.file.tell() + 3
                data[place] = _STAND_INS.get(data[place], data[place])
        return super().parse_R_object(reference_list, bytecode_rep_list, info_int)


@dataclass(frozen=True, slots=True)
class RValue:
    """An R object. Whatever it lacks is an empty value, which is false."""

    node: RObject | None = None

    def __bool__(self) -> bool:
        return self.node is not None and self.node.value is not None

    def __getitem__(self, name: str) -> "RValue":
        """Return a member of a list or an environment, or a column of a table."""
        return self.members().get(name, RValue())

    def attribute(self, name: str) -> "RValue":
        return dict(_pairs(self.node.attributes if self.node else None)).get(name, RValue())

    def members(self) -> dict[str, "RValue"]:
        if self.node and self.node.info.type is RObjectType.LIST:
            return dict(_pairs(self.node))
        if self.node and self.node.info.type is RObjectType.ENV:
            chains = [self.node.value.frame, *(self.node.value.hash_table.value or ())]
            return dict(pair for chain in chains for pair in _pairs(chain))
        return dict(zip(self.attribute("names").cells(), self.parts(), strict=False))

    def parts(self) -> list["RValue"]:
        """Return the elements of a list."""
        listed = self.node and self.node.info.type is RObjectType.VEC
        return list(map(_resolved, self.node.value)) if self.node and listed else []

    def cells(self) -> list[Any]:
        """Return the elements of a vector, with None for NA."""
        if self.node and self.node.info.type is RObjectType.STR:
            return [_text(each.value) for each in self.node.value]
        if not self.node or self.node.info.type not in _ATOMS:
            return []
        cells = [None if cell != cell else cell for cell in self.node.value.tolist()]
        levels = self.attribute("levels").cells()
        return [cell and levels[cell - 1] for cell in cells] if levels else cells

    def matrix(self) -> tuple[Any, list[str], list[str]]:
        """Return a matrix of numbers with NaN for NA, and any names of its rows and columns."""
        shape = self.attribute("dim").cells()
        if not self.node or self.node.info.type not in _ATOMS or len(shape) != 2:
            return np.empty((0, 0)), [], []
        values = np.ma.filled(self.node.value.astype(float), np.nan).reshape(shape, order="F")
        rows, columns = self.attribute("dimnames").parts() or (RValue(), RValue())
        return values, rows.cells(), columns.cells()


def read_r_data(path: Path) -> RValue:
    """Return the variables that `save` wrote, or the object that `saveRDS` did."""
    try:
        with path.open("rb") as file:
            unpack = _PACKINGS.get(file.read(2))
        with unpack(path) if unpack else path.open("rb") as unpacked:
            data = unpacked.read(SIZE_LIMIT + 1)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError.at(path, None, f"cannot be read ({error}). Restore a copy.") from error
    if len(data) > SIZE_LIMIT:
        raise InputError.at(path, None, f"larger than the limit of {SIZE_LIMIT // MEGABYTE} MB.")
    start = 5 if data.startswith(b"RDX") else 0
    if not data.startswith(b"X\n", start):
        raise NoResultsError.at(path, None, "is not in R's usual format. Write it with save().")
    body = memoryview(data)[start + 2 :]
    try:
        with warnings.catch_warnings(action="ignore"):
            makers = {**DEFAULT_ALTREP_MAP, b"compact_intseq": _sequence}
            parser = _Parser(body, expand_altrep=True, altrep_constructor_dict=makers)
            return RValue(parser.parse_all().object)
    except Exception as error:  # The library has no error class of its own.
        problem = (
            f"is damaged, or holds R objects that cannot be read ({error!r:.80}). In R, load it, "
            "remove any functions and data of your own, and save it again."
        )
        raise InputError.at(path, None, problem) from error


def _sequence(state: RObject) -> tuple[Any, Any]:
    """Expand `first:last`, which the library cuts short if it counts down."""
    count, first, step = map(int, state.value)
    if count > SIZE_LIMIT // 8:
        raise ValueError("a sequence is too long")
    info = replace(state.info, type=RObjectType.INT)
    return info, first + step * np.arange(count)


def _resolved(node: RObject) -> RValue:
    return RValue(node.referenced_object or node)


def _pairs(node: RObject | None) -> Iterator[tuple[str, RValue]]:
    while node and node.info.type is RObjectType.LIST:
        if node.tag:
            symbol = node.tag.referenced_object or node.tag
            yield _text(symbol.value.value) or "", _resolved(node.value[0])
        node = node.value[1]


def _text(data: bytes | None) -> str | None:
    if data is None:
        return None
    return data.decode() if data.isascii() else decode(data)
