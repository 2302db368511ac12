"""Running a tuned configuration on an instance of the user's, apart from all evidence."""

import os
from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from frontrace.configurators import Request
from frontrace.errors import InputError, WorkError
from frontrace.progress import Work
from frontrace.results import fresh_entries
from frontrace.running import NO_INSTANCE, Calls, Resources
from frontrace.scenarios import Instance, Scenario
from frontrace.spaces import named, split_words
from frontrace.storage import Contents, Location, Purpose, Run, edit_archive
from frontrace.tuning.driver import Driver
from frontrace.tuning.fingerprints import Fingerprints
from frontrace.tuning.moving import follow_move


class Used(NamedTuple):
    """The archive, the number that the instance has in it, and why any runs failed."""

    contents: Contents
    instance: int
    problems: tuple[str, ...]


def use(
    location: Location, configuration: int, given: Any, runs: int, resources: Resources
) -> Work[Used]:
    """Make runs under an instance name of their own, so that no box of the tuning moves.

    Failed runs are reported and not stored, since they would count against the configuration.
    """
    with edit_archive(location) as archive:
        scenario, contents = follow_move(archive), archive.contents
        if scenario.target.evaluator:
            problem = "its evaluator scores runs against each other, so one cannot run alone."
            raise InputError.at(archive.path, None, f"{problem} Export the winner instead.")
        binding = resources.binding_for(scenario)
        prints = Fingerprints(scenario, archive.header.fingerprints, binding)
        prints.refuse_changes(contents)
        instance = _instance(scenario, given)
        name = _free_name(contents, instance.name)
        if binding and instance.name not in _known(scenario):
            objects = {**binding.instances, name: given}
            resources = replace(resources, binding=replace(binding, instances=objects))
            instance = Instance(name=name, words=(name,))
        tests = (*scenario.test_instances, Instance(name=name, words=instance.words))
        calls, problems = Calls(structs.replace(scenario, test_instances=tests)), []

        def save(run: Run) -> None:
            if run.outcome.failed:
                problems.append(run.outcome.problem or str(run.outcome.status))
            else:
                archive.add("runs", run)

        with closing(resources.executor(scenario)) as executor:
            driver = Driver(archive, calls, executor, resources, prints)
            (number,) = driver.instances([name])
            entries = fresh_entries(contents, [number], runs, 5, number)
            values, bound = contents.values_of(configuration), scenario.tuning.bound
            requests = [Request(values, entry, bound) for entry in entries]
            yield from driver.run_all(requests, Purpose.USE, f"Running on {name}", save)
        if len(problems) == len(requests):
            raise WorkError(f"Every run on {name!r} failed. {problems[0]}\nCheck the instance.")
        for word in instance.words[:1]:
            if os.path.isabs(word) and os.path.lexists(word):  # noqa: PTH117
                prints.note_used(Path(word))
        prints.save(archive)
    return Used(archive.contents, number, tuple(problems))


def _known(scenario: Scenario) -> dict[str, Instance]:
    listed = (*(scenario.instances or [NO_INSTANCE]), *scenario.test_instances)
    return {each.name: each for each in listed}


def _instance(scenario: Scenario, given: Any) -> Instance:
    known = _known(scenario)
    if given is None:
        return next(iter(known.values()))
    is_file = isinstance(given, str | os.PathLike) and os.path.lexists(given)
    if isinstance(given, str) and given in known and (scenario.target.callable or not is_file):
        return known[given]
    if scenario.target.callable:
        (name,) = named([given], "The instance", known)
        return Instance(name=name, words=(name,))
    if not isinstance(given, str | os.PathLike | int) or not str(given).strip():
        raise InputError(f"The instance cannot be {given!r:.80}. Give a path, or its words.")
    if "\0" in str(given):
        raise InputError("The instance holds a null character. Give a path, or its words.")
    models = [each.words for each in known.values() if each.words]
    has_extras = any(len(words) > 1 for words in models)
    first, *rest = split_words(str(given)) if has_extras and not is_file else [str(given)]
    if os.path.lexists(first):
        first = str(Path(first).absolute())
    elif not os.path.lexists(Path(scenario.folder, first)) and (
        models and all(os.path.lexists(Path(scenario.folder, words[0])) for words in models[:20])
    ):
        raise InputError.at(first, None, "no such instance file. Check the path.")
    shown = Path(first).name if Path(first).is_absolute() else first
    return Instance(name=" ".join([shown, *rest]), words=(first, *rest))


def _free_name(contents: Contents, wish: str) -> str:
    taken = {contents.instances[run.instance] for run in contents.runs}
    taken.update(_known(contents.require_scenario()))
    marks = (f"new runs {number}".removesuffix(" 1") for number in count(1))
    names = marks if wish == NO_INSTANCE.name else (f"{wish} ({mark})" for mark in marks)
    return next(name for name in names if name not in taken) if wish in taken else wish
