"""Reading users' text files."""

import codecs
import lzma
from contextlib import suppress
from pathlib import Path

from frontrace.errors import InputError, checked_path

MEGABYTE = 2**20
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",  # Before UTF-16's, with which it begins.
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


class NotTextError(InputError):
    """A file is binary."""


def decode(data: bytes) -> str:
    """Return the text of UTF-8 or Windows-1252 bytes, or of any with a byte-order mark."""
    mark = next(filter(data.startswith, _MARKS), b"")
    data = data.removeprefix(mark)
    for encoding in (_MARKS.get(mark, "utf-8"), "cp1252"):
        with suppress(UnicodeDecodeError):
            return data.decode(encoding)
    return data.decode("latin-1")  # Windows-1252 leaves five bytes undefined.


def read_text(path: Path, limit: int = 16 * MEGABYTE) -> str:
    """Return the text of a UTF-8, UTF-16 or Windows-1252 file, which may be `.xz`-compressed.

    Parameters
    ----------
    limit
        The most bytes to accept, after decompression.
    """
    checked_path(path)
    try:
        with lzma.open(path) if path.suffix.lower() == ".xz" else path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError.at(path, None, f"{error.strerror}. Check the path.") from error
    except (lzma.LZMAError, EOFError) as error:
        raise InputError.at(path, None, "this .xz file is damaged. Compress it again.") from error
    if len(data) > limit:
        raise InputError.at(path, None, f"larger than the limit of {limit // MEGABYTE} MB.")
    if "\0" in (text := decode(data)):
        raise NotTextError.at(path, None, "this is not a text file. Save it as UTF-8 text.")
    return text
