"""What the box plots of a validation show, each with its effect size."""

from dataclasses import dataclass

import numpy as np

from frontrace.arrays import Floats
from frontrace.figures import BoxPlot, Role
from frontrace.metrics import superiority
from frontrace.results import REGRET, TITLES, Validation

ROLES: dict[str, Role] = {TITLES["own"]: "left", TITLES["chosen"]: "left", "Winner": "right"}
_MEASURES = {
    "share": "Share of the regions you chose (more is better)",
    "hypervolume": "Overall quality: hypervolume (more is better)",
}


@dataclass(frozen=True, slots=True)
class Contrast:
    """One measure of every run, for each of `Validation.sides`."""

    measure: str
    label: str
    samples: dict[str, list[float]]
    verdict: str

    def plot(self) -> BoxPlot:
        return BoxPlot(self.samples, self.label, ROLES)


def contrasts(validation: Validation) -> list[Contrast]:
    new, measure = validation.best, validation.measure
    measures = [name for name in _MEASURES if name in new.samples]
    if measure.name == REGRET:
        measures = ["cost" if name == "share" else name for name in measures]
    found = []
    for name in measures or ["cost"]:  # For fronts, the cost only repeats the other two.
        verdict = ""
        for part, old in list(validation.rivals().items())[:1]:
            sign = 1 if name == "cost" else -1
            before, after = (np.multiply(side.samples[name], sign) for side in (old, new))
            verdict = _verdict(old.name, before, after, validation.margins[part].paired)
        sides = {part: side.samples[name] for part, side in validation.sides().items()}
        if name == "cost":
            sides = {part: list(map(measure.shown, costs)) for part, costs in sides.items()}
        label = _MEASURES.get(name, measure.label[:1].upper() + measure.label[1:])
        found.append(Contrast(name, label, sides, verdict))
    return found


def _verdict(rival: str, before: Floats, after: Floats, paired: bool) -> str:
    if paired:
        wins, losses = (after < before).sum(), (after > before).sum()
        return (
            f"The winner beats {rival} in {wins} of {len(after)} paired runs, and loses "
            f"{losses} (effect size A = {(1 + (wins - losses) / len(after)) / 2:.2f})."
        )
    effect = superiority(before, after)
    return (
        f"A run of the winner beats one of {rival} {effect:.0%} of the time "
        f"(effect size A = {effect:.2f})."
    )
