"""Finding the files that a target reads although nothing in its scenario names them."""

import os
import re
import time
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import islice
from pathlib import Path

from frontrace.running import STEM, TARGET, FileEvents, TargetFiles, is_the_systems
from frontrace.scenarios import Scenario

_MOST_FOLDERS, _MOST_FILES, _CODE_BYTES = 100, 300, 2**24
_OWN = re.compile(r".*\.h5\..*|\..*\.swp")  # Journals and locks, and an editor's.


class OpenedFiles:
    """Listens to pre-flight's runs, on Linux.

    It cannot tell who reads a file. So one counts only if several runs read it, or if the target's
    code, a parameter's values or the instance account for its name.
    """

    def __init__(self, scenario: Scenario, *, listen: bool = True) -> None:
        self._scenario, self._folder = scenario, Path(scenario.folder)
        self._files = TargetFiles(scenario)
        folders = [*self._walk(), *islice(self._files.folders(), _MOST_FOLDERS)] if listen else []
        self._events, self._since = FileEvents(folders), time.time()
        self._runs, self._reads = 0, Counter[Path]()
        self._instances: dict[Path, set[str]] = defaultdict(set)
        self._written: set[Path] = set()

    def close(self) -> None:
        self._events.close()

    def look(self, instance: str) -> None:
        """Take note of a run on an instance."""
        written, read = self._events.take()
        self._written |= written
        self._runs += bool(read)  # Runs that overlap are heard as one.
        for path in map(_source_of, read):
            self._reads[path] += 1
            self._instances[path].add(instance)

    def found(self) -> tuple[str, ...]:
        """Return their labels, with `STEM` for the part that names an instance."""
        files, tried = self._files, set().union(*self._instances.values())
        known = {p for o in (TARGET, *tried & files.instances.keys()) for p in files.of(o).values()}
        known = {Path(os.path.normpath(path)) for path in known}
        paths = [p for p in self._reads.keys() - self._written - known if self._is_input(p)]
        levels = {level for each in self._scenario.space.parameters for level in each.levels}
        code, labels = self._code() if paths else b"", set()
        for path in sorted(paths)[:_MOST_FILES]:
            inside = path.is_relative_to(self._folder)
            names = [path.name, *[path.stem] * (path.suffix == ".py")]
            names += [path.parent.name] * (inside and path.parent != self._folder)
            if template := self._template(path):
                labels.add(template)
            elif path.stem in levels:
                others = (
                    path.with_name(level + path.suffix) for level in levels if _is_name(level)
                )
                labels |= {files.label(other) for other in others if os.path.isfile(other)}  # noqa: PTH113
            elif any(os.fsencode(name) in code for name in names) or (
                inside and self._reads[path] >= min(2, self._runs)
            ):
                labels.add(files.label(path))
        return tuple(sorted(labels))

    def _is_input(self, path: Path) -> bool:
        with suppress(OSError):
            rests = (
                path.name not in self._files.overwritten
                and path.is_file()
                and path.stat().st_mtime < self._since
            )
            return rests and not is_the_systems(path) and not _OWN.fullmatch(path.name)
        return False

    def _template(self, path: Path) -> str:
        """Return the label of a file that is named after the one instance whose runs read it."""
        first, *others = self._instances[path]
        stem = "" if others else self._files.stem(first)
        name = re.sub(rf"(?<![^\W_]){re.escape(stem)}(?![^\W_])", STEM, path.name, count=1)
        return self._files.label(path.with_name(name)) if stem and name != path.name else ""

    def _code(self) -> bytes:
        parts = [os.fsencode(" ".join(self._scenario.target.command))]
        for path in self._files.code.values():
            with suppress(OSError), path.open("rb") as file:
                parts.append(b"" if is_the_systems(path) else file.read(_CODE_BYTES))
        return b"\n".join(parts)

    def _walk(self) -> list[Path]:
        """Return the project's folders, the nearest first."""
        found = [self._folder]
        for folder in found:
            if len(found) < _MOST_FOLDERS:
                with suppress(OSError), os.scandir(folder) as entries:
                    inner = (Path(e) for e in entries if e.name[0] != "." and e.is_dir())
                    found += (path for path in inner if path.name != "venv")
        return found[:_MOST_FOLDERS]


def _is_name(level: str) -> bool:
    return bool(re.fullmatch(r"[\w.+-]+", level)) and bool(level.strip("."))


def _source_of(path: Path) -> Path:
    """Return the module that a cached one stands for."""
    if path.parent.name != "__pycache__":
        return path
    return path.parent.parent / f"{path.name.partition('.')[0]}.py"
