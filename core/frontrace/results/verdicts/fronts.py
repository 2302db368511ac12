"""The rivals' typical fronts, over the map of what is wanted."""

from dataclasses import replace

import numpy as np

from frontrace.attainment import Attainment
from frontrace.figures import Key, Line, Panel, Picture, Role, Staircase
from frontrace.quantities import readable
from frontrace.results.evidence import numbered
from frontrace.results.pictures import Slice, weight_map
from frontrace.results.verdicts.places import Gauge, Place

_READ = "Where the gain is read"
_STYLES: tuple[tuple[Role | None, Line], ...] = (
    ("right", "solid"),
    ("left", "solid"),
    (None, "dashed"),
    ("left", "dashed"),
)


def fronts_picture(gauge: Gauge, place: Place, instance: int) -> Picture | None:
    """Return each side's median front, and the limits within which the gain is read.

    Of three or more objectives, two are drawn, and the others are held to the place's limits.
    On an instance that the verdict does not rest on, the tuning's runs are drawn.
    """
    field, contents = gauge.field, gauge.field.contents
    judged = instance in field.winner.by_instance
    group = contents.groups.get(instance, {})
    if field.winner.configuration not in group:
        return None
    limits = gauge.limits(place, instance) if judged else np.full(len(gauge.axes), np.inf)
    other = min(
        (k for k in range(len(limits)) if k != place.read), key=lambda k: limits[k] == np.inf
    )
    shown = [min(other, place.read), max(other, place.read)]
    held = np.where(np.isin(np.arange(len(limits)), shown), np.inf, limits)
    x, y = (gauge.axes[k] for k in shown)
    curves, keys = [], []
    for side, (role, line) in zip(field.sides, _STYLES, strict=False):
        tuned = numbered(contents, group.get(side.configuration, ()))
        if not (runs := side.by_instance.get(instance) if judged else tuned):
            continue
        fronts = [(p * gauge.signs)[(p <= held).all(axis=1)] for p in map(gauge.points, runs)]
        median = Attainment([p[:, shown] for p in fronts], (x.maximise, y.maximise)).surface(50)
        name = field.label(side) + " (in tuning)" * (not judged and not field.imported)
        curves.append(Staircase(name, median, (x.maximise, y.maximise), line, role))
        keys.append(Key(name, line, role))
    corners = np.concatenate([curve.corners for curve in curves])
    if not len(corners):
        return None
    (left, bottom), (right, top) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    title = "What half of the runs reach"
    if contents.instances[instance] and len(contents.groups) > 1:
        title += f" on {contents.instances[instance]}"
    for k in np.flatnonzero(held < np.inf).tolist():
        axis, limit = gauge.axes[k], held[k] * gauge.signs[k]
        title += f", {axis.name} {'≥' if axis.maximise else '≤'} {readable(limit)}"
    tightest = place.tightest if judged and place.tightest else limits
    for limit in {limits[other], tightest[other]} - {np.inf}:
        corner = (np.where(np.equal(shown, other), limit, -np.inf) * gauge.signs[shown])[None]
        curves.append(Staircase(_READ, corner, (x.maximise, y.maximise), "dotted"))
    keys += [Key(_READ, "dotted")] * bool(limits[other] < np.inf)
    panel = Panel(title, curves=tuple(curves[::-1]))
    if len(gauge.axes) == len(contents.axes) and (judged or len(shown) == len(limits)):
        at = np.minimum(limits, gauge.range(instance)[1]) * gauge.signs
        cut = Slice((shown[0], shown[1]), tuple(at.tolist()))
        wanted = weight_map(contents, contents.scoring, instance, cut)
        if wanted and (weight := wanted.panels[0].shading):
            # Only the two palest shades, so that the fronts stay clear.
            pale = replace(weight, raster=lambda *view: weight.raster(*view) / 2)
            panel = replace(panel, shading=pale, positive="neutral")
            keys.append(Key("What counts for you", "patch", "neutral"))
    return Picture((x, y), ((left, right), (bottom, top)), None, (panel,), None, tuple(keys))
