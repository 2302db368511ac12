"""The options that an irace scenario file assigns, worked out without running it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from frontrace.errors import InputError
from frontrace.scenarios import irace_options as options
from frontrace.spaces import (
    Allowance,
    Term,
    as_text,
    compile_node,
    constant,
    flatten,
    located,
    parse,
    quote,
    statements,
    suggest,
)
from frontrace.text import MEGABYTE, read_text

MAX_STATEMENTS = 1000

_ASSIGNMENT = re.compile(r"([\w.]+) ?(?:<<?-|=(?!=)) ?(.*)", re.DOTALL)
_KNOWN = {*options.KEYS, *options.RENAMED, *options.IGNORED, *options.UNSUPPORTED}


class Assignments:
    """The last value of each option, under its current name. NA, NULL and "" count as unset.

    Parameters
    ----------
    overrides
        Paths from the command line, which replace the file's.
    """

    def __init__(self, path: Path, overrides: Mapping[str, str] | None = None) -> None:
        self.path, self.overrides = path, overrides or {}
        self.values: dict[str, Any] = {}
        self._places: dict[str, tuple[int | None, str]] = {}
        variables: dict[str, Term] = {}
        allowance = Allowance()
        for line, written, text in _assignments(path):
            name = options.RENAMED.get(written, written)
            self._places[name] = line, written
            with located(path, line, written):
                try:
                    variables[written] = _term(name, text, variables, allowance)
                except InputError:
                    if name not in self.overrides:
                        raise
                    continue
            value = variables[written].value
            if isinstance(value, tuple) and len(value) == 1:
                (value,) = value
            if value in (None, "", ()):
                self.values.pop(name, None)
            else:
                whole = isinstance(value, float) and value.is_integer()
                self.values[name] = int(value) if whole else value
        for name, text in self.overrides.items():
            self._places[name] = None, options.PATH_FLAGS[name]
            self.values.pop(name, None)
            if text:
                self.values[name] = text

    def at(self, name: str) -> AbstractContextManager[None]:
        """Return a context that blames an option's line for any `InputError`."""
        return located(self.path, *self._places.get(name, (None, name)))

    def text(self, name: str, default: str = "") -> str:
        """Return an option that must be one piece of text."""
        value = self.values.get(name, default)
        if not isinstance(value, str):
            raise InputError(f"{quote(value)} is not text. Give one value, in quotes.")
        return value

    def texts(self, name: str) -> list[str]:
        """Return an option's vector as text."""
        values = flatten([self.values.get(name, ())])
        return [text for text in map(as_text, values) if text is not None]


def _assignments(path: Path) -> Iterator[tuple[int, str, str]]:
    for count, (line, text) in enumerate(statements(read_text(path, MEGABYTE))):
        with located(path, line):
            if count == MAX_STATEMENTS:
                raise InputError(f"more than the limit of {MAX_STATEMENTS} statements.")
            if not (match := _ASSIGNMENT.fullmatch(text)):
                raise InputError(
                    f"{quote(text)} is not 'option = value', and R code is not run. Remove it. "
                    "A TOML scenario's name must end in .toml."
                )
            name = match[1]
            if name not in _KNOWN and name[0] != ".":
                remedy = suggest(name, sorted(_KNOWN), "Start your own variables with a dot.")
                raise InputError(f"there is no option {quote(name)}. {remedy}")
        yield line, name, match[2]


def _term(name: str, text: str, variables: dict[str, Term], allowance: Allowance) -> Term:
    try:
        return compile_node(parse(text), variables, allowance)
    except InputError:
        if name in options.IGNORED:
            return constant(None)
        is_code = re.match(r"(function|expression)\b|\\\(|[\w.]+$", text)
        if name in options.UNSUPPORTED or (name in options.WITHOUT_R and is_code):
            raise InputError(options.WITHOUT_R[name]) from None
        raise
