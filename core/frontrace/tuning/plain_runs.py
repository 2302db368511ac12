"""Running one configuration outside any archive."""

from collections.abc import Iterable, Mapping
from contextlib import closing

from frontrace.errors import InputError
from frontrace.running import Calls, Resources
from frontrace.runs import Outcome
from frontrace.scenarios import Scenario
from frontrace.spaces import Value


def run_configuration(
    scenario: Scenario,
    configuration: Mapping[str, Value],
    seeds: Iterable[int],
    instance: str | None,
    resources: Resources,
) -> list[Outcome]:
    """Return an outcome for each seed. The default instance is the first for training."""
    calls = Calls(scenario)
    instance = calls.training[0] if instance is None else instance
    if not calls.can_run_on(instance):
        known = ", ".join([*calls.training, *calls.testing][:10])
        raise InputError(f"The scenario has no instance {instance!r}. It has: {known}.")
    values = calls.space.values_of(configuration)
    with closing(resources.executor(scenario)) as executor:
        futures = [executor.submit(calls.call(values, 0, instance, int(seed))) for seed in seeds]
        return [future.result() for future in futures]
