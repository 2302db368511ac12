"""Finding a project again after it has been moved together with its archive."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from frontrace.archive.archive import Archive
from frontrace.errors import InputError
from frontrace.scenarios.scenario import Instance, Scenario
from frontrace.workflows.calls import scenario_of


def follow_move(archive: Archive) -> Scenario:
    """Return the archive's scenario, with each path that is gone sought where the archive went."""
    scenario, old = scenario_of(archive.contents), archive.header.home
    home = str(archive.path.resolve().parent)
    if old and old != home:
        scenario = _moved(scenario, old, home)
    if not Path(scenario.folder).is_dir():
        problem = (
            f"its target's folder, {scenario.folder}, is gone. "
            "Put it back, or move the folder and the archive together."
        )
        raise InputError.at(archive.path, None, problem)
    archive.update_header(scenario=scenario, home=home)
    return scenario


def _moved(scenario: Scenario, old: str, new: str) -> Scenario:
    def path(word: str) -> str:
        with suppress(OSError, ValueError):  # Too long for a path, or on another drive.
            if Path(word).is_absolute() and not Path(word).exists():
                found = os.path.normpath(Path(new, os.path.relpath(word, old)))
                return found if Path(found).exists() else word
        return word

    def paths(words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(path, words))

    def instances(listed: tuple[Instance, ...]) -> tuple[Instance, ...]:
        return tuple(structs.replace(each, words=paths(each.words)) for each in listed)

    target = scenario.target
    return structs.replace(
        scenario,
        folder=path(scenario.folder),
        target=structs.replace(
            target, command=paths(target.command), evaluator=paths(target.evaluator)
        ),
        instances=instances(scenario.instances),
        test_instances=instances(scenario.test_instances),
    )
