"""Which pairs to put to the decision maker."""

from frontrace.results.comparing import ENOUGH_RUNS, Counter, fresh_runs, pairs
from frontrace.storage.contents import Contents


def can_top_up(contents: Contents, configuration: int, instance: int) -> bool:
    """Whether a configuration has too few runs on an instance to trust, and can be given more."""
    scenario = contents.scenario
    runs = contents.groups.get(instance, {}).get(configuration, [])
    return (
        scenario is not None
        and contents.configurations[configuration].values is not None
        and len(fresh_runs(contents, runs)) < ENOUGH_RUNS
        and not (runs and scenario.target.deterministic)
    )


def trusted_configurations(contents: Contents, instance: int) -> set[int] | None:
    """Return those with as many runs as they need or can get, unless there are fewer than two."""
    group = contents.groups.get(instance, {})
    trusted = {number for number in group if not can_top_up(contents, number, instance)}
    return trusted if len(trusted) > 1 else None


def questions(
    contents: Contents, instance: int, progress: Counter | None = None, *, trusted: bool = True
) -> list[tuple[int, int, float]]:
    """Return (left, right, value) for the pairs to offer, best first, with answered ones last."""
    among = trusted_configurations(contents, instance) if trusted else None
    numbers = {contents.name(number): number for number in contents.groups.get(instance, {})}
    ranked = pairs(contents, instance, among=among, progress=progress)
    answered = {
        frozenset((c.left, c.right)) for c in contents.scoring.choices if c.instance == instance
    }
    found = [(numbers[pair.left], numbers[pair.right], pair.value) for pair in ranked]
    return sorted(found, key=lambda pair: (not pair[2], frozenset(pair[:2]) in answered))
