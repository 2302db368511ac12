"""The errors that Frontrace reports to its users. Anything else is a bug."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path

StrPath = str | PathLike[str]
_ODD_PATHS = {
    errno.ENAMETOOLONG: "this name is too long. Use a shorter name or folder.",
    errno.ELOOP: "its links go round in a loop. Repair the link, or name the file itself.",
    errno.EACCES: "permission denied. Check the permissions of it and of its folders.",
}


class FrontraceError(Exception):
    """Root of every expected error. The message names the cause and the remedy."""


class InputError(FrontraceError):
    """A file, an option or an argument cannot be used. Nothing was changed."""

    @classmethod
    def at(cls, path: object, line: int | None, problem: str) -> "InputError":
        """Return an error about a file, and about one of its lines if that is known."""
        return cls(f"{path}: {problem}" if line is None else f"{path}, line {line}: {problem}")


class WorkError(FrontraceError):
    """The input was sound but the work failed, such as a target that never succeeds."""


@contextmanager
def refusing_odd_paths() -> Iterator[None]:
    """Turn the system's complaint about a path into an `InputError`. Also a decorator."""
    try:
        yield
    except (OSError, RuntimeError) as error:
        # `Path.resolve` reports a loop as a RuntimeError.
        cause = error if isinstance(error, OSError) else error.__context__
        if isinstance(cause, OSError) and cause.filename and cause.errno in _ODD_PATHS:
            raise InputError.at(cause.filename, None, _ODD_PATHS[cause.errno]) from error
        raise


def checked_path(path: StrPath) -> Path:
    """Return a path that the system can look up, though nothing need be there."""
    if "\0" in str(path):
        raise InputError(f"{str(path)!r} is not a path. Remove its null character.")
    with refusing_odd_paths(), suppress(FileNotFoundError, NotADirectoryError):
        Path(path).stat()
    return Path(path)
