"""The errors that Frontrace reports to its users. Anything else is a bug."""

from os import PathLike


class FrontraceError(Exception):
    """Root of every expected error. The message names the cause and the remedy."""


class InputError(FrontraceError):
    """A file, an option or an argument cannot be used. Nothing was changed."""

    @classmethod
    def at(cls, path: str | PathLike[str], line: int | None, problem: str) -> "InputError":
        """Return an error about a file, and about one of its lines if that is known."""
        return cls(f"{path}: {problem}" if line is None else f"{path}, line {line}: {problem}")


class WorkError(FrontraceError):
    """The input was sound but the work failed, such as a target that never succeeds."""
