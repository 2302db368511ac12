"""Writing a file whole or not at all, and never over one that an archive came from."""

import errno
import os
import secrets
import shutil
import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from frontrace.errors import InputError, StrPath, checked_path

_PATIENCE = 50  # Tenths of a second.
# For each archive that this process has opened, whether it came from a given file.
_came_from: dict[Path, Callable[[Path], bool]] = {}


def protect(archive: Path, came_from: Callable[[Path], bool]) -> None:
    """Refuse, from now on, to write an output over an archive or over a file that it came from."""
    _came_from[archive] = came_from


def check_output(path: StrPath) -> Path:
    """Return the file behind a path, or refuse it. Call this before long work, or any change."""
    file = checked_path(path).resolve()
    with _refusing(path):
        if problem := _objection(Path(path), file):
            raise InputError.at(path, None, f"{problem}. Choose another folder or name.")
    return file


def format_of(path: StrPath, kinds: Collection[str], noun: str = "format") -> str:
    """Return the format that an output's name asks for, or refuse the output."""
    if (kind := Path(path).suffix.lower().removeprefix(".")) not in kinds:
        endings = ", ".join(f".{each}" for each in kinds)
        raise InputError.at(path, None, f"unknown {noun}. End the name in one of {endings}.")
    check_output(path)
    return kind


def write_file(path: StrPath, content: bytes) -> None:
    """Write an output. If that fails, any file that was there stays as it was."""
    file = check_output(path)
    with _refusing(path):
        if _is_stream(Path(path)):
            Path(path).write_bytes(content)
        else:
            with replacing(file, file.with_name(f".{secrets.token_hex(4)}.saving")) as stream:
                stream.write(content)


def make_folder_for(path: Path) -> None:
    with _refusing(path):
        checked_path(path).parent.mkdir(parents=True, exist_ok=True)


@contextmanager
def replacing(file: Path, draft: Path) -> Iterator[BinaryIO]:
    """Open a draft, then flush it and rename it to `file`. Errors are the system's own."""
    try:
        draft.unlink(missing_ok=True)
        with draft.open("xb") as stream:
            with suppress(OSError):  # The file is new, or its file system has no permissions.
                shutil.copymode(file, draft)
            yield stream
            stream.flush()
            sync(stream.fileno())
        _rename(draft, file)
    finally:
        with suppress(OSError):
            draft.unlink()
    sync_folder(file.parent)


def sync(descriptor: int) -> None:
    """Return once what was written would survive a power cut."""
    if sys.platform != "win32":
        import fcntl

        # macOS's fsync leaves data in the drive's cache. Its network drives refuse the full one.
        if full := getattr(fcntl, "F_FULLFSYNC", None):
            try:
                fcntl.fcntl(descriptor, full)
            except OSError as error:
                if error.errno not in (errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOTTY, errno.EINVAL):
                    raise
            else:
                return
    os.fsync(descriptor)


def sync_folder(path: Path) -> None:
    """Make the names in a folder last, on the systems that can."""
    with suppress(OSError):
        folder = os.open(path, os.O_RDONLY)
        try:
            sync(folder)
        finally:
            os.close(folder)


def holds(path: Path, content: bytes) -> bool:
    """Whether a path is a file with exactly this content."""
    with _refusing(path):
        return path.is_file() and path.read_bytes() == content


def same_file(a: StrPath, b: StrPath) -> bool:
    """Whether both exist and are one file, by whatever links or spelling."""
    with suppress(OSError, ValueError):
        return Path(a).samefile(b)
    return False


def _objection(path: Path, file: Path) -> str:
    if _is_stream(path):
        return ""
    if file.is_dir():
        return "cannot be written (it is a folder)"
    if not file.parent.is_dir():
        return "cannot be written (there is no such folder)"
    if not all(os.access(each, os.W_OK) for each in (file, file.parent) if each.exists()):
        return "cannot be written (it is read-only)"
    if not file.exists():
        return ""
    for archive, came_from in list(_came_from.items()):
        if same_file(archive, file):
            return "this is the archive itself"
        if os.path.lexists(archive) and came_from(file):
            return f"{archive.name} came from this file, so it is not replaced"
    if file.suffix.lower() != path.suffix.lower():
        return f"this is a link to {file}, a file of another kind"
    return ""


def _is_stream(path: Path) -> bool:
    return path.is_fifo() or path.is_char_device()


def _rename(draft: Path, file: Path) -> None:
    for _ in range(_PATIENCE if sys.platform == "win32" else 0):
        with suppress(PermissionError):  # Windows cannot replace a file that is being read.
            draft.replace(file)
            return
        time.sleep(0.1)
    draft.replace(file)


@contextmanager
def _refusing(path: StrPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        problem = f"cannot be written ({error.strerror}). Choose another folder or name."
        raise InputError.at(path, None, problem) from error
