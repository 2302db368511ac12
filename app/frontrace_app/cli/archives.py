"""`import` and `info`."""

from argparse import Namespace
from dataclasses import asdict, fields

from frontrace.results.inventory import inventory
from frontrace.storage.access import read_archive
from frontrace.storage.contents import Contents
from frontrace_app.cli.console import report, say, table

_MOST_LISTED = 40


def import_(arguments: Namespace) -> None:
    from frontrace.editing.importing import import_files
    from frontrace.formats.options import ImportOptions

    options = {field.name: getattr(arguments, field.name) for field in fields(ImportOptions)}
    contents, notes = import_files(arguments.output, arguments.paths, ImportOptions(**options))
    for note in notes:
        say(note)
    _list(arguments, contents)


def info(arguments: Namespace) -> None:
    _list(arguments, read_archive(arguments.archive))


def _list(arguments: Namespace, contents: Contents) -> None:
    held = inventory(contents)
    purposes = ", ".join(f"{count:,} {purpose}" for purpose, count in held.purposes.items())
    lines = [f"Runs: {held.runs:,} ({purposes or 'none'}), {held.failed:,} failed"]
    if held.objectives:
        named = (
            f"{o.name} ({'maximised' if o.maximise else 'minimised'})" for o in held.objectives
        )
        lines.append(f"Objectives: {', '.join(named)}")
    if any(held.instances):
        more = f", … ({len(held.instances)} in all)" if len(held.instances) > 5 else ""
        lines.append(f"Instances: {', '.join(held.instances[:5])}{more}")
    if held.choices:
        lines.append(f"Choices: {held.choices}")
    if contents.stages:
        best = f"{contents.name(contents.elites[0])} leads. " if contents.elites else ""
        lines.append(f"Tuning: {best}{contents.stages[-1].ending or 'It is unfinished.'}")
    listed = sorted(held.configurations, key=lambda holding: -holding.runs)[:_MOST_LISTED]
    rows = ((c.name, c.runs, c.points, c.failed) for c in listed)
    lines += ["", *table(("configuration", "runs", "points", "failed"), rows)]
    if unlisted := len(held.configurations) - len(listed):
        lines.append(f"… and {unlisted:,} more with fewer runs; --json lists all.")
    report(arguments, asdict(held) | {"notes": contents.notes}, [*contents.notes, *lines])
