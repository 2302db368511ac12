"""Noticing that a target or an instance is no longer what its stored runs were made with.

`Header.fingerprints` holds "SIZE:SHA-256 STAMP" for each file: under its label if it is the
target's, and under "INSTANCE<tab>LABEL" otherwise. The stamp spares reading the file again.
The digests of a callable and its objects are under "<Python><tab>LABEL", and the files that
the winner was used on under "<Used><tab>PATH". The keys "<Opened><tab>LABEL" list the
files that pre-flight saw the target read.
"""

import hashlib
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from frontrace.errors import InputError
from frontrace.running import TARGET, Binding, TargetFiles, storable, version_of
from frontrace.scenarios import Scenario
from frontrace.storage import Contents, Purpose, Writer

Prints = dict[str, str]
"""The fingerprints of the target or of one instance, by label."""

WRITTEN = "written"
"""In place of a fingerprint: the file is an output of the target, so changes are no edits."""

_OBJECTS, _USED, _OPENED = "<Python>", "<Used>", "<Opened>"
# A key that is there once the target has been seen to run, so that its outputs are known.
_TRIED = "\t"
# A file younger than this many seconds could change again without getting a new time.
_COARSEST_CLOCK = 2
_MOST_NAMED = 5
# Recording rewrites the archive, so instances up to this size are read along, for a while.
_SMALL_BYTES, _READ_AHEAD_SECONDS = 2**24, 0.5


class TargetChanged(InputError):
    """The target or an instance has changed since the stored runs. `changes` names the files."""

    def __init__(self, archive: Path, changes: Iterable[str]) -> None:
        self.archive, self.changes = archive, tuple(changes)
        super().__init__(
            f"{archive}: {list_changes(self.changes)} changed since its runs were made, so new "
            "runs cannot join them.\nUndo the change; or go on with the old runs set aside "
            "(`frontrace changed ARCHIVE --set-aside`); or, if it alters no result, accept it "
            "(`--accept`, followed by any file that the target itself writes). "
            "In Python, give `resume` on_change='set-aside' or 'accept'."
        )


class Content(NamedTuple):
    """What an instance is, whatever its files are called: their bytes, and its other words."""

    size: int
    digests: frozenset[tuple[str, str]]
    words: tuple[str, ...]


def list_changes(changes: tuple[str, ...]) -> str:
    more = f" and {len(changes) - _MOST_NAMED} more" if len(changes) > _MOST_NAMED else ""
    return ", ".join(changes[:_MOST_NAMED]) + more


class Fingerprints:
    """What an archive has recorded of a scenario's files. Large instances wait until used."""

    def __init__(
        self, scenario: Scenario, stored: Mapping[str, str], binding: Binding | None = None
    ) -> None:
        self._binding = binding
        self.known: dict[str, Prints] = defaultdict(dict)
        self._folder, self._tried = scenario.folder, _TRIED in stored
        for key, value in stored.items():
            owner, _, label = key.rpartition("\t")
            if label:
                self.known[owner][label] = value
        self.files = TargetFiles(scenario, self.known[_OPENED])
        self._recorded = bool(stored)
        self._versions = {f"the package {p}": version_of(p) for p in sorted(self.files.packages)}
        self._watched: set[str] = set()
        self._ahead = iter(self.files.instances)
        self._unsaved = False
        # What the target writes into one instance's folder, it may write into any.
        self._outputs = {
            label
            for owner, prints in self.known.items()
            for label, value in prints.items()
            if owner != TARGET and value == WRITTEN
        }

    def read(self, owner: str) -> Prints:
        """Return the fingerprints that the target or an instance has now."""
        known = self.known[owner]
        written = {label: value for label, value in known.items() if value == WRITTEN}
        files = self.files.of(owner, written)
        if owner != TARGET:
            files = {k: files[k] for k in files if k in known or _folder_of(k) not in written}
            written |= dict.fromkeys(self._outputs.intersection(files), WRITTEN)
        now = {k: _fingerprint(files[k], known.get(k, "")) for k in files if k not in written}
        return now | written | (self._versions if owner == TARGET else {})

    def recorded(self, owner: str) -> Prints:
        """Return the stored fingerprints, or the present ones if there are none."""
        return self.known[owner] or self.read(owner)

    def content(self, instance: str, *, now: bool = False) -> Content:
        found = _digests(self.read(instance) if now else self.recorded(instance))
        files = {"0" if k.startswith("pattern") else k.partition("/")[0] for k in found}
        words = (w for k, w in enumerate(self.files.instances[instance]) if str(k) not in files)
        size = sum(int(digest.partition(":")[0]) for digest in found.values())
        return Content(size, frozenset(found.items()), tuple(words))

    def size(self, instance: str) -> int:
        """Return the size that `content` would give now, without reading a file."""
        files = self.files.of(instance)
        return sum(files[label].stat().st_size for label in files.keys() - self._outputs)

    def changes(self, contents: Contents) -> dict[str, list[str]]:
        """Name the files, by owner, that are not as the archive's runs had them.

        From here on they are watched as they are now.
        """
        made = {run.instance for run in contents.runs if run.purpose is not Purpose.IMPORTED}
        names = {contents.instances[number] for number in made}
        found = {}
        for owner in (TARGET, *sorted(names.intersection(self.files.instances))):
            old, new = self.known[owner], self.read(owner)
            if made and self._recorded and (old or owner == TARGET):
                found[owner] = self._describe(owner, differences(old, new))
            self._unsaved |= new != old
            self.known[owner] = new
            self._watched.add(owner)
        if self._binding:
            old, new = self.known[_OBJECTS], self.read_objects()
            found[_OBJECTS] = changed_objects(old, new) if made else []
            self._unsaved |= new != old
            self.known[_OBJECTS] = new
        return {owner: files for owner, files in found.items() if files}

    def read_objects(self) -> Prints:
        """Return the digests that the binding's objects have now."""
        found = self._binding.digests().found if self._binding else {}
        return found | {k: value for k, value in self.known[_OBJECTS].items() if value == WRITTEN}

    def note_written_objects(self) -> bool:
        """Stop watching what the runs themselves have changed, such as a counter or a cache."""
        old, new = self.known[_OBJECTS], self.read_objects()
        written = [label for label in new if new[label] != old.get(label, new[label])]
        old.update(dict.fromkeys(written, WRITTEN))
        self._unsaved |= bool(written)
        return bool(written)

    def objects_changed_since(self, earlier: "Fingerprints") -> list[str]:
        """Name the objects that another archive has recorded differently."""
        return changed_objects(earlier.known[_OBJECTS], self.known[_OBJECTS])

    def refuse_changes(self, contents: Contents) -> None:
        if changes := self.changes(contents):
            raise TargetChanged(contents.path, (f for files in changes.values() for f in files))

    def watch(self, instance: str) -> None:
        """Call this before a run starts."""
        if instance in self._watched or instance not in self.files.instances:
            return
        old, self.known[instance] = self.known[instance], self.read(instance)
        self._watched.add(instance)
        if _digests(old) != _digests(self.known[instance]):
            self._unsaved, deadline = True, time.monotonic() + _READ_AHEAD_SECONDS
            for other in self._ahead:
                known = other in self._watched or self.known[other]
                if not known and self.size(other) <= _SMALL_BYTES:
                    self.known[other] = self.read(other)
                if time.monotonic() > deadline:
                    break

    def edits(self, instances: Iterable[str], *, finished: bool = True) -> list[str]:
        """Name the files edited while runs on some instances were under way.

        A file that appears meanwhile is the target's output, as is data that its first runs touch.
        """
        found = []
        owners = self._watched & {TARGET, *instances}
        for owner in sorted(owners):
            old, new = self.known[owner], self.read(owner)
            outputs = [
                label
                for label, value in new.items()
                if (label not in old or (not self._tried and _is_touched(old[label], value)))
                and self._may_be_output(owner, label)
            ]
            for label in outputs:
                self._mark_written(owner, label)
            old, new = self.known[owner], self.read(owner) if outputs else new
            if edited := differences(old, new):
                found += self._describe(owner, edited)
            else:
                self.known[owner] = new
        if finished and not self._tried:
            self._tried = self._unsaved = True
        return found

    def ignore(self, file: Path) -> bool:
        """Take a file for the target's output. Return whether it is one of those watched."""
        labels = [
            (owner, label)
            for owner in self._watched
            for label, path in self.files.of(owner).items()
            if path.resolve().is_relative_to(file.resolve())
        ]
        for owner, label in labels:
            self._mark_written(owner, label)
        return bool(labels)

    def note_opened(self, labels: Iterable[str]) -> None:
        """Watch some more files, as they are now."""
        self.known[_OPENED] |= dict.fromkeys(map(storable, labels), "")
        self.files.opened = tuple(self.known[_OPENED])
        for owner in [owner for owner in self.known if self.known[owner] or owner == TARGET]:
            if owner == TARGET or owner in self.files.instances:
                self.known[owner] = self.read(owner) | self.known[owner]

    def note_used(self, file: Path) -> None:
        """Record an instance from outside the scenario, so that no output is written over it."""
        if file.is_file():
            self.known[_USED][storable(str(file))], self._unsaved = _fingerprint(file, ""), True

    def stored(self) -> dict[str, str]:
        """Return the value for `Header.fingerprints`."""
        return {
            label if owner == TARGET else f"{owner}\t{label}": value
            for owner, prints in self.known.items()
            for label, value in prints.items()
        } | ({_TRIED: ""} if self._tried else {})

    def save(self, archive: Writer) -> None:
        if self._unsaved:
            archive.update_header(fingerprints=self.stored())
            self._unsaved = False

    def expect_outputs(self, instances: Iterable[str]) -> None:
        """Find out anew, from the next runs on some instances, which files the target writes."""
        for instance in instances:
            self.watch(instance)
        self._tried, self._unsaved = False, True

    def _mark_written(self, owner: str, label: str) -> None:
        """Stop watching a file.

        A folder that the command names is then an output as a whole. In an instance's folder,
        new files no longer count.
        """
        if owner == TARGET:
            label = self.files.named_as(label)
        else:
            self._outputs.add(label)
            self.known[owner][_folder_of(label)] = WRITTEN
        kept = {
            key: value
            for key, value in self.known[owner].items()
            if not key.startswith(f"{label}/") or key in self.files.code
        }
        self.known[owner], self._unsaved = kept | {label: WRITTEN}, True

    def _may_be_output(self, owner: str, label: str) -> bool:
        if owner == TARGET:
            return label not in self.files.code and label not in self._versions
        return label != "0" or label not in self.known[owner]  # Not the instance's own file.

    def _describe(self, owner: str, labels: list[str]) -> list[str]:
        files = self.files.of(owner) if labels else {}

        def name(label: str) -> str:
            if label in files or label in self._versions:
                return str(files.get(label, label))
            if owner == TARGET:
                return f"{label} (gone, or no longer used)"
            return f"the instance {owner}{label.lstrip('0123456789')} (gone)"

        return list(dict.fromkeys(map(name, labels)))


def _digests(prints: Prints) -> Prints:
    """Return only what fingerprints say of the contents of inputs."""
    return {label: value.partition(" ")[0] for label, value in prints.items() if value != WRITTEN}


def differences(old: Prints, new: Prints) -> list[str]:
    """Return the labels of the files that were edited, added or removed, but not just moved."""
    if old == new:
        return []
    before = {k: digest for k, digest in _digests(old).items() if new.get(k) != WRITTEN}
    after = {k: digest for k, digest in _digests(new).items() if old.get(k) != WRITTEN}
    gone, added = before.keys() - after.keys(), after.keys() - before.keys()
    moved = {before[k] for k in gone} & {after[k] for k in added}
    return sorted(
        label
        for label, digest in (before | after).items()
        if before.get(label) != after.get(label)
        and (digest not in moved or (label in before and label in after))
    )


def changed_objects(old: Prints, new: Prints) -> list[str]:
    """Return the labels that differ. One that comes or goes shows in the code that reads it."""
    both = (label for label in new if label in old and WRITTEN not in (old[label], new[label]))
    return [label for label in both if old[label] != new[label]]


def _folder_of(label: str) -> str:
    return f"{label.partition('/')[0]}/"


def _is_touched(old: str, new: str) -> bool:
    return old.removesuffix("?") != new.removesuffix("?")


def _fingerprint(path: Path, known: str) -> str:
    """Read a file, unless its stamp is the known one. A stamp too young to trust ends in "?"."""
    with suppress(OSError):
        status = path.stat()
        stamp = f"{status.st_size},{status.st_mtime_ns},{status.st_ctime_ns},{status.st_ino}"
        if known.partition(" ")[2] == stamp:
            return known
        age = min(abs(time.time() - moment) for moment in (status.st_mtime, status.st_ctime))
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        return f"{status.st_size}:{digest} {stamp}{'?' if age < _COARSEST_CLOCK else ''}"
    return "0:unreadable"
