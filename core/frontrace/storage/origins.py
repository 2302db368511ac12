"""The files that an archive came from, which no output may replace."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from frontrace.formats import digests
from frontrace.outputs import protect, same_file
from frontrace.scenarios import is_source
from frontrace.storage.records import Header


def protect_origins(archive: Path, header: Header) -> None:
    protect(archive, partial(_came_from, archive, header))


def _came_from(archive: Path, header: Header, file: Path) -> bool:
    folder = header.scenario.folder if header.scenario else archive.parent
    folders = [each for each in file.parents if each not in archive.parents]
    for name, with_files in _names(header):
        places = [Path(folder, name)]
        with suppress(ValueError):  # The project may have moved, or been copied, since.
            places.append(archive.parent / os.path.relpath(places[0], header.home))
        suspects = [file, *folders] if with_files else [file]
        if any(same_file(place, each) for place in places for each in suspects):
            return True
    if header.scenario and is_source(file, header.scenario, (Path(folder), archive.parent)):
        return True
    sources = [source for source in header.sources if Path(source.path).name == file.name]
    found = digests([file] if sources else [])  # It may be a source that has moved.
    return any(source.digest in found.values() for source in sources)


def _names(header: Header) -> Iterator[tuple[str, bool]]:
    """Yield whatever may be a path, and whether the files inside it count if it is a folder."""
    words = [source.path for source in header.sources]
    words += [key.rpartition("\t")[2] for key in header.fingerprints]
    if scenario := header.scenario:
        target = scenario.target
        words += [*target.command, *target.evaluator, *_texts(target.options)]
        for instance in (*scenario.instances, *scenario.test_instances):
            yield from ((word, True) for word in instance.words[:1])
            words += instance.words[1:]
    for word in words:
        yield from ((name, False) for name in {word, word.partition("=")[2], *word.split()})


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
