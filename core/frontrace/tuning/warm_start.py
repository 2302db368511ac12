"""Starting a tuning from what an earlier archive of the same target has learnt."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import chain, zip_longest
from pathlib import Path

from msgspec import structs

from frontrace.editing import import_files
from frontrace.errors import InputError
from frontrace.formats import NO_OPTIONS
from frontrace.running import TARGET, Calls
from frontrace.scenarios import Scenario
from frontrace.spaces import Values
from frontrace.storage import Contents, Location, Memory, Purpose, Writer, read_archive
from frontrace.tuning.fingerprints import Content, Fingerprints, differences, list_changes
from frontrace.tuning.moving import located

_INHERITED_ELITES = 3
_IMPORTED_ELITES = 5
_LOGS = (".rdata", ".rda", ".rds", ".json")


def read_earlier(path: Location) -> Contents:
    """Return an archive, or another tuner's file as if it had been imported."""
    if isinstance(path, Memory) or Path(path).suffix.lower() not in _LOGS:
        return read_archive(path)
    return replace(import_files(Memory(), [path], NO_OPTIONS)[0], location=Path(path))


def with_earlier_elites(scenario: Scenario, earlier: Contents) -> Scenario:
    """Return a scenario, whose output is known, that also tries the earlier elites."""
    if _is_imported(earlier):
        return _with_imported_elites(scenario, earlier)
    old = earlier.require_scenario()
    directions = [[o.maximise for o in s.objectives] or [False] for s in (old, scenario)]
    if old.target.output != scenario.target.output or directions[0] != directions[1]:
        problem = "its target has another output or other objectives. Start without it."
        raise InputError.at(earlier.path, None, problem)
    valid, space = _still_valid(scenario, earlier), scenario.space
    if not valid:
        problem = "none of its configurations fits this scenario's parameters. Start without it."
        raise InputError.at(earlier.path, None, problem)
    elites = [valid[number] for number in earlier.elites[:_INHERITED_ELITES] if number in valid]
    return structs.replace(scenario, inherited=tuple(map(space.as_dict, elites)))


def inherit_runs(archive: Writer, scenario: Scenario, earlier: Contents) -> str:
    """Copy the earlier training runs that fit the scenario. They cost no budget.

    Return a sentence if the target has changed, so that none do; otherwise "".
    """
    if _is_imported(earlier):
        return (
            f"The best configurations of {earlier.path} are tried first. Its runs are not used, "
            "since it does not record the target that made them."
        )
    calls, valid = Calls(scenario), _still_valid(scenario, earlier)
    if any(run.purpose is Purpose.INHERITED for run in archive.contents.runs):
        return ""  # An earlier attempt was cut off after copying them.
    old = Fingerprints(located(earlier), earlier.header.fingerprints)
    new = Fingerprints(scenario, archive.header.fingerprints)
    if old.files.opened:  # One pre-flight may hear of a file that another misses.
        new.note_opened(old.files.opened)
    changes = differences(old.recorded(TARGET), new.read(TARGET))
    if bool(scenario.target.callable) != bool(earlier.require_scenario().target.callable):
        changes = ["The target"]
    if changes := changes + new.objects_changed_since(old):
        files = list_changes(tuple(changes))
        return f"{files} changed since {earlier.path}, so its elites are tried but no run is used."
    before, after = earlier.require_scenario().space, calls.space
    valid = {  # A switch may have been added, or renamed.
        k: values
        for k, values in valid.items()
        if before.command_line(before.as_dict(earlier.values_of(k)))
        == after.command_line(after.as_dict(values))
    }
    names = _matches(earlier, calls, old, new)
    for name in set(names.values()):
        new.watch(name)
    new.save(archive)
    for purpose in (Purpose.INHERITED, Purpose.TUNING, Purpose.TOP_UP):
        runs = earlier.runs_for(purpose)
        for run in sorted(runs, key=lambda r: (r.stage, r.order, r.configuration, r.seed)):
            instance, values = names.get(run.instance), valid.get(run.configuration)
            if values is not None and instance is not None:
                copy = structs.replace(
                    run,
                    configuration=archive.configuration(calls.name(values), values),
                    instance=archive.instance(instance),
                    purpose=Purpose.INHERITED,
                    stage=-1,
                    order=-1,
                )
                archive.add("runs", copy)
    return ""


def _is_imported(earlier: Contents) -> bool:
    return not earlier.stages and any(source.tuning for source in earlier.header.sources)


def _with_imported_elites(scenario: Scenario, earlier: Contents) -> Scenario:
    """Match parameters by name. One that is new takes its value in the user's own settings."""
    maximise = [objective.maximise for objective in earlier.header.objectives]
    tunings = [source.tuning for source in earlier.header.sources if source.tuning]
    ranked = [list(map(trials.settings, trials.best(maximise))) for trials in tunings]
    space, own = scenario.space, scenario.initial[0] if scenario.initial else {}
    elites, reasons = [], []
    for settings in filter(None, chain.from_iterable(zip_longest(*ranked))):
        given = {name: value for name in space.names if (value := settings.get(name)) is not None}
        if not given:
            reasons.append(f"its parameters are {', '.join(list(settings)[:10])}.")
            continue
        try:
            elites.append(space.values_of(own | given, prune=True))
        except InputError as error:
            reasons.append(str(error))
    if not elites:
        why = reasons[0] if reasons else "all its trials failed."
        problem = f"none of its best configurations fits this scenario's parameters: {why}"
        raise InputError.at(earlier.path, None, problem)
    notes = scenario.notes
    if reasons:
        notes += (f"Not all the best of {earlier.path} fit these parameters: {reasons[0]}",)
    kept = list(dict.fromkeys(elites))[:_IMPORTED_ELITES]
    return structs.replace(scenario, inherited=tuple(map(space.as_dict, kept)), notes=notes)


def _matches(
    earlier: Contents, calls: Calls, old: Fingerprints, new: Fingerprints
) -> dict[int, str]:
    """Name the earlier instances as the scenario names those with the same content.

    Test instances are left out. One that it lacks keeps its name, unless that means another now.
    """
    contents = {
        number: old.content(name)
        for number in earlier.groups
        if (name := earlier.instances[number]) in old.files.instances
    }
    sizes = {content.size for content in contents.values()}
    names: dict[Content, list[str]] = defaultdict(list)
    for name in new.files.instances:
        if new.size(name) in sizes:
            names[new.content(name, now=True)].append(name)
    matches, training = {}, set(calls.training)
    for number in earlier.groups:
        name = earlier.instances[number]
        same = names.get(contents[number], []) if number in contents else []
        if trained := [other for other in same if other in training]:
            matches[number] = name if name in trained else trained[0]
        elif not same and name not in new.files.instances:
            matches[number] = name
    return matches


def _still_valid(scenario: Scenario, earlier: Contents) -> dict[int, Values]:
    """Return the earlier configurations that the scenario's space allows, by their old numbers."""
    old, new = earlier.require_scenario().space, scenario.space
    valid = {}
    for number, configuration in enumerate(earlier.configurations):
        if configuration.values is not None:
            with suppress(InputError):
                valid[number] = new.values_of(old.as_dict(configuration.values))
    return valid
