"""The tuning methods, by name."""

from collections.abc import Callable
from pkgutil import resolve_name

from frontrace.configurators.protocol import Configurator, Problem
from frontrace.errors import InputError
from frontrace.scenarios.scenario import Scenario

# Given as text, so that only the method in use is imported.
METHODS = {
    "race": "frontrace.configurators.iterated_racing:iterated_racing",
}


def default_method(scenario: Scenario) -> str:
    return "race"


def find_method(name: str) -> Callable[[Problem], Configurator]:
    if name not in METHODS:
        raise InputError(f"There is no method {name!r}. Use one of: {', '.join(METHODS)}.")
    method: Callable[[Problem], Configurator] = resolve_name(METHODS[name])
    return method
