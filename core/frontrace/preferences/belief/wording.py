"""Where a belief's weight lies, in a sentence."""

from collections.abc import Sequence

import numpy as np

from frontrace.arrays import Floats
from frontrace.objectives import Objective
from frontrace.preferences.belief.focus import Focus
from frontrace.quantities import readable

# The sentence gives the ranges with this share of the weight, unless each is this much of the box.
_SHOWN_SHARE, _VAGUE = 0.8, 0.8
# A range whose ends have moved less than this share of the box is still the prior's.
_UNMOVED = 0.15
# A range that is centred this far towards the worst value is the price of another.
_CONCEDED = 0.6


def describe_focus(focus: Focus, unasked: Focus, axes: Sequence[Objective]) -> str:
    """Say what is wanted, where that differs from what would be assumed of anyone."""
    places = _unit_ranges(focus)
    vague = np.ptp(places, axis=0) > _VAGUE
    # Beyond two objectives, one point can be best in several, so ends need not be a split.
    if focus.is_split() and (len(axes) == 2 or vague.all()):
        ends = zip(axes, focus.ends(), strict=True)
        best = " or ".join(f"the best {axis.name}" for axis, share in ends if share > 0.1)
        share = f"{focus.ends().sum():.0%} of the weight"
        return f"You seem to want {best}, rather than a compromise ({share})."
    if (vague | (np.abs(places - _unit_ranges(unasked)) < _UNMOVED).all(axis=0)).all():
        return "No part of the front stands out yet as the one that you want."
    ranges, spans = focus.ranges(_SHOWN_SHARE), np.abs(np.subtract(focus.box.ref, focus.box.ideal))
    shown = [k for k in range(len(axes)) if not vague[k] or len(axes) == 2]
    conceded = [k for k in shown if places[:, k].mean() > _CONCEDED]
    wanted, accepted = (
        " and ".join(f"{axes[k].name} {_between(*ranges[k], spans[k])}" for k in some)
        for some in ([k for k in shown if k not in conceded], conceded)
    )
    wishes = (
        f"to {verb} {text}" for verb, text in (("want", wanted), ("accept", accepted)) if text
    )
    return f"You seem {', and '.join(wishes)} ({_SHOWN_SHARE:.0%} of the weight in each)."


def _unit_ranges(focus: Focus) -> Floats:
    return np.sort(focus.box.to_unit(np.transpose(focus.ranges(_SHOWN_SHARE))), axis=0)


def _between(low: float, high: float, span: float) -> str:
    a, b = (readable(value, max(high - low, span / 100)) for value in (low, high))
    return f"near {a}" if a == b else f"from {a} to {b}"
