"""`verdict`, `explain`, `report` and `export`."""

from argparse import Namespace
from pathlib import Path

from frontrace import InputError, Table
from frontrace_app.cli.console import follow, report
from frontrace_app.cli.parsing import (
    AddCommand,
    add_figure,
    add_resources,
    archive_of,
    count,
    resources,
)

_MOST_ROWS = 20


def register(add: AddCommand) -> None:
    command = add("verdict", verdict, "say what the winner gains and costs", "archive")
    summary = "also list the sides' scores, each instance, and the earlier winners"
    command.add_argument("--details", action="store_true", help=summary)

    command = add("explain", explain, "show which parameters matter", "archive")
    summary = "first make the runs that lead from the baseline to the winner"
    command.add_argument("--ablate", action="store_true", help=summary)
    summary = "for each configuration that ablation tries (default: 10)"
    command.add_argument("--runs", type=count, metavar="N", help=summary)
    add_resources(command)
    add_figure(command)
    kinds = ("importance", "ablation", "parallel", "sampling", "diversity")
    command.add_argument("--kind", choices=kinds, help="the one explanation to give, and to plot")
    summary = "which parameters to plot if there are over 8, the most important first"
    command.add_argument("--page", type=count, default=1, metavar="N", help=summary)

    reporting = add("report", write_report, "write a report as one file", "archive")
    exporting = add("export", export, "write tables, or citations", "archive")
    for command, formats in (
        (reporting, ".html or .pdf"),
        (exporting, ".csv, .json or .tex; or .bib for what to cite"),
    ):
        command.add_argument(
            "-o", "--output", type=Path, metavar="FILE", required=True, help=formats
        )
    tables = ("runs", "configurations", "points", "choices", "preference", "solutions")
    findings = ("validation", "tests", "instances", "indicators", "ranks", "importance", "record")
    summary = "default: runs for CSV, validation for LaTeX, and the tidy ones for JSON"
    exporting.add_argument("--table", choices=tables + findings, help=summary)


def verdict(arguments: Namespace) -> None:
    archive = archive_of(arguments.archive)
    found, history = archive.verdict(), archive.history()
    instances = found.spread.table if found.spread else Table((), ())
    lines = found.lines()
    for table in filter(None, (found.standing, instances, history) * arguments.details):
        lines += ["", str(table)]
    names = "headline", "gain", "price", "winner", "ties", "duels", "warnings", "grounds"
    tables = {"sides": found.standing, "instances": instances, "history": history}
    result = {name: getattr(found, name) for name in names}
    report(arguments, result | {name: list(table) for name, table in tables.items()}, lines)


def explain(arguments: Namespace) -> None:
    from frontrace.explanations import EXPLANATIONS, Explainer

    if arguments.runs and not arguments.ablate:
        raise InputError("--runs sets the runs of an ablation. Add --ablate.")
    archive = archive_of(arguments.archive)
    plotted = arguments.kind or ("ablation" if arguments.ablate else "importance")
    if arguments.ablate:
        if arguments.plot and arguments.page > 1:
            last = max(1, len(archive.explain(plotted).diagrams))
            if arguments.page > last:
                raise InputError(f"There is no page {arguments.page}. The last page is {last}.")
        follow(archive.steps.ablate(arguments.runs, **resources(arguments)))
    explainer = Explainer(archive.contents)
    names = [arguments.kind] if arguments.kind else ["importance", "ablation", "diversity"]
    found = {name: EXPLANATIONS[name][1](explainer) for name in names}
    if arguments.plot:
        found[plotted].save(arguments.plot, arguments.greys, arguments.page - 1, arguments.width)
    lines, result = [], {}
    for name, each in found.items():
        table = Table(each.header, each.rows)
        result[name] = {"text": each.text, "rows": list(table)}
        lines += [EXPLANATIONS[name][0], each.text]
        if table:
            lines += ["", *table.head(_MOST_ROWS).lines()]
        elif each.needs_runs:
            lines.append("--ablate makes those runs.")
        if len(table) > _MOST_ROWS:
            lines.append(f"--json lists all {len(table)} rows.")
        lines.append("")
    report(arguments, result, lines[:-1])


def write_report(arguments: Namespace) -> None:
    archive_of(arguments.archive).report(arguments.output)
    _saved(arguments)


def export(arguments: Namespace) -> None:
    archive_of(arguments.archive).export(arguments.output, arguments.table)
    _saved(arguments)


def _saved(arguments: Namespace) -> None:
    report(arguments, {"file": str(arguments.output)}, [f"Saved {arguments.output}"])
