"""An archive's methods that list, explain, report and export what it holds."""

from pathlib import Path

from frontrace.api.checking import checked
from frontrace.api.handle import Handle
from frontrace.api.showing import ShownExplanation, shown
from frontrace.errors import InputError, StrPath
from frontrace.explanations.explainer import EXPLANATIONS, Explainer
from frontrace.reports.saving import save_report, save_tables
from frontrace.reports.tables import make_table
from frontrace.results.inventory import Inventory, inventory
from frontrace.storage.contents import Contents
from frontrace.table import Table


class Evidence(Handle):
    def info(self) -> Inventory:
        """Return the numbers of runs, failures and choices, and each configuration's share."""
        return inventory(self.contents)

    @checked
    def table(self, name: str = "runs") -> Table:
        """Return a tidy table, which `to_pandas()` turns into a data frame.

        Parameters
        ----------
        name
            "runs" or "configurations", which have a column for each parameter; or "points",
            "choices" or "preference".

        Raises
        ------
        FrontraceError
            If there is no such table.

        Examples
        --------
        >>> from frontrace import Archive
        >>> archive = Archive()
        >>> _ = archive.add_runs({"a": [[[1, 3], [2, 2]]]}, names=["cost", "delay"])
        >>> archive.table("points")["delay"]
        [3.0, 2.0]
        """
        return make_table(self.contents, name)

    @checked
    def explain(self, kind: str = "importance") -> ShownExplanation:
        """Explain the tuning from its stored runs.

        Parameters
        ----------
        kind
            "importance", "parallel", "sampling", "diversity", or after `ablate`, "ablation".

        Returns
        -------
        Explanation
            With `text`, `table()` and `plot()`.

        Raises
        ------
        FrontraceError
            If the archive holds no tuning.
        """
        if kind not in EXPLANATIONS:
            raise InputError(f"There is no explanation {kind!r}. Use: {', '.join(EXPLANATIONS)}.")
        return shown(ShownExplanation, EXPLANATIONS[kind][1](Explainer(self.contents)))

    @checked
    def report(self, path: StrPath) -> None:
        """Write a report as one `.html` or `.pdf` file.

        Raises
        ------
        FrontraceError
            If the file cannot be written, or the archive came from it.
        """
        save_report(self.contents, Path(path))

    @checked
    def export(self, path: StrPath, table: str | None = None) -> None:
        """Write a `table`. By default a `.csv` file gets the runs, and a `.json` file all.

        Raises
        ------
        FrontraceError
            If the file cannot be written, or the archive came from it.
        """
        save_tables(self.contents, Path(path), table)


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
