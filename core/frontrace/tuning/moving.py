"""Finding a project's own files after it has been moved or copied together with its archive."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import structs

from frontrace.errors import InputError
from frontrace.running import TARGET, is_folder
from frontrace.scenarios import Instance, Scenario
from frontrace.storage import Contents, Writer
from frontrace.tuning.fingerprints import WRITTEN, Fingerprints, differences


def home_of(archive: Path) -> str:
    return str(archive.resolve().parent)


def follow_move(archive: Writer) -> Scenario:
    """Return the archive's scenario with its paths as they are now, and store that."""
    scenario = located(archive.contents)
    if not is_folder(scenario.folder):
        problem = (
            f"its target's folder, {scenario.folder}, is gone. "
            "Put it back, or move the folder and the archive together."
        )
        raise InputError.at(archive.path, None, problem)
    archive.update_header(scenario=scenario, home=home_of(archive.path))
    return scenario


def located(contents: Contents) -> Scenario:
    """Return an archive's scenario, with the paths of the project that came along with it."""
    scenario, old, new = contents.require_scenario(), contents.header.home, home_of(contents.path)
    if scenario.target.callable:  # It runs wherever its caller does.
        return structs.replace(scenario, folder=str(Path.cwd()))
    if not old or old == new:
        return scenario
    moved = _moved(scenario, old, new)
    stayed = is_folder(scenario.folder) and not _came_along(contents, moved)
    return scenario if stayed else moved


def _came_along(contents: Contents, moved: Scenario) -> bool:
    """Whether the files around a moved archive are its project's, rather than none or another's."""
    scenario, stored = contents.require_scenario(), contents.header.fingerprints
    if scenario.folder == moved.folder:
        return True
    there, here = Fingerprints(scenario, stored), Fingerprints(moved, stored)
    written = {label for label, value in stored.items() if value == WRITTEN}
    folders = Path(scenario.folder), Path(moved.folder)

    def own(prints: Fingerprints, other: Fingerprints) -> set[str]:
        """Return the owners that have inputs in one place which the other does not share."""
        return {
            owner
            for owner in (TARGET, *list(prints.files.instances)[:1])
            if set(prints.files.of(owner, written).values()) - set(other.files.of(owner).values())
        }

    original, copied = own(there, here), own(here, there)
    if not original and not copied:  # Nothing that is named tells the two apart.
        names = [{path.name for path in folder.glob("*")} for folder in folders]
        return bool(names[0] & names[1] - {contents.path.name})
    if not copied or (TARGET in original and TARGET not in copied):
        return False
    # An archive that has left its project for a folder with another program has gone alone.
    left = not any(Path(contents.header.home).glob(f"*{contents.path.suffix}"))
    recorded = there.recorded(TARGET)
    intact = not differences(recorded, there.read(TARGET))
    return not (left and intact and differences(recorded, here.read(TARGET)))


def _moved(scenario: Scenario, old: str, new: str) -> Scenario:
    def path(word: str) -> str:
        with suppress(OSError, ValueError):  # Too long for a path, or on another drive.
            if Path(word).is_absolute():
                found = Path(os.path.normpath(Path(new, os.path.relpath(word, old))))
                own = Path(scenario.folder) in Path(word).parents and found.parent.is_dir()
                return str(found) if own or found.exists() else word
        return word

    def paths(value: Any) -> Any:
        if isinstance(value, str):
            option, equals, rest = value.partition("=")
            return path(value) if Path(value).is_absolute() else option + equals + path(rest)
        if isinstance(value, dict):
            return {key: paths(item) for key, item in value.items()}
        return type(value)(map(paths, value)) if isinstance(value, list | tuple) else value

    def instances(listed: tuple[Instance, ...]) -> tuple[Instance, ...]:
        return tuple(structs.replace(each, words=paths(each.words)) for each in listed)

    target = scenario.target
    return structs.replace(
        scenario,
        folder=path(scenario.folder),
        target=structs.replace(
            target,
            command=paths(target.command),
            evaluator=paths(target.evaluator),
            options=paths(target.options),
        ),
        instances=instances(scenario.instances),
        test_instances=instances(scenario.test_instances),
    )
