"""`demo`, `check`, `tune`, `resume` and `validate`."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict

from frontrace.errors import StrPath
from frontrace.preferences.scoring import Side
from frontrace.results.evidence import TALLY, numbered, tally
from frontrace.results.trade_offs import describe_scales
from frontrace.results.tuning_result import Compromise, TuningResult, pareto_table
from frontrace.results.validation_result import Validation
from frontrace.running.resources import Resources
from frontrace.scenarios.scenario import Scenario
from frontrace.storage.access import read_archive
from frontrace.tuning import preflight, validation
from frontrace.tuning import starting as tuning
from frontrace_app.cli.console import follow, report, say, table

_CHECKED_CONFIGURATIONS = 3


def resources(arguments: Namespace) -> Resources:
    return Resources(arguments.workers, arguments.scheduler)


def check(arguments: Namespace) -> None:
    scenario = tuning.load_scenario(arguments.scenario)
    checked = follow(preflight.check(scenario, resources(arguments), _CHECKED_CONFIGURATIONS))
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


def scenario_named(arguments: Namespace) -> Scenario:
    return tuning.load_scenario(
        arguments.scenario, arguments.budget, seed=arguments.seed, method=arguments.method
    )


def tune(arguments: Namespace, scenario: Scenario | None = None) -> None:
    scenario = scenario or scenario_named(arguments)
    result = follow(
        tuning.tune(scenario, arguments.output, resources(arguments), arguments.earlier)
    )
    report(arguments, result, _describe_tuning(result, arguments.output))


def resume(arguments: Namespace) -> None:
    work = tuning.resume(
        arguments.archive, resources(arguments), arguments.budget, retry=arguments.retry_failed
    )
    result = follow(work)
    report(arguments, result, _describe_tuning(result, arguments.archive))


def validate(arguments: Namespace) -> None:
    result = follow(validation.validate(arguments.archive, resources(arguments), arguments.runs))
    report(arguments, result, _describe_validation(result))


def demo(arguments: Namespace) -> None:
    from frontrace.editing.choosing import choose
    from frontrace.results.comparing import compare
    from frontrace.tuning.demo import VALIDATION_RUNS, prepare_demo

    side: Side = arguments.choose or "right"
    contents = follow(prepare_demo(arguments.output, arguments.seed, resources(arguments)))
    compared = compare(contents, 0, 1)
    say("Left: {}, many short searches. Right: {}, a few long ones.".format(*compared.names))
    say(
        f"Preferring the {side} side"
        + ("." if arguments.choose else "; --choose left is the other.")
    )
    choose(compared, side)
    result = follow(tuning.resume(contents.path, resources(arguments)))
    validated = follow(validation.validate(contents.path, resources(arguments), VALIDATION_RUNS))
    lines = [*_describe_tuning(result, contents.path), "", *_describe_validation(validated)]
    extras = {"validation": validated, "archive": str(contents.path)}
    report(arguments, asdict(result) | extras, [*lines, "", f"Archive: {contents.path}"])


def _describe_tuning(result: TuningResult, archive: StrPath) -> list[str]:
    contents = read_archive(archive)
    spent = f"{result.runs:,} runs" + ("" if result.time is None else f" and {result.time:.4g} s")
    extra = ", ".join(f"{count:,} {purpose}" for purpose, count in result.extra_runs.items())
    winner, pareto = result.elites[0], {member.name for member in result.pareto}
    tested = winner.test_cost is not None
    header = ("elite", *TALLY, *["test cost"] * tested, "arguments")
    rows = (
        (
            e.name,
            *tally(contents, numbered(contents, contents.by_configuration[number])),
            *["" if e.test_cost is None else e.test_cost] * tested,
            e.arguments,
        )
        for number, e in zip(contents.elites, result.elites, strict=True)
    )
    return [
        f"{result.ending} Method {result.method}, seed {result.seed}.",
        f"Used {spent}; {result.failed:,} failed." + (f" Extra runs: {extra}." if extra else ""),
        *[result.grid] * bool(result.grid),
        "",
        *([] if all(e.name in pareto for e in result.elites) else [*table(header, rows), ""]),
        *([*_describe_pareto(result.pareto), ""] if pareto else []),
        *describe_scales(contents),
        f"Best: {winner.arguments}",
        *[f"Warning: it failed in {winner.failed} of {winner.runs} runs."] * bool(winner.failed),
    ]


def _describe_pareto(members: Sequence[Compromise]) -> list[str]:
    return ["The Pareto set; lower is better in every column.", *table(*pareto_table(members))]


def _describe_validation(result: Validation) -> list[str]:
    return [*table(*result.summary()), "", *result.findings()]
