"""Naming the configuration of runs whose file does not: after its file, folder or dataset."""

import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from frontrace.formats.sources import Source

Key = tuple[str, ...]

FRONT_NAME = re.compile(r"f|fronts?|pareto(_?front)?|obj(ective)?s?|fitness", re.IGNORECASE)
# The field's usual names, which tell an algorithm from a problem where their places do not.
ALGORITHM_NAME = (
    r"(?i:spea|r?nsga|s?ibea|[fs]emo|hype|shv|spam|epsmoea|ecea|msops|moea_?d|smpso|o?mopso|gde3"
    r"|mocell|sms[-_]?emoa|paes|pesa|abyss|rvea|random_?search)[-\w]*"
)
PROBLEM_NAME = (
    r"(?i:(zdt|dtlz|wfg|uf|re|maf|lz09_f)\d|knapsack|m?lotz|kursawe"
    r"|(kur|qv|sph|expo|bbv)(?![a-z]))[-\w]*"
)
_EXTENSION = re.compile(
    r"(?<=.)(\.(txt|dat|csv|tsv|tab|out|pf|adat|xlsx|xlsm|np[yz]|h5|hdf5?|json))?(\.xz)?$",
    re.IGNORECASE,
)
_RUN_MARK = re.compile(
    r"[-_. ]*(?<![a-z])(run|seed|rep|repetition|trial|arr|(?-i:FUN))[-_.= ]?\d+(?![a-z])",
    re.IGNORECASE,
)
_LAST_NUMBER = re.compile(r"(^|[-_. ]+)\d+$")


def file_title(path: Path) -> str:
    """Return a file's name without `.xz` and a usual extension."""
    return _EXTENSION.sub("", path.name, count=1)


def natural_order(name: str) -> list[str]:
    """Sort key that puts run2 before run10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def first_spellings(labels: Iterable[str]) -> tuple[dict[str, str], tuple[str, ...]]:
    """Map each label to the first that differs from it only in case, width or a last full stop."""
    first: dict[str, str] = {}
    spelling = {label: first.setdefault(_folded(label), label) for label in labels}
    notes = (
        f"Took {label!r} to be {used!r}, as they differ only in "
        + ("letter case." if label.casefold() == used.casefold() else "how they are typed.")
        for label, used in spelling.items()
        if label != used
    )
    return spelling, tuple(notes)


def _folded(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().removesuffix(".") or label


def family(path: Path) -> Key:
    """Return a resolved path's key without run numbers such as `_seed3`."""
    key = (*path.parent.parts, file_title(path))
    return _without_runs([_without_problem(path, key)], [False], [False], 0)[0]


def without_number(key: Key) -> Key:
    """Drop the bare number that ends a key, which may or may not count runs."""
    return (*key[:-1], *filter(None, [_LAST_NUMBER.sub("", key[-1])]))


def spells(name: str, key: Key, parts: Key) -> bool:
    """Whether a file with this key, or these parts of it, may have given a configuration's name."""
    wanted = tuple(name.split("/"))
    plain = _without_runs([key], [False], [False], 0)[0]
    for outer in (key, plain, without_number(plain)):
        whole = outer + parts
        for end in range(len(outer) + 1 if parts else 1, len(whole) + 1):
            if whole[:end][-len(wanted) :] == wanted:
                return True
    return False


def origin_label(path: Path) -> str:
    """Return a few words that tell a tuner's log from every other."""
    path = path.resolve()
    return f"{path.parent.name} {zlib.crc32(bytes(path)) % 16**4:04x}"


def configuration_names(sources: Sequence[Source], in_folder: set[Path]) -> list[tuple[str, Key]]:
    """Return a short name for each source, and what tells it from the others in its file.

    Sources that differ only by a run number share their name.

    Parameters
    ----------
    in_folder
        The files that were found in a folder. Among these, a bare number counts as a run number.
    """
    by_file: defaultdict[Path, list[Source]] = defaultdict(list)
    for source in sources:
        by_file[source.path].append(source)
    inner: dict[int, Key] = {}
    one_run = {}
    for path, members in by_file.items():
        keys = [tuple(p for p in s.parts if not FRONT_NAME.fullmatch(p)) for s in members]
        if len(set(keys)) < len(keys):  # Such as F beside front: two things, not two runs.
            keys = [source.parts for source in members]
        loose = [not source.titled for source in members]
        keys = _without_runs(keys, [len(s.runs) == 1 for s in members], loose, 0)
        for source, key in zip(members, keys, strict=True):
            inner[id(source)] = key if len(set(keys)) > 1 else ()
        one_run[path] = all(len({run.instance for run in s.runs}) == len(s.runs) for s in members)

    outer = dict(zip(by_file, _file_keys(one_run, in_folder), strict=True))
    full = [outer[source.path] + inner[id(source)] for source in sources]
    names = _shortest_names(set(full))
    return [(names[key], inner[id(s)]) for key, s in zip(full, sources, strict=True)]


def _file_keys(one_run: dict[Path, bool], in_folder: set[Path]) -> list[Key]:
    paths = list(one_run)
    keys = [(*path.resolve().parent.parts, file_title(path)) for path in paths]
    if len(paths) == 1:
        return keys
    clashes = Counter(keys)
    for k, path in enumerate(paths):
        if clashes[keys[k]] > 1:
            keys[k] = (*keys[k][:-1], path.name)
        elif path in in_folder:
            keys[k] = _without_problem(path, keys[k])
    shared = min(_common_length(keys), min(map(len, keys)) - 1)
    loose = [path in in_folder for path in paths]
    return _without_runs(keys, list(one_run.values()), loose, shared)


def _without_problem(path: Path, key: Key) -> Key:
    """Cut the key of one of COCO's files down to the algorithm's folder."""
    if ".adat" in path.suffixes:  # <algorithm>/archive/<problem>
        return key[: -2 if key[-2] == "archive" else -1]
    if path.name.endswith("_hyp.dat"):  # <algorithm>/<1-separable_…>/<problem>
        return key[: -2 if re.fullmatch(r"\d-.+_\d-.+", key[-2]) else -1]
    return key


def _without_runs(keys: list[Key], one_run: list[bool], loose: list[bool], start: int) -> list[Key]:
    """Drop the run numbers from keys, leaving their first `start` parts alone."""

    def strip(key: Key, pattern: re.Pattern[str], first: int) -> Key:
        parts = (
            pattern.sub("", part).strip("-_. ") if pattern.search(part) else part
            for part in key[first:]
        )
        return (*key[:first], *filter(None, parts))

    result = [strip(key, _RUN_MARK, start) for key in keys]
    bare = {
        k: strip(key, _LAST_NUMBER, len(key) - 1)
        for k, key in enumerate(keys)
        if key and one_run[k] and loose[k] and result[k] == key
    }
    siblings = Counter(bare.values())
    return [bare[k] if k in bare and siblings[bare[k]] > 1 else key for k, key in enumerate(result)]


def _common_length(keys: Sequence[Key]) -> int:
    agree = [len(set(parts)) == 1 for parts in zip(*keys, strict=False)]
    return [*agree, False].index(False)


def _shortest_names(keys: set[Key]) -> dict[Key, str]:
    """Name keys by their last part or, where that is shared, by what tells them apart."""
    by_last: defaultdict[Key, list[Key]] = defaultdict(list)
    for key in keys:
        by_last[key[-1:]].append(key)
    names = {}
    for alike in by_last.values():
        start = min(_common_length(alike), min(map(len, alike)) - 1)
        for key in alike:
            parts = key[start:]
            names[key] = "/".join(parts[:-1] if len(by_last) == 1 and parts[1:] else parts)
    return names
