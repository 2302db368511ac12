"""Finding the files and folders that an irace scenario names, or leaves to their defaults."""

import shutil
from collections.abc import Callable
from pathlib import Path

from frontrace.errors import InputError
from frontrace.scenarios.irace_assignments import Assignments
from frontrace.scenarios.irace_options import PATH_FLAGS
from frontrace.scenarios.paths import resolve


class Places:
    """Looks beside the scenario file, and then in the working directory.

    irace takes default paths from where it is started, and projects rely on that to share one
    runner among several scenarios. A path from the command line is sought only there.
    """

    def __init__(self, given: Assignments) -> None:
        self.notes: list[str] = []
        self._given = given
        self._base, self._here = given.path.absolute().parent.resolve(), Path.cwd().resolve()
        self._started_here = False

    def file(self, name: str, default: str = "") -> Path:
        return self._find(name, default, Path.is_file, "file")

    def folder(self, name: str, default: str = "") -> Path:
        return self._find(name, default, Path.is_dir, "folder")

    def has_folder(self, text: str) -> bool:
        return any((base / text).is_dir() for base in (self._base, self._here))

    def program(self, name: str, default: str = "") -> str:
        with self._given.at(name):
            text = self._given.text(name, default)
        if Path(text).name == text and text[0] != "." and (on_path := shutil.which(text)):
            return str(Path(on_path).absolute())
        path = self.file(name, default)
        self._started_here |= path.parent == self._here
        return str(path)

    def working_folder(self) -> Path:
        """Return where the target runs. Ask last, as the default follows the other files."""
        if "execDir" in self._given.values:
            return self.folder("execDir")
        return self._here if self._started_here else self._base

    def _find(self, name: str, default: str, exists: Callable[[Path], bool], noun: str) -> Path:
        typed = bool(self._given.overrides.get(name))
        bases = [self._here] if typed else [self._base, self._here]
        with self._given.at(name):
            text = self._given.text(name, default)
            paths = list(dict.fromkeys(resolve(text, base) for base in bases))
            found = list(filter(exists, paths))
            if not found:
                remedy = "Correct the path" if typed else f"Correct it, or give {PATH_FLAGS[name]}"
                raise InputError(f"there is no {noun} {', nor '.join(map(str, paths))}. {remedy}.")
        if found[0] != paths[0]:
            self._started_here = True
            self.notes.append(f"{name} is {found[0]}, since there is no {paths[0]}.")
        elif name not in self._given.values and not found[0].samefile(found[-1]):
            self.notes.append(
                f"{name} is {found[0]}, beside the scenario. For {found[-1]}, which irace would "
                f"take, give {PATH_FLAGS[name]}."
            )
        return found[0]
