"""The Python code that a target is made of, found without running any of it."""

import ast
import os
import sys
import sysconfig
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import invalidate_caches, metadata
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

_IMPORTERS, _SYS_PATH = {"import_module", "__import__"}, ("sys", "path")
_MOST_STEPS_UP = 3
_last_seen: dict[Path, bytes] = {}


class Modules:
    """Follows import statements through a project.

    Attributes
    ----------
    files
        The project's own modules.
    packages
        The names of the installed packages that they import, other than Frontrace.
    roots
        Folders that may be on the path as well, such as those that the code puts there.
    """

    def __init__(self) -> None:
        self.files: set[Path] = set()
        self.packages: set[str] = set()
        self.roots: set[Path] = set()
        self._names: set[tuple[str, Path]] = set()
        invalidate_caches()

    def add(self, name: str, root: Path) -> None:
        """Add a dotted name, as imported with `root` first on the path."""
        top, *rest = name.split(".")
        if top == "frontrace":
            return
        self._names.add((name, root))
        others = () if top in sys.stdlib_module_names else sorted(self.roots)
        specs = [_find(top, root), *(PathFinder.find_spec(top, [str(each)]) for each in others)]
        for spec in filter(None, specs):
            self._add_found(spec, rest, root)

    def _add_found(self, spec: ModuleSpec, rest: list[str], root: Path) -> None:
        places = [Path(place) for place in spec.submodule_search_locations or ()]
        origin = [Path(spec.origin)] if spec.origin and spec.has_location else []
        if any(map(is_installed, [*origin, *places])):
            self.packages.add(spec.name)
            return
        for file in [*origin, *(file for place in places for file in _inside(place, rest))]:
            self.add_file(file, root)

    def add_file(self, file: Path, root: Path) -> None:
        if file in self.files:
            return
        self.files.add(file)
        tree = _parse(file)
        if new := set(_added_to_path(tree, [root, *file.parents[:_MOST_STEPS_UP]])) - self.roots:
            self.roots |= new
            for earlier in sorted(self._names):  # One module may set the path for another.
                self.add(*earlier)
        for level, name in _imports(tree):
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


def _parse(file: Path) -> list[ast.AST]:
    with (
        suppress(OSError, SyntaxError, ValueError, RecursionError),
        warnings.catch_warnings(action="ignore"),
    ):
        return list(ast.walk(ast.parse(file.read_bytes() if file.suffix == ".py" else "")))
    return []


def _imports(tree: list[ast.AST]) -> Iterator[tuple[int, str]]:
    """Yield the number of leading dots and the name of all that a file may import."""
    for node in tree:
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            yield from ((node.level, prefix + alias.name) for alias in node.names)
        elif isinstance(node, ast.Call) and _last_name(node.func) in _IMPORTERS:
            names = (text for text in _texts(node) if all(map(str.isidentifier, text.split("."))))
            yield from ((0, name) for name in names)


def _added_to_path(tree: list[ast.AST], bases: list[Path]) -> Iterator[Path]:
    """Yield the folders that a file's texts may stand for, if it uses `sys.path` at all."""
    if not any(
        _last_name(node) == "addsitedir"
        or (isinstance(node, ast.Attribute) and (_last_name(node.value), node.attr) == _SYS_PATH)
        for node in tree
    ) and (0, "sys.path") not in _imports(tree):
        return
    statements = (n for n in tree if isinstance(n, ast.Expr | ast.Assign | ast.AugAssign))
    names = {""}
    for texts in map(_texts, statements):
        names |= {*texts, "/".join(texts)}
    for name in names | {name.lstrip("/") for name in names}:
        places = (os.path.normpath(base / os.path.expanduser(name)) for base in bases)  # noqa: PTH111
        yield from map(Path, filter(os.path.isdir, places))


def _last_name(node: ast.AST) -> str:
    return getattr(node, "attr", None) or getattr(node, "id", "")


def _texts(node: ast.AST) -> list[str]:
    """Return the texts in an expression, in the order written."""
    constants = (each for each in ast.walk(node) if isinstance(each, ast.Constant))
    values = (each.value for each in sorted(constants, key=lambda c: (c.lineno, c.col_offset)))
    return [value for value in values if isinstance(value, str) and value.isprintable()]
