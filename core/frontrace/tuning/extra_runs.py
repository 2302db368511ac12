"""Runs outside the budget: top-ups, tests and second tries."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from msgspec import structs

from frontrace.configurators import SEVERAL_INDICATORS, Entry, Request
from frontrace.progress import Progress, Work
from frontrace.quantities import counted
from frontrace.results import ENOUGH_RUNS, fresh_entries, fresh_runs
from frontrace.running import Resources
from frontrace.runs import Status
from frontrace.storage import Contents, Location, Purpose, Run, edit_archive
from frontrace.tuning.driver import Driver, open_driver
from frontrace.tuning.stages import begin_stage, request_of

_OUTAGE, _SAMPLE = 10, 20
_RETRYING = "Retrying failed runs"


def run_missing(
    driver: Driver,
    configurations: Sequence[int],
    entries: Sequence[Entry],
    purpose: Purpose,
    activity: str,
) -> Work[None]:
    """Run each configuration on each entry, unless the archive holds that run."""
    contents = driver.archive.contents
    scenario = contents.require_scenario()
    held = {(r.configuration, r.instance, r.seed, r.purpose) for r in contents.runs if r.stage < 0}

    def missing(purpose: Purpose) -> list[Request]:
        return [
            Request(contents.values_of(configuration), entry, scenario.tuning.bound)
            for entry in entries
            for configuration in dict.fromkeys(configurations)
            if (configuration, *entry, purpose) not in held
        ]

    yield from driver.run_all(missing(purpose), purpose, activity)
    alive = tuple(contents.values_of(number) for number in dict.fromkeys(configurations))
    for request in missing(Purpose.EVALUATOR) if scenario.target.evaluator else ():
        yield from driver.run_all([request._replace(alive=alive)], purpose, activity)


def run_tests(driver: Driver) -> Work[None]:
    """Run the best elites, or a whole Pareto set, once on each test instance."""
    contents = driver.archive.contents
    tuning = contents.require_scenario().tuning
    fields = [race.elites for race in contents.races] if tuning.test_iteration_elites else []
    several = tuning.method in SEVERAL_INDICATORS and len(contents.metric().indicators) > 1
    kept = None if several else tuning.test_elites
    elites = [c for field in (contents.elites, *fields) for c in field[:kept]]
    instances = driver.instances(driver.calls.testing)
    entries = fresh_entries(contents, instances, len(instances), 0)
    yield from run_missing(driver, elites, entries, Purpose.TEST, "Testing")


def top_up(
    path: Location,
    configurations: Sequence[int],
    instance: int,
    resources: Resources,
    runs: int = ENOUGH_RUNS,
) -> Work[Contents]:
    """Give each configuration that can be run this many runs that played no part in tuning."""
    with edit_archive(path) as archive, open_driver(archive, resources) as driver:
        yield from run_top_up(driver, configurations, instance, runs)
    return archive.contents


def run_top_up(
    driver: Driver, configurations: Sequence[int], instance: int, runs: int
) -> Work[None]:
    contents = driver.archive.contents
    scenario, requests = contents.require_scenario(), []
    if driver.calls.can_run_on(contents.instances[instance]):
        driver.instances([contents.instances[instance]])
        for configuration in configurations:
            values = contents.configurations[configuration].values
            held = contents.groups.get(instance, {}).get(configuration, [])
            if values is not None and not (held and scenario.target.deterministic):
                seeds = {contents.runs[run].seed for run in held}
                entries = fresh_entries(contents, [instance], runs, 1, configuration, instance)
                wanted = max(0, runs - len(fresh_runs(contents, held)))
                new = [entry for entry in entries if entry.seed not in seeds][:wanted]
                requests += [Request(values, entry, scenario.tuning.bound) for entry in new]
    yield from driver.run_all(requests, Purpose.TOP_UP, "Adding runs")


def retry_failed(driver: Driver, *, repaired: bool = False) -> Work[int]:
    """Run every failed run again, in place of the stored one. Return how many now succeed.

    Mending a tuning run begins a stage that judges all anew. It is saved before the mended run is,
    so that a kill cannot leave a verdict standing on a failure that is gone. Unless the
    target was `repaired`, failures that strike at random stay: retrying would only erase them.
    """
    archive, contents = driver.archive, driver.archive.contents
    failed = [
        number
        for number, run in enumerate(contents.runs)
        if run.outcome.failed and driver.calls.call_of(contents, run)
    ]
    driver.instances([contents.instances[contents.runs[number].instance] for number in failed])
    mended, judged = 0, False

    def save(numbers: list[int], retried: Run) -> None:
        nonlocal mended, judged
        run = contents.runs[numbers[retried.order]]
        if not retried.outcome.failed:
            mended += 1
            if run.stage >= 0 and not judged:
                judged = True
                begin_stage(archive, contents.stages[-1].budget, rescored=True)
        archive.put("runs", numbers[retried.order], structs.replace(run, outcome=retried.outcome))

    runs = [n for n in failed if contents.runs[n].purpose is not Purpose.EVALUATOR]
    sample = [] if repaired else _scattered(contents, runs)
    first = yield from _repeat(driver, sample[:: max(1, len(sample) // _SAMPLE)][:_SAMPLE])
    second = yield from _repeat(driver, [n for n in first if first[n].outcome.failed])
    kinds = {contents.runs[n].outcome.problem for n in second if not second[n].outcome.failed}
    random = {n for n in sample if contents.runs[n].outcome.problem in kinds}
    if random:
        notice = f"The target fails at random, so {counted(len(random), 'failure')} must stay."
        yield Progress(_RETRYING, notice=notice)
    for number in sorted(first.keys() - random):
        save([number], structs.replace(first[number], order=0))
    runs = [n for n in runs if n not in first and n not in random]
    evaluations = [[n] for n in failed if contents.runs[n].purpose is Purpose.EVALUATOR]
    for numbers in (runs, *evaluations):  # An evaluator expects to run alone.
        requests = [request_of(contents, contents.runs[number]) for number in numbers]
        yield from driver.run_all(requests, Purpose.TOP_UP, _RETRYING, partial(save, numbers))
    return mended


def _scattered(contents: Contents, failed: Sequence[int]) -> list[int]:
    """Return the failures that may be random: no time-outs, and no streak, which is an outage."""
    groups = groupby(enumerate(failed), lambda pair: pair[1] - pair[0])
    streaks = ([number for _, number in streak] for _, streak in groups)
    short = (number for streak in streaks if len(streak) < _OUTAGE for number in streak)
    return [n for n in short if contents.runs[n].outcome.status is not Status.TIMEOUT]


def _repeat(driver: Driver, numbers: Sequence[int]) -> Work[dict[int, Run]]:
    """Make some stored runs again, and save nothing."""
    contents, made = driver.archive.contents, list[Run]()
    requests = [request_of(contents, contents.runs[number]) for number in numbers]
    yield from driver.run_all(requests, Purpose.TOP_UP, _RETRYING, made.append)
    return {numbers[run.order]: run for run in made}
