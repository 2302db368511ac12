"""Continuing a tuning with simulated decision makers, and judging what each of them gets."""

import shutil
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from statistics import fmean

import moocore
import numpy as np

import frontrace
from frontrace.arrays import Floats
from frontrace.preferences import SimulatedDM
from frontrace.spaces import Value
from frontrace.studies.lab import Configuration, Lab, fresh_seeds
from frontrace.studies.tables import Trial

CONTROL = "no choice"
_JUDGED_RUNS = 30

Person = Mapping[str, SimulatedDM]
"""One decision maker's preference on each instance. Questions are about the first."""


def person(archive: Path, place: float | None) -> Person:
    """Return someone whose goal lies on the best front so far, or else who wants its extremes.

    `place` is a fraction of the first objective's range there, from its lowest value.
    """
    contents, found = frontrace.Archive(archive).contents, {}
    for name in (contents.instances[number] for number in sorted(contents.groups)):
        runs = [run for each in frontrace.read_runs(archive, name).values() for run in each]
        front = moocore.filter_dominated(np.vstack(runs), maximise=contents.maximise)
        if place is None:
            found[name] = SimulatedDM("exponential", [front], maximise=contents.maximise)
        else:
            goal = front[
                np.argmin(abs(front[:, 0] - front[:, 0].min() - place * np.ptp(front[:, 0])))
            ]
            found[name] = SimulatedDM("goal", runs, maximise=contents.maximise, goal=goal)
    return found


def continued(
    lab: Lab, start: Path, more: int, who: Person | None = None, model: str = "", answers: int = 1
) -> Configuration:
    """Return the winner of a copy of a tuning after `more` runs, shared out among the answers."""
    archive = frontrace.Archive(shutil.copy(start, start.with_stem("continued")))
    first = int(archive.contents.budget)
    if who:
        archive.set_score(model=model)
    for part in range(1, answers + 1):
        if who:
            _answer(lab, archive.contents.path, *next(iter(who.items())))
        best = lab.resume(archive.contents.path, first + more * part // answers)
    return best


def satisfactions(
    lab: Lab,
    scenario: Path,
    people: Mapping[str, Person],
    found: Mapping[str, Mapping[str, Configuration]],
    seed: int,
) -> Trial:
    """Judge the winners, given by approach and person. One that recurs is run only once."""

    @cache
    def fronts(values: tuple[tuple[str, Value], ...], instance: str, runs: int) -> list[Floats]:
        return lab.fronts(scenario, dict(values), fresh_seeds(seed, runs), instance)

    def judged(who: Person, best: Configuration) -> float:
        values, runs = tuple(best.items()), -(-_JUDGED_RUNS // len(who))
        return fmean(dm.satisfaction(fronts(values, name, runs)) for name, dm in who.items())

    return {
        approach: {name: judged(people[name], best) for name, best in each.items()}
        for approach, each in found.items()
    }


def _answer(lab: Lab, archive: Path, instance: str, dm: SimulatedDM) -> None:
    """Record the side that a decision maker takes, if there is a pair to offer."""
    if pair := frontrace.next_pair(archive, instance=instance, workers=lab.workers):
        runs = frontrace.read_runs(archive, instance)
        frontrace.choose(archive, *pair, dm.side(*map(runs.__getitem__, pair)), instance=instance)
