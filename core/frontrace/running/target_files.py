"""The files on which a scenario's runs depend, under labels that survive a move of the project."""

import hashlib
import os
import re
from collections import deque
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path

from frontrace.running.command_line import locate
from frontrace.running.target_modules import Modules, is_installed
from frontrace.scenarios import Scenario

TARGET = ""
"""The owner of the files that every run depends on. An instance's name owns its files."""

STEM = "{stem}"
"""In the label of an opened file: the name of an instance's own file, less its ending."""

DATA = re.compile(
    r"(?i)[^\n\0]{1,4000}\.([ct]sv|txt|dat|data|json|xml|np[yz]|pkl|pickle|mat|rds|xlsx|parquet|pt|gz)"
)
"""The name of a file of data."""

_READS = re.compile(r"(?i)open\w*\(|read|load|genfromtxt|\b(cat|awk|grep|head|tail|cut)\b|<")
_WRITES = re.compile(
    r"""(?i)>|write|save|dump|\bto_\w+\(|["'][wax][bt+]*["']|\b(tee|touch|mv|cp|rm)\b|\s-o\b"""
)
_OVERWRITTEN = re.compile(r"""(?:>\s*["']?|open\(["'](?=[^"'\n]*["'], *["'][wa]))([\w./-]+)""")
_BETWEEN_NAMES = re.compile(r"""[\s=,;:@<>|&()"'`]+""")
_SCRIPT_BYTES = 2**16
_CODE = {".sh", ".bash", ".py", ".r", ".jl", ".jar", ".js", ".pl", ".rb", ".m", ".awk", ".lua"}
_SETTINGS = re.compile(
    r"(?i).*\.(cfg|conf|env|ini|prm|properties|toml|ya?ml)|.*(config|settings)[^/]*\.(json|txt|xml)"
)
_COMMENTS = re.compile(r'(?m)^[ \t]*(?:#.*|"""(?s:.*?)""")')
_MOST_MENTIONED, _NAME_BYTES = 300, 255
# Unlike the methods of `Path`, these take any word: too long, forbidden, or with a null in it.
is_file, is_folder = os.path.isfile, os.path.isdir


class TargetFiles:
    """Lists the files of a scenario's target and instances.

    Parameters
    ----------
    opened
        The labels of further files that the target was seen to read.

    Attributes
    ----------
    code
        The programs that the command names, and the project's Python modules, by label.
    overwritten
        The names of the files that its scripts plainly write.
    packages
        The installed packages that a Python function is in, or imports.
    """

    def __init__(self, scenario: Scenario, opened: Iterable[str] = ()) -> None:
        self.opened = tuple(opened)
        self._data: set[Path] = set()
        self.overwritten: set[str] = set()
        target, self._folder = scenario.target, Path(scenario.folder)
        self.instances = {i.name: i.words for i in (*scenario.test_instances, *scenario.instances)}
        self.code: dict[str, Path] = {}
        commands = [command for command in (target.command, target.evaluator) if command]
        for program, *_ in commands:
            with suppress(OSError, ValueError):
                found = self._folder / locate(program, scenario.folder)[-1]
                self.code[self.label(self._folder / program)] = found
        words = [word for command in commands for word in command[1:]]
        words += [*_texts(target.options), *_levels(scenario)]
        names = dict.fromkeys(name for word in words for name in _names(word))
        self._patterns = [name for name in names if "{instance}" in name and name != "{instance}"]
        named = [self._folder / name for name in names if "{instance}" not in name]

        modules, scripts = Modules(), [*self.code.values(), *named]
        self._add_modules(modules, scripts, words)
        modules.packages.clear()  # A command may have another Python than this one.
        if target.function:
            modules.add(target.function.partition(":")[0], self._folder)
        self.packages = set(modules.packages)
        code = {p for p in named if p.suffix.lower() in _CODE or _script(p)} | modules.files
        self._mentioned = self._follow([*scripts, *sorted(modules.files)], modules)
        code |= modules.files - set(self._mentioned.values())  # Those may be generated.
        self.code |= {self.label(path): path for path in code - set(self.code.values())}
        self._named = {self.label(path): path for path in named if path.suffix != ".log"}

    def of(self, owner: str, without: Container[str] = ()) -> dict[str, Path]:
        """Return the files that the target or an instance has just now, by label."""
        if owner == TARGET:
            # A folder elsewhere may be anything, such as the one for temporary files.
            places = {
                label: path
                for label, path in self._named.items()
                if label not in without and (_is_below(path, self._folder) or is_file(path))
            }
            inputs = {k: self._folder / k for k in self.opened if STEM not in k}
            inputs |= {k: p for k, p in self._mentioned.items() if p in self._data or _is_input(p)}
            inputs = {k: p for k, p in inputs.items() if k not in without and is_file(p)}
            return _files(inputs | places | self.code)
        words = self.instances[owner]
        names = {
            str(k): word
            if "=" not in word or os.path.lexists(self._folder / word)
            else word.rpartition("=")[2]
            for k, word in enumerate(words)
        }
        for k, pattern in enumerate(self._patterns):
            names[f"pattern {k}"] = pattern.replace("{instance}", words[0])
        for label in (label for label in self.opened if STEM in label):
            names[f"pattern {label}"] = label.replace(STEM, self.stem(owner))
        return _files({k: p for k, name in names.items() if (p := _place(self._folder, name))})

    def stem(self, instance: str) -> str:
        words = self.instances.get(instance, ())
        return Path(words[0]).name.partition(".")[0] if words else ""

    def folders(self) -> Iterator[Path]:
        """Yield the folders of the paths that the command, its scripts and the instances name."""
        instances = (self._folder / word for words in self.instances.values() for word in words)
        named = [*self._named.values(), *self._mentioned.values()]
        paths = [*filter(is_file, islice(instances, _MOST_MENTIONED)), *named]
        places = (Path(os.path.normpath(place)) for path in paths for place in (path.parent, path))
        # Every run writes to /dev/null.
        return (p for p in dict.fromkeys(places) if is_folder(p) and p.parts[1:2] != ("dev",))

    def named_as(self, label: str) -> str:
        """Return the label by which the command names one of its files: its own, or a folder's."""
        folders = (folder.as_posix() for folder in Path(label).parents[:-1])
        return label if label in self._named else next(filter(self._named.get, folders), label)

    def label(self, path: Path) -> str:
        path = Path(os.path.normpath(path))
        near = path.is_relative_to(self._folder)
        return (path.relative_to(self._folder) if near else path).as_posix()

    def _add_modules(self, modules: Modules, files: Iterable[Path], words: list[str]) -> None:
        """Add what a command line, or the words of a script, has Python run."""
        for word in words:
            if word.startswith("PYTHONPATH="):
                places = re.sub(r"\$\{?\w+\}?/?", "", word.partition("=")[2]).split(os.pathsep)
                modules.roots |= {self._folder / place for place in places}
        for file in files:
            if file.suffix == ".py" or b"python" in _script(file).partition(b"\n")[0]:
                modules.add_file(file, file.parent)
        for flag, name in pairwise(words):
            if flag == "-m" and name.replace(".", "").isidentifier():
                modules.add(f"{name}.__main__", self._folder)

    def _follow(self, scripts: list[Path], modules: Modules) -> dict[str, Path]:
        """Return what scripts may start or read, as in `EXE=$DIR/bin/solver` or `python3 a.py`.

        Missing paths are kept: one that appears during a run is then known for an output.
        """
        found: dict[str, Path] = {}
        waiting, seen = deque(scripts), set()
        while waiting and len(found) < _MOST_MENTIONED:
            if (label := self.label(script := waiting.popleft())) in seen:
                continue
            seen.add(label)
            text = _COMMENTS.sub("", os.fsdecode(_script(script, any_code=True)))
            paths = list(self._paths_in(text, script.parent))
            self.overwritten.update(Path(name).name for name in _OVERWRITTEN.findall(text))
            data = [p for name in _data_read(text) for p in self._places(name, script.parent)]
            self._data.update(path for path in data if not is_the_systems(path))
            found |= {self.label(path): path for path in (*paths, *data)}
            started = [path for path in paths if _runs(path) and not is_the_systems(path)]
            words = re.findall(r"[^\s;]+", re.sub("[\"']", "", text))
            self._add_modules(modules, started, words)
            waiting += started
        return found

    def _paths_in(self, text: str, near: Path) -> Iterator[Path]:
        for word in dict.fromkeys(_BETWEEN_NAMES.split(text)):
            known = Path(word).suffix.lower() in _CODE or _SETTINGS.fullmatch(word[-_NAME_BYTES:])
            if "\0" not in word and ("/" in word or known):
                yield from self._places(word, near)

    def _places(self, word: str, near: Path) -> tuple[Path, Path]:
        name = os.path.expanduser(re.sub(r"^\$\{?HOME\}?/", "~/", word))  # noqa: PTH111
        return self._folder / name, near / re.sub(r"^(\$\{?\w+\}?|\$\{[^}]*\})?/", "", name)


def _data_read(text: str) -> list[str]:
    """Return the files of data that a script reads by name, and nowhere seems to write."""
    read, written = dict[str, None](), set[str]()
    for line in text.splitlines():
        if names := list(filter(DATA.fullmatch, _BETWEEN_NAMES.split(line))):
            if _WRITES.search(line):
                written.update(names)
            elif _READS.search(line):
                read |= dict.fromkeys(names)
    return [name for name in read if name not in written]


@lru_cache(maxsize=2**12)  # These two are asked after every run, and pathlib is slow.
def _is_below(path: Path, folder: Path) -> bool:
    return folder in Path(os.path.normpath(path)).parents


@lru_cache(maxsize=2**12)
def _place(folder: Path, name: str) -> Path | None:
    """Return the path that a name gives, unless that is the folder itself or holds it."""
    path = Path(os.path.normpath(folder / name))
    return None if folder.is_relative_to(path) else path


def _runs(path: Path) -> bool:
    return is_file(path) and (path.suffix.lower() in _CODE or os.access(path, os.X_OK))


def _is_input(path: Path) -> bool:
    """Whether a file that a script names is code or settings. Any other may be a rare output."""
    return _runs(path) or (bool(_SETTINGS.fullmatch(path.name)) and is_file(path))


def is_the_systems(path: Path) -> bool:
    return is_installed(path) or path.parent in (Path("/bin"), Path("/usr/bin"))


def digest_of(path: str) -> str:
    """Return a file's SHA-256, or "" if there is none. It is read again only if it has changed."""
    with suppress(OSError):
        if is_file(path):
            status = os.stat(path)  # noqa: PTH116
            return _read(path, (status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return ""


@lru_cache(maxsize=2**16)
def _read(path: str, _stamp: tuple[int, int, int]) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _files(places: Mapping[str, Path]) -> dict[str, Path]:
    """Keep the files, and put what a folder holds in its place, other than hidden files."""
    files = {}
    for label, place in places.items():
        if is_file(place):
            files[label] = place
        for parent, folders, names in os.walk(place) if is_folder(place) else ():
            folders[:] = [name for name in folders if name[0] != "." and name != "__pycache__"]
            for path in (Path(parent, name) for name in names if name[0] != "."):
                if is_file(path):
                    files[f"{label}/{path.relative_to(place).as_posix()}"] = path
    return {storable(label): path for label, path in files.items()}


def storable(label: str) -> str:
    return os.fsencode(label).decode(errors="backslashreplace").replace("\t", " ")


def _names(word: str) -> list[str]:
    """Return what may be a path in a word, as in `--settings=a.ini` or a line for a shell."""
    return list(filter(None, [word, word.partition("=")[2], *_BETWEEN_NAMES.split(word)]))


def _script(path: Path, *, any_code: bool = False) -> bytes:
    """Return the beginning of a file that starts with "#!", or is any source code if asked."""
    source = any_code and path.suffix.lower() in _CODE - {".jar"}
    if is_file(path):
        with suppress(OSError), path.open("rb") as file:
            text = file.read(_SCRIPT_BYTES)
            return text if source or text.startswith(b"#!") else b""
    return b""


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _levels(scenario: Scenario) -> Iterator[str]:
    """Yield the parameter values that look like the names of files."""
    for parameter in scenario.space.parameters:
        yield from (level for level in parameter.levels if "." in level or "/" in level)
