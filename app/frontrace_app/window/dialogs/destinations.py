"""Proposing and checking the files that the dialogs save to."""

import os
from itertools import count
from pathlib import Path

from frontrace import InputError
from frontrace.api import check_attachable, merge_objectives
from frontrace.errors import checked_path
from frontrace.scenarios import BUDGETS, Scenario
from frontrace.storage import read_archive


def free_path(path: Path) -> Path:
    """Return the path or, if that is taken, the first free one of name-2, name-3 and so on."""
    names = (path.with_stem(f"{path.stem}-{k}") if k > 1 else path for k in count(1))
    return next(name for name in names if not os.path.lexists(name))


def check_writable(path: Path) -> None:
    checked_path(path)
    if not os.path.isdir(path.parent) or not os.access(path.parent, os.W_OK):  # noqa: PTH112
        raise InputError(f"{path.name} cannot be saved in {path.parent}. Choose another folder.")


def check_scenario_file(path: Path | None, overwrite: bool) -> None:
    if path is None:
        return
    if path.suffix.lower() != ".toml":
        raise InputError("The scenario is saved as TOML. End its name with .toml.")
    check_writable(path)
    if path.exists() and not overwrite:
        raise InputError(f"{path.name} exists. Choose another name, or tick “Replace it”.")


def check_tunable(scenario: Scenario, archive: Path) -> None:
    if not any(getattr(scenario.tuning, key) for key in BUDGETS):
        raise InputError("Say how many runs the tuning may use, under Budget.")
    check_writable(archive)
    if archive.exists():
        contents = read_archive(archive)
        if contents.stages:
            raise InputError(f"{archive.name} already holds a tuning. Keep the runs in a new file.")
        check_attachable(contents, scenario)
        if scenario.objectives or scenario.target.output == "cost":
            merge_objectives(contents, scenario.objectives, "the scenario")
