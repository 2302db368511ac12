"""Reading an HDF5 file together with its journal, or with as much of that as is left."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from frontrace.errors import InputError, checked_path
from frontrace.storage import layout
from frontrace.storage.journal import Change, Journal
from frontrace.storage.layout import Stored, Tables
from frontrace.storage.origins import protect_origins
from frontrace.storage.records import Configuration, is_consistent


class Loaded(NamedTuple):
    """`stored` includes the journal's changes. `damaged` says that some could not be read."""

    stored: Stored
    notes: tuple[str, ...] = ()
    damaged: bool = False


def require(path: Path) -> None:
    if not checked_path(path).exists():
        problem = (
            "no such archive. Check the path; a tuning stopped in pre-flight must be started anew."
        )
        raise InputError.at(path, None, problem)


def load(path: Path) -> Loaded:
    require(path)
    while True:
        stored = layout.read(path)
        journal = Journal(path.resolve(), stored.token)
        changes, missing = journal.read()
        if missing == journal.path and not stored.journalled:
            missing = None
        if not missing or layout.read_token(path) == stored.token:  # Else a writer has folded.
            break
    damaged = not _apply(stored.tables, changes)
    if not is_consistent(stored.tables):
        raise InputError.at(path, None, "this archive refers to missing records. Restore a copy.")
    runs, notes = len(stored.tables["runs"]), []
    if missing:
        notes.append(
            f"{path.name} was saved in mid-work, and its journal {missing.name} is missing. "
            f"The archive holds {runs:,} runs, and any later ones are in that file only. Put it "
            "beside the archive under that name, or let `frontrace resume` make them again."
        )
    if damaged:
        notes.append(
            f"The journal {journal.path.name} is damaged. Every readable run is kept, {runs:,} in "
            "all. `frontrace resume` makes the lost ones again."
        )
    for note in notes:
        logging.getLogger("frontrace").warning(note)
    protect_origins(path.resolve(), stored.tables["header"][0])
    return Loaded(stored, tuple(notes), damaged)


def _apply(tables: Tables, changes: Sequence[Change | None]) -> bool:
    """Make the changes, and return whether none was lost."""
    for done, change in enumerate(changes):
        if change is None or not 0 <= change.position <= len(tables[change.table]):
            _salvage(tables, [each for each in changes[done:] if each])
            return False
        tables[change.table][change.position : change.position + 1] = [change.record]
    return True


def _salvage(tables: Tables, changes: Sequence[Change]) -> None:
    """Keep the runs that follow some damage. Resuming works out their races again."""
    found: dict[str, dict[int, Any]] = {
        name: dict(enumerate(tables[name])) for name in ("runs", "configurations", "instances")
    }
    for table, position, record in changes:
        if table in found:
            found[table][position] = record

    def place(table: str, position: int, stand_in: object) -> int:
        """Return where a record is now. Those that follow a lost one move up."""
        if (table, position) not in places:
            places[table, position] = len(tables[table])
            tables[table].append(found[table].get(position, stand_in))
        return places[table, position]

    places = {(name, k): k for name in found for k in range(len(tables[name]))}
    tables["runs"] = [
        structs.replace(
            run,
            configuration=place(
                "configurations", run.configuration, Configuration(f"lost {run.configuration + 1}")
            ),
            instance=place("instances", run.instance, f"lost {run.instance + 1}"),
            stage=run.stage if run.stage < len(tables["stages"]) else -1,
        )
        for _, run in sorted(found["runs"].items())
    ]
