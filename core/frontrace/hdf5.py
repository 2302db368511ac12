"""Opening an HDF5 file that may have come from anyone."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import prod
from pathlib import Path

import h5py

from frontrace.errors import InputError, checked_path

# A file may declare this many bytes of data, or this multiple of its size if that is more.
DECLARED_BYTES = 2**28
DECLARED_RATIO = 200


@contextmanager
def open_checked(path: Path) -> Iterator[h5py.File]:
    """Open for reading, refusing a file that points at other files or declares absurd sizes.

    Damage that h5py meets while the caller reads is reported as an `InputError` too.
    """
    try:
        size = checked_path(path).stat().st_size
        with path.open("rb") as raw:
            if not h5py.is_hdf5(path):
                raise InputError.at(path, None, "this is not an HDF5 file. Check the path.")
            with h5py.File(raw, "r") as file:
                _check(path, file, max(DECLARED_BYTES, DECLARED_RATIO * size))
                yield file
    except (OSError, RuntimeError, KeyError, OverflowError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or f"this HDF5 file is damaged ({error})"
        raise InputError.at(path, None, f"{cause}. Check the path or restore a copy.") from error


def _check(path: Path, file: h5py.File, limit: int) -> None:
    links: list[tuple[str, object]] = []
    file.visititems_links(lambda name, link: links.append((name, link)))
    declared = 0
    for name, link in links:
        item = file[name] if isinstance(link, h5py.HardLink) else None
        elsewhere = isinstance(link, h5py.ExternalLink)
        if item is not None and isinstance(item, h5py.Dataset):
            elsewhere = item.external or item.is_virtual
            declared += max(prod(item.shape or ()), prod(item.chunks or ())) * item.dtype.itemsize
        if elsewhere:
            problem = f"'{name}' keeps its data in another file. Save a self-contained copy."
            raise InputError.at(path, None, problem)
    if declared > limit:
        problem = f"declares {declared:,} bytes of data, far more than it holds. Restore a copy."
        raise InputError.at(path, None, problem)
