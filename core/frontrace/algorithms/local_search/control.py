"""Online control: choosing the exploration strategy of each descent from the rewards so far."""

from statistics import fmean
from typing import Annotated, Literal

import msgspec
from numpy.random import Generator

from frontrace.algorithms.local_search.configuration import Configuration, Count, Exploration

ARMS: tuple[Exploration, ...] = ("imp", "imp_ndom", "ndom")
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class Control(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="camel"):
    """How to choose among the arms.

    Attributes
    ----------
    control
        "uniform" picks any arm. "epsilon_greedy" plays each once, in random order, and then the
        best rated. "fixed" always plays `explor_strat`.
    arms
        2 leaves out imp.
    epsilon
        The chance that ε-greedy picks any arm, the best included.
    alpha
        A reward r moves the arm's rating q to q + α(r − q).
    drop, drop_at
        Long-term learning: which arm to give up, and after what fraction of the budget. "worst" is
        the lowest mean reward, and waits until every arm has been played.
    iteration_length
        As in `Configuration`. Shorter descents give control more decisions.
    """

    control: Literal["fixed", "uniform", "epsilon_greedy"] = "uniform"
    explor_strat: Literal["imp", "imp_ndom", "ndom"] = "ndom"
    arms: Literal[2, 3] = 3
    epsilon: Share = 0.1
    alpha: Share = 0.8
    drop: Literal["never", "worst", "imp"] = "never"
    drop_at: Share = 0.5
    iteration_length: Count | None = None

    def configuration(self, arm: Exploration) -> Configuration:
        """Return the search that an arm stands for: the defaults, with an `explor_size` of 1."""
        return Configuration(
            explor_strat=arm, explor_size=1, iteration_length=self.iteration_length
        )


class Bandit:
    """The arms still in play during one run, and what each has earned."""

    def __init__(self, control: Control, rng: Generator) -> None:
        self._control, self._rng = control, rng
        fixed = control.control == "fixed"
        self.arms: list[Exploration] = [control.explor_strat] if fixed else [*ARMS[-control.arms :]]
        self._rewards: dict[Exploration, list[float]] = {}
        self._ratings: dict[Exploration, float] = {}
        self._may_drop = control.drop != "never" and not fixed

    def choose(self) -> Exploration:
        """Return the next arm. ε-greedy first plays each once, and breaks ties at random."""
        pool = self.arms
        if self._control.control == "epsilon_greedy":
            if unplayed := self._unplayed():
                pool = unplayed
            elif self._rng.random() >= self._control.epsilon:
                best = max(self._ratings[arm] for arm in pool)
                pool = [arm for arm in pool if self._ratings[arm] == best]
        return pool[self._rng.integers(len(pool))]

    def reward(self, arm: Exploration, gain: float) -> None:
        self._rewards.setdefault(arm, []).append(gain)
        rating = self._ratings.get(arm, gain)
        self._ratings[arm] = rating + self._control.alpha * (gain - rating)

    def drop(self) -> None:
        """Give up an arm, if the control says so and none has gone yet."""
        if not self._may_drop:
            return
        if self._control.drop == "imp":
            self.arms = [arm for arm in self.arms if arm != "imp"]
        elif self._unplayed():
            return
        else:
            self.arms.remove(min(self.arms, key=lambda arm: fmean(self._rewards[arm])))
        self._may_drop = False

    def _unplayed(self) -> list[Exploration]:
        return [arm for arm in self.arms if arm not in self._ratings]
