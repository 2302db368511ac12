"""Continuing a tuning in a wider space, with all its runs."""

from contextlib import suppress

from msgspec import structs

from frontrace.configurators import whole_space
from frontrace.errors import InputError
from frontrace.scenarios import Scenario
from frontrace.storage import Contents, Writer
from frontrace.tuning.stages import begin_stage, checked_budget


def widened(contents: Contents, given: Scenario) -> Scenario | None:
    """Return the archive's scenario with the given parameters, if only their domains have grown.

    Every stored configuration must still be allowed, and reach the target as it did.
    """
    old = contents.require_scenario()
    before, after = old.space, given.space
    if (old.parameters, old.level_literals) == (given.parameters, given.level_literals):
        return None
    if [row._replace(domain="") for row in before.rows()] != [
        row._replace(domain="") for row in after.rows()
    ]:
        return None
    for name, literals in old.level_literals.items():
        if not literals.items() <= given.level_literals.get(name, {}).items():
            return None
    stored = [each.values for each in contents.configurations if each.values is not None]
    with suppress(InputError):
        for values in (*stored, *map(before.values_of, old.inherited)):
            if after.values_of(before.as_dict(values)) != values:
                return None
        return structs.replace(
            old,
            parameters=given.parameters,
            level_literals=given.level_literals,
            initial=given.initial,
        )
    return None


def widen(archive: Writer, scenario: Scenario, budget: float) -> None:
    """Store a `widened` scenario, and begin the stage that searches it."""
    contents = archive.contents
    if scenario.tuning.trainings:
        problem = "its trainings cannot go on in another space. Start a new tuning from it."
        raise InputError.at(contents.path, None, problem)
    if scenario.tuning.method == "exhaustive":
        whole_space(scenario.space, scenario.tuning)
    if checked_budget(contents, budget) <= contents.spent() or (
        budget <= contents.budget and contents.stages[-1].ending
    ):
        problem = f"its budget of {contents.budget:g} is spent. Give more, to search the new space."
        raise InputError.at(contents.path, None, problem)
    archive.update_header(scenario=scenario)
    begin_stage(archive, budget, rescored=True)
