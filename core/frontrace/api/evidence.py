"""An archive's methods that list, explain, report and export what it holds."""

from pathlib import Path
from typing import Any

from frontrace.api.checking import checked
from frontrace.api.handle import Handle
from frontrace.api.showing import ShownExplanation, figure_of, image_of, shown
from frontrace.errors import InputError, StrPath
from frontrace.explanations import EXPLANATIONS, Explainer
from frontrace.reports import make_table, save_report, save_tables
from frontrace.results import Inventory, Verdict, history_table, inventory, verdict
from frontrace.table import Table, as_html


class ShownVerdict(Verdict):
    """A `Verdict` that can be plotted, and shows itself in a notebook."""

    __slots__ = ()

    def table(self, *, by_instance: bool = False) -> Table:
        """Return a row for each side or, if there are several, for each instance."""
        return self.spread.table if by_instance and self.spread else self.standing

    def plot(self, *, by_instance: bool = False, greys: bool = False) -> Any:
        """Return a matplotlib figure of the fronts or costs, or of the lead on each instance."""
        figure = self.spread.figure if by_instance and self.spread else self.figure()
        if figure is None:
            raise InputError(f"There is nothing to plot. {self.headline} {self.grounds}".strip())
        return figure_of(figure, greys)

    def _repr_html_(self) -> str:
        figure = self.spread.figure if self.spread else self.figure()
        image = image_of(figure_of(figure), self.headline) if figure else ""
        return as_html(self.lines()) + image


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
            "choices", "preference" or "solutions". For a paper: "validation", "tests",
            "instances", "indicators", "ranks", "importance" or "record".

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
    def verdict(self) -> ShownVerdict:
        """Say what the winner gains and what it costs, in the objectives' own units.

        A tuning is judged by its stored validation. Of imported runs, it recommends one
        configuration under the answers in force, or says which ones tie. Nothing is run.

        Returns
        -------
        Verdict
            With `headline`, `gain`, `price`, `winner`, `ties`, `lines()`, `table()` and `plot()`.

        Examples
        --------
        >>> from frontrace import Archive
        >>> archive = Archive()
        >>> runs = {name: [[[k, 9], [9, k]] for k in range(least, least + 6)]
        ...         for name, least in [("a", 1), ("b", 2)]}
        >>> _ = archive.add_runs(runs)
        >>> archive.verdict().headline
        'By hypervolume, a and b tie on these runs.'
        """
        return shown(ShownVerdict, verdict(self.contents))

    def history(self) -> Table:
        """Return each set of answers that was tuned for, with its winner, the latest last."""
        return history_table(self.contents)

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
        """Write a `table` as `.csv`, `.json` or `.tex`; or as `.bib`, what to cite.

        By default CSV gets the runs, JSON all the tidy tables, and LaTeX the validation.

        Raises
        ------
        FrontraceError
            If the file cannot be written, or the archive came from it.
        """
        save_tables(self.contents, Path(path), table)
