"""Deciding which pairs to put to the decision maker."""

from itertools import islice

from frontrace.preferences import Pending
from frontrace.progress import Progress, Work
from frontrace.results import ENOUGH_RUNS, model_name, moment, pending_question, questions
from frontrace.running import Resources
from frontrace.storage import Contents, Location, edit_archive
from frontrace.tuning.driver import Driver, open_driver
from frontrace.tuning.extra_runs import run_top_up

SHORTLIST = 5
# How many are tried if none of the specialists trade off.
_LAST_RESORT = 3


def top_up_shortlist(path: Location, instance: int, resources: Resources) -> Work[Contents]:
    """Give enough runs to the winner and to the configurations that seem to trade off most with it.

    Racing leaves most with about five runs, at which noise alone looks like a large difference.
    The pairs that differ most of all tend to be poor ones, which the winner beats everywhere, so
    a choice between them could not change the outcome.
    """
    with edit_archive(path) as archive, open_driver(archive, resources) as driver:
        contents, size = archive.contents, SHORTLIST
        if _can_breed(driver, instance):
            from frontrace.tuning.breeding import Breeding  # Slow to import.

            is_new = not pending_question(contents, instance)
            if is_new and (found := (yield from Breeding(driver, instance).run())):
                archive.update_header(pending=Pending(instance, *found, *moment(contents)))
            contents, size = archive.contents, _LAST_RESORT
            if pending_question(contents, instance) or any(
                q.value for q in questions(contents, instance)
            ):
                return contents
        yield Progress("Looking for the most different pairs")
        winner, ranked = contents.elites[:1], questions(contents, instance, trusted=False)
        ranked.sort(key=lambda pair: not (pair[2] and set(winner) & set(pair[:2])))
        differing = (side for pair in ranked for side in pair[:2])
        shortlist = islice(dict.fromkeys([*winner, *differing]), size)
        yield from run_top_up(driver, list(shortlist), instance, ENOUGH_RUNS)
    return archive.contents


def _can_breed(driver: Driver, instance: int) -> bool:
    contents = driver.archive.contents
    made = any(run.stage >= 0 and len(run.outcome.feasible_front) for run in contents.runs)
    usable = driver.calls.can_run_on(contents.instances[instance]) and instance in contents.groups
    if able := made and usable and model_name(contents) == "belief":
        driver.instances([contents.instances[instance]])
    return able
