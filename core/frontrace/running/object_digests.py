"""Digests of Python objects, equal wherever and whenever the same code made them.

A function counts by its bytecode and by all that it reads: defaults, closure and globals, followed
through the user's own code. Its file, its line numbers and its comments do not count.
"""

import dis
import hashlib
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property, partial
from logging import Logger
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from frontrace.running.target_files import DATA, digest_of, is_folder
from frontrace.running.target_modules import Modules, is_installed

_PLAIN = (type(None), bool, int, float, complex, str, bytes, range, type(...))
_DEEPEST = 60
_CLASS_BOOKKEEPING = ("__doc__", "__module__", "__firstlineno__", "__slotnames__", "_abc_impl")


class Digests:
    """Collects digests. Each variable and attribute has its own, so that a change can be named.

    Attributes
    ----------
    found
        Digests by label.
    modules
        The user's own modules that were met.
    """

    def __init__(self) -> None:
        self.found: dict[str, str] = {}
        self.modules: set[str] = set()
        self._seen: dict[int, tuple[object, str]] = {}
        self._depth = 0

    def add(self, label: str, value: object) -> None:
        while label in self.found:
            label += "'"
        self.found[label] = ""
        if isinstance(value, partial):
            for name, argument in (*enumerate(value.args), *value.keywords.items()):
                self.add(f"argument {name} of {label}", argument)
            self._note_files((*value.args, *value.keywords.values()))
            value = value.func, len(value.args), sorted(value.keywords)
        elif isinstance(value, MethodType):
            self.add(f"the object of {label}", value.__self__)
            value = value.__func__
        elif _is_record(value):
            for name, attribute in list(vars(value).items()):
                self.found[f"{name} of {label}"] = self._digest(attribute)
            self._note_files(vars(value).values())
            value = type(value)
        self.found[label] = self._digest(value)

    def _digest(self, value: object) -> str:
        if type(value) in _PLAIN:
            return _hash(hex(value) if type(value) is int else repr(value))
        if id(value) not in self._seen:
            self._seen[id(value)] = value, ""  # For a cycle. Holding it keeps its id unique.
            self._depth += 1
            parts = [type(value).__name__]
            with suppress(Exception):  # Such as a lock or an open file, which has no content.
                parts += map(self._digest, self._parts(value) if self._depth < _DEEPEST else ())
            self._depth -= 1
            self._seen[id(value)] = value, _hash(" ".join(parts))
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> Iterator[object]:
        if type(value) in (list, tuple):
            yield from value
        elif type(value) is dict:
            yield from list(value.items())
        elif isinstance(value, set | frozenset):
            yield from sorted(map(self._digest, value))
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            yield from (str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).digest())
        elif isinstance(value, CodeType):
            yield from (value.co_code, value.co_consts, value.co_names, value.co_exceptiontable)
        elif isinstance(value, FunctionType):
            yield from self._function(value)
        elif isinstance(value, ModuleType):
            yield from (value.__name__, self._is_own(value.__name__))
        elif isinstance(value, type):
            yield value.__name__
            if self._is_own(value.__module__):
                yield value.__bases__
                yield {k: v for k, v in vars(value).items() if _is_behaviour(k, v)}
        elif isinstance(value, property | cached_property):
            yield value.fget if isinstance(value, property) else value.func
        elif isinstance(value, MethodType):
            yield from (value.__func__, value.__self__)
        elif (callable(value) and hasattr(value, "__wrapped__")) or isinstance(value, classmethod):
            yield value.__wrapped__  # Compiled or cached.
        elif not isinstance(value, Logger):
            yield type(value)
            reduced = value.__reduce_ex__(4)
            for part in [reduced] if isinstance(reduced, str) else reduced:
                yield list(part) if isinstance(part, Iterator) else part

    def _function(self, function: FunctionType) -> Iterator[object]:
        code, name = function.__code__, function.__name__
        read = {}
        for variable, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # Not yet assigned.
                read[variable] = cell.cell_contents
        if not self._is_own(function.__globals__.get("__name__")):
            yield from (function.__qualname__, read)
            return
        steps = [step for each in _nested(code) for step in dis.get_instructions(each)]
        names = dict.fromkeys(step.argval for step in steps if step.opcode in dis.hasname)
        for step in steps:
            if step.opname == "LOAD_GLOBAL" and step.argval in function.__globals__:
                read[step.argval] = function.__globals__[step.argval]
            elif step.opname == "IMPORT_NAME" and step.argval:
                yield _imported(step.argval)
        modules = [(k, v) for k, v in read.items() if isinstance(v, ModuleType)]
        for variable, module in modules:
            for used in names if self._is_own(module.__name__) else ():
                if used in vars(module):
                    value = read[f"{variable}.{used}"] = vars(module)[used]
                    if isinstance(value, ModuleType) and all(value is not m for _, m in modules):
                        modules.append((f"{variable}.{used}", value))
        defaults = reversed(function.__defaults__ or ())
        read |= zip(reversed(code.co_varnames[: code.co_argcount]), defaults, strict=False)
        read |= function.__kwdefaults__ or {}
        for variable, value in read.items():
            self.add(f"{variable} in {name}", value)
        self._note_files([*read.values(), *(c for each in _nested(code) for c in each.co_consts)])
        yield code
        yield sorted(read)

    def _note_files(self, values: Iterable[object]) -> None:
        """Add the files of data that some values name, alone or with a folder among them."""
        names = [str(v) for v in values if isinstance(v, Path) or type(v) is str]
        folders = ["", *(name for name in names if len(name) > 1 and is_folder(name))]
        for name in filter(DATA.fullmatch, names):
            paths = {str(Path(f, name.lstrip("/") if f else name).absolute()) for f in folders}
            digests = sorted(filter(None, map(digest_of, paths)))
            self.found[f"the file {name}"] = _hash(" ".join(digests))

    def _is_own(self, name: str | None) -> bool:
        """Whether a module is the user's. Of a library, only the version is noted."""
        top = (name or "").partition(".")[0]
        file = getattr(sys.modules.get(name or ""), "__file__", None)
        if top in sys.builtin_module_names or top == "frontrace":
            return False
        if file and name != "__main__":
            if _is_library(file):
                if version := vars(sys.modules.get(top, sys)).get("__version__"):
                    self.found[f"the package {top}"] = str(version)
                return False
            self.modules.add(name or "")
        return True


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]


@cache
def _is_library(file: str) -> bool:
    return is_installed(Path(file)) or not file.endswith(".py")


def _is_record(value: object) -> bool:
    """Whether an object is its class and its attributes, and nothing else."""
    kind = type(value)
    methods = ("__reduce_ex__", "__reduce__", "__getstate__", "__new__")
    usual = all(getattr(kind, method) is getattr(object, method) for method in methods)
    return usual and hasattr(value, "__dict__") and not hasattr(kind, "__slots__")


def _is_behaviour(name: str, value: object) -> bool:
    return name not in _CLASS_BOOKKEEPING and (callable(value) or not name.startswith("__"))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _imported(name: str) -> list[bytes]:
    """Return the sources of the user's modules behind an import inside a function."""
    modules = Modules()
    modules.add(name, Path.cwd())
    return sorted(file.read_bytes() for file in modules.files)
