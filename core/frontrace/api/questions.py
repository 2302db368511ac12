"""An archive's methods that ask the decision maker, and that keep the answers."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any, Literal, Unpack

from msgspec import structs

from frontrace.api.checking import checked
from frontrace.api.handle import Handle, Runner, Running, step
from frontrace.api.showing import ShownComparison, shown
from frontrace.editing import (
    choose,
    contradictions,
    describe_choice,
    export_choices,
    exporting_choices,
    make_choice,
    make_statement,
    set_scoring,
    state,
    use_choices,
    with_score,
)
from frontrace.errors import InputError, StrPath
from frontrace.preferences import DEFAULT_MEAN, Area, Kind, Scoring, Side
from frontrace.progress import Work
from frontrace.results import (
    advice,
    caveat,
    compare,
    compare_named,
    learned,
    pending_question,
    pick_instance,
    questions,
    require_fronts,
    standings,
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


class Choosing(Handle):
    @checked
    def choose(
        self,
        left: str,
        right: str,
        side: Side,
        *,
        instance: str | None = None,
        area: Area | None = None,
    ) -> None:
        """Record which of two named configurations is preferred, or that neither is.

        Repeating the last choice adds nothing.

        Parameters
        ----------
        instance
            By default, the one where the two have the most runs.
        area
            Count only this area: (low, high) for each objective.

        Raises
        ------
        FrontraceError
            If a name is unknown, or that side is nowhere better.
        """
        compared = compare_named(self.contents, left, right, instance)
        if compared.left_runs == compared.right_runs:
            raise InputError(f"Both sides are {left!r}. Name two configurations.")
        if make_choice(compared, side, area) not in compared.contents.scoring.choices[-1:]:
            choose(compared, side, area)

    @checked
    def prefer(
        self,
        kind: Kind,
        *,
        goal: Sequence[float] | None = None,
        mean: float = DEFAULT_MEAN,
        limits: Mapping[str, float] | None = None,
        instance: str | None = None,
    ) -> None:
        """State a "goal", "exponential", "uniform" or "limit" preference, in place of any other.

        Parameters
        ----------
        goal
            A value to reach in each objective, in the units of `instance`.
        mean
            For "exponential": the fraction of the range within which the extremes count.
        limits
            For "limit": the worst value accepted, by objective.

        Raises
        ------
        FrontraceError
            If there are no fronts yet, or the goal is far from all of them.
        """
        contents = self.contents
        number = pick_instance(contents, instance)
        if limits and (kind != "limit" or goal is not None):
            raise InputError('Limits go with the preference "limit", and with no other.')
        statement = make_statement(contents, number, kind, goal, mean, limits)
        state(contents, statement)

    def choices(self) -> Table:
        """Return each choice, and then any stated preference: its number, switch and meaning."""
        contents = self.contents
        rows = [
            (number, entry.enabled, describe_choice(contents, entry))
            for number, entry in enumerate(contents.scoring.entries, 1)
        ]
        return Table(("number", "enabled", "choice"), rows)

    def contradictions(self) -> list[str]:
        """Return a sentence for each two choices in force that pull against each other."""
        contents = self.contents
        return contradictions(contents, contents.scoring)

    @checked
    def learned(self, instance: str | None = None) -> str:
        """Say what the answers suggest, and whether another question is worth the time."""
        contents = self.contents
        number = pick_instance(contents, instance)
        require_fronts(contents)
        return f"{learned(contents, number)} {advice(contents, number)}".strip()

    def standings(self) -> Table:
        """Return the configurations, best first under the choices and the metric in force."""
        contents = self.contents
        found, strength = standings(contents), contents.scoring.strength
        columns = found.runs, found.failed, found.scores(strength), found.quality, found.share
        rows = [
            (contents.name(k), *(column[k].item() for column in columns))
            for k in found.order(strength)
        ]
        return Table(("configuration", "runs", "failed", "score", "hypervolume", "share"), rows)

    @checked
    def switch_choice(self, number: int, enabled: bool) -> None:
        """Switch a choice on or off, by its number in `choices()`."""
        scoring = self.contents.scoring
        self.set_scoring(scoring.switched(_position(scoring, number), enabled), scoring)

    @checked
    def remove_choice(self, number: int | None = None) -> None:
        """Remove a choice by its number in `choices()`; by default, the last."""
        scoring = self.contents.scoring
        position = _position(scoring, len(scoring.entries) if number is None else number)
        self.set_scoring(scoring.without(position), scoring)

    @checked
    def set_score(
        self,
        *,
        model: str | None = None,
        strength: float | None = None,
        published: bool | None = None,
    ) -> None:
        """Set how answers become a score.

        Parameters
        ----------
        model
            "belief" (the default), "regions" or "published".
        strength
            How much choices count under "regions", which it selects.
        published
            True is the model "published". False leaves it again.
        """
        old = self.contents.scoring
        self.set_scoring(with_score(self.contents, model, strength, published), old)

    @checked
    def set_scoring(self, scoring: Scoring, old: Scoring | None = None) -> Contents:
        """Replace all the choices and how they are scored, and return the archive's contents.

        Raises
        ------
        FrontraceError
            If `old` is given and is no longer the archive's scoring.
        """
        old = self.contents.scoring if old is None else old
        return set_scoring(self.location, old, scoring)

    @checked
    def use_choices(self, source: StrPath) -> Contents:
        """Add the choices of another archive, and return this one's contents."""
        return use_choices(self.location, source)

    @checked
    def export_choices(self, path: StrPath) -> None:
        """Write the choices that are switched on, with their runs, to a new, small archive."""
        export_choices(self.contents, path)

    def exporting_choices(self, path: StrPath) -> AbstractContextManager[None]:
        """Refuse now, or else export the choices once a `with` block has ended without an error."""
        return exporting_choices(self.contents, path)


def _position(scoring: Scoring, number: int) -> int:
    count = len(scoring.entries)
    if not 1 <= number <= count:
        raise InputError(f"There are only {count} choices. `frontrace choices` lists them.")
    return number - 1
