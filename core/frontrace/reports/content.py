"""What a report says about an archive."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from importlib.metadata import version

import numpy as np
from msgspec import structs

from frontrace.attainment import Box
from frontrace.editing import has_conditional_fronts
from frontrace.explanations import EXPLANATIONS, Explainer, contrasts
from frontrace.figures import to_png
from frontrace.metrics import describe_metric
from frontrace.quantities import readable
from frontrace.reports.choice_picture import choices
from frontrace.reports.citations import citations
from frontrace.reports.document import DPI, Block, Code, Document, Heading, Image, Text, headed
from frontrace.reports.first_page import first_page, kept_plans
from frontrace.reports.record import record_table
from frontrace.results import (
    REGRET,
    Tally,
    Validation,
    Verdict,
    boxes_of,
    corner,
    costs_of,
    describe_scales,
    history_table,
    in_force,
    instances_table,
    measure_of,
    metric_of,
    numbered,
    on_instances,
    pareto_table,
    standings,
    stored_comparison,
    stored_validation,
    summary_table,
    tally,
    tuning_result,
    verdict,
)
from frontrace.running import Calls, quote
from frontrace.scenarios import TuningSettings
from frontrace.spaces import Value
from frontrace.storage import Contents
from frontrace.table import Table

_MOST_ROWS = 25
_MOST_INSTANCES = 200
_MOST_ELITES = 4
_MOST_PROBLEMS = 5
_FIGURE = (480.0, 240.0)


def describe_archive(contents: Contents) -> Document:
    said = verdict(contents)
    then = in_force(contents)
    sections = {
        "Verdict": first_page(contents, said),
        "Kept plans": kept_plans(contents),
        "Winner": _winner(then),
        "Validation": _validation(then, stored_validation(then)),
        "Rivals": _rivals(then),
        "Instances": _instances(said),
        "Answers and winners": _history(contents),
        "Set-up": _set_up(contents),
        "Configurations": _configurations(contents),
        "Choices": choices(contents),
        "Explanations": _explanations(contents),
        "Failures": _failures(contents),
        "Seeds and versions": _provenance(contents),
        "What to cite": _citations(contents),
    }
    return Document(
        contents.path.name,
        f"Frontrace report of {date.today()}, on {len(contents.runs):,} runs of "
        f"{len(contents.by_configuration):,} configurations. Objectives: {_objectives(contents)}.",
        {title: found for title, blocks in sections.items() if (found := list(blocks))},
    )


def _winner(contents: Contents) -> Iterator[Block]:
    if not contents.elites:
        if contents.stages:
            yield Text("No race has produced a winner yet.")
        return
    result = tuning_result(contents)
    best, elites = result.elites[0], result.elites[:_MOST_ELITES]
    state = f"The winner is {best.name}." if result.ending else f"{best.name} leads so far."
    yield Text(
        f"{state} The tuning made {result.runs:,} runs, of which {result.failed:,} failed. "
        + " ".join(filter(None, [result.stops, result.ending or "It has not finished."]))
    )
    calls, number = Calls(contents.require_scenario()), contents.elites[0]
    runs = (contents.runs[run] for run in contents.by_configuration.get(number, []))
    if call := next(filter(None, (calls.call_of(contents, run) for run in runs)), None):
        yield Text("One of its runs, in full:")
        yield Code(calls.describe(call))
    rows: list[Sequence[Value]] = [
        (name, *(None if (v := elite.values[name]) is None else str(v) for elite in elites))
        for name in best.values
    ]
    measure = measure_of(contents)
    columns = Tally(contents)
    counts = (
        columns.of(numbered(contents, contents.by_configuration[c]))
        for c in contents.elites[:_MOST_ELITES]
    )
    rows += [(name.capitalize(), *row) for name, *row in zip(columns.titles, *counts, strict=True)]
    if best.test_cost is not None:
        tests = (None if e.test_cost is None else measure.shown(e.test_cost) for e in elites)
        rows.append((f"Mean {measure.name} in the test", *tests))
    yield Table(("Parameter", f"{best.name} (winner)", *(e.name for e in elites[1:])), rows)
    yield from map(Text, describe_scales(contents))
    if result.pareto:
        header, members = pareto_table(result.pareto[:_MOST_ROWS])
        yield Heading("Pareto set")
        yield Text(
            f"Configurations that no other beats in every indicator: {len(result.pareto):,}. "
            f"Lower is better in every column. The rest of this report is about {best.name}."
        )
        yield Table(header[:-1], [row[:-1] for row in members])
        yield Code("\n".join(f"{row[0]}: {row[-1]}" for row in members))


def _validation(contents: Contents, validation: Validation | None) -> Iterator[Block]:
    if validation is None:
        if contents.elites:
            yield Text(
                "The winner has not been validated against a baseline, so its gain is unproven."
            )
        return
    yield from map(Text, validation.findings())
    yield headed(Table(*validation.summary()))
    if len(validation.boxes) > 1:
        yield _boxes(validation.boxes)
    for each in contrasts(validation):
        yield Image(to_png(each.plot()), each.verdict)


def _rivals(contents: Contents) -> Iterator[Block]:
    if contents.header.rivals and (found := stored_comparison(contents)):
        yield from map(Text, found.findings())
        yield headed(replace(summary_table(found), title=""))
        yield Image(to_png(found.figure(), dpi=DPI), found.figure_caption())
        if len(found.samples) > 1:
            yield headed(instances_table(found).head(_MOST_INSTANCES))


def _boxes(boxes: Mapping[str, Box]) -> Table:
    rows = [(name, corner(box.ideal), corner(box.ref)) for name, box in boxes.items()]
    return Table(("Instance", "Ideal point", "Reference point"), rows)


def _instances(said: Verdict) -> Iterator[Block]:
    if spread := said.spread:
        cut = f" The first {_MOST_INSTANCES} are listed." * (len(spread.table) > _MOST_INSTANCES)
        yield Text(f"{spread.table.title}, the winner's largest lead first.{cut}")
        yield headed(spread.table.head(_MOST_INSTANCES))


def _history(contents: Contents) -> Iterator[Block]:
    if len(table := history_table(contents)) > 1:
        yield headed(table)


def _objectives(contents: Contents) -> str:
    objectives = (
        f"{each.name} ({'maximised' if each.maximise else 'minimised'})"
        for each in contents.header.objectives
    )
    return ", ".join(objectives) or "one cost (minimised)"


def _set_up(contents: Contents) -> Iterator[Block]:
    scenario, metric = contents.scenario, contents.metric()
    facts: list[tuple[str, Value]] = [("Objectives", _objectives(contents))]
    if contents.over_time or not metric.indicators:
        facts.append(("Metric", describe_metric(metric)))
    if metric.indicators:
        terms = (
            f"{w:g} × {name}" for w, name in zip(metric.weights, metric.indicators, strict=False)
        )
        facts += [
            ("Indicators", " + ".join(terms) or ", ".join(metric.indicators)),
            ("Winner chosen by", measure_of(contents).label),
        ]
    if scenario is None:
        yield Text("These runs were imported. The archive holds no tuning.")
        if has_conditional_fronts(contents):
            yield Text("Where a name counts designs, its fronts were sampled from a model of them.")
        named = _some([name for name in contents.instances if name])
        yield Table((), [*facts, ("Instances", named or "one, without a name")])
        return
    target, tuning, calls = scenario.target, scenario.tuning, Calls(scenario)
    budget = contents.stages[-1].budget if contents.stages else tuning.time_budget or tuning.budget
    usual = structs.asdict(TuningSettings())
    settings = {
        name: value
        for name, value in structs.asdict(tuning).items()
        if value != usual[name] and name not in ("method", "budget", "time_budget", "seed")
    }
    facts += [
        ("Target", target.function or quote(target.command)),
        ("Target's options", _some([f"{k} = {v}" for k, v in target.options.items()])),
        ("Time-out", target.timeout and f"{target.timeout:g} s"),
        ("Training instances", _some(calls.training)),
        ("Test instances", _some(calls.testing)),
        ("Method", tuning.method),
        ("Budget", budget and f"{budget:,.10g} {'s' if tuning.time_budget else 'runs'}"),
        ("Other settings", _some([f"{k} = {v}" for k, v in settings.items()])),
    ]
    yield Table((), [fact for fact in facts if fact[1]])
    yield Heading("Parameters")
    yield Code(scenario.parameters.strip())


def _configurations(contents: Contents) -> Iterator[Block]:
    """Rank the configurations where no tuning has done so."""
    if contents.elites or not contents.runs:
        return
    found = standings(contents)
    order = found.order(contents.scoring.strength)
    late = np.zeros_like(found.runs)
    for c in order[:_MOST_ROWS]:
        late[c] = tally(contents, numbered(contents, contents.by_configuration[c]))[2]
    columns = {
        "Runs": found.runs,
        "Failed": found.failed,
        "Timed out": late,
        "Mean cost": -found.quality,
    }
    if contents.metric().name == "hypervolume":
        columns["Hypervolume"] = -columns.pop("Mean cost")
    if measure_of(contents).name == REGRET:
        columns[REGRET.capitalize()] = -found.scores(contents.scoring.strength)
    elif contents.scoring.steers:
        columns["Share of the chosen regions"] = found.share
    rows = [
        (contents.name(c), *(None if np.isnan(v[c]) else v[c].item() for v in columns.values()))
        for c in order[:_MOST_ROWS]
    ]
    cut = f" The first {len(rows)} of {len(order):,} are listed." * (len(rows) < len(order))
    where = on_instances([contents.instances[instance] for instance in contents.groups])
    yield Text(
        f"By their means{where}, corrected for the instances' difficulty. The first page "
        f"says which differences are beyond noise.{cut}"
    )
    yield Table(("Configuration", *columns), rows)
    if boxes := boxes_of(contents, metric_of(contents), contents.runs):
        yield _boxes(boxes)


def _explanations(contents: Contents) -> Iterator[Block]:
    if not contents.stages and not any(source.tuning for source in contents.header.sources):
        return
    explainer = Explainer(contents)
    for name, (title, explain) in EXPLANATIONS.items():
        found = explain(explainer)
        yield Heading(title)
        if not found.diagrams:
            yield Text(found.text + " They have not been made." * found.needs_runs)
            continue
        cut = " Only the most important parameters are drawn." * (len(found.diagrams) > 1)
        yield Image(to_png(found.diagrams[0], size=_FIGURE, dpi=DPI), found.text + cut)
        if name == "ablation":
            yield Table([heading.capitalize() for heading in found.header], found.rows)


def _failures(contents: Contents) -> Iterator[Block]:
    failed = [run for run in contents.runs if run.outcome.failed]
    if not failed:
        yield Text("No run failed.")
        return
    measure = measure_of(contents)
    cost = measure.shown(costs_of(contents).failure)
    kinds = Counter(str(run.outcome.status) for run in failed).most_common()
    yield Text(
        f"{len(failed):,} of {len(contents.runs):,} runs failed "
        f"({', '.join(f'{kind}: {count:,}' for kind, count in kinds)}). "
        f"Means include them, each as {measure.name} {readable(cost)}."
    )
    calls = contents.scenario and Calls(contents.scenario)
    problems = Counter(run.outcome.problem for run in failed)
    for problem, count in problems.most_common(_MOST_PROBLEMS):
        run = next(run for run in failed if run.outcome.problem == problem)
        call = calls.call_of(contents, run) if calls else None
        first = calls.describe(call) if calls and call else contents.name(run.configuration)
        yield Text(f"{count:,} × {problem or run.outcome.status} For example:")
        yield Code("\n".join([first, *run.outcome.log[-1000:].splitlines()[-5:]]))


def _provenance(contents: Contents) -> Iterator[Block]:
    rows = record_table(contents).rows[:_MOST_INSTANCES]
    yield Table((), [*rows, ("Report written with", f"frontrace {version('frontrace')}")])


def _citations(contents: Contents) -> Iterator[Block]:
    yield Table((), citations(contents))


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_ROWS
    return ", ".join(names[:_MOST_ROWS]) + f", and {more:,} more" * (more > 0)
