"""The interface between runs and configurators."""

from dataclasses import dataclass
from math import inf
from typing import ClassVar, Protocol

from frontrace.runs import Outcome


class Metric(Protocol):
    """Turns a successful run into a cost. Lower is better."""

    @property
    def empty(self) -> float:
        """The cost of reaching nothing at all; infinity if the metric has no such cost."""

    def observe(self, instance: int, outcome: Outcome) -> None:
        """Take note of a run, which may widen the instance's scale at the next `refresh`."""

    def refresh(self) -> bool:
        """Rescale to everything observed, and return whether any cost may have changed."""

    def cost(self, instance: int, outcome: Outcome) -> float: ...


@dataclass(frozen=True, slots=True)
class ReportedCost:
    """The cost that the target reports, negated if it is to be maximised."""

    maximise: bool = False
    empty: ClassVar[float] = inf

    def observe(self, instance: int, outcome: Outcome) -> None:
        pass

    def refresh(self) -> bool:
        return False

    def cost(self, instance: int, outcome: Outcome) -> float:
        assert outcome.cost is not None
        return -outcome.cost if self.maximise else outcome.cost
