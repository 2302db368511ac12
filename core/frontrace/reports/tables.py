"""An archive as tidy tables: a header, then one row for each observation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from math import inf, isnan

from frontrace.errors import InputError
from frontrace.explanations import Explainer, run_costs
from frontrace.reports.record import record_table
from frontrace.results import (
    RivalComparison,
    Tally,
    boxes_of,
    in_force,
    indicator_table,
    indicators_table,
    instances_table,
    metric_of,
    numbered,
    pick_instance,
    rank_table,
    solutions_table,
    stored_comparison,
    summary_table,
    tests_table,
)
from frontrace.running import Binding
from frontrace.spaces import Value
from frontrace.storage import Contents, Purpose, Run
from frontrace.table import Table

Rows = Iterator[Sequence[Value]]
_RUN = ("run", "configuration", "instance", "seed")


def _runs(contents: Contents) -> Rows:
    measures = "cost", "reported_cost", "reported_time", "seconds", "bound", "points", "problem"
    boxes = boxes_of(contents, metric_of(contents), contents.runs)
    axes = [axis.name for axis in contents.header.objectives] if boxes else []
    if any(len(box.ideal) > len(axes) for box in boxes.values()):
        axes.insert(0, "time")
    corners = [f"{axis}_{end}" for end in ("ideal", "ref") for axis in axes]
    names, values = _parameters(contents)
    constrained = Tally(contents).constrained
    columns = [*_RUN, "purpose", "stage", "status", *measures, *corners, *names]
    yield _distinct(columns + ["violation"] * constrained)
    for number, cost in enumerate(run_costs(contents).tolist()):
        run = contents.runs[number]
        outcome, box = run.outcome, boxes.get(contents.instances[run.instance])
        yield (
            *_identity(contents, number),
            str(run.purpose),
            run.stage + 1 or None,
            str(outcome.status),
            None if isnan(cost) else cost,
            outcome.cost,
            outcome.time,
            _known(run, outcome.seconds),
            run.bound,
            len(contents.points(number)),
            outcome.problem,
            *(box.ideal + box.ref if box else [None] * len(corners)),
            *values[run.configuration],
            *[outcome.least_violation if outcome.least_violation < inf else None] * constrained,
        )


def _configurations(contents: Contents) -> Rows:
    names, values = _parameters(contents)
    ranks = {elite: rank for rank, elite in enumerate(contents.elites, 1)}
    tally = Tally(contents)
    last = [title.replace(" ", "_") for title in tally.titles[2:]]
    yield _distinct(["configuration", "runs", "failed", "elite", *names, *last])
    for number, configuration in enumerate(contents.configurations):
        runs = contents.by_configuration.get(number, [])
        count, failed, *rest = tally.of(numbered(contents, runs))
        yield configuration.name, count, failed, ranks.get(number), *values[number], *rest


def _points(contents: Contents) -> Rows:
    yield _distinct([*_RUN, *(axis.name for axis in contents.axes)])
    for number in range(len(contents.runs)):
        identity = _identity(contents, number)
        yield from ((*identity, *point) for point in contents.points(number).tolist())


def _choices(contents: Contents) -> Rows:
    ends = "ideal", "ref", "area_low", "area_high"
    header = "choice", "left", "right", "side", "instance", "enabled", "left_runs", "right_runs"
    yield _distinct([*header, *(f"{axis.name}_{end}" for axis in contents.axes for end in ends)])
    for number, choice in enumerate(contents.scoring.choices, 1):
        area = choice.area or [(None, None)] * len(contents.axes)
        spans = zip(choice.box.ideal, choice.box.ref, area, strict=True)
        yield (
            number,
            contents.name(choice.left),
            contents.name(choice.right),
            choice.side,
            contents.instances[choice.instance],
            choice.enabled,
            len(choice.left_runs),
            len(choice.right_runs),
            *(value for ideal, ref, marked in spans for value in (ideal, ref, *marked)),
        )


def _preference(contents: Contents) -> Rows:
    goals = (f"{axis.name}_goal" for axis in contents.axes)
    limits = (f"{axis.name}_limit" for axis in contents.axes)
    yield _distinct(["kind", "instance", "enabled", "mean", *goals, *limits])
    if stated := contents.scoring.statement:
        yield (
            stated.kind,
            contents.instances[stated.instance],
            stated.enabled,
            stated.mean if stated.kind == "exponential" else None,
            *(stated.goal or [None] * len(contents.axes)),
            *(stated.limits or [None] * len(contents.axes)),
        )


def _solutions(contents: Contents) -> Rows:
    table = solutions_table(contents)
    return iter([table.header, *table.rows])


TABLES: dict[str, Callable[[Contents], Rows]] = {
    "runs": _runs,
    "configurations": _configurations,
    "points": _points,
    "choices": _choices,
    "preference": _preference,
    "solutions": _solutions,
}


def _comparison(contents: Contents) -> RivalComparison:
    if found := stored_comparison(in_force(contents)):
        return found
    raise InputError.at(contents.path, None, "nothing is validated yet. Run `frontrace validate`.")


def _indicators(contents: Contents) -> Table:
    """Tabulate a validation's runs or, without any, all those on the busiest instance."""
    if found := stored_comparison(then := in_force(contents)):
        return indicators_table(then, found)
    return indicator_table(contents, pick_instance(contents, None)).table()


def _importance(contents: Contents) -> Table:
    found = Explainer(contents).importance()
    if not found.rows:
        raise InputError.at(contents.path, None, f"it has no such table. {found.text}")
    title = "Shares of the permutation importance, with 95% intervals over the configurations."
    return Table(found.header, found.rows, title)


FINDINGS: dict[str, Callable[[Contents], Table]] = {
    "validation": lambda contents: summary_table(_comparison(contents)),
    "tests": lambda contents: tests_table(_comparison(contents)),
    "instances": lambda contents: instances_table(_comparison(contents)),
    "indicators": _indicators,
    "ranks": lambda contents: rank_table(contents).table(),
    "importance": _importance,
    "record": record_table,
}
"""The tables that are worked out from the runs, and come with a caption."""


def make_table(contents: Contents, name: str) -> Table:
    """Return one of `TABLES` or `FINDINGS`."""
    if name in FINDINGS:
        found = FINDINGS[name](contents)
        return replace(found, header=_distinct(found.header))
    header, *rows = rows_of(contents, name)
    return Table(list(map(str, header)), rows)


def rows_of(contents: Contents, name: str) -> Rows:
    if name in FINDINGS:
        table = make_table(contents, name)
        return iter([table.header, *table.rows])
    if name not in TABLES:
        names = ", ".join([*TABLES, *FINDINGS])
        raise InputError(f"There is no table {name!r}. Use one of: {names}.")
    return TABLES[name](contents)


def _parameters(contents: Contents) -> tuple[Sequence[str], list[Sequence[Value]]]:
    """Return the parameters' names, and each configuration's values."""
    if not (scenario := contents.scenario):
        return (), [() for _ in contents.configurations]
    space, given = scenario.space, Binding.stored_in(scenario).values
    return space.names, [
        list(
            given(space.as_dict(each.values)).values() if each.values else [None] * len(space.names)
        )
        for each in contents.configurations
    ]


def _identity(contents: Contents, number: int) -> tuple[Value, ...]:
    run = contents.runs[number]
    return (
        number + 1,
        contents.name(run.configuration),
        contents.instances[run.instance],
        _known(run, run.seed),
    )


def _known(run: Run, value: float) -> float | None:
    """Imported runs are stored with 0 for their seed and their seconds."""
    return None if run.purpose is Purpose.IMPORTED and not value else value


def _distinct(names: Iterable[str]) -> list[str]:
    """Append underscores to a user's name that an earlier column has taken."""
    found: list[str] = []
    for name in names:
        while name in found:
            name += "_"
        found.append(name)
    return found
