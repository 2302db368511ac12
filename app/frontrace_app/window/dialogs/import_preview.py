"""What an import would give, or the question that stands in its way. No Qt is used here."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from frontrace import InputError
from frontrace.api import Plan, check_results, column_order, prepare, with_objectives
from frontrace.formats import (
    ImportedRun,
    ImportOptions,
    Preview,
    Results,
    doubt_directions,
    preview_table,
    read_results,
)
from frontrace.storage import read_archive

# The readers' remedies name command-line options. These name the dialog's controls instead.
_REMEDIES = (
    (
        r"(Say what they are with|Give) --\w+-column.*",
        "Say what it holds, in the list under its heading.",
    ),
    (r"Choose one with --time-column", "Mark only one as Time"),
    (r"Name the decimal mark with --decimal.*", "Choose the decimal mark."),
    (r" \(see --(columns|decimal|violated)\)", ""),
    (r"Say which with --header.*", "Say what the first row holds."),
    (r"Say which with --run-breaks.*", "Say where runs end."),
    (r"give --run-breaks text", "let runs end at any text"),
    (r"If it is the other way round, give --transpose.*", "Say what an array's rows hold."),
    (r"Say when it is violated with --violated( positive.*never)?", "Say when it is violated"),
    (r"(give|name the objectives with) --columns", "mark the objective columns"),
    (r"Check --columns", "Check which columns are objectives"),
    (r"choose the same number with --columns", "mark the same objective columns"),
    (r"choose with --columns", "mark the objective columns"),
    (r"so --names needs", "so it needs"),
    (r"name them with --names", "confirm their names"),
    (r"Settle it with --maximise", "Confirm the directions"),
    (r"Give its directions with --maximise", "Change it"),
    (r" with --(names|configuration)\b", ""),
)


@dataclass(frozen=True, slots=True)
class Findings:
    """The outcome of reading with some options.

    Attributes
    ----------
    table
        The top of the first table, if the files have columns to map.
    problem
        Why they cannot be imported yet. There may be results even so.
    option
        The first command-line option that the reader's question named, without its dashes.
    summary
        For each configuration: its name, and its numbers of instances, runs and points.
    doubt
        A question, if the directions leave almost every point dominated.
    """

    table: Preview | None = None
    results: Results | None = None
    problem: str = ""
    option: str = ""
    summary: Sequence[tuple[str, int, int, int]] = ()
    doubt: str = ""


def examine(paths: Sequence[Path], options: ImportOptions, archive: Path | None) -> Findings:
    """Read the files, and check that they fit an existing archive if one is given."""
    table = results = None
    runs: Sequence[ImportedRun]
    try:
        table = _first_table(paths, options)
        results = read_results(paths, options)
        if archive:
            results, plan = _fitted(results, archive)
            runs, notes = plan.runs, (*plan.notes, *results.notes)
        else:
            runs, notes = results.runs, results.notes
            check_results(runs, results.objectives)
    except InputError as error:
        option = re.search(r" --([a-z-]+)", str(error))
        problem = in_dialog_words(str(error), [*paths, archive] if archive else paths)
        summary = _summary(results.runs if results else ())
        return Findings(table, results, problem, option[1] if option else "", summary)
    notes = tuple(in_dialog_words(note, paths) for note in notes)
    doubt = doubt_directions(results.runs, results.objectives)
    return Findings(table, replace(results, notes=notes), summary=_summary(runs), doubt=doubt)


def in_dialog_words(message: str, paths: Sequence[Path]) -> str:
    """Return a reader's message with shorter paths, and remedies that the dialog offers."""
    for path in paths:
        message = message.replace(str(path), path.name or str(path))
    for pattern, remedy in _REMEDIES:
        message = re.sub(pattern, remedy, message)
    return message


def _first_table(paths: Sequence[Path], options: ImportOptions) -> Preview | None:
    try:
        return preview_table(paths[0], options) if paths else None
    except InputError:
        return None  # Reading the files gives the reason, if it matters.


def _fitted(results: Results, archive: Path) -> tuple[Results, Plan]:
    """Return the results with an archive's objectives, in the files' order, and their fate."""
    merged, plan = prepare(read_archive(archive), results)
    by_column = dict(zip(column_order(merged, results.objectives), merged, strict=True))
    objectives = tuple(by_column[k] for k in range(len(merged)))
    results = with_objectives(results, objectives, sorted(by_column))
    return results, plan


def _summary(runs: Sequence[ImportedRun]) -> list[tuple[str, int, int, int]]:
    groups = defaultdict(list)
    for run in runs:
        groups[run.configuration].append(run)
    return [
        (name, len({run.instance for run in runs}), len(runs), sum(len(run.front) for run in runs))
        for name, runs in groups.items()
    ]
