"""How results read in a console and in a notebook."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import fields
from functools import cached_property
from html import escape
from io import BytesIO
from typing import Any, Literal, TypeVar

from frontrace.api.checking import checked
from frontrace.attainment import NoiseTest
from frontrace.errors import InputError
from frontrace.explanations import Explanation
from frontrace.figures import GREYS, LIGHT, Plot, View, Viewport, Width
from frontrace.results import (
    Compared,
    RivalComparison,
    TuningResult,
    Validation,
    comparison_picture,
    instances_table,
    middle_slice,
    pareto_table,
    summary_table,
    tests_table,
)
from frontrace.table import Table, as_html

T = TypeVar("T")


class ShownTuning(TuningResult):
    """A `TuningResult` that shows itself in a notebook."""

    __slots__ = ()

    def table(self) -> Table:
        """Return the elites, best first, with a column for each parameter."""
        rows = [(e.name, e.runs, e.failed, *e.values.values()) for e in self.elites]
        return Table(("configuration", "runs", "failed", *self.best), rows)

    def __repr__(self) -> str:
        return "\n".join(str(part) for part in self._parts() if part)

    def _repr_html_(self) -> str:
        return as_html(self._parts())

    def _parts(self) -> list[str | Table]:
        spent = f"Used {self.runs:,} runs; {self.failed:,} failed."
        said = f"{self.ending} Method {self.method}, seed {self.seed}. {spent}"
        pareto = Table(*pareto_table(self.pareto), "The Pareto set") if self.pareto else ""
        best = f"Best: {self.elites[0].name}."
        return [said, self.stops, *self.warnings, self.grid, best, self.table(), pareto]


class ShownValidation(Validation):
    """A `Validation` that shows itself in a notebook."""

    __slots__ = ()

    def table(self) -> Table:
        """Return a row for each side."""
        return Table(*self.summary())

    def __repr__(self) -> str:
        return "\n".join([str(self.table()), *self.findings()])

    def _repr_html_(self) -> str:
        return as_html([self.table(), *self.findings()])


class ShownRivals(RivalComparison):
    """A `RivalComparison` that can be plotted, and shows itself in a notebook."""

    __slots__ = ()

    @checked
    def table(self, of: Literal["sides", "tests", "instances"] = "sides") -> Table:
        """Return a row for each side, for each pair of them, or for each instance."""
        make = {"tests": tests_table, "instances": instances_table}
        return make.get(of, summary_table)(self)

    @checked
    def plot(self, *, greys: bool = False, width: Width = None) -> Any:
        """Return the critical-difference diagram, or for one instance a box plot."""
        return figure_of(self.figure(), greys, width=width)

    def _repr_html_(self) -> str:
        return as_html([self.headline(), self.table()]) + image_of(self.plot(), self.headline())


class ShownComparison(Compared):
    """A `Compared` that can be plotted, and shows its difference plot in a notebook."""

    @cached_property
    def noise(self) -> NoiseTest:
        """The test of the difference against noise, with 1,000 permutations."""
        return self.test()

    @checked
    def plot(
        self,
        kind: str = "difference",
        *,
        axes: tuple[int, int] = (0, 1),
        at: Sequence[float] | None = None,
        view: View | None = None,
        log: tuple[bool, bool] = (False, False),
        greys: bool = False,
        width: Width = None,
    ) -> Any:
        """Return a matplotlib figure.

        Parameters
        ----------
        kind
            "difference", "overlay", "attainment", "surfaces", "vorobev" or "fronts".
        axes, at
            The two objectives to show, counted from 0, and the values at which others are held.
        view, log
            The range of each axis, and whether it is logarithmic.
        """
        cut = middle_slice(self.box, axes).holding(at)
        picture = comparison_picture(self, kind, cut, self.noise.critical)
        return figure_of(picture, greys, picture.checked_viewport(view, log), width)

    def __repr__(self) -> str:
        return "Comparison(left={!r}, right={!r})".format(*self.names)

    def _repr_html_(self) -> str:
        return image_of(self.plot(), "Where each side does better") + as_html(
            [self.verdict(self.noise)]
        )


class ShownExplanation(Explanation):
    """An `Explanation` that can be plotted, and shows itself in a notebook."""

    __slots__ = ()

    def table(self) -> Table:
        return Table(self.header, self.rows)

    @checked
    def plot(self, page: int = 1, *, greys: bool = False, width: Width = None) -> Any:
        """Return a matplotlib figure. A page has up to 8 parameters, by importance."""
        if not 1 <= page <= len(self.diagrams):
            pages = f"Give a page from 1 to {len(self.diagrams)}." if self.diagrams else self.text
            raise InputError(f"There is nothing to plot. {pages}")
        return figure_of(self.diagrams[page - 1], greys, width=width)

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        image = image_of(self.plot(), self.text) if self.diagrams else ""
        return image + as_html([self.text, self.table()])


def figure_of(
    plot: Plot, greys: bool = False, viewport: Viewport | None = None, width: Width = None
) -> Any:
    # Importing matplotlib is slow.
    from frontrace.figures import size_for, to_figure

    return to_figure(plot, viewport, palette=GREYS if greys else LIGHT, size=size_for(plot, width))


def image_of(figure: Any, description: str) -> str:
    figure.savefig(image := BytesIO(), format="png", dpi=120)
    source = f"data:image/png;base64,{b64encode(image.getvalue()).decode()}"
    return f'<img src="{source}" alt="{escape(description)}">'


def shown(kind: type[T], result: Any) -> T:
    """Return a result as the subclass that shows it."""
    return kind(**{field.name: getattr(result, field.name) for field in fields(result)})
