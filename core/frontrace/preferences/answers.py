"""A decision maker's choices, as values that can be stored and replayed."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct, structs

from frontrace.attainment import Box
from frontrace.metric_settings import MetricSettings

Side = Literal["left", "right", "neither"]
Area = tuple[tuple[float, float], ...]
Kind = Literal["goal", "exponential", "uniform", "limit"]

DEFAULT_MEAN = 0.02


class ShownPlot(Struct, frozen=True):
    """The plot that was on screen when a side was chosen. It has no effect on scores.

    Attributes
    ----------
    axes, at
        The two objectives on show, and the values at which the others were held.
    zoom
        The visible range of each axis, or None for everything.
    critical
        Differences beyond this were outlined.
    """

    plot: str
    axes: tuple[int, int]
    at: tuple[float, ...]
    zoom: tuple[tuple[float, float], tuple[float, float]] | None = None
    log: tuple[bool, bool] = (False, False)
    critical: float | None = None


class Choice(Struct, frozen=True):
    """One side preferred to the other, or neither, on one instance. Numbers index archives' lists.

    Attributes
    ----------
    left_runs, right_runs
        The runs that the decision maker saw. Later runs do not change the choice.
    area
        The marked area as (low, high) per objective, or None for the whole box.
    sight
        The plot that was on screen, if any. Archives store it under this name.
    """

    left: int
    right: int
    side: Side
    instance: int
    left_runs: tuple[int, ...]
    right_runs: tuple[int, ...]
    box: Box
    area: Area | None = None
    enabled: bool = True
    sight: ShownPlot | None = None

    @property
    def unseen(self) -> "Choice":
        """This without the shown plot, so that choices with the same effect are equal."""
        return structs.replace(self, sight=None)

    def renumbered(
        self, side: Callable[[int], int], instance: Callable[[int], int], run: Callable[[int], int]
    ) -> "Choice":
        """Return this for another archive, given the number there of each thing that it names."""
        return structs.replace(
            self,
            left=side(self.left),
            right=side(self.right),
            instance=instance(self.instance),
            left_runs=tuple(map(run, self.left_runs)),
            right_runs=tuple(map(run, self.right_runs)),
        )

    @property
    def chosen(self) -> int | None:
        return {"left": self.left, "right": self.right}.get(self.side)

    @property
    def rejected(self) -> int | None:
        return {"left": self.right, "right": self.left}.get(self.side)


class Pending(Struct, frozen=True):
    """The question that specialists were bred for, while `stages` and `answers` are this many.

    Attributes
    ----------
    gain
        The regret that the next few answers can be expected to remove.
    """

    instance: int
    left: int
    right: int
    gain: float
    stages: int
    answers: int


class Statement(Struct, frozen=True):
    """A preference said directly. A goal and limits are in the units of `instance`.

    Attributes
    ----------
    limits
        The worst value accepted in each objective, or None where any will do.
    after
        How many choices were in force when it was said. It overrules those that contradict it.
    """

    kind: Kind
    instance: int
    goal: tuple[float, ...] | None = None
    mean: float = DEFAULT_MEAN
    enabled: bool = True
    limits: tuple[float | None, ...] | None = None
    after: int = 0


class Scoring(Struct, frozen=True):
    """Everything that the decision maker has said about how to score runs.

    Attributes
    ----------
    choices
        Oldest first.
    strength
        How much the choices count under the model "regions".
    published, model
        They name the preference model; see `model_name`.
    metric
        The metric that the choices add to. None is the scenario's.
    statement
        A preference that was stated directly. It counts as the newest choice, on every instance.
    """

    choices: tuple[Choice, ...] = ()
    strength: float = 10.0
    published: bool = False
    metric: MetricSettings | None = None
    statement: Statement | None = None
    model: str | None = None

    @property
    def model_name(self) -> str | None:
        """The model that was set, or None for the default. Format 1 names none, and had two."""
        if self.published or self.model:
            return "published" if self.published else self.model
        return "regions" if self.entries or self.strength != 10 else None

    def with_model(self, name: str) -> "Scoring":
        return structs.replace(self, model=name, published=name == "published")

    @property
    def last_preferred(self) -> Choice | None:
        """The newest choice in force that has a chosen side."""
        return next((c for c in self.choices[::-1] if c.enabled and c.side != "neither"), None)

    @property
    def steers(self) -> bool:
        """Whether any choice or statement is switched on that the model has a use for."""
        if self.model_name in ("regions", "published"):
            return bool(self.last_preferred or (self.statement and self.statement.enabled))
        return any(each.enabled for each in self.entries)

    @property
    def entries(self) -> tuple[Choice | Statement, ...]:
        """The choices and then the statement, as they are numbered for the user."""
        return (*self.choices, self.statement) if self.statement else self.choices

    def with_choice(self, choice: Choice) -> "Scoring":
        return structs.replace(self, choices=(*self.choices, choice))

    def switched(self, position: int, enabled: bool) -> "Scoring":
        """Return this with one of its `entries` switched on or off."""
        if self.statement and position == len(self.choices):
            return structs.replace(self, statement=structs.replace(self.statement, enabled=enabled))
        choices = list(self.choices)
        choices[position] = structs.replace(choices[position], enabled=enabled)
        return structs.replace(self, choices=tuple(choices))

    def without(self, position: int) -> "Scoring":
        if position == len(self.choices):
            return structs.replace(self, statement=None)
        return structs.replace(self, choices=self.choices[:position] + self.choices[position + 1 :])

    def in_force(self) -> "Scoring":
        """Return this without what has no effect, so that equal values give equal scores."""
        if not self.steers:
            return Scoring(metric=self.metric)
        enabled = tuple(choice.unseen for choice in self.choices if choice.enabled)
        statement = self.statement if self.statement and self.statement.enabled else None
        return structs.replace(self, choices=enabled, statement=statement)
