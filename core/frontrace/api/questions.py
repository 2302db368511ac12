"""A question for the decision maker, and an archive's methods that find one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Unpack

from msgspec import structs

from frontrace.api.checking import checked
from frontrace.api.handle import Runner, Running, step
from frontrace.api.showing import ShownComparison, shown
from frontrace.editing import (
    choose,
    make_choice,
    set_scoring,
)
from frontrace.errors import InputError
from frontrace.preferences import Area, Side
from frontrace.progress import Work
from frontrace.results import (
    caveat,
    compare,
    pending_question,
    pick_instance,
    questions,
    require_fronts,
)
from frontrace.running import Binding
from frontrace.storage import Contents, one_edit, read_archive
from frontrace.table import Table, as_html
from frontrace.tuning import top_up_shortlist

_UNBOUND = "No runs were made for this question. For a better one, first call archive.bind(run)."


class NoQuestion(InputError):
    """The runs hold no trade-off to ask about."""


@dataclass(frozen=True, eq=False, repr=False)
class Question:
    """Two configurations that trade off. A notebook shows where each does better.

    Attributes
    ----------
    left, right
        Their names.
    left_parameters, right_parameters
        Their values, or None for imported runs.
    note
        Why this question may teach little, or "".
    """

    compared: ShownComparison
    left: str
    right: str
    left_parameters: dict[str, Any] | None
    right_parameters: dict[str, Any] | None
    note: str = ""

    @checked
    def answer(self, side: Side, area: Area | None = None) -> None:
        """Record which side is preferred, in place of any earlier answer to this question.

        Parameters
        ----------
        side
            "left", "right" or "neither".
        area
            Count only this area: (low, high) for each objective.

        Raises
        ------
        FrontraceError
            If that side is nowhere better.
        """
        asked, location = self.compared, self.compared.contents.location
        runs = {asked.left_runs, asked.right_runs}
        with one_edit(location):
            contents = read_archive(location)
            if not all(_still_holds(contents, asked.contents, side) for side in runs):
                problem = "its runs have been replaced since this question. Ask for a new one."
                raise InputError.at(contents.path, None, problem)
            old, again = contents.scoring, make_choice(asked, side, area)
            # The same answer to a question that was put again confirms it.
            confirmed = [c for c in asked.contents.scoring.choices if c.chosen == again.chosen]
            kept = tuple(
                c for c in old.choices if c in confirmed or {c.left_runs, c.right_runs} != runs
            )
            contents = set_scoring(location, old, structs.replace(old, choices=kept))
            choose(replace(asked, contents=contents), side, area)

    def table(self) -> Table:
        """Return the parameters of both sides."""
        left, right = self.left_parameters or {}, self.right_parameters or {}
        rows = [(name, left.get(name), right.get(name)) for name in left | right]
        return Table(("parameter", f"left: {self.left}", f"right: {self.right}"), rows)

    def plot(self, kind: str = "difference", **options: Any) -> Any:
        """Return a matplotlib figure, as `Archive.compare(...).plot` does."""
        return self.compared.plot(kind, **options)

    def __repr__(self) -> str:
        note = self.note and f", note={self.note!r}"
        return f"Question(left={self.left!r}, right={self.right!r}{note})"

    def _repr_html_(self) -> str:
        asked = f"Do you prefer {self.left} (left) or {self.right} (right)?"
        how = 'Reply with .answer("left"), .answer("right") or .answer("neither").'
        picture = self.compared._repr_html_()
        return as_html([asked, self.note]) + picture + as_html([self.table(), how])


def _still_holds(now: Contents, then: Contents, runs: Sequence[int]) -> bool:
    return all(
        run < len(now.runs) and now.points(run).tolist() == then.points(run).tolist()
        for run in runs
    )


class QuestionSteps(Runner):
    @step
    def shortlist(
        self,
        instance: str | None = None,
        *,
        on_change: Literal["accept"] | None = None,
        **options: Unpack[Running],
    ) -> Work[Contents]:
        """Give enough runs to the winner and to those that seem to trade off most with it.

        Returns
        -------
        Contents
            The archive with those runs, which are outside the budget.
        """
        contents, resources = self.contents, self._resources(options)
        number = pick_instance(contents, instance)
        require_fronts(contents)
        with self._editing(on_change):
            return (yield from top_up_shortlist(self.location, number, resources))

    @step
    def question(
        self,
        instance: str | None = None,
        *,
        on_change: Literal["accept"] | None = None,
        **options: Unpack[Running],
    ) -> Work[Question]:
        """Find the pair most worth asking about, after making the runs that it needs.

        Parameters
        ----------
        instance
            By default, the one with the most runs.

        Returns
        -------
        Question
            Its `answer` steers the next `resume`.

        Raises
        ------
        FrontraceError
            With the reason, if there is nothing to ask.
        """
        contents = self.contents
        number = pick_instance(contents, instance)
        bound = self.binding and self.binding.run
        unbound = contents.scenario and contents.scenario.target.callable and not bound
        if contents.scenario and not unbound:
            options.pop("progress", None)  # This step tells it already.
            contents = yield from self.shortlist(instance, on_change=on_change, **options)
        require_fronts(contents)
        found = questions(contents, number)
        for left, right, value in found:
            if value:
                compared = shown(ShownComparison, compare(contents, left, right, number))
                values = (self._parameters(contents, side) for side in (left, right))
                first, second = values
                as_they_are = unbound and not pending_question(contents, number)
                note = _UNBOUND if as_they_are else caveat(contents, number, left, right)
                return Question(compared, *compared.names, first, second, note)
        reason = (
            "of every two configurations, one is at least as good everywhere. Tune for longer, "
            "or state what you want with `prefer`."
            if found
            else "fewer than two configurations have found a feasible point on this instance. "
            "Tune, or import."
        )
        raise NoQuestion.at(contents.path, None, f"there is no question to ask: {reason}")

    def _parameters(self, contents: Contents, configuration: int) -> dict[str, Any] | None:
        values = contents.configurations[configuration].values
        if values is None:
            return None
        scenario = contents.require_scenario()
        return (self.binding or Binding.stored_in(scenario)).values(scenario.space.as_dict(values))
