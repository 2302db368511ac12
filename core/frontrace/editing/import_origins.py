"""Which of the runs that are offered to an archive it holds already, and which they replace."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from frontrace.editing.import_moves import relocated
from frontrace.errors import InputError
from frontrace.formats import (
    ImportedRun,
    Results,
    family,
    file_title,
    spells,
    without_number,
)
from frontrace.quantities import counted
from frontrace.runs import Outcome
from frontrace.storage import Contents, Purpose, Source

Place = tuple[str, str]  # A configuration and an instance.
Key = tuple[Place, bytes, bytes, bytes]


@dataclass(frozen=True, slots=True)
class Plan:
    """What an import will do.

    Attributes
    ----------
    runs
        The offered runs, under the names that they get in the archive.
    held
        For each of them, its position in the archive, or None if it is new.
    outdated
        Positions of the runs that a file gave before, and no longer gives.
    sources
        The archive's records of its files, less those that this import renews.
    """

    runs: list[ImportedRun]
    held: list[int | None]
    outdated: list[int]
    sources: list[Source]
    notes: list[str]


def plan_import(contents: Contents, results: Results) -> Plan:
    """Match runs to an archive. Their objectives must be in its order and directions."""
    by_file: defaultdict[Path | None, list[int]] = defaultdict(list)
    for k, run in enumerate(results.runs):
        by_file[run.file].append(k)
    stock = _Stock(contents, relocated(contents, results))
    runs, held = list(results.runs), list[int | None]([None] * len(results.runs))
    outdated, renewed, changed = [], set(), []
    for file, members in by_file.items():
        offered = [runs[k] for k in members]
        if file is None:
            found = stock.repeated_arrays(offered)
        else:
            earlier = stock.earlier_version(file, results)
            offered = stock.named(offered, file, earlier, results)
            own = [number for source in earlier for number in source.runs]
            found = _claim(stock.index(own) if earlier else stock.untraced, offered)
            renewed.update(earlier)
            if gone := sorted(set(own).difference(found)):
                outdated += gone
                changed.append(file)
        for k, run, number in zip(members, offered, found, strict=True):
            runs[k], held[k] = run, number
    stock.refuse_unknown_versions(runs, held)
    notes = [
        f"{old!r} is called {new!r}, in view of the files that the archive came from."
        for old, new in dict.fromkeys(
            (a.configuration, b.configuration) for a, b in zip(results.runs, runs, strict=True)
        )
        if old != new
    ]
    if outdated:
        files = changed[0] if len(changed) == 1 else f"{len(changed):,} files"
        notes.append(f"Replaced {counted(len(outdated), 'run')} of an earlier import of {files}.")
    if skipped := len(held) - held.count(None):
        notes.append(f"Skipped {counted(skipped, 'run')} that the archive already holds.")
    return Plan(runs, held, outdated, [s for s in stock.sources if s not in renewed], notes)


def _key(place: Place, outcome: Outcome) -> Key:
    violations = outcome.violations
    broken = violations.tobytes() if violations is not None and violations.any() else b""
    return place, outcome.front.tobytes(), outcome.trace.tobytes(), broken


def _offered_key(run: ImportedRun) -> Key:
    return _key((run.configuration, run.instance), run.outcome)


def _claim(index: dict[Key, list[int]], runs: Iterable[ImportedRun]) -> list[int | None]:
    """Pair runs with equal stored ones, using up each of those."""
    return [equal.pop() if (equal := index.get(_offered_key(run))) else None for run in runs]


class _Labels:
    """The names in an archive, which a file may spell in another letter case."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(names)
        self._folded = {name.casefold(): name for name in sorted(self._names)}

    def spelt(self, name: str) -> str:
        return name if name in self._names else self._folded.get(name.casefold(), name)


class _Stock:
    """An archive's imported runs, by the files that they came from."""

    def __init__(self, contents: Contents, sources: list[Source]) -> None:
        self._contents, self.sources = contents, sources
        self._by_path: defaultdict[Path, list[Source]] = defaultdict(list)
        self._kin: defaultdict[tuple[str, ...], dict[Place, Path]] = defaultdict(dict)
        self._holders: defaultdict[str, set[Path]] = defaultdict(set)
        self._numbered: defaultdict[tuple[str, ...], set[Place]] = defaultdict(set)
        for source in (source for source in sources if source.runs):
            self._by_path[path := Path(source.path)].append(source)
            key = family(path)
            for place in self._places(source.runs):
                self._kin[key][place] = path
                self._holders[place[0]].add(path)
                if not place[0].endswith(key[-1]) and key != (bare := without_number(key)):
                    self._numbered[bare].add(place)
        self._instances = _Labels(contents.instances)
        self._names = _Labels(each.name for each in contents.configurations)
        traced = {number for source in sources for number in source.runs}
        self._untraced = [
            number
            for number, run in enumerate(contents.runs)
            if run.purpose is Purpose.IMPORTED and number not in traced
        ]
        self.untraced = self.index(self._untraced)

    def _place(self, number: int) -> Place:
        run = self._contents.runs[number]
        return self._contents.name(run.configuration), self._contents.instances[run.instance]

    def _places(self, numbers: Iterable[int]) -> set[Place]:
        return set(map(self._place, numbers))

    def _key(self, number: int) -> Key:
        return _key(self._place(number), self._contents.runs[number].outcome)

    def index(self, numbers: Sequence[int]) -> dict[Key, list[int]]:
        index = defaultdict(list)
        for number in reversed(numbers):
            index[self._key(number)].append(number)
        return index

    def earlier_version(self, file: Path, results: Results) -> list[Source]:
        """Return the last import of a file, unless it was given other names than now."""
        return [
            source
            for source in self._by_path[file]
            if all(
                results.configuration in ("", name) and results.instance in ("", instance)
                for name, instance in self._places(source.runs)
            )
        ][-1:]

    def named(
        self, runs: list[ImportedRun], file: Path, earlier: list[Source], results: Results
    ) -> list[ImportedRun]:
        """Name a file's runs as its earlier version and its fellow runs are, and no other file."""
        key, own = family(file), self._places(n for source in earlier for n in source.runs)
        kin = {place for place, path in self._kin[key].items() if not _namesake(path, file)}
        if len({run.instance for run in runs}) == len(runs) and not kin:
            kin = self._numbered[without_number(key)]  # a_3.txt joins a_1.txt and a_2.txt.
        instances = {instance for _, instance in own or kin}
        if not results.instance and len(instances) == 1 and not any(run.instance for run in runs):
            (instance,) = instances
            # A tuning gives its own instance's name to runs that had none.
            if own or (self._contents.scenario and "" not in self._contents.instances):
                runs = [replace(run, instance=instance) for run in runs]
        if not results.instance:
            runs = [replace(run, instance=self._instances.spelt(run.instance)) for run in runs]
        if results.configuration:
            return runs
        names = {
            (run.configuration, run.parts): self._name(run, file, key, kin, own)
            for run in {(run.configuration, run.parts): run for run in runs}.values()
        }
        return [replace(run, configuration=names[run.configuration, run.parts]) for run in runs]

    def _name(
        self, run: ImportedRun, file: Path, key: tuple[str, ...], kin: set[Place], own: set[Place]
    ) -> str:
        name, parts = run.configuration, run.parts
        if parts is None:
            return self._with_variant(name, run.variant) if run.variant else self._names.spelt(name)
        for places in (own, kin):
            if fitting := [each for each, _ in places if spells(each, key, parts)]:
                return max(sorted(fitting), key=len)
        if len(before := {each for each, _ in own}) == 1 and not parts:
            (given,) = before
            # Alone, a_seed1.txt gave a name that must yield to that of all the seeds.
            if given != file_title(file) or not spells(name, key, parts):
                return given
        folders = [each for each in file.parent.parts[1:] if each not in name.split("/")]
        if parts and key[-1] not in name.split("/"):
            folders.append(key[-1])
        mine = {each for each, _ in own | kin}
        while name not in mine and folders and self._is_taken(name, parts):
            name = f"{folders.pop()}/{name}"
        return name

    def _with_variant(self, name: str, variant: str) -> str:
        plain = name.removesuffix(f" ({variant})")
        varied = f"{plain} ({variant})"
        held = {self._variants.get(path, variant) for path in self._holders.get(plain, ())}
        if varied in self._holders or held - {variant}:
            return varied
        return plain if held else name

    @cached_property
    def _variants(self) -> dict[Path, str]:
        """What the files, if still there, say of the algorithm in each."""
        from frontrace.formats import FORMATS

        paths = [Path(source.path) for source in self.sources]
        return {path: v for kind in FORMATS.values() for path, v in kind.variants(paths).items()}

    def _is_taken(self, name: str, parts: tuple[str, ...]) -> bool:
        """Whether other files, or their sheets, gave their name to a configuration."""
        files = self._holders.get(name, ())
        return any(parts or spells(name, (*f.parent.parts, file_title(f)), ()) for f in files)

    def repeated_arrays(self, runs: list[ImportedRun]) -> list[int | None]:
        """Arrays have no path, so only a whole series of different runs shows a repeat.

        One such series speaks for those given with it, which may be single or all alike.
        """
        stored, offered = defaultdict(list), defaultdict(list)
        for number in self._untraced:
            stored[self._place(number)].append(number)
        for k, run in enumerate(runs):
            offered[run.configuration, run.instance].append(k)
        found: list[int | None] = [None] * len(runs)
        shown = False
        for place, members in offered.items():
            old, new = list(map(self._key, stored[place])), [_offered_key(runs[k]) for k in members]
            size = min(len(old), len(new))
            starts = (k for k in range(len(old) - size + 1) if size and old[k] == new[0])
            start = next((k for k in starts if old[k : k + size] == new[:size]), None)
            if start is not None:
                shown |= len(set(new[:size])) > 1
                for k, number in zip(members, stored[place][start:], strict=False):
                    found[k] = number
        return found if shown else [None] * len(runs)

    def refuse_unknown_versions(self, runs: list[ImportedRun], held: list[int | None]) -> None:
        """Stop where a file may be the correction of runs whose own file was not recorded."""
        left = {key[0] for key, numbers in self.untraced.items() if numbers}
        for run, number in zip(runs, held, strict=True):
            if number is not None or not run.file or run.parts is None:
                continue
            place = run.configuration, run.instance
            if place in left and family(run.file)[-1] == file_title(run.file):
                raise InputError.at(
                    self._contents.path,
                    None,
                    f"it does not record where its runs of {place[0]!r} came from, so {run.file} "
                    "may correct them or add to them. To add, name the configuration with "
                    "--configuration; to correct, import into a new archive.",
                )


def _namesake(first: Path, second: Path) -> bool:
    """Whether two files differ only in their endings, as a.txt and a.csv do."""
    same_title = file_title(first) == file_title(second) and first.parent == second.parent
    return same_title and first != second
