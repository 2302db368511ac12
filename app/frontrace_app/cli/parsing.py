"""The parser, and the value types and options that several commands take."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, Protocol

import frontrace
from frontrace import InputError

if TYPE_CHECKING:
    from frontrace.api import Running

Handler = Callable[[Namespace], int | None]
# A negative number that argparse would take for an option, such as -1e6.
_UNUSUAL_NUMBER = re.compile(r"(?!-\d*\.?\d+$)-\.?\d")


class Parser(ArgumentParser):
    def read(self, words: Iterable[str]) -> Namespace:
        """Parse the words. A leading space hides negative numbers from argparse meanwhile."""
        words = [f" {word}" if _UNUSUAL_NUMBER.match(word) else word for word in words]
        return Namespace(**{k: _unhidden(v) for k, v in vars(self.parse_args(words)).items()})

    def error(self, message: str) -> NoReturn:
        message = message.replace("' -", "'-")
        raise InputError(f"{message}. See `{self.prog} --help`.")


def _unhidden(value: object) -> object:
    if isinstance(value, list):
        return list(map(_unhidden, value))
    if isinstance(value, str | Path) and str(value)[:1] == " ":
        return type(value)(str(value)[1:]) if _UNUSUAL_NUMBER.match(str(value)[1:]) else value
    return value


class AddCommand(Protocol):
    def __call__(self, name: str, handler: Handler, summary: str, *paths: str) -> ArgumentParser:
        """Add a command with `--json` and positional paths."""


def archive_of(path: Path) -> "frontrace.Archive":
    """Return a handle that makes no file unless a command succeeds."""
    return frontrace.Archive(path, create=False)


def resources(arguments: Namespace) -> "Running":
    return {"workers": arguments.workers, "scheduler": arguments.scheduler}


def texts(text: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in text.split(","))


def positions(text: str) -> tuple[int, ...]:
    """Read "1,2" as positions counted from 0."""
    if not all(item.isdecimal() and int(item) > 0 for item in texts(text)):
        raise ArgumentTypeError(f"{text!r} is not a list of numbers from 1, such as 1,2")
    return tuple(int(item) - 1 for item in texts(text))


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1")
    return int(text)


def counts(text: str) -> tuple[int, ...]:
    return tuple(map(count, texts(text)))


def add_output(command: ArgumentParser, required: bool = True) -> None:
    command.add_argument("-o", "--output", type=Path, metavar="ARCHIVE", required=required)


def add_seed(command: ArgumentParser) -> None:
    command.add_argument("--seed", type=int, metavar="N", help="one seed gives one result")


def add_resources(command: ArgumentParser) -> None:
    command.add_argument("--workers", type=count, metavar="N", help="runs to make at once")
    summary = "run on a Dask cluster: its address, or slurm, pbs or sge to start one"
    command.add_argument("--scheduler", metavar="ADDRESS", help=summary)


def add_instance(command: ArgumentParser) -> None:
    command.add_argument("--instance", metavar="NAME", help="default: the one with the most runs")


def add_sides(command: ArgumentParser) -> None:
    command.add_argument("left", metavar="LEFT", help="a configuration, as `info` names it")
    command.add_argument("right", metavar="RIGHT")
    add_instance(command)


def add_figure(command: ArgumentParser) -> None:
    summary = "a .pdf, .svg or .png figure, or the data behind it as .csv"
    command.add_argument("--plot", type=Path, metavar="FILE", help=summary)
    command.add_argument("--greys", action="store_true", help="print greys instead of colour")
    summary = "make the figure 85 mm or 178 mm wide, to be printed unscaled"
    command.add_argument("--width", choices=("one-column", "two-column"), help=summary)
