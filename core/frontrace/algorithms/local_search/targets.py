"""The local search as three targets: configured once, scheduled, or controlled online.

Each takes a Taillard or TSPLIB instance (see `load_problem`), minimises both objectives and returns
a front and a trace. A run stops at the first of `evaluations` and `seconds`. With neither, it makes
100 evaluations for each neighbour of a solution. The greedy solutions cost one evaluation each, and
are built before the clock starts. Without `seconds`, a seed fixes the result.
"""

import math
import sys
from collections.abc import Mapping
from typing import Annotated

import moocore
import msgspec

from frontrace.algorithms.local_search.arm_use import format_arm_use
from frontrace.algorithms.local_search.configuration import Configuration, Count, convert
from frontrace.algorithms.local_search.control import Bandit, Control
from frontrace.algorithms.local_search.problems import load_problem
from frontrace.algorithms.local_search.schedules import Stage, timeline
from frontrace.algorithms.local_search.search import UNLIMITED, Search
from frontrace.errors import InputError
from frontrace.runs import Outcome

EVALUATIONS_PER_NEIGHBOUR = 100
# The reference point of the rewards, as a multiple of the first solutions' worst objectives.
_REFERENCE = 1.1
_Seconds = Annotated[float, msgspec.Meta(gt=0, le=10**9)]


def run(
    parameters: Mapping[str, object],
    instance: str,
    seed: int,
    *,
    evaluations: int | None = None,
    seconds: float | None = None,
) -> Outcome:
    """Run one `Configuration` throughout."""
    stage = Stage(1, 0, 1, convert(parameters, Configuration))
    return _follow([stage], _start(stage.configuration, instance, seed, evaluations, seconds))


def run_schedule(
    parameters: Mapping[str, object],
    instance: str,
    seed: int,
    *,
    evaluations: int | None = None,
    seconds: float | None = None,
) -> Outcome:
    """Run the stages that `timeline` reads from the parameters."""
    stages = timeline(parameters)
    return _follow(stages, _start(stages[0].configuration, instance, seed, evaluations, seconds))


def run_control(
    parameters: Mapping[str, object],
    instance: str,
    seed: int,
    *,
    evaluations: int | None = None,
    seconds: float | None = None,
) -> Outcome:
    """Let a `Control` choose each descent's exploration, rewarding gains in hypervolume.

    The hypervolume is measured up to 1.1 times the worst objectives of the greedy solutions.
    Standard error, which is a target's log, receives a summary for `read_arm_use`.
    """
    control = convert(parameters, Control)
    search = _start(Configuration(), instance, seed, evaluations, seconds)
    bandit = Bandit(control, search.rng)
    hypervolume = moocore.Hypervolume(ref=_REFERENCE * search.front().max(axis=0))
    volume = hypervolume(search.front())
    plays: list[tuple[str, int]] = []
    while not plays or not search.reached(1):
        if search.reached(control.drop_at):
            bandit.drop()
        arm = bandit.choose()
        search.descend(control.configuration(arm))
        previous, volume = volume, hypervolume(search.front())
        bandit.reward(arm, volume - previous)
        plays.append((arm, search.spent))
    sys.stderr.write(format_arm_use(plays))
    return search.outcome()


def _follow(stages: list[Stage], search: Search) -> Outcome:
    for stage in stages:
        while not search.reached(stage.end):
            search.descend(stage.configuration, stage.end)
    return search.outcome()


def _start(
    first: Configuration, instance: str, seed: int, evaluations: int | None, seconds: float | None
) -> Search:
    try:
        evaluations, seconds = msgspec.convert(
            (evaluations, seconds), tuple[Count | None, _Seconds | None], strict=False
        )
    except msgspec.ValidationError as error:
        raise InputError(
            f"The local search cannot use evaluations = {evaluations!r}, seconds = {seconds!r}. "
            "Give a whole number of evaluations, or seconds, above zero."
        ) from error
    problem = load_problem(instance)
    default = UNLIMITED if seconds else EVALUATIONS_PER_NEIGHBOUR * len(problem.moves)
    return Search(problem, first, seed, evaluations or default, seconds or math.inf)
