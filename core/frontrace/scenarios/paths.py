"""Paths as a scenario file writes them."""

import os
from pathlib import Path

from frontrace.errors import InputError
from frontrace.spaces import quote


def resolve(text: str, base: Path) -> Path:
    """Return an absolute path, expanding `~`. Links are kept, since programs look at their name."""
    if "\0" in text:
        raise InputError(f"{quote(text)} is not a path. Remove its null character.")
    return Path(os.path.normpath(base / os.path.expanduser(text)))  # noqa: PTH111


def existing_file(text: str, base: Path) -> Path:
    """Resolve a path that must name a file."""
    path = resolve(text, base)
    if not path.is_file():
        raise InputError(f"there is no file {path}. Paths are relative to the scenario file.")
    return path


def existing_folder(text: str, base: Path) -> Path:
    """Resolve a path that must name a folder."""
    path = resolve(text, base)
    if not path.is_dir():
        raise InputError(f"there is no folder {path}. Create it, or correct the path.")
    return path


def relative(path: Path, base: Path) -> str:
    """Return a path relative to `base` if they are near each other, and otherwise absolute."""
    for ups, ancestor in enumerate([base, *base.parents][:3]):
        if path.is_relative_to(ancestor) and ancestor != ancestor.parent:
            return Path(*[".."] * ups, path.relative_to(ancestor)).as_posix()
    return path.as_posix()
