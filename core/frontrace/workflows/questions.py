"""Deciding which pairs to put to the decision maker."""

from itertools import islice

from frontrace.archive.archive import StrPath, edit_archive
from frontrace.archive.contents import Contents
from frontrace.workflows.comparing import ENOUGH_RUNS, Counter, fresh_runs, pairs
from frontrace.workflows.driver import open_driver
from frontrace.workflows.extra_runs import run_top_up
from frontrace.workflows.progress import Progress, Work
from frontrace.workflows.resources import Resources

SHORTLIST = 5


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


def top_up_shortlist(path: StrPath, instance: int, resources: Resources) -> Work[Contents]:
    """Give enough runs to the winner and to the configurations that seem to trade off most with it.

    Racing leaves most with about five runs, at which noise alone looks like a large difference.
    The pairs that differ most of all tend to be poor ones, which the winner beats everywhere, so
    a choice between them could not change the outcome.
    """
    with edit_archive(path) as archive, open_driver(archive, resources) as driver:
        contents = archive.contents
        yield Progress("Looking for the most different pairs")
        winner, ranked = contents.elites[:1], questions(contents, instance, trusted=False)
        ranked.sort(key=lambda pair: not (pair[2] and set(winner) & set(pair[:2])))
        differing = (side for pair in ranked for side in pair[:2])
        shortlist = islice(dict.fromkeys([*winner, *differing]), SHORTLIST)
        yield from run_top_up(driver, list(shortlist), instance, ENOUGH_RUNS)
    return archive.contents
