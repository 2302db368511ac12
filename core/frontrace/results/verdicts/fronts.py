"""The rivals' typical fronts, over the map of what is wanted."""

from dataclasses import replace

import numpy as np

from frontrace.attainment.eaf import Attainment
from frontrace.figures.marks import Dots, Line, Staircase
from frontrace.figures.palette import Role
from frontrace.figures.picture import Key, Panel, Picture
from frontrace.results.pictures import Slice, weight_map
from frontrace.results.verdicts.places import Gauge, Place

_STYLES: tuple[tuple[Role | None, Line], ...] = (
    ("right", "solid"),
    ("left", "solid"),
    (None, "dashed"),
    (None, "dotted"),
)


def fronts_picture(gauge: Gauge, place: Place, instance: int, read: bool = True) -> Picture | None:
    """Return each side's median front, with a dot where the gain was `read`.

    Of three or more objectives, two are drawn, and the others are held to the place's limits.
    """
    field, contents = gauge.field, gauge.field.contents
    if instance not in field.winner.by_instance:
        return None
    limits = gauge.limits(place, instance)
    other = min(
        (k for k in range(len(limits)) if k != place.read), key=lambda k: limits[k] == np.inf
    )
    shown = [min(other, place.read), max(other, place.read)]
    held = np.where(np.isin(np.arange(len(limits)), shown), np.inf, limits)
    x, y = (gauge.axes[k] for k in shown)
    curves, keys, dots = [], [], []
    for side, (role, line) in zip(field.sides, _STYLES, strict=False):
        if not (runs := side.by_instance.get(instance)):
            continue
        fronts = [(p * gauge.signs)[(p <= held).all(axis=1)] for p in map(gauge.points, runs)]
        median = Attainment([p[:, shown] for p in fronts], (x.maximise, y.maximise)).surface(50)
        name = field.label(side)
        curves.append(Staircase(name, median, (x.maximise, y.maximise), line, role))
        keys.append(Key(name, line, role))
        within = median[median[:, shown.index(other)] * gauge.signs[other] <= limits[other]]
        if read and role and len(within):
            best = within[[(within[:, shown.index(place.read)] * gauge.signs[place.read]).argmin()]]
            dots.append(Dots(f"{name}, where the gain is read", best, role))
    corners = np.concatenate([curve.corners for curve in curves])
    if not len(corners):
        return None
    (left, bottom), (right, top) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    title = "What half of the runs reach"
    if contents.instances[instance] and len(contents.groups) > 1:
        title += f" on {contents.instances[instance]}"
    panel, scale = Panel(title, curves=tuple(curves[::-1]), dots=tuple(dots)), None
    if len(gauge.axes) == len(contents.axes):
        at = np.minimum(limits, gauge.range(instance)[1]) * gauge.signs
        cut = Slice((shown[0], shown[1]), tuple(at.tolist()))
        if wanted := weight_map(contents, contents.scoring, instance, cut):
            panel = replace(panel, shading=wanted.panels[0].shading, positive="neutral")
            scale = wanted.scale
    return Picture((x, y), ((left, right), (bottom, top)), None, (panel,), scale, tuple(keys))
