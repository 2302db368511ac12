"""Exhaustive evaluation: every configuration of a finite space, on the same entries."""

from contextlib import suppress

from frontrace.configurators.arena import Arena, BudgetSpent
from frontrace.configurators.grid import Grid
from frontrace.configurators.protocol import Configurator, Problem
from frontrace.configurators.stepwise import Steps, Stepwise
from frontrace.errors import InputError
from frontrace.scenarios import TuningSettings
from frontrace.spaces import Space, Values

MOST_CONFIGURATIONS = 20_000


def whole_space(space: Space, settings: TuningSettings) -> list[Values]:
    """Return every configuration, or refuse a space that the budget cannot cover."""
    everything = Grid(space, settings.grid).everything(MOST_CONFIGURATIONS)
    if everything is None:
        raise InputError(
            f"The space has over {MOST_CONFIGURATIONS:,} configurations, too many to try them all. "
            "Narrow it, lower grid in [tuning], or use another method."
        )
    if not everything:
        raise InputError("Every configuration is forbidden. Loosen the [forbidden] rules.")
    needed = len(everything) * (settings.runs_each or 1)
    if settings.budget is not None and settings.budget < needed:
        raise InputError(
            f"Trying all {len(everything):,} configurations takes {needed:,} runs, but the budget "
            f"is {settings.budget:,}. Raise it, or use another method."
        )
    return everything


def exhaustive(problem: Problem) -> Configurator:
    arena = Arena(problem, several=True)
    return Stepwise(_passes(problem, arena), arena.record)


def _passes(problem: Problem, arena: Arena) -> Steps[str]:
    """Run everything on one entry after another, for as long as whole passes fit the budget."""
    members = whole_space(problem.space, problem.settings)
    done = min(map(arena.count, members))
    with suppress(BudgetSpent):
        while done < min(problem.settings.runs_each or arena.most, arena.most):
            missing = sum(arena.count(values) <= done for values in members)
            if done and missing > arena.board.runs_left():
                break
            yield from arena.begin(members, f"Every configuration, on entry {done + 1}.")
            yield from arena.run(dict.fromkeys(members, done + 1))
            done += 1
    yield from arena.finish()
    if not done:
        return f"The budget ended before all {len(members):,} configurations had run."
    times = "once" if done == 1 else f"{done} times"
    return f"All {len(members):,} configurations have run {times}."
