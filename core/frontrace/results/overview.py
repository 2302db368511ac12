"""One configuration at a glance: its parameters, its fronts and its logs."""

from dataclasses import dataclass

import numpy as np

from frontrace.arrays import Floats
from frontrace.spaces import Value
from frontrace.storage import Contents

_MOST_FRONTS, _MOST_LOGS = 10, 100


@dataclass(frozen=True, slots=True)
class Overview:
    """What there is to show of a configuration.

    Attributes
    ----------
    points
        Those of its latest runs on one instance together, shape (n, axes).
    logs
        Those of its latest runs.
    """

    name: str
    values: dict[str, Value]
    points: Floats
    logs: tuple[str, ...]


def overview_of(contents: Contents, configuration: int, instance: int) -> Overview:
    values = contents.require_scenario().space.as_dict(contents.values_of(configuration))
    runs = contents.groups.get(instance, {}).get(configuration, [])[-_MOST_FRONTS:]
    fronts = [points for run in runs if len(points := contents.points(run))]
    latest = contents.by_configuration.get(configuration, [])[-_MOST_LOGS:]
    return Overview(
        contents.name(configuration),
        values,
        np.concatenate(fronts) if fronts else np.empty((0, 2)),
        tuple(contents.runs[run].outcome.log for run in latest),
    )
