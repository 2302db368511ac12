"""The tuning methods, by name."""

from collections.abc import Callable
from pkgutil import resolve_name

from frontrace.configurators.grid import Grid
from frontrace.configurators.protocol import Configurator, Problem
from frontrace.errors import InputError
from frontrace.scenarios import Capping, Scenario, TuningSettings

# Given as text, so that only the method in use is imported.
METHODS = {
    "race": "frontrace.configurators.iterated_racing:iterated_racing",
    "guided": "frontrace.configurators.guided.racing:guided_racing",
    "paramils": "frontrace.configurators.paramils:focused_paramils",
    "paramils-basic": "frontrace.configurators.paramils:basic_paramils",
    "mo-paramils": "frontrace.configurators.paramils:mo_paramils",
    "exhaustive": "frontrace.configurators.exhaustive:exhaustive",
}
# Those that hold numeric ranges to a grid, and those whose elites are a Pareto set.
ON_A_GRID = ("paramils", "paramils-basic", "mo-paramils", "exhaustive")
SEVERAL_INDICATORS = ("mo-paramils", "exhaustive")


# Only "race" follows these, and the options of capping.
_RACING_OPTIONS = (
    "first_test",
    "each_test",
    "block_size",
    "mu",
    "iterations",
    "runs_per_iteration",
    "candidates",
    "survivors",
    "elites",
    "elitist",
    "elitist_new_instances",
    "elitist_limit",
    "soft_restart",
    "soft_restart_threshold",
)


def default_method(scenario: Scenario) -> str:
    """Return "guided", unless the scenario has an evaluator or sets an option of racing."""
    usual = TuningSettings()
    changed = any(
        getattr(scenario.tuning, name) != getattr(usual, name) for name in _RACING_OPTIONS
    )
    changed |= scenario.tuning.capping not in (None, Capping())
    return "race" if changed or scenario.target.evaluator else "guided"


def find_method(name: str) -> Callable[[Problem], Configurator]:
    if name not in METHODS:
        raise InputError(f"There is no method {name!r}. Use one of: {', '.join(METHODS)}.")
    method: Callable[[Problem], Configurator] = resolve_name(METHODS[name])
    return method


def grid_note(scenario: Scenario) -> str:
    """Say which values the method holds numeric ranges to; "" if it does not."""
    tuning = scenario.tuning
    return Grid(scenario.space, tuning.grid).note() if tuning.method in ON_A_GRID else ""
