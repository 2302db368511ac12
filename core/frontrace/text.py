"""Reading users' text files."""

import lzma
from pathlib import Path

import charset_normalizer

from frontrace.errors import InputError

MEGABYTE = 2**20


def read_text(path: Path, limit: int = 16 * MEGABYTE) -> str:
    """Return the text of a UTF-8, UTF-16 or Windows-1252 file, which may be `.xz`-compressed.

    Parameters
    ----------
    limit
        The most bytes to accept, after decompression.
    """
    try:
        with lzma.open(path) if path.suffix.lower() == ".xz" else path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError.at(path, None, f"{error.strerror}. Check the path.") from error
    except (lzma.LZMAError, EOFError) as error:
        raise InputError.at(path, None, "this .xz file is damaged. Compress it again.") from error
    if len(data) > limit:
        raise InputError.at(path, None, f"larger than the limit of {limit // MEGABYTE} MB.")
    text = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10, preemptive_behaviour=False
    ).best()
    if text is None:
        raise InputError.at(path, None, "this is not a text file. Save it as UTF-8 text.")
    return str(text)
