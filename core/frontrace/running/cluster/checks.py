"""Whether a worker's machine has the program, files and packages that the tuning's machine has."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from frontrace.running.command_line import locate
from frontrace.running.target_files import TARGET, TargetFiles, digest_of, is_file, is_folder
from frontrace.running.target_modules import version_of
from frontrace.scenarios import Scenario

# The system's own programs, such as interpreters, need only be there: updates reach nodes in turn.
_SYSTEM_FOLDERS = ("/bin", "/usr/bin")
_ANY, _ABSENT = "any", ""


@dataclass(frozen=True, slots=True)
class Needs:
    """What some runs need: digests of programs by name and of files by path, and versions."""

    folder: str = ""
    programs: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    packages: dict[str, str] = field(default_factory=dict)

    def unmet(self) -> dict[str, str]:
        """Return what is wrong on this machine, by the path or name that it concerns."""
        if self.folder and not is_folder(self.folder):
            return {self.folder: f"it lacks the folder {self.folder}"}
        paths = {name: _program(name, self.folder) for name in self.programs}
        found = {}
        for name, wanted in (self.programs | self.files).items():
            own = digest_of(paths.get(name, name))
            if own == _ABSENT:
                found[name] = f"it lacks {name}"
            elif wanted not in (own, _ANY):
                found[name] = f"its {name} differs from the one here"
        for name, wanted in self.packages.items():
            if (own := version_of(name)) != wanted:
                found[name] = f"it has {f'{name} {own}' if own else f'no {name}'}, not {wanted}"
        return found


class Reference:
    """The needs of a scenario's runs, as this machine meets them."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario, self._since = scenario, time.time()
        self._files = None if scenario.target.callable else TargetFiles(scenario)
        instances = self._files.instances if self._files else {}
        self._names = {words: name for name, words in instances.items()}
        self._lock = threading.Lock()

    def owners(self, instance: tuple[str, ...]) -> set[str]:
        """Return those whose files a run needs: the target, and its instance."""
        return {TARGET, self._names.get(instance, TARGET)}

    def needs(self, owners: set[str]) -> Needs:
        packages = ["frontrace"] * (TARGET in owners)
        if not owners or not self._files:
            return Needs(packages={name: version_of(name) for name in packages})
        folder, target = self._scenario.folder, self._scenario.target
        with self._lock:  # So that a large file is read once.
            paths = {str(path) for owner in owners for path in self._files.of(owner).values()}
            commands = (target.command, target.evaluator) if TARGET in owners else ()
            programs = {words[0]: _program(words[0], folder) for words in commands if words}
            packages += self._files.packages if TARGET in owners else ()
            paths -= set(programs.values())
            return Needs(
                folder,
                {name: wanted for name, path in programs.items() if (wanted := _wanted(path))},
                {path: wanted for path in sorted(paths) if (wanted := _wanted(path))},
                {name: version for name in packages if (version := version_of(name))},
            )

    def objection(self, needs: Needs, unmet: dict[str, str]) -> str:
        """Return a worker's first fault. A file that changes here may be an output, so is none."""
        faults = (
            why for name, why in unmet.items() if name not in needs.files or self._rests(name)
        )
        return next(faults, "")

    def _rests(self, path: str) -> bool:
        with suppress(OSError):
            return Path(path).stat().st_mtime < self._since
        return False


def _program(name: str, folder: str) -> str:
    with suppress(OSError, ValueError):
        name = locate(name, folder)[-1]
    return str(Path(folder, name))


def _wanted(path: str) -> str:
    return _ANY if str(Path(path).parent) in _SYSTEM_FOLDERS and is_file(path) else digest_of(path)
