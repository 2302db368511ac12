"""`demo`, `check`, `tune`, `resume`, `validate` and `changed`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import frontrace
from frontrace import Table
from frontrace.scenarios import PATH_FLAGS
from frontrace_app.cli.anytime import add_metric, metric_changes
from frontrace_app.cli.console import follow, report, say
from frontrace_app.cli.parsing import (
    AddCommand,
    add_figure,
    add_output,
    add_resources,
    add_seed,
    archive_of,
    count,
    resources,
)
from frontrace_app.cli.rivals import archive_to_validate, report_rivals
from frontrace_app.display import has_display

if TYPE_CHECKING:
    from frontrace.results import TuningResult, Validation
    from frontrace.scenarios import Scenario


def register(add: AddCommand) -> None:
    command = add("demo", demo, "run the whole loop on a built-in example")
    summary = "stay in the terminal, and prefer this side"
    command.add_argument("--choose", choices=("left", "right"), help=summary)
    add_output(command, required=False)
    add_seed(command)
    add_resources(command)
    command = add("check", check, "try a scenario's target", "scenario")
    add_resources(command)
    _add_irace_paths(command)
    add_tuning(add("tune", tune, "tune a scenario", "scenario"))
    command = add("resume", resume, "continue a tuning, under its latest choices", "archive")
    command.add_argument("--budget", type=count, metavar="N", help="the new total")
    command.add_argument("--retry-failed", action="store_true", help="first repeat the failed runs")
    _add_ways_on(command, "accept", "set-aside")
    add_metric(command)
    add_resources(command)
    command = add("validate", validate, "test the winner on fresh runs", "archive")
    command.add_argument("--runs", type=count, metavar="N", help="for each side (default: 30)")
    summary = "also run these configurations; a `name` column names them"
    command.add_argument("--against", type=Path, metavar="FILE", help=summary)
    summary = (
        "to compare without tuning, name a scenario in place of the archive, and a new one here"
    )
    command.add_argument("-o", "--output", type=Path, metavar="ARCHIVE", help=summary)
    add_seed(command)
    add_figure(command)
    _add_ways_on(command, "accept")
    add_resources(command)
    summary = "list the target's files that changed since its runs, or go on after that"
    ways = add("changed", changed, summary, "archive").add_mutually_exclusive_group()
    summary = "keep the archive under another name, and start a fresh one from its elites"
    ways.add_argument("--set-aside", action="store_true", help=summary)
    summary = "keep the stored runs; from now on ignore any FILE, as one that the target writes"
    ways.add_argument("--accept", nargs="*", type=Path, metavar="FILE", help=summary)


def _add_ways_on(command: ArgumentParser, *ways: str) -> None:
    summary = "what to do if the target or an instance has changed (default: refuse)"
    command.add_argument("--on-change", choices=ways, help=summary)


def add_tuning(command: ArgumentParser) -> None:
    add_output(command)
    command.add_argument("--budget", type=count, metavar="N", help="target runs")
    summary = "guided, race, paramils, paramils-basic, mo-paramils or exhaustive"
    command.add_argument("--method", metavar="M", help=summary)
    summary = "start from an earlier archive of the same target, or from an imported tuning"
    command.add_argument("--from", dest="earlier", type=Path, metavar="ARCHIVE", help=summary)
    add_seed(command)
    add_resources(command)
    _add_irace_paths(command)


def _add_irace_paths(command: ArgumentParser) -> None:
    summary = "Each replaces a path in an irace scenario file, and is relative to this folder."
    group = command.add_argument_group("irace's options", summary)
    for name, flag in PATH_FLAGS.items():
        group.add_argument(flag, dest=name, metavar="PATH")


def _irace_paths(arguments: Namespace) -> dict[str, str]:
    return {name: path for name in PATH_FLAGS if (path := getattr(arguments, name)) is not None}


def check(arguments: Namespace) -> None:
    from frontrace.api import check_scenario, load_scenario

    scenario = load_scenario(arguments.scenario, irace_paths=_irace_paths(arguments))
    checked = follow(check_scenario(scenario, **resources(arguments)))
    lines = [
        f"{t.command}\n  {t.reading} It took {t.outcome.seconds:.3g} s." for t in checked.trials
    ]
    result = {
        "output": checked.scenario.target.output,
        "runs": len(checked.trials),
        "failed": sum(trial.outcome.failed for trial in checked.trials),
        "trials": [{"command": t.command, "reading": t.reading} for t in checked.trials],
        "warnings": checked.warnings,
        "expected_seconds": checked.seconds,
    }
    warnings = (f"Warning: {warning}" for warning in checked.warnings)
    report(arguments, result, [*lines, "", *warnings, checked.forecast])


def scenario_named(arguments: Namespace) -> "Scenario":
    from frontrace.api import load_scenario

    return load_scenario(
        arguments.scenario,
        arguments.budget,
        irace_paths=_irace_paths(arguments),
        seed=arguments.seed,
        method=arguments.method,
    )


def tune(arguments: Namespace, scenario: "Scenario | None" = None) -> None:
    archive, scenario = archive_of(arguments.output), scenario or scenario_named(arguments)
    work = archive.steps.tune(
        scenario, earlier=arguments.earlier, exist_ok=False, **resources(arguments)
    )
    result = follow(work)
    report(arguments, result, _describe_tuning(result, archive))


def resume(arguments: Namespace) -> None:
    archive, changes = archive_of(arguments.archive), metric_changes(arguments)
    work = archive.steps.resume(
        budget=arguments.budget,
        retry_failed=arguments.retry_failed,
        on_change=arguments.on_change,
        metric=changes,
        **resources(arguments),
    )
    result = follow(work)
    report(arguments, result, _describe_tuning(result, archive))


def validate(arguments: Namespace) -> None:
    from frontrace.results import Validation

    archive = archive_to_validate(arguments)
    work = archive.steps.validate(
        arguments.runs,
        against=arguments.against,
        on_change=arguments.on_change,
        **resources(arguments),
    )
    result = follow(work)
    if isinstance(result, Validation):
        _report_validated(arguments, archive, asdict(result), _describe_validation(result))
    else:
        report_rivals(arguments, archive, result)


def _report_validated(
    arguments: Namespace, archive: "frontrace.Archive", result: dict[str, Any], lines: list[str]
) -> None:
    verdict = archive.verdict()
    stated = {"headline": verdict.headline, "gain": verdict.gain, "price": verdict.price}
    report(arguments, result | {"verdict": stated}, [*lines, "", *verdict.lines()])


def changed(arguments: Namespace) -> None:
    archive = archive_of(arguments.archive)
    files, aside = archive.changed(), None
    lines = [f"Changed: {file}" for file in files] or ["Nothing has changed."]
    if arguments.set_aside:
        aside = str(archive.set_aside())
        lines.append(f"The old runs are now in {aside}. `frontrace resume` tunes afresh.")
    elif arguments.accept is not None:
        archive.accept_change(arguments.accept)
        lines.append("The stored runs now stand for the files as they are.")
    report(arguments, {"changed": files, "set_aside": aside}, lines)


def demo(arguments: Namespace) -> int | None:
    """Run in the window where that is possible and wanted, and otherwise in the terminal."""
    if arguments.choose or arguments.json or arguments.scheduler or not has_display():
        _demo_in_terminal(arguments)
        return None
    from frontrace_app.window.shell.application import run_demo

    return run_demo(arguments.output, arguments.seed, arguments.workers)


def _demo_in_terminal(arguments: Namespace) -> None:
    from frontrace.api import STORY, VALIDATION_RUNS, answer_demo, demo_steps
    from frontrace.results import Validation

    side: Any = arguments.choose or "right"
    where = resources(arguments)
    contents = follow(demo_steps(arguments.output, arguments.seed, **where))
    archive, left, right = archive_of(contents.path), contents.name(0), contents.name(1)
    say(STORY)
    say(f"Left: {left}, many short searches. Right: {right}, a few long ones.")
    say(
        f"Preferring the {side} side"
        + ("." if arguments.choose else "; --choose left is the other.")
    )
    follow(answer_demo(archive, side, **where))
    result = archive.result
    validated = follow(archive.steps.validate(VALIDATION_RUNS, **where))
    assert isinstance(validated, Validation)
    lines = [*_describe_tuning(result, archive), "", *_describe_validation(validated)]
    extras = {"validation": validated, "archive": str(contents.path)}
    lines += ["", f"Archive: {contents.path}"]
    _report_validated(arguments, archive, asdict(result) | extras, lines)


def _describe_tuning(result: "TuningResult", archive: "frontrace.Archive") -> list[str]:
    from frontrace.results import Tally, describe_scales, numbered, pareto_table

    contents = archive.contents
    spent = f"{result.runs:,} runs" + ("" if result.time is None else f" and {result.time:.4g} s")
    extra = ", ".join(f"{count:,} {purpose}" for purpose, count in result.extra_runs.items())
    winner, pareto = result.elites[0], {member.name for member in result.pareto}
    tested = winner.test_cost is not None
    tally = Tally(contents)
    header = ("elite", *tally.titles, *(["test cost"] if tested else []), "arguments")
    rows = [
        (
            e.name,
            *tally.of(numbered(contents, contents.by_configuration[number])),
            *(["" if e.test_cost is None else e.test_cost] if tested else []),
            e.arguments,
        )
        for number, e in zip(contents.elites, result.elites, strict=True)
    ]
    lines = [
        f"{result.ending} Method {result.method}, seed {result.seed}.",
        f"Used {spent}; {result.failed:,} failed." + (f" Extra runs: {extra}." if extra else ""),
    ]
    lines += [result.grid, ""] if result.grid else [""]
    if any(elite.name not in pareto for elite in result.elites):
        lines += [*Table(header, rows).lines(), ""]
    if pareto:
        title = "The Pareto set; lower is better in every column."
        title += " The runs that chose it flatter it."
        lines += [str(Table(*pareto_table(result.pareto), title)), ""]
    lines += [*describe_scales(contents), f"Best: {winner.arguments}"]
    if result.stopped:
        lines.append(result.stops)
    if winner.failed:
        lines.append(f"Warning: it failed in {winner.failed} of {winner.runs} runs.")
    return lines


def _describe_validation(result: "Validation") -> list[str]:
    return [*Table(*result.summary()).lines(), "", *result.findings()]
