"""Going on after a target or an instance has changed."""

import os
from collections.abc import Sequence
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Literal, get_args

import numpy as np
from msgspec import structs

from frontrace.errors import InputError, StrPath
from frontrace.progress import Progress, Work
from frontrace.running import Binding, Calls, Resources
from frontrace.runs import Outcome
from frontrace.scenarios import Scenario
from frontrace.storage import (
    Contents,
    Location,
    Memory,
    Purpose,
    Run,
    Writer,
    edit_archive,
    read_archive,
)
from frontrace.tuning.fingerprints import Fingerprints, TargetChanged, list_changes
from frontrace.tuning.moving import follow_move, home_of, located
from frontrace.tuning.stages import begin_stage
from frontrace.tuning.trials import attempt
from frontrace.tuning.warm_start import with_earlier_elites

WayOn = Literal["set-aside", "accept"]

# Successful runs that must come out as before, for a change to count as a mere repair.
_REPEATED_RUNS = 12


def find_changes(contents: Contents, binding: Binding | None = None) -> tuple[str, ...]:
    """Name the files that are no longer as the archive's runs had them."""
    prints = Fingerprints(located(contents), contents.header.fingerprints, binding)
    changes = prints.changes(contents)
    return tuple(file for files in changes.values() for file in files)


def go_on(
    path: Location,
    way: WayOn | None,
    ways: Sequence[WayOn] = get_args(WayOn),
    binding: Binding | None = None,
) -> Path | None:
    """Take a way on if anything has changed. Return where the old runs are, if set aside."""
    if way is not None and way not in ways:
        raise InputError(f"on_change is {way!r}. Give {' or '.join(map(repr, ways))}.")
    if way and (contents := read_archive(path)).scenario and find_changes(contents, binding):
        if way == "set-aside":
            if isinstance(path, Memory):
                problem = "it has no file to set aside. Save it first, or use a new Archive()."
                raise InputError.at(path, None, problem)
            return set_aside(path)
        accept_change(path, binding=binding)
    return None


def accept_change(
    path: Location, outputs: Sequence[Path] = (), binding: Binding | None = None
) -> None:
    """Let the stored runs stand for the files as they are now.

    Parameters
    ----------
    outputs
        Files that the target writes, which are not to be watched any more.
    """
    with edit_archive(path) as archive:
        prints = Fingerprints(follow_move(archive), archive.header.fingerprints, binding)
        changed = prints.changes(archive.contents)
        for file in outputs:
            if not prints.ignore(file):
                raise InputError.at(file, None, "the runs do not depend on it. Check the path.")
        prints.save(archive)
        if changed:
            _outdate_validation(archive)


def set_aside(path: StrPath) -> Path:
    """Give the archive a new name, which is returned, and put a fresh one in its place."""
    file = Path(path).resolve()
    with edit_archive(path) as archive:
        archive.close()
        fresh, aside = start_afresh(archive.contents), _sibling(file, "before-change")
        file.rename(aside)
        fresh.rename(file)
    return aside


def start_afresh(contents: Contents) -> Path:
    """Write an archive beside this one, and return its path.

    It has the scenario, the old elites as first candidates, the choices and any imported runs.
    """
    fresh = _sibling(contents.path.resolve(), "after-change")
    with edit_archive(fresh, create=True) as archive:
        _carry_over(contents, located(contents), archive)
    return fresh


def refuse_other_target(
    contents: Contents, scenario: Scenario, binding: Binding | None = None
) -> Fingerprints:
    """Return the fingerprints for a new tuning, unless the archive has runs of other files."""
    old = contents.scenario
    same = old is not None and (old.target.command, old.target.function) == (
        scenario.target.command,
        scenario.target.function,
    )
    prints = Fingerprints(scenario, contents.header.fingerprints, binding)
    try:
        prints.refuse_changes(contents)
    except TargetChanged as error:
        if same and find_changes(contents, binding):
            raise
        problem = f"its runs were made with other files than {list_changes(error.changes)}."
        remedy = "Name a new file, or use `frontrace changed ARCHIVE --set-aside`."
        raise InputError.at(contents.path, None, f"{problem} {remedy}") from None
    return prints


def accept_repair(archive: Writer, resources: Resources) -> Work[bool]:
    """Accept a change, and say so, if some runs failed and others come out as before."""
    scenario = follow_move(archive)
    contents, calls = archive.contents, Calls(scenario)
    prints = Fingerprints(scenario, archive.header.fingerprints, resources.binding_for(scenario))
    changes = prints.changes(contents)
    own = [r for r in contents.runs if r.purpose is not Purpose.IMPORTED] if changes else []
    own = [run for run in own if calls.call_of(contents, run) and not run.outcome.stopped]
    good = [run for run in own if not run.outcome.failed]
    if len(good) == len(own) or any(contents.instances[run.instance] in changes for run in good):
        return False
    sample = _sample(contents, [r for r in good if calls.scores(r)])
    with closing(resources.executor(scenario)) as executor:
        for done, run in enumerate(sample):
            call = calls.call_of(contents, run)
            assert call
            progress = Progress("Checking the mended target", done, len(sample))
            trial = yield from attempt(calls, executor, call, "", progress)
            if not _is_repeated(run.outcome, trial.outcome):
                return False
    prints.edits(contents.instances, finished=False)
    prints.note_written_objects()
    prints.save(archive)
    _outdate_validation(archive)
    archive.commit()
    files = list_changes(tuple(file for files in changes.values() for file in files))
    notice = f"{files} changed. {len(sample)} runs were repeated and agree, so all are kept."
    yield Progress("Checking the mended target", notice=notice)
    return True


def _sibling(file: Path, mark: str) -> Path:
    names = (file.with_stem(f"{file.stem}-{mark}-{number}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _sample(contents: Contents, runs: Sequence[Run]) -> list[Run]:
    """Return a run of each of the best elites, and others from all over the tuning."""
    elites = {run.configuration: run for run in runs if run.configuration in contents.elites[:3]}
    spread = runs[:: max(1, len(runs) // _REPEATED_RUNS)]
    return list(dict.fromkeys([*elites.values(), *spread]))[:_REPEATED_RUNS]


def _is_repeated(old: Outcome, new: Outcome) -> bool:
    """Whether a run found the same values, whenever it found them."""
    same_front = np.array_equal(old.front, new.front)
    same_trace = np.array_equal(old.trace[:, 1:], new.trace[:, 1:])
    same_cost = old.cost == new.cost and old.least_violation == new.least_violation
    return not new.failed and same_cost and same_front and same_trace


def _outdate_validation(archive: Writer) -> None:
    """Begin a stage, since each validates on its own seeds. A finished tuning stays finished."""
    contents = archive.contents
    if contents.stages and any(run.purpose is Purpose.VALIDATION for run in contents.runs):
        last = contents.stages[-1]
        if last.ending:
            archive.add(
                "stages", structs.replace(last, first_run=len(contents.runs), rescored=False)
            )
        elif last.training is not None:
            begin_stage(archive, last.budget)


def _carry_over(old: Contents, scenario: Scenario, archive: Writer) -> None:
    """Fill a fresh archive. Runs that a choice was made on come as imported, under other names."""
    copies: dict[int, int] = {}

    def side(number: int) -> int:
        return archive.configuration(old.name(number), old.configurations[number].values)

    def instance(number: int) -> int:
        return archive.instance(old.instances[number])

    def copy(number: int) -> int:
        if number not in copies:
            run = old.runs[number]
            mark = "" if old.configurations[run.configuration].values is None else " (before)"
            configuration = archive.configuration(old.name(run.configuration) + mark)
            place = configuration, instance(run.instance)
            copied = Run(*place, run.seed, Purpose.IMPORTED, run.outcome)
            copies[number] = archive.add("runs", copied)
        return copies[number]

    for number, run in enumerate(old.runs):
        if run.purpose is Purpose.IMPORTED:
            copy(number)
    choices = tuple(choice.renumbered(side, instance, copy) for choice in old.scoring.choices)
    if statement := old.scoring.statement:
        statement = structs.replace(statement, instance=instance(statement.instance))
    header = structs.replace(
        old.header,
        home=home_of(archive.path),
        sittings=(),
        scenario=with_earlier_elites(scenario, old) if old.elites else scenario,
        scoring=structs.replace(old.scoring, choices=choices, statement=statement),
        sources=tuple(
            structs.replace(s, runs=tuple(map(copy, s.runs))) for s in old.header.sources
        ),
    )
    archive.put("header", 0, header)
