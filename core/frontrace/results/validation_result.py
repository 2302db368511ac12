"""What a validation found, in figures and in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import isinf
from typing import Literal

from frontrace.attainment import Box
from frontrace.metrics import Gain, written
from frontrace.quantities import readable
from frontrace.results.captions import (
    describe_boxes,
    describe_failures,
    describe_gain,
    few_runs,
    on_instances,
)
from frontrace.results.evidence import TALLY
from frontrace.results.measure import REGRET, Measure
from frontrace.spaces import Value

Part = Literal["own", "chosen", "before", "first"]
TITLES: dict[Part, str] = {
    "own": "Your settings",
    "chosen": "Chosen side",
    "before": "Before choosing",
    "first": "First tried",
}
NO_SETTINGS = "The scenario gives no settings of your own (initial) to measure a gain against."
_WHO: dict[Part, str] = {
    "own": "your settings",
    "chosen": "the side you chose",
    "before": "the winner before you chose",
    "first": "which was merely tried first",
}
_OUTDATED = "The winner was not tuned for your present choices. Resume the tuning to do that."
_LEADS = {1: "the winner is ahead", 0: "neither is clearly ahead", -1: "the winner is behind"}


@dataclass(frozen=True, slots=True)
class Performance:
    """One configuration's validation runs. Every mean counts the failures and time-outs.

    Attributes
    ----------
    cost
        Lower is better. For fronts it is the score, negated.
    hypervolume
        As a fraction of the box; for traces, the anytime hypervolume.
    share
        Of the regions that the decision maker chose. Under the belief, 1 less the regret.
    samples
        The values behind each mean, by the mean's name.
    value
        The figure of a metric over time, such as the ERT, which is ∞ without a success.
    successes
        For ERT, the runs that reached the target.
    indicators
        The mean of each, by label, if the tuning names several. Lower is better.
    timed_out
        The runs that were killed, which also failed, or that reached the cut-off.
    feasible
        Where there are constraints, the runs that found something that meets them.
    """

    name: str
    runs: int
    failed: int
    cost: float
    hypervolume: float | None
    share: float | None
    samples: dict[str, list[float]]
    value: float | None = None
    successes: int | None = None
    indicators: dict[str, float] = field(default_factory=dict)
    timed_out: int = 0
    feasible: int | None = None


@dataclass(frozen=True, slots=True)
class Margin:
    """The winner against one other configuration.

    Attributes
    ----------
    gains
        In mean "cost", "hypervolume" and "share". A positive one favours the winner.
    paired
        Whether both made the same runs. An imported side has only its stored ones.
    rank_p, rank_lead
        Where ranks decided the tuning: Wilcoxon's p-value, and 1 or -1 if the winner is ahead or
        behind by it.
    """

    gains: dict[str, Gain]
    paired: bool = True
    rank_p: float | None = None
    rank_lead: int = 0


@dataclass(frozen=True, slots=True)
class Validation:
    """`p_value` is two-sided, for the mean `measure` of the winner against the baseline's.

    Attributes
    ----------
    baseline, baseline_is
        The user's "own" settings; without any, the side last "chosen"; or else the "first" tried.
    chosen, before
        The side last chosen, and the winner from before any choice if that is another one.
    margins
        Against each of those, by its part.
    ahead
        Whether the winner's mean is the better one, if only by luck.
    metric, maximise
        The metric in words, and whether a larger `value` is better.
    outdated
        Whether the choices have changed since the winner was tuned.
    unseen
        Whether the tuning ran on none of the `instances`.
    boxes
        By instance. For traces, time comes first.
    failure_cost
        What a failed run was counted as.
    seed_blind
        Whether the seed changed no result, so that each instance counts once.
    """

    baseline: Performance
    best: Performance
    p_value: float
    paired: bool
    metric: str = ""
    maximise: bool = True
    outdated: bool = False
    before: Performance | None = None
    measure: Measure = field(default_factory=Measure)
    ahead: bool = True
    baseline_is: Part = "own"
    chosen: Performance | None = None
    margins: dict[Part, Margin] = field(default_factory=dict)
    instances: tuple[str, ...] = ()
    unseen: bool = False
    boxes: dict[str, Box] = field(default_factory=dict)
    failure_cost: float = 0.0
    seed_blind: bool = False

    def rivals(self) -> dict[Part, Performance]:
        """Return the configurations that the winner was compared with, each once."""
        parts: dict[Part, Performance | None] = {"chosen": self.chosen, "before": self.before}
        found: dict[Part, Performance] = {}
        for part, side in ({self.baseline_is: self.baseline} | parts).items():
            if side and side.name not in [self.best.name, *(s.name for s in found.values())]:
                found[part] = side
        return found

    def sides(self) -> dict[str, Performance]:
        """Return the configurations that were run, by the part that each plays."""
        return {TITLES[part]: side for part, side in self.rivals().items()} | {"Winner": self.best}

    def summary(self) -> tuple[list[str], list[list[Value]]]:
        """Return a header, and a row for each side."""
        names = ["feasible"] * (self.best.feasible is not None) + list(self.best.samples)
        titles = names
        if self.measure.name == REGRET:
            names = [name for name in names if name != "share"]
            titles = ["regret" if name == "cost" else name for name in names]
        return ["", "configuration", *TALLY, *titles], [
            [title, s.name, s.runs, s.failed, s.timed_out, *(getattr(s, name) for name in names)]
            for title, s in self.sides().items()
        ]

    def findings(self) -> list[str]:
        """Return what was gained, what it cost and how sure that is, in plain words."""
        found = [" ".join(self._against(part, side)) for part, side in self.rivals().items()]
        if self.baseline.name == self.best.name and not self.outdated:
            who = f"{self.best.name}, {_WHO[self.baseline_is]}"
            found.insert(0, f"Nothing beat {who}: it is the winner.")
        if self.baseline_is != "own":
            found.append(NO_SETTINGS)
        if self.outdated:
            found.append(_OUTDATED)
        return [*found, *filter(None, [self._failures()]), " ".join(self._grounds())]

    def _against(self, part: Part, old: Performance) -> Iterator[str]:
        new, margin, shown = self.best, self.margins[part], self.measure.shown
        gain = margin.gains["cost"]
        step = (gain.high - gain.low) / 10 or abs(gain.mean) / 100
        after, before = (readable(shown(s.cost), step) for s in (new, old))
        word = {1: "Gained", 0: "No clear difference", -1: "Lost"}[gain.sign]
        tested = "" if isinf(gain.high) else f"; p = {gain.p_value:.2g}"
        if part == "first":
            word = "No baseline"
        elif not tested:
            word = "Untested"
        yield (
            f"{word}: mean {self.measure.name} {after}, against "
            f"{before} for {old.name}, {_WHO[part]}, {describe_gain(gain)}{tested}."
        )
        # A ratio means nothing across zero, or of figures whose zero is the box's.
        if part == "own" and gain.sign and old.cost * new.cost > 0 and not self.boxes:
            yield f"That is {abs(gain.mean / old.cost):.1%}."
        if margin.rank_p is not None:
            yield f"By ranks, which chose the winner, {_LEADS[margin.rank_lead]}"
            agree = "" if margin.rank_lead == gain.sign else ": ranks and means disagree"
            yield f"(p = {margin.rank_p:.2g}){agree}."
        if old.share is not None and self.measure.name != REGRET:
            yield (
                f"The share of your regions went from {old.share:.3f} to "
                f"{new.share:.3f}, {describe_gain(margin.gains['share'])}."
            )
        if old.value is not None and new.value is not None:
            yield (
                f"The {self.metric} is {written(new.value)}, "
                f"against {written(old.value)} for {old.name}."
            )
        elif old.share is not None and old.hypervolume is not None:
            yield (
                f"Hypervolume went from {old.hypervolume:.3f} to {new.hypervolume:.3f}, "
                f"{describe_gain(margin.gains['hypervolume'])}."
            )
        if old.successes is not None:
            yield (
                f"The target was reached in {new.successes} of {new.runs} runs, "
                f"against {old.successes} of {old.runs}."
            )
        if new.indicators:
            each = (
                f"{n} {readable(v)} against {readable(old.indicators[n])}"
                for n, v in new.indicators.items()
            )
            yield f"Indicators, lower being better: {'; '.join(each)}."
        if not margin.paired:
            yield f"{old.name} cannot be run, so its {old.runs} stored runs stand for it."

    def _failures(self) -> str:
        sides = self.sides().values()
        said = [describe_failures(s.name, s.runs, s.failed, s.timed_out) for s in sides]
        if any(said):
            cost = f"{self.measure.name} {readable(self.measure.shown(self.failure_cost))}"
            said.append(f"The means include them: a failed run counts as {cost}.")
        said += [
            f"{s.name} found something feasible in only {s.feasible} of {s.runs} runs."
            for s in sides
            if s.feasible is not None and s.feasible < s.runs - s.failed
        ]
        return " ".join(filter(None, said))

    def _grounds(self) -> Iterator[str]:
        runs = "1 fresh run" if self.best.runs == 1 else f"{self.best.runs} fresh runs"
        where = on_instances(self.instances)
        seen = "did not see" if self.unseen else "also used"
        yield (
            f"From {runs} each{where}, which the tuning {seen}." if where else f"From {runs} each."
        )
        if self.seed_blind:
            yield "The seed changes nothing, so repeats are no evidence: each instance counts once."
        else:
            yield from few_runs(self.best.runs)
        if self.boxes:
            yield describe_boxes(self.boxes)
