"""Solutions as tables and sentences."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from frontrace.objectives import Objective
from frontrace.quantities import readable
from frontrace.results.solutions import (
    FoundSolution,
    SolutionSet,
    best_solutions,
    instances_with_solutions,
    kept_solutions,
    objectives_of,
)
from frontrace.running import NO_INSTANCE
from frontrace.storage import Contents
from frontrace.table import Table

UNNAMED = ("", NO_INSTANCE.name)
"""What the one instance of a problem that has none is stored as."""
_ABOUT = ("configuration", "instance", "seed", "kept", "decided", "note")


def tidy_table(objectives: Sequence[Objective], solutions: Iterable[FoundSolution]) -> Table:
    """Return a row for each solution, with a column for each objective and each variable."""
    found = [(each, each.parts()) for each in solutions]
    variables = _variables(parts for _, parts in found)
    header: dict[str, None] = {}
    taken = {"id", *_ABOUT}
    for wish in (*(each.name for each in objectives), *variables):
        name = wish
        while name in taken or name in header:
            name += "_"
        header[name] = None
    names, count = list(header), len(objectives)
    rows = [
        (s.id, *s.objectives, *(getattr(s, key) for key in _ABOUT), *map(parts.get, variables))
        for s, parts in found
    ]
    return Table(("id", *names[:count], *_ABOUT, *names[count:]), rows)


def solutions_table(contents: Contents) -> Table:
    """Return the best solutions of every instance, each instance's most preferred first."""
    sets = (best_solutions(contents, each) for each in instances_with_solutions(contents))
    return tidy_table(objectives_of(contents), (each for found in sets for each in found))


def side_by_side(solutions: SolutionSet, *, differences: bool = False) -> Table:
    """Return a column for each solution. `differences` leaves out the variables that agree."""
    found = list(solutions)
    if not found:
        return Table((), [])
    parts = [each.parts() for each in found]
    rows: list[tuple[Any, ...]] = [
        (objective.name, *(each.objectives[k] for each in found))
        for k, objective in enumerate(solutions.objectives)
    ]
    if any(each.note for each in found):
        rows.append(("Note", *(each.note for each in found)))
    rows.append(("Found by", *map(origin, found)))
    for name in _variables(parts):
        values = [each.get(name) for each in parts]
        if not differences or len(set(values)) > 1:
            rows.append((name, *values))
    return Table(("", *map(title, found)), rows)


def kept_table(contents: Contents) -> Table:
    """Return the kept solutions side by side, as text."""
    table = side_by_side(kept_solutions(contents))
    return Table(table.header, [tuple(map(as_text, row)) for row in table.rows])


def decision_sentence(contents: Contents) -> str:
    if contents.header.decision is None:
        return ""
    chosen = kept_solutions(contents)[contents.header.decision]
    values = zip(objectives_of(contents), chosen.objectives, strict=True)
    said = ", ".join(f"{objective.name} {readable(value)}" for objective, value in values)
    note = f" Note: {chosen.note}" if chosen.note else ""
    return f"The decision is plan {chosen.kept}: {said}. It was found by {origin(chosen)}.{note}"


def order_sentence(contents: Contents) -> str:
    if len(objectives_of(contents)) == 1:
        return "The best value found."
    if contents.scoring.steers and not contents.over_time:
        return "Those that suit your answers best come first."
    return "Balanced compromises come first."


def title(found: FoundSolution) -> str:
    return f"Plan {found.kept or found.id}{' (decision)' if found.decided else ''}"


def origin(found: FoundSolution) -> str:
    """Name the run that found a solution."""
    where = "" if found.instance in UNNAMED else f" on {found.instance}"
    seed = "" if found.seed is None else f", seed {found.seed}"
    return f"{found.configuration}{where}, run {found.id.partition('-')[0]}{seed}"


def as_text(value: object) -> str:
    if isinstance(value, float):
        return readable(value)
    return "" if value is None else str(value)


def _variables(parts: Iterable[Mapping[str, Any]]) -> list[str]:
    names: dict[str, Any] = {}
    for each in parts:
        names.update(each)
    return list(names)
