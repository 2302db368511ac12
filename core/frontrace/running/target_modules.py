"""The Python code that a target is made of, found without running any of it."""

import ast
import sys
import sysconfig
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import invalidate_caches, metadata
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

_last_seen: dict[Path, bytes] = {}


class Modules:
    """Follows import statements through a project.

    Attributes
    ----------
    files
        The project's own modules.
    packages
        The names of the installed packages that they import, other than Frontrace.
    """

    def __init__(self) -> None:
        self.files: set[Path] = set()
        self.packages: set[str] = set()
        invalidate_caches()

    def add(self, name: str, root: Path) -> None:
        """Add a dotted name, as imported with `root` first on the path."""
        top, *rest = name.split(".")
        spec = None if top == "frontrace" else _find(top, root)
        if spec is None:
            return
        places = [Path(place) for place in spec.submodule_search_locations or ()]
        origin = [Path(spec.origin)] if spec.origin and spec.has_location else []
        if any(map(is_installed, [*origin, *places])):
            self.packages.add(top)
            return
        for file in [*origin, *(file for place in places for file in _inside(place, rest))]:
            self.add_file(file, root)

    def add_file(self, file: Path, root: Path) -> None:
        if file in self.files:
            return
        self.files.add(file)
        for level, name in _imports(file):
            if not level:
                self.add(name, root)
            elif level <= len(file.parents):
                for found in _inside(file.parents[level - 1], name.split(".")):
                    self.add_file(found, root)


def forget_if_edited(files: Iterable[Path]) -> None:
    """Make this process import some modules again, if one has changed since the last call."""
    sources = {file: file.read_bytes() for file in files}
    if any(_last_seen.get(file, source) != source for file, source in sources.items()):
        for name, module in list(sys.modules.items()):
            if name != "__main__" and Path(getattr(module, "__file__", None) or "") in sources:
                del sys.modules[name]
    _last_seen.update(sources)


def version_of(package: str) -> str:
    """Return the version of whatever installed an importable package."""
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(package)
    return ",".join(map(metadata.version, metadata.packages_distributions().get(package, ())))


def _find(name: str, root: Path) -> ModuleSpec | None:
    if name in sys.stdlib_module_names:
        return PathFinder.find_spec(name, [str(root)])
    specs = (finder.find_spec(name, None) for finder in sys.meta_path)
    own = PathFinder.find_spec(name, [str(root)])
    return own if own and own.origin else next(filter(None, specs), own)


def is_installed(path: Path) -> bool:
    installed = {"site-packages", "dist-packages"}.intersection(path.parts)
    return bool(installed) or path.is_relative_to(sysconfig.get_path("stdlib"))


def _inside(package: Path, parts: Iterable[str]) -> Iterator[Path]:
    """Yield the files that importing a dotted name from a package's folder runs."""
    for part in parts:
        spec = PathFinder.find_spec(part, [str(package)]) if package.is_dir() else None
        if spec and spec.origin:
            yield Path(spec.origin)
        package /= part


def _imports(file: Path) -> Iterator[tuple[int, str]]:
    """Yield the number of leading dots and the name of all that a file may import."""
    with suppress(OSError, SyntaxError, ValueError, RecursionError):
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(file.read_bytes() if file.suffix == ".py" else "")
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                yield from ((0, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                prefix = f"{node.module}." if node.module else ""
                yield from ((node.level, prefix + alias.name) for alias in node.names)
