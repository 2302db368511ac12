"""One configuration at a glance: its parameters, its fronts, and what it does during a run."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from frontrace.algorithms.local_search.arm_use import read_arm_use
from frontrace.algorithms.local_search.schedules import Stage, timeline
from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.spaces.parameter import Value
from frontrace.storage.contents import Contents

_MOST_FRONTS, _MOST_LOGS = 10, 100


@dataclass(frozen=True, slots=True)
class Portrait:
    """What there is to show of a configuration.

    Attributes
    ----------
    points
        Those of its latest runs on one instance together, shape (n, axes).
    stages
        Its timeline, if it is a schedule of local searches.
    arm_use
        Under online control, each arm's mean share of each equal part of a run.
    """

    name: str
    values: dict[str, Value]
    points: Floats
    stages: tuple[Stage, ...]
    arm_use: dict[str, Floats]


def portrait(contents: Contents, configuration: int, instance: int) -> Portrait:
    values = contents.require_scenario().space.as_dict(contents.values_of(configuration))
    runs = contents.groups.get(instance, {}).get(configuration, [])[-_MOST_FRONTS:]
    fronts = [points for run in runs if len(points := contents.points(run))]
    stages: list[Stage] = []
    with suppress(InputError):
        stages = timeline(values) if "explorStrat1" in values else []
    logs = (contents.runs[run].outcome.log for run in contents.by_configuration[configuration])
    uses = [use for log in list(logs)[-_MOST_LOGS:] if (use := read_arm_use(log))]
    return Portrait(
        contents.name(configuration),
        values,
        np.concatenate(fronts) if fronts else np.empty((0, 2)),
        tuple(stages),
        {arm: np.mean([use[arm] for use in uses], axis=0) for arm in (uses[0] if uses else ())},
    )
