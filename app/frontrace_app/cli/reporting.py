"""`explain`, `report` and `export`."""

from argparse import Namespace

from frontrace.errors import InputError
from frontrace.explanations.ablation import ablate
from frontrace.explanations.explainer import EXPLANATIONS, Explainer
from frontrace.reports.saving import save_report, save_tables
from frontrace.storage.access import read_archive
from frontrace_app.cli.console import follow, report, table
from frontrace_app.cli.tuning import resources

_MOST_ROWS = 20


def explain(arguments: Namespace) -> None:
    if arguments.runs and not arguments.ablate:
        raise InputError("--runs sets the runs of an ablation. Add --ablate.")
    plotted = arguments.kind or ("ablation" if arguments.ablate else "importance")
    if arguments.ablate:
        if arguments.plot and arguments.page > 1:
            before = EXPLANATIONS[plotted][1](Explainer(read_archive(arguments.archive)))
            if arguments.page > (last := max(1, len(before.diagrams))):
                raise InputError(f"There is no page {arguments.page}. The last page is {last}.")
        follow(ablate(arguments.archive, resources(arguments), arguments.runs))
    explainer = Explainer(read_archive(arguments.archive))
    names = [arguments.kind] if arguments.kind else ["importance", "ablation", "diversity"]
    found = {name: EXPLANATIONS[name][1](explainer) for name in names}
    if arguments.plot:
        found[plotted].save(arguments.plot, arguments.greys, arguments.page - 1)
    lines, result = [], {}
    for name, each in found.items():
        rows = [dict(zip(each.header, row, strict=True)) for row in each.rows]
        result[name] = {"text": each.text, "rows": rows}
        lines += [EXPLANATIONS[name][0], each.text]
        if rows:
            cells = (["" if v is None else v for v in row] for row in each.rows[:_MOST_ROWS])
            lines += ["", *table(each.header, cells)]
            lines += [f"--json lists all {len(rows)} rows."] * (len(rows) > _MOST_ROWS)
        elif each.needs_runs:
            lines.append("--ablate makes those runs.")
        lines.append("")
    report(arguments, result, lines[:-1])


def write_report(arguments: Namespace) -> None:
    save_report(read_archive(arguments.archive), arguments.output)
    _saved(arguments)


def export(arguments: Namespace) -> None:
    save_tables(read_archive(arguments.archive), arguments.output, arguments.table)
    _saved(arguments)


def _saved(arguments: Namespace) -> None:
    report(arguments, {"file": str(arguments.output)}, [f"Saved {arguments.output}"])
