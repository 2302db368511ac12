"""The number that a tuning optimises, as its owner would name it."""

from dataclasses import dataclass

from frontrace.metrics import describe_metric
from frontrace.preferences import MOST_EXACT_OBJECTIVES
from frontrace.results.scoring import model_name
from frontrace.storage import Contents

REGRET = "regret under your answers"

_PLAIN = {
    REGRET: ("shortfall from what you want", "%"),
    "hypervolume": ("coverage of the trade-offs", "%"),
    "estimated hypervolume": ("coverage of the trade-offs", "%"),
    "anytime hypervolume": ("quality over the whole run", ""),
}


@dataclass(frozen=True, slots=True)
class Measure:
    """Costs are always minimised. One that stands for something maximised is shown negated."""

    name: str = "cost"
    maximise: bool = False

    @property
    def label(self) -> str:
        return f"{self.name} ({'more' if self.maximise else 'less'} is better)"

    def in_plain_words(self) -> tuple["Measure", str]:
        """Return it as a decision maker would name it, and "%" if it is a share of some range."""
        name, unit = _PLAIN.get(self.name, (self.name, ""))
        return Measure(name, self.maximise), unit

    def shown(self, cost: float) -> float:
        return 0 - cost if self.maximise else cost


def measure_of(contents: Contents) -> Measure:
    settings, objectives = contents.metric(), contents.header.objectives
    first = next(iter(settings.indicators), None)
    if contents.scoring.steers:
        believed = model_name(contents) == "belief"
        return Measure(REGRET) if believed else Measure("score under your choices", True)
    if settings.weights:
        return Measure("weighted sum of the indicators")
    for objective in objectives:
        if objective.name == first or (first in (None, "cost") and settings.name == "cost"):
            return Measure(objective.name, objective.maximise)
    if first in ("spread", "time"):
        return Measure(first)
    if settings.name == "hypervolume":
        estimated = len(objectives) > MOST_EXACT_OBJECTIVES
        return Measure("estimated hypervolume" if estimated else "hypervolume", True)
    if settings.name in ("anytime", "auc"):
        return Measure(describe_metric(settings, options=False), True)
    by = f" by {describe_metric(settings, options=False)}" * (settings.name != "cost")
    return Measure(f"cost{by}")
