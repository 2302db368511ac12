"""Value types and options that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Protocol

SIDES = ("left", "right")


class AddCommand(Protocol):
    def __call__(self, name: str, handler: str, summary: str, *paths: str) -> ArgumentParser:
        """Add a command with `--json` and positional paths. `handler` is "module:function"."""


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
