"""A decision maker's choices, as values that can be stored and replayed."""

from typing import Literal

from msgspec import Struct, structs

from frontrace.attainment.box import Box
from frontrace.metric_settings import MetricSettings

Side = Literal["left", "right"]
Area = tuple[tuple[float, float], ...]


class Choice(Struct, frozen=True):
    """One side preferred to the other, on one instance. Numbers index an archive's lists.

    Attributes
    ----------
    left_runs, right_runs
        The runs that the decision maker saw. Later runs do not change the choice.
    area
        The marked area as (low, high) per objective, or None for the whole box.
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

    @property
    def chosen(self) -> int:
        return self.left if self.side == "left" else self.right

    @property
    def rejected(self) -> int:
        return self.right if self.side == "left" else self.left


class Scoring(Struct, frozen=True):
    """Everything that the decision maker has said about how to score runs.

    Attributes
    ----------
    choices
        Oldest first.
    published
        Use the formula of Diaz and López-Ibáñez (2021), which has no strength.
    metric
        The metric that the choices add to. None is the scenario's.
    """

    choices: tuple[Choice, ...] = ()
    strength: float = 10.0
    published: bool = False
    metric: MetricSettings | None = None

    def with_choice(self, choice: Choice) -> "Scoring":
        return structs.replace(self, choices=(*self.choices, choice))

    def switched(self, position: int, enabled: bool) -> "Scoring":
        """Return this with one choice switched on or off."""
        choices = list(self.choices)
        choices[position] = structs.replace(choices[position], enabled=enabled)
        return structs.replace(self, choices=tuple(choices))

    def without(self, position: int) -> "Scoring":
        return structs.replace(self, choices=self.choices[:position] + self.choices[position + 1 :])

    def in_force(self) -> "Scoring":
        """Return this without what has no effect, so that equal values give equal scores."""
        enabled = tuple(choice for choice in self.choices if choice.enabled)
        return structs.replace(self, choices=enabled) if enabled else Scoring(metric=self.metric)
