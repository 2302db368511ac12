"""Recognising imported files after they, or the whole project, have been moved or copied."""

import os
from collections import defaultdict
from pathlib import Path

from msgspec import structs

from frontrace.errors import InputError
from frontrace.formats import Results
from frontrace.storage import Contents, Source


def relocated(contents: Contents, results: Results) -> list[Source]:
    """Return the archive's sources, with the paths that they have after a move or a copy."""
    sources = _with_project(contents, results)
    known = {source.path for source in sources}
    names = defaultdict(set)
    for run in results.runs:
        names[run.file].add(run.configuration)
    unknown = defaultdict(list)
    for path, digest in results.files.items():
        if str(path) not in known:
            unknown[path.name, digest].append(path)
    for k, source in enumerate(sources):
        old = Path(source.path)
        held = {contents.name(contents.runs[number].configuration) for number in source.runs}
        for path in (twins := unknown[old.name, source.digest]):
            alike = held == names[path] or old.parent.name == path.parent.name
            if alike and not os.path.lexists(old):
                sources[k] = structs.replace(source, path=str(path))
                twins.remove(path)
                break
    return sources


def _with_project(contents: Contents, results: Results) -> list[Source]:
    """Follow files that were moved or copied together with the archive."""
    sources = list(contents.header.sources)
    if not isinstance(contents.location, Path):
        return sources
    home = contents.location.resolve().parent
    known = {source.path for source in sources}
    offered = {
        path.relative_to(home).parts: digest
        for path, digest in results.files.items()
        if path.is_relative_to(home) and str(path) not in known
    }
    # By the folder that the archive may have been in: whether each file there is unchanged.
    homes: defaultdict[Path, dict[Path, bool]] = defaultdict(dict)
    for source in sources:
        if not (old := Path(source.path)).is_relative_to(home):
            for folder in old.parents:
                if digest := offered.get(old.relative_to(folder).parts):
                    homes[folder][old] = digest == source.digest
    for folder, same in homes.items():
        moved = not any(map(os.path.lexists, same))
        if all(same.values()) or (moved and any(same.values())):
            return [
                structs.replace(source, path=str(home / old.relative_to(folder)))
                if (old := Path(source.path)).is_relative_to(folder)
                and not old.is_relative_to(home)
                else source
                for source in sources
            ]
        if moved and not (results.configuration or results.instance):
            old = next(iter(same))
            problem = (
                f"may correct {old}, which the archive came from, or be another file. If it is "
                "another, rename it. If not, import into a new archive."
            )
            raise InputError.at(home / old.relative_to(folder), None, problem)
    return sources
