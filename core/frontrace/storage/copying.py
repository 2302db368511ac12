"""Saving an archive under another name."""

from collections.abc import Sequence

from msgspec import structs

from frontrace.errors import InputError, StrPath, checked_path
from frontrace.outputs import same_file
from frontrace.runs import Outcome
from frontrace.storage.access import edit_archive
from frontrace.storage.contents import Contents
from frontrace.storage.records import TABLES


def copy_archive(contents: Contents, path: StrPath) -> None:
    """Write the contents as one self-contained file, whole or not at all.

    It replaces an earlier copy, but no file that holds anything else. An archive's own file is
    up to date already.
    """
    if contents.location == contents.path and same_file(contents.path, checked_path(path)):
        return
    with edit_archive(path, create=True) as archive:
        old, new = _history(archive.contents), _history(contents)
        if any(before != after[: len(before)] for before, after in zip(old, new, strict=True)):
            problem = "it holds other work, which would be lost. Delete it, or choose another name."
            raise InputError.at(path, None, problem)
        lists = {name: getattr(contents, name) for name in TABLES if name != "header"}
        archive.replace_all(lists | {"header": [contents.header]})


def _history(contents: Contents) -> list[Sequence[object]]:
    """Return the lists of work that only grow as an archive goes on."""
    runs = [
        (run.configuration, run.instance, run.seed, _fingerprint(run.outcome))
        for run in contents.runs
    ]
    choices = [structs.replace(each, enabled=True) for each in contents.scoring.entries]
    kept = [(solution.run, solution.row) for solution in contents.header.kept]
    return [runs, [(c.name, c.values) for c in contents.configurations], choices, kept]


def _fingerprint(outcome: Outcome) -> int:
    return hash((outcome.cost, outcome.front.tobytes(), outcome.trace.tobytes()))
