"""An archive's methods for picking a solution, and for using the winner."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, Unpack, cast

from frontrace.api.checking import checked
from frontrace.api.handle import Handle, Runner, Running, step
from frontrace.editing import decide, keep, unkeep
from frontrace.errors import InputError, StrPath
from frontrace.progress import Work
from frontrace.reports import Recipe, recipe_of, save_recipe, save_solutions
from frontrace.results import (
    FoundSolution,
    SolutionSet,
    best_solutions,
    find_solution,
    kept_solutions,
    side_by_side,
    solutions_at,
    tidy_table,
)
from frontrace.storage import Contents
from frontrace.table import Table, as_html
from frontrace.tuning import use

WINNER_RUNS, MOST_RUNS = 5, 10_000
_MOST_SHOWN = 10
_NONE = "No run found a feasible point within the limits. Loosen any limits, or tune for longer."


class NoSolution(InputError, IndexError):
    """A position past the end of some solutions."""


@dataclass(frozen=True, eq=False, repr=False)
class ShownSolutions(SolutionSet):
    """A sequence of `FoundSolution` that can be saved, and shows itself in a notebook.

    Attributes
    ----------
    problems
        After `run_winner`, why each failed run failed.
    """

    problems: tuple[str, ...] = ()

    @classmethod
    def of(cls, found: SolutionSet, problems: tuple[str, ...] = ()) -> "ShownSolutions":
        return cls(found.contents, found.points, found.runs, found.rows, problems)

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice | Integral):
            raise InputError(f"Cannot take {index!r:.80}. Give a position, or use table().")
        if isinstance(index, Integral) and not -len(self) <= int(index) < len(self):
            why = f"There are {len(self):,} solutions." if len(self) else _NONE
            raise NoSolution(f"There is no solution at position {index}. {why}")
        return super().__getitem__(cast("int", index))

    def to_pandas(self) -> Any:
        """Return `table()` as a data frame."""
        return self.table().to_pandas()

    def table(self) -> Table:
        """Return a row for each solution, with a column for each objective and variable."""
        return tidy_table(self.objectives, self)

    def side_by_side(self, *, differences: bool = False) -> Table:
        """Return a column for each solution. `differences` leaves out variables that agree."""
        return side_by_side(self, differences=differences)

    @checked
    def save(self, path: StrPath, *, side_by_side: bool = False) -> None:
        """Write a `.csv`, `.json` or `.txt` file. `side_by_side` gives each a column in CSV."""
        save_solutions(self, Path(path), columns=side_by_side)

    def _summary(self) -> list[str | Table]:
        table = self[:_MOST_SHOWN].table()
        brief = table.select(*table.header[: len(self.objectives) + 4])
        count = f"{len(self):,} in all." if len(self) else _NONE
        return [brief, count, *(f"A run failed: {p}" for p in self.problems)]

    def __repr__(self) -> str:
        return "\n".join(map(str, self._summary()))

    def _repr_html_(self) -> str:
        return as_html(self._summary())


class Picking(Handle):
    @checked
    def solutions(
        self, limits: Mapping[str, float] | None = None, *, instance: str | None = None
    ) -> ShownSolutions:
        """Return the feasible, nondominated solutions, the most preferred first.

        Parameters
        ----------
        limits
            The worst value accepted, by the objective's name.
        instance
            By default, the one with the most runs.

        Examples
        --------
        >>> from frontrace import Archive
        >>> archive = Archive()
        >>> _ = archive.add_runs({"a": [[[1, 9], [2, 2], [3, 3], [9, 1]]]}, names=["cost", "delay"])
        >>> [each.objectives for each in archive.solutions({"cost": 5})]
        [(2.0, 2.0), (1.0, 9.0)]
        """
        contents = self.contents
        number = contents.busiest_instance if instance is None else contents.find_instance(instance)
        return ShownSolutions.of(best_solutions(contents, number).within(limits or {}))

    def kept(self) -> ShownSolutions:
        """Return the solutions that have been set aside, in the order of their letters."""
        return ShownSolutions.of(kept_solutions(self.contents))

    @property
    def decision(self) -> FoundSolution | None:
        """The solution that was decided on, if any."""
        return next((each for each in self.kept() if each.decided), None)

    @checked
    def keep(self, solution: FoundSolution | str, note: str | None = None) -> None:
        """Set a solution aside. Give one that `solutions` lists, its id, or its letter."""
        keep(self.location, self._id(solution), note)

    @checked
    def unkeep(self, solution: FoundSolution | str) -> None:
        """Stop keeping a solution. If it was the decision, there is none any more."""
        unkeep(self.location, self._id(solution))

    @checked
    def decide(self, solution: FoundSolution | str | None, note: str | None = None) -> None:
        """Keep a solution and mark it as the decision, in place of any other. None unmarks."""
        decide(self.location, None if solution is None else self._id(solution), note)

    @checked
    def export_winner(
        self, path: StrPath | None = None, *, configuration: str | None = None
    ) -> Recipe:
        """Return the winner, or another configuration, in the forms that other programs take.

        Parameters
        ----------
        path
            Also write it: as `.json`, as irace's configurations file (`.txt`), or as `.sh`.

        Returns
        -------
        Recipe
            With `parameters`, `arguments`, `command` and `irace`.
        """
        contents = self.contents
        recipe = recipe_of(contents, _runnable(contents, configuration))
        if path is not None:
            save_recipe(recipe, Path(path))
        return recipe

    def _id(self, solution: FoundSolution | str) -> str:
        if isinstance(solution, str):
            return solution
        contents = self.contents
        own = solutions_at(contents, [find_solution(contents, solution.id)])[0]
        if (own.objectives, own.seed) != (solution.objectives, solution.seed):
            problem = "that solution is another archive's. Give one that `solutions` lists here."
            raise InputError.at(contents.path, None, problem)
        return solution.id


class UseSteps(Runner):
    @step
    def run_winner(
        self,
        instance: Any = None,
        runs: int = WINNER_RUNS,
        *,
        configuration: str | None = None,
        on_change: Literal["accept"] | None = None,
        **options: Unpack[Running],
    ) -> Work[ShownSolutions]:
        """Run the winner on an instance with several seeds, and return the solutions found.

        The runs are stored under an instance name of their own, and have no effect on the tuning.

        Parameters
        ----------
        instance
            A path, the words that the target takes, or for a callable any object. By default,
            the first that it was tuned on.
        configuration
            The name of another configuration to run.

        Raises
        ------
        FrontraceError
            If there is no winner, or every run fails.
        """
        if not 1 <= runs <= MOST_RUNS:
            raise InputError(f"Cannot make {runs} runs. Give 1 to {MOST_RUNS:,}.")
        number, resources = _runnable(self.contents, configuration), self._resources(options)
        with self._editing(on_change):
            used = yield from use(self.location, number, instance, runs, resources)
        return ShownSolutions.of(best_solutions(self.contents, used.instance), used.problems)


def _runnable(contents: Contents, name: str | None) -> int:
    contents.require_scenario()
    if name is None and not contents.elites:
        raise InputError.at(contents.path, None, "it has no winner yet. Resume its tuning.")
    number = contents.elites[0] if name is None else contents.find_configuration(name)
    if contents.configurations[number].values is None:
        problem = f"{name!r} was imported, so its parameters are unknown. Name a tuned one."
        raise InputError.at(contents.path, None, problem)
    return number
