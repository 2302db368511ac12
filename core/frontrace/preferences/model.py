"""What every way of turning answers into a score offers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

from numpy.typing import ArrayLike

from frontrace.arrays import Floats
from frontrace.attainment import Box, Progress, Range
from frontrace.preferences.answers import Choice, Scoring
from frontrace.preferences.boxes import Boxes
from frontrace.preferences.comparison import eaf_difference
from frontrace.preferences.weights.preference import Preference

Fronts = Sequence[Floats]


@dataclass(frozen=True, eq=False)
class Answer:
    """A choice, with the fronts that were on show.

    Attributes
    ----------
    pair_box
        Gives the box of the same two configurations on an instance, if both have run on it.
    """

    choice: Choice
    left: Fronts
    right: Fronts
    pair_box: Callable[[int], Box | None] = field(default=lambda _: None)
    published: bool = False

    @cached_property
    def regions(self) -> Preference:
        """Where the chosen side leads."""
        box, choice = self.choice.box, self.choice
        return eaf_difference(self.left, self.right, box.maximise).prefer(
            choice.side, box.ideal, box.ref, area=choice.area, published=self.published
        )


class Weight(Protocol):
    """A density over objective space, for the map of what is wanted."""

    @property
    def box(self) -> Box: ...

    def raster(
        self,
        x_range: Range,
        y_range: Range,
        shape: tuple[int, int],
        log: tuple[bool, bool] = (False, False),
        *,
        axes: tuple[int, int] = (0, 1),
        at: ArrayLike | None = None,
    ) -> Floats: ...


class Question(NamedTuple):
    """Two configurations. A `value` of 0 means that at most one of them leads anywhere."""

    left: int
    right: int
    value: float


class PreferenceModel(Protocol):
    """Built from the answers in force. Fronts are in the user's units and signs, and may be empty.

    It holds for as long as its `Boxes` do not move.
    """

    def utility(self, instance: int, fronts: Fronts, plain: Floats | None = None) -> Floats:
        """Return each front's score. More is better, and a dominating front never has less.

        A model that adds to the hypervolume adds to the `plain` scores instead, if they are given.
        """

    def parts(self, instance: int, fronts: Fronts) -> dict[str, Floats]:
        """Return the figures behind the scores by name, among them a "share" from 0 to 1."""

    def weights(self, instance: int) -> Sequence[tuple[float, Weight]]:
        """Return densities that show what is wanted, and how much each counts."""

    def question_values(
        self, instance: int, runs: Mapping[int, Fronts], progress: Progress | None = None
    ) -> list[Question]:
        """Return pairs of the configurations, the most worth asking about first."""

    def conflicts(self) -> list[tuple[int, ...]]:
        """Return the positions of answers that contradict each other, or all the rest if alone."""

    def describe(self, instance: int) -> str:
        """Say what is wanted, in the objectives' names and units."""


ModelMaker = Callable[[Sequence[Answer], Scoring, Boxes], PreferenceModel]
