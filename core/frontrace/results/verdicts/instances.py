"""Who wins where."""

from dataclasses import dataclass
from statistics import fmean

import numpy as np

from frontrace.figures import Leads
from frontrace.metrics import LEVEL, holm
from frontrace.results.measure import measure_of
from frontrace.results.verdicts.sides import Field, Side
from frontrace.table import Table

_MOST_NAMED = 3


@dataclass(frozen=True, slots=True)
class Spread:
    """The winner against one rival on each instance, its largest lead first."""

    text: str
    table: Table
    figure: Leads


def spread(field: Field, rival: Side) -> Spread | None:
    contents, winner, instances = field.contents, field.winner, field.shared(rival)
    if len(instances) < 2:
        return None
    measure, names = measure_of(contents), [contents.instances[k] for k in instances]
    old, new = (
        np.array([fmean(field.cost[run] for run in side.by_instance[k]) for k in instances])
        for side in (rival, winner)
    )
    sure = holm(np.array([field.gain(rival, winner, k).p_value for k in instances])) < LEVEL
    # Plain costs have each instance's own scale. Scores of fronts and traces share one.
    relative = len(contents.axes) < 2 and bool((old * new > 0).all())
    leads = 100 * (old - new) / abs(old) if relative else old - new
    order = np.argsort(-leads, kind="stable").tolist()
    rows = [
        (
            names[k],
            "neither" if not leads[k] else (winner if leads[k] > 0 else rival).title,
            "yes" if sure[k] else "no",
            len(winner.by_instance[instances[k]]),
            *(measure.shown(float(side[k])) for side in (new, old)),
        )
        for k in order
    ]
    titles = (side.title.removeprefix("the ") for side in (winner, rival))
    header = "instance", "ahead", "beyond noise", "runs", *titles
    behind = [names[k] for k in order[::-1] if leads[k] < 0]
    text = f"Against {rival.title}, {winner.title} is ahead on {(leads > 0).sum():,} of "
    text += f"{len(instances):,} instances"
    if behind:
        most = "most of all " * (len(behind) > _MOST_NAMED)
        text += f", and behind on {len(behind):,}: {most}{', '.join(behind[:_MOST_NAMED])}"
    text += f". Taken singly, {sure.sum() or 'none'} of the differences "
    text += f"{'are' if sure.sum() > 1 else 'is'} beyond noise."
    figure = Leads(
        [names[k] for k in order],
        leads[order].tolist(),
        f"Lead in {measure.in_plain_words()[0].name}{', %' * relative}",
        (f"Better with {winner.title}", f"Better with {rival.title}"),
    )
    return Spread(text, Table(header, rows, f"Mean {measure.label}"), figure)
