"""The ask/tell protocol that every tuning method follows.

A configurator is deterministic given its problem and the outcomes that it is told. The driver tells
outcomes in the order asked and asks after each one, so neither timing nor the number of workers can
change a result, and a tuning resumes by replaying its stored runs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from frontrace.metrics import Criteria, Metric, StopLine
from frontrace.runs import Outcome
from frontrace.scenarios import TuningSettings
from frontrace.spaces import Space, Values


class Entry(NamedTuple):
    """An instance with a seed: the conditions under which runs are compared."""

    instance: int
    seed: int


class Request(NamedTuple):
    """A run to make. With `alive`, it is a call to the evaluator instead."""

    values: Values
    entry: Entry
    bound: float | None = None
    alive: tuple[Values, ...] = ()
    stop: StopLine | None = None


@dataclass(frozen=True, slots=True)
class RaceBegan:
    members: tuple[Values, ...]
    note: str = ""


@dataclass(frozen=True, slots=True)
class Eliminated:
    """`reason` is a sentence, in which "{rival}" stands for the rival's name."""

    values: Values
    reason: str
    rival: Values | None = None


@dataclass(frozen=True, slots=True)
class RaceEnded:
    """`elites` is best first, `cost` the best one's mean, and `runs` the number spent so far."""

    elites: tuple[Values, ...]
    cost: float | None
    runs: int


@dataclass(frozen=True, slots=True)
class Ended:
    """The last thing that a configurator says: why it stops, in a sentence."""

    reason: str


RaceEvent = RaceBegan | Eliminated | RaceEnded | Ended


class Configurator(Protocol):
    def ask(self) -> Sequence[Request | RaceEvent]:
        """Return the runs that can start now, and what has been decided since the last call."""

    def tell(self, request: Request, outcome: Outcome) -> None: ...


@dataclass(frozen=True, slots=True, kw_only=True)
class Problem:
    """What a configurator is given at the start of a stage.

    Attributes
    ----------
    settings
        With `seed`, `width` and one budget filled in. The budget includes the history.
    instances
        The training instances, by the numbers that `metric` knows them by.
    stage
        Counts from 0, so that each stage draws other candidates.
    initial
        Configurations that must be tried first.
    history
        Every run of the earlier stages, in the order asked.
    prior
        Runs of the same target from elsewhere. They inform a model and cost no budget. Their
        instances may be any that `metric` can score.
    elites
        The elites that the last stage ended with, best first.
    past_races
        The sizes of the races held under this same metric. Empty after the metric has changed, when
        the elites have to earn their places again.
    criteria
        Several indicators, for a method that can return the trade-off between them.
    maximise, horizon
        Where runs are judged by their traces, each objective's direction, and the metric's horizon.
    disasters
        Whether `race` looks for settings that rare disasters strike, which irace does not.
    """

    space: Space
    settings: TuningSettings
    metric: Metric
    instances: tuple[int, ...] = (0,)
    deterministic: bool = False
    evaluator: bool = False
    stage: int = 0
    initial: tuple[Values, ...] = ()
    history: Sequence[tuple[Request, Outcome]] = ()
    prior: Sequence[tuple[Request, Outcome]] = ()
    elites: tuple[Values, ...] = ()
    past_races: tuple[int, ...] = ()
    criteria: Criteria | None = None
    maximise: tuple[bool, ...] = ()
    horizon: float | None = None
    disasters: bool = True
