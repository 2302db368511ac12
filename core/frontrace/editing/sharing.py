"""Carrying choices from one archive to another.

A choice is meaningless without the runs that it was made on, so they travel with it. Exported
choices are simply a small archive.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import structs

from frontrace.editing.importing import merge_objectives
from frontrace.errors import InputError, StrPath, checked_path
from frontrace.storage import Contents, Location, Purpose, Run, Writer, edit_archive, read_archive


def export_choices(contents: Contents, path: StrPath) -> None:
    """Write the choices that are switched on to a new archive."""
    with exporting_choices(contents, path):
        pass


@contextmanager
def exporting_choices(contents: Contents, path: StrPath) -> Iterator[None]:
    """Refuse now, or else export the choices once the block has ended without an error."""
    if checked_path(path).exists():
        raise InputError.at(path, None, "it already exists. Name a new file.")
    with edit_archive(path, create=True) as archive:
        _copy_choices(contents, archive)
        yield


def use_choices(path: Location, source: StrPath) -> Contents:
    """Add another archive's choices to an archive, which is created if need be."""
    contents = read_archive(source)
    with edit_archive(path, create=True) as archive:
        _copy_choices(contents, archive)
    return archive.contents


def _copy_choices(source: Contents, archive: Writer) -> None:
    choices = [choice for choice in source.scoring.choices if choice.enabled]
    if not choices:
        raise InputError.at(source.path, None, "it has no choice that is switched on.")
    before = archive.contents
    objectives = merge_objectives(before, source.header.objectives, "the choices")
    if before.runs and before.maximise != source.maximise:
        problem = "its objectives do not point the same way as those of the choices."
        raise InputError.at(archive.path, None, problem)
    copies: dict[int, int] = {}

    def side(configuration: int) -> int:
        name = source.name(configuration)
        return archive.configuration(f"{name} ({source.path.stem})" if before.runs else name)

    def instance(number: int) -> int:
        return archive.instance(source.instances[number])

    def copy(number: int) -> int:
        if number not in copies:
            run = source.runs[number]
            place = side(run.configuration), instance(run.instance)
            copies[number] = archive.add(
                "runs", Run(*place, run.seed, Purpose.IMPORTED, run.outcome)
            )
        return copies[number]

    scoring = before.scoring
    if not before.runs:
        scoring = structs.replace(source.scoring, choices=(), statement=None)
    for choice in choices:
        scoring = scoring.with_choice(choice.renumbered(side, instance, copy))
    archive.update_header(objectives=objectives, scoring=scoring)
