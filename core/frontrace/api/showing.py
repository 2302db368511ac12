"""How results read in a console and in a notebook."""

from dataclasses import fields
from typing import Any, TypeVar

from frontrace.results.tuning_result import TuningResult, pareto_table
from frontrace.results.validation_result import Validation
from frontrace.table import Table, as_html

T = TypeVar("T")


class ShownTuning(TuningResult):
    """A `TuningResult` that shows itself in a notebook."""

    __slots__ = ()

    def table(self) -> Table:
        """Return the elites, best first, with a column for each parameter."""
        rows = [(e.name, e.runs, e.failed, *e.values.values()) for e in self.elites]
        return Table(("configuration", "runs", "failed", *self.best), rows)

    def _repr_html_(self) -> str:
        spent = f"Used {self.runs:,} runs; {self.failed:,} failed."
        said = f"{self.ending} Method {self.method}, seed {self.seed}. {spent}"
        pareto = Table(*pareto_table(self.pareto), "The Pareto set") if self.pareto else ""
        best = f"Best: {self.elites[0].name}."
        return as_html([said, *self.warnings, self.grid, best, self.table(), pareto])


class ShownValidation(Validation):
    """A `Validation` that shows itself in a notebook."""

    __slots__ = ()

    def table(self) -> Table:
        """Return a row for each side."""
        return Table(*self.summary())

    def _repr_html_(self) -> str:
        return as_html([self.table(), *self.findings()])


def shown(kind: type[T], result: Any) -> T:
    """Return a result as the subclass that shows it."""
    return kind(**{field.name: getattr(result, field.name) for field in fields(result)})
