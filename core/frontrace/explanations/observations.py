"""One cost for each configuration, comparable although they ran on different instances."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from frontrace.arrays import Floats, Integers
from frontrace.metrics import adjusted_means, has_result
from frontrace.results import costs_of
from frontrace.spaces import Space, Values
from frontrace.storage import Contents

_ROUNDS = 4


@dataclass(frozen=True, slots=True, eq=False)
class Observations:
    """The configurations that have values and a run, best first.

    Attributes
    ----------
    units
        Shape (configurations, parameters): `Space.to_unit`, so NaN where inactive.
    costs
        Without units. Lower is better.
    runs
        How many runs are behind them.
    """

    configurations: Integers
    units: Floats
    costs: Floats
    runs: int


def run_costs(contents: Contents) -> Floats:
    """Return each run's cost, penalties included, or NaN if it is left to irace's evaluator."""
    costs, has_fronts = costs_of(contents), len(contents.axes) > 1
    return np.array(
        [
            costs.cost(run.instance, run.outcome, run.bound)
            if (has_fronts and not run.outcome.stopped)
            or run.outcome.failed
            or has_result(run.outcome)
            else np.nan
            for run in contents.runs
        ]
    )


def observe(
    space: Space,
    values: Sequence[Values | None],
    configurations: Integers,
    instances: Integers,
    costs: Floats,
) -> Observations:
    """Sum up runs, given as three columns. `values` has an entry for each configuration."""
    kept = (
        np.isfinite(costs) & np.array([each is not None for each in values], bool)[configurations]
    )
    numbers, configurations = np.unique(configurations[kept], return_inverse=True)
    instances = np.unique(instances[kept], return_inverse=True)[1]
    means = comparable_means(configurations, instances, costs[kept]) if len(numbers) else costs[:0]
    order = np.argsort(means, kind="stable")
    units = np.empty((len(order), len(space.parameters)))
    for row, number in zip(units, numbers[order], strict=True):
        row[:] = space.to_unit(values[number] or ())
    return Observations(numbers[order], units, means[order], int(kept.sum()))


def comparable_means(configurations: Integers, instances: Integers, costs: Floats) -> Floats:
    """Return each configuration's mean cost, with every instance's level and scale removed.

    Racing shows late instances only the good configurations, so plain standardising would stretch
    their small differences. Each instance instead gets the spread that its configurations have
    overall.
    """
    sizes = np.bincount(instances)

    def centred(values: Floats) -> tuple[Floats, Floats]:
        rest = values - (np.bincount(instances, values) / sizes)[instances]
        return rest, np.sqrt(np.bincount(instances, rest**2) / sizes)[instances]

    rest, spread = centred(costs)
    varies = spread > 1e-12 * np.abs(costs)  # Equal costs leave rounding errors.
    standard = np.divide(rest, spread, out=np.zeros(len(rest)), where=varies)
    means = adjusted_means(configurations, instances, standard)
    for _ in range(_ROUNDS):
        scaled = standard * centred(means[configurations])[1]
        means = adjusted_means(configurations, instances, scaled / (scaled.std() or 1))
    return means
