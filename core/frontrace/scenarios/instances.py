"""Instances from a folder, a list file or a list."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from frontrace.errors import InputError
from frontrace.scenarios.scenario import Instance
from frontrace.spaces import collation, quote, split_words
from frontrace.text import read_text

MAX_INSTANCES = 200_000
MAX_LINE = 10_000


def list_instances(folder: str | os.PathLike[str]) -> tuple[Instance, ...]:
    """Return every file under a folder that is not hidden, named relative to it, in name order."""
    root = Path(folder).absolute()
    names: list[str] = []
    visited = set()
    for parent, folders, files in os.walk(root, followlinks=True):
        if (real := os.path.realpath(parent)) in visited:  # A link may lead back up.
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if name[0] != ".")
        prefix = f"{Path(parent).relative_to(root).as_posix()}/".removeprefix("./")
        names += (prefix + name for name in files if name[0] != ".")
        _check_count(len(names), root)
    if not names:
        raise InputError.at(root, None, "no instance files here. Add some, or correct the path.")
    names.sort(key=collation)
    return tuple(Instance(name=name, words=(str(root / name),)) for name in names)


def read_instance_list(path: Path, folder: Path | None = None) -> tuple[Instance, ...]:
    """Read one instance a line. `folder` is put before each line's first word."""
    lines = [line.partition("#")[0].strip() for line in read_text(path).splitlines()]
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE or "\0" in line:
            problem = f"an instance must be plain text of at most {MAX_LINE} characters."
            raise InputError.at(path, number, problem)
    lines = list(filter(None, lines))
    if not lines:
        raise InputError.at(path, None, "no instances are listed. Write one on each line.")
    _check_count(len(lines), path)
    entries = [split_words(line) for line in lines]
    instances = name_instances(entries)
    if folder is None:
        return instances
    return tuple(
        Instance(name=each.name, words=(f"{folder}{os.sep}{each.words[0]}", *each.words[1:]))
        for each in instances
    )


def name_instances(entries: Sequence[Sequence[str]]) -> tuple[Instance, ...]:
    """Name each instance after its words, less any folder that all absolute paths share."""
    texts = [" ".join(words) for words in entries]
    for text in texts:
        if not text.strip() or "\0" in text:
            raise InputError(f"the instance {quote(text)} is empty or not text. Remove it.")
    absolute = [words[0] for words in entries if os.path.isabs(words[0])]  # noqa: PTH117
    shared = os.path.commonprefix(absolute)  # noqa: RUF071 (cut back to a folder below)
    shared = shared[: max(shared.rfind("/"), shared.rfind(os.sep)) + 1]
    return distinct(
        Instance(name=text.removeprefix(shared) or text, words=tuple(words))
        for text, words in zip(texts, entries, strict=True)
    )


def distinct(
    instances: Iterable[Instance], others: Iterable[Instance] = ()
) -> tuple[Instance, ...]:
    """Number repeated names, and names that `others` give to something else: "a", "a (2)"."""
    theirs = {each.name: each.words for each in others}
    chosen: dict[str, Instance] = {}
    repeats: Counter[str] = Counter()
    for each in instances:
        name = each.name
        while name in chosen or theirs.get(name, each.words) != each.words:
            repeats[each.name] += 1
            name = f"{each.name} ({repeats[each.name] + 1})"
        chosen[name] = Instance(name=name, words=each.words)
    return tuple(chosen.values())


def _check_count(count: int, path: Path) -> None:
    if count > MAX_INSTANCES:
        problem = f"more than the limit of {MAX_INSTANCES} instances. Tune on a sample of them."
        raise InputError.at(path, None, problem)
