"""An archive's methods that record, list and edit the decision maker's answers."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager

from frontrace.api.checking import checked
from frontrace.api.handle import Handle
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
from frontrace.quantities import counted
from frontrace.results import (
    advice,
    awaits_confirmation,
    compare_named,
    learned,
    pick_instance,
    require_fronts,
    standings,
)
from frontrace.storage import Contents
from frontrace.table import Table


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

        Repeating the last choice adds nothing, unless it was taken for a slip: that confirms it.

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
        contents = compared.contents
        repeated = make_choice(compared, side, area) in contents.scoring.choices[-1:]
        if not repeated or awaits_confirmation(contents):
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
        held = f"only {counted(count, 'choice')}" if count else "no choices"
        raise InputError(f"The archive holds {held}. `frontrace choices` lists them.")
    return number - 1
