"""Telling what a user has opened or dropped."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import h5py
import numpy as np

from frontrace.errors import checked_path
from frontrace.hdf5 import open_checked
from frontrace.storage.layout import FORMAT

_SCENARIO_NAME = re.compile(r".*\.toml|.*scenario.*\.txt", re.IGNORECASE)


def kind_of(paths: Sequence[Path]) -> Literal["archive", "scenario", "results"]:
    """Several paths are always results, and so is anything that is not clearly something else."""
    [path, *others] = map(checked_path, paths)
    if others:
        return "results"
    if path.is_dir():
        is_project = any((path / name).is_file() for name in ("scenario.toml", "scenario.txt"))
        return "scenario" if is_project else "results"
    if not path.exists():
        return "archive"
    if path.suffix.lower() == ".h5" or h5py.is_hdf5(path):
        with open_checked(path) as file:
            return (
                "archive"
                if np.array_equal(file.attrs.get("format"), np.bytes_(FORMAT))
                else "results"
            )
    return "scenario" if _SCENARIO_NAME.fullmatch(path.name) else "results"
