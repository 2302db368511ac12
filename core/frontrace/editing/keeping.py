"""Setting solutions aside, and deciding on one."""

from frontrace.results import find_solution
from frontrace.storage import Contents, KeptSolution, Location, Writer, edit_archive


def keep(location: Location, name: str, note: str | None) -> Contents:
    with edit_archive(location) as archive:
        _keep(archive, name, note)
    return archive.contents


def decide(location: Location, name: str | None, note: str | None) -> Contents:
    with edit_archive(location) as archive:
        archive.update_header(decision=None if name is None else _keep(archive, name, note))
    return archive.contents


def unkeep(location: Location, name: str) -> Contents:
    with edit_archive(location) as archive:
        place, header = find_solution(archive.contents, name), archive.header
        left = [k for k, each in enumerate(header.kept) if (each.run, each.row) != place]
        decision = next((new for new, old in enumerate(left) if old == header.decision), None)
        archive.update_header(kept=tuple(header.kept[k] for k in left), decision=decision)
    return archive.contents


def _keep(archive: Writer, name: str, note: str | None) -> int:
    """Return its position among the kept. Without a note, it keeps any that it has."""
    place = find_solution(archive.contents, name)
    notes = {(each.run, each.row): each.note for each in archive.header.kept}
    notes[place] = notes.get(place, "") if note is None else note
    archive.update_header(kept=tuple(KeptSolution(*at, text) for at, text in notes.items()))
    return list(notes).index(place)
