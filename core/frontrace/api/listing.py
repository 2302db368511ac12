"""Importing into an archive and listing it, without the wait for all that `Archive` loads."""

from frontrace.editing import import_files
from frontrace.results import Inventory, inventory
from frontrace.storage import Contents, read_archive
from frontrace.table import Table

__all__ = ["import_files", "inventory", "overview", "read_archive"]


def overview(contents: Contents, held: Inventory) -> tuple[list[str], Table]:
    """Return an archive in a few lines, and its configurations, those with most runs first."""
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
    listed = sorted(held.configurations, key=lambda holding: -holding.runs)
    rows = [(each.name, each.runs, each.points, each.failed) for each in listed]
    return [*contents.notes, *lines], Table(("configuration", "runs", "points", "failed"), rows)
