"""Pieces of the messages about parameter and scenario files."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from os import PathLike

from frontrace.errors import InputError


def quote(value: object) -> str:
    """Return a user's value in quotes, cut short if it is long."""
    text = str(value)
    return f"'{text}'" if len(text) <= 80 else f"'{text[:77]}...'"


def closest(word: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    """Return the known word that `word` most likely misspells, if any."""
    spellings = {name.lower(): name for name in known}
    matches = get_close_matches(word[:100].lower(), spellings, 1, cutoff)
    return spellings[matches[0]] if matches else None


def suggest(word: str, known: Iterable[str], otherwise: str) -> str:
    """Return "Did you mean…?" if a known word is close, or else the other remedy."""
    match = closest(word, known)
    return otherwise if match is None else f"Did you mean {quote(match)}?"


@contextmanager
def located(path: str | PathLike[str], line: int | None, subject: str = "") -> Iterator[None]:
    """Add a file, a line and a subject to any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError.at(path, line, f"{subject}: {error}" if subject else str(error)) from None
