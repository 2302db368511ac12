"""What an archive holds, in numbers."""

from collections import Counter
from dataclasses import dataclass

from frontrace.objectives import Objective
from frontrace.results.evidence import numbered, tally
from frontrace.spaces import Value
from frontrace.storage import Contents


@dataclass(frozen=True, slots=True)
class Holding:
    """One configuration's runs. `values` is None for an imported one."""

    name: str
    runs: int
    points: int
    failed: int
    values: dict[str, Value] | None
    timed_out: int = 0


@dataclass(frozen=True, slots=True)
class Inventory:
    """`runs` counts every stored run of a target, and `purposes` says what they were for."""

    runs: int
    failed: int
    purposes: dict[str, int]
    objectives: tuple[Objective, ...]
    instances: list[str]
    choices: int
    configurations: list[Holding]


def inventory(contents: Contents) -> Inventory:
    space = contents.scenario.space if contents.scenario else None
    holdings = []
    for number, runs in contents.by_configuration.items():
        name, values = contents.name(number), contents.configurations[number].values
        count, failed, timed_out = tally(contents, numbered(contents, runs))
        holdings.append(
            Holding(
                name,
                count,
                sum(len(contents.points(run)) for run in runs),
                failed,
                space.as_dict(values) if space and values is not None else None,
                timed_out,
            )
        )
    purposes = Counter("stopped" if r.outcome.stopped else str(r.purpose) for r in contents.runs)
    return Inventory(
        sum(holding.runs for holding in holdings) + purposes["stopped"],
        sum(holding.failed for holding in holdings),
        dict(purposes),
        contents.header.objectives,
        [contents.instances[number] for number in contents.groups],
        len(contents.scoring.choices),
        holdings,
    )
