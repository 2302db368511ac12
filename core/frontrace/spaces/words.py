"""Text to command-line words, and numbers to text."""

import os
import re
import shlex
from collections.abc import Iterable
from decimal import Decimal

_WORD = re.compile(r"[^ \t\r\n]+")
_QUOTING = re.compile(r"""['"\\]""")
# At the end of a switch, this passes the value as one word, just as it is.
WHOLE = "''"


def shell_words(text: str) -> list[str] | None:
    """Split as a POSIX shell would, expanding nothing. Return None if a quote is left open.

    On Windows a backslash separates folders, so it escapes nothing there.
    """
    if not _QUOTING.search(text):
        return _WORD.findall(text)
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    lexer.escape = "" if os.name == "nt" else "\\"
    try:
        return list(lexer)
    except ValueError:
        return None


def split_words(text: str) -> list[str]:
    """Split as `shell_words` does, but if a quote is left open, take quotes as plain characters."""
    words = shell_words(text)
    return _WORD.findall(text) if words is None else words


def keeping_whole(switch: str, levels: Iterable[str]) -> str:
    """Return the switch, marked if any of its levels would not arrive as one unchanged word."""
    plain = all(_WORD.fullmatch(level) and not _QUOTING.search(level) for level in levels)
    return switch if plain else switch + WHOLE


def joined(switch: str, value: str) -> str:
    """Return a switch and its value as a shell would be given them."""
    return switch + (shlex.quote(value) if switch.endswith(WHOLE) else value)


def format_number(value: float) -> str:
    """Write a number with at most 15 significant digits, no exponent and no trailing zeros."""
    if type(value) is int:
        return str(value)
    text = f"{value + 0.0:.15g}"
    return f"{Decimal(text):f}" if "e" in text else text


def decimals(value: float) -> int:
    """Return how many decimal places a number has when written."""
    return len(format_number(value).partition(".")[2])
