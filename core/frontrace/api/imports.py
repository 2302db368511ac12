"""An archive's methods that add runs from elsewhere."""

from collections.abc import Mapping, Sequence
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Unpack, get_type_hints

from frontrace.api.checking import check, checked
from frontrace.api.handle import Handle, Runner, Watching, step
from frontrace.attainment import Runs, directions
from frontrace.editing import add_results, import_files, results_of_arrays
from frontrace.errors import InputError, StrPath
from frontrace.formats import ImportOptions, Results
from frontrace.progress import Progress, Work
from frontrace.results import Inventory, inventory
from frontrace.storage import Contents


class Importing(Handle):
    @checked
    def add_runs(
        self,
        configurations: Mapping[Any, Runs],
        *,
        names: Sequence[str] | None = None,
        maximise: Sequence[bool] | None = None,
        instance: str = "",
    ) -> Inventory:
        """Add runs that were made elsewhere.

        Parameters
        ----------
        configurations
            {name: [(points, objectives) array, ...]}, with an array for each run.
        names, maximise
            Each objective's name and direction. By default f1, f2, …, all minimised.

        Returns
        -------
        Inventory
            What the archive now holds.

        Raises
        ------
        FrontraceError
            If the runs are not finite numbers, or do not fit the archive's objectives.

        Examples
        --------
        >>> from frontrace import Archive
        >>> Archive().add_runs({"a": [[[1, 3], [2, 2]], [[1, 4]]]}, names=["cost", "delay"]).runs
        2
        """
        results = results_of_arrays(configurations, names, maximise, instance)
        return inventory(self.add_results(results))

    def add_results(self, results: Results) -> Contents:
        """Add what `frontrace.formats.reading` has read, and return the archive's contents."""
        return add_results(self.location, results)[0]


class ImportSteps(Runner):
    @step
    def import_results(
        self, /, paths: StrPath | Sequence[StrPath], **options: Any
    ) -> Work[Inventory]:
        """Add result files, or folders of them. Importing a file again adds only what is new.

        Parameters
        ----------
        options
            The fields of `frontrace.formats.options.ImportOptions`, and `progress`.

        Returns
        -------
        Inventory
            What the archive now holds.

        Raises
        ------
        FrontraceError
            Naming the file and line that cannot be read. Nothing is added.
        """
        check("progress", options.pop("progress", None), get_type_hints(Watching)["progress"])
        hints = get_type_hints(ImportOptions)
        for key in options.keys() - hints.keys():
            raise InputError(f"There is no import option {key!r}. Use: {', '.join(hints)}.")
        given = ImportOptions(**{key: check(key, v, hints[key]) for key, v in options.items()})
        files = [paths] if isinstance(paths, str | PathLike) else paths
        contents, notes = import_files(self.location, files, given)
        for note in notes:
            yield Progress("Importing", notice=note)
        return inventory(contents)

    @step
    def conditional_fronts(
        self,
        table: StrPath,
        variables: Sequence[str | int],
        objectives: Sequence[str | int],
        *,
        maximise: Sequence[bool] | None = None,
        kernels: Sequence[str] = ("matern32", "rbf"),
        lengths: Sequence[float | None] = (None,),
        noises: Sequence[float | None] = (None,),
        bounds: Sequence[Sequence[float]] | None = None,
        samples: int = 50,
        seed: int = 0,
        decimal: Literal[".", ","] | None = None,
        **options: Unpack[Watching],
    ) -> Work[Inventory]:
        """Fit Gaussian processes to a table of designs, and add fronts sampled from them.

        Parameters
        ----------
        variables, objectives
            Columns, by name or by number from 1.
        kernels, lengths, noises
            Each combination becomes a configuration. None is fitted.
        bounds
            (low, high) for each variable. By default, its range in the table.

        Returns
        -------
        Inventory
            What the archive now holds.

        Raises
        ------
        FrontraceError
            If the table cannot be modelled, or the archive holds these models of another table.
        """
        from frontrace.algorithms import Model
        from frontrace.editing import add_conditional_fronts, read_designs

        models = [Model(*setting) for setting in product(kernels, lengths, noises)]
        if maximise is not None and len(maximise) != len(objectives):
            raise InputError(f"maximise is {maximise!r}. Give True or False for each objective.")
        maximised = [k for k, flag in enumerate(directions(maximise)) if flag]
        reading = ImportOptions(decimal=decimal)
        designs = read_designs(Path(table), variables, objectives, maximised, bounds, reading)
        work = add_conditional_fronts(self.location, designs, models, samples, seed)
        return inventory((yield from work))
