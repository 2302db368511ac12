"""Pictures of runs and of choices. The heavy work is done here, so call these off the GUI thread.

Every builder in `PLOTS` takes the same arguments:

compared
    Two configurations. Those that show each on its own also take a single `Attainment`.
names
    The name of each configuration.
objectives
    The two objectives. Their directions are taken from the runs.
box
    The area that scores are measured in, or None to leave it out.
critical
    Differences larger than this are outlined as beyond noise. Only differences use it.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from msgspec import structs

from frontrace.arrays import Floats
from frontrace.attainment import Attainment, Box, Difference, vorobev
from frontrace.errors import InputError
from frontrace.figures.axis_ticks import number
from frontrace.figures.marks import Dots, Line, Staircase
from frontrace.figures.palette import Role
from frontrace.figures.picture import Key, Panel, Picture, Scale, Shading
from frontrace.figures.viewport import Log, Range, Shape, View
from frontrace.objectives import Objective

Objectives = Sequence[Objective]

_LEAD = "How much more often it does this well"
_EXTREMES = Key("Best and worst of all runs", "solid")
_TYPICAL = Key("Typical run (median)", "dashed")
_SURFACES: tuple[tuple[str, float, Line], ...] = (
    ("best", 0, "solid"),
    ("median", 50, "dashed"),
    ("worst", 100, "solid"),
)
_MOST_RECTANGLES = 5_000_000  # Runs × points, which bounds the number of exact regions.


class _Side(NamedTuple):
    name: str
    role: Role
    runs: Attainment

    def curve(self, name: str, corners: Floats, line: Line, role: Role | None = None) -> Staircase:
        across, up = self.runs.maximise
        return Staircase(name, corners, (across, up), line, role)


def difference_picture(
    difference: Difference,
    names: Sequence[str],
    objectives: Objectives,
    box: Box | None,
    critical: float | None = None,
) -> Picture:
    """Return two panels, each shaded where its own side attains more often."""
    left, right = sides = _sides(difference, names)
    shading, extremes = _lead(difference, names, critical), _extremes(difference, left)
    panels = [
        Panel(
            f"Where {side.name} wins",
            side.role,
            shading,
            positive="left" if side is left else None,
            negative="right" if side is right else None,
            curves=(*extremes, side.curve("median", side.runs.surface(50), "dashed")),
        )
        for side in sides
    ]
    keys = [_EXTREMES, _TYPICAL, *_noise_key(critical)]
    return _picture(sides, objectives, box, panels, _scale(_LEAD, sides), keys)


def overlay_picture(
    difference: Difference,
    names: Sequence[str],
    objectives: Objectives,
    box: Box | None,
    critical: float | None = None,
) -> Picture:
    """Return the differences in favour of both sides in one panel."""
    sides = _sides(difference, names)
    panel = Panel(
        f"{names[0]} against {names[1]}",
        shading=_lead(difference, names, critical),
        positive="left",
        negative="right",
        curves=_extremes(difference, sides[0]),
    )
    keys = [Key(f"{side.name} wins", "patch", side.role) for side in sides]
    keys += [_EXTREMES, *_noise_key(critical)]
    return _picture(sides, objectives, box, [panel], _scale(_LEAD, sides), keys)


def attainment_picture(
    compared: Difference | Attainment,
    names: Sequence[str],
    objectives: Objectives,
    box: Box | None,
    critical: float | None = None,
) -> Picture:
    """Return a panel for each configuration, shaded by the fraction of its runs attaining."""
    sides = _sides(compared, names)
    panels = [
        Panel(
            side.name,
            side.role,
            Shading("fraction of runs", side.runs.raster),
            positive=side.role,
            curves=tuple(side.curve(n, side.runs.surface(p), line) for n, p, line in _SURFACES),
        )
        for side in sides
    ]
    keys = [Key("Best and worst of its runs", "solid"), _TYPICAL]
    return _picture(sides, objectives, box, panels, _scale("Runs that do this well", sides), keys)


def surfaces_picture(
    compared: Difference | Attainment,
    names: Sequence[str],
    objectives: Objectives,
    box: Box | None,
    critical: float | None = None,
) -> Picture:
    """Return each configuration's best, median and worst attainment surface in one panel."""
    sides = _sides(compared, names)
    lines: tuple[Line, ...] = ("solid", "dashed", "dotted")
    curves = tuple(
        side.curve(f"{name} of {side.name}", side.runs.surface(percent), line, side.role)
        for side in sides
        for (name, percent, _), line in zip(_SURFACES, lines, strict=True)
    )
    keys = [Key(side.name, "dot", side.role) for side in sides]
    keys += map(Key, ("Some run does this well", "Half of the runs do", "Every run does"), lines)
    panel = Panel("Best, typical and worst results", curves=curves)
    return _picture(sides, objectives, box, [panel], None, keys)


def vorobev_picture(
    compared: Difference | Attainment,
    names: Sequence[str],
    objectives: Objectives,
    box: Box | None,
    critical: float | None = None,
) -> Picture:
    """Return each Vorob'ev expectation, shaded by the fraction of runs that disagree with it."""
    sides = _sides(compared, names)
    panels = [_vorobev_panel(side, box) for side in sides]
    keys = [Key("Average front (Vorob'ev)", "solid")]
    return _picture(sides, objectives, box, panels, _scale("Runs that stray here", sides), keys)


def fronts_picture(
    compared: Difference | Attainment,
    names: Sequence[str],
    objectives: Objectives,
    box: Box | None,
    critical: float | None = None,
) -> Picture:
    """Return every point of every run in one panel."""
    sides = _sides(compared, names)
    dots = tuple(Dots(s.name, s.runs.minimised * s.runs.signs, s.role) for s in sides)
    keys = [Key(side.name, "dot", side.role) for side in sides]
    return _picture(sides, objectives, box, [Panel("Every solution found", dots=dots)], None, keys)


def weight_picture(
    weighted: Sequence[tuple[float, Callable[[Range, Range, Shape, Log], Floats]]],
    objectives: Objectives,
    box: Box,
) -> Picture:
    """Return the map of where (weight, `Preference.raster`) pairs on one instance reward a front.

    Weights have no fixed scale, so the four shades are quarters of the largest. All weight shows.
    """

    def total(x_range: Range, y_range: Range, shape: Shape, log: Log) -> Floats:
        summed = np.zeros(shape)
        for weight, raster in weighted:
            summed += weight * raster(x_range, y_range, shape, log)
        return summed

    area = _area(box)
    peak = total(*area, (512, 512), (False, False)).max() or 1.0

    def relative(x_range: Range, y_range: Range, shape: Shape, log: Log) -> Floats:
        return np.minimum(total(x_range, y_range, shape, log) / peak, 1.0)

    shading = Shading("relative weight", relative, shows_all=True)
    panel = Panel("What your choices reward", shading=shading, positive="neutral")
    scale = Scale("What counts for you", ("neutral",), ((0.1, "none"), (0.9, "most")))
    return Picture(_directed(objectives, box.maximise), area, area, (panel,), scale)


class Builder(Protocol):
    def __call__(
        self,
        difference: Difference,
        /,
        names: Sequence[str],
        objectives: Objectives,
        box: Box | None,
        critical: float | None = None,
    ) -> Picture: ...


class PlotKind(NamedTuple):
    label: str
    build: Builder


PLOTS = {
    "difference": PlotKind("Where each wins", difference_picture),
    "overlay": PlotKind("Where each wins, in one panel", overlay_picture),
    "attainment": PlotKind("How often each does this well (EAF)", attainment_picture),
    "surfaces": PlotKind("Best, typical and worst results", surfaces_picture),
    "vorobev": PlotKind("Average front and spread (Vorob'ev)", vorobev_picture),
    "fronts": PlotKind("Every solution found", fronts_picture),
}


def _sides(compared: Difference | Attainment, names: Sequence[str]) -> list[_Side]:
    if isinstance(compared, Attainment):
        return [_Side(names[0], "neutral", compared)]
    return [_Side(names[0], "left", compared.left), _Side(names[1], "right", compared.right)]


def _lead(difference: Difference, names: Sequence[str], critical: float | None) -> Shading:
    steps = difference.steps
    few = steps.runs * len(steps.x) <= _MOST_RECTANGLES
    name = f"difference in favour of {names[0]}"
    return Shading(name, difference.raster, critical, difference.rectangles if few else None)


def _extremes(difference: Difference, side: _Side) -> tuple[Staircase, ...]:
    return (
        side.curve("best", difference.best_surface(), "solid"),
        side.curve("worst", difference.worst_surface(), "solid"),
    )


def _vorobev_panel(side: _Side, box: Box | None) -> Panel:
    if not len(side.runs.span):
        return Panel(f"{side.name}: no solutions", side.role)
    found = vorobev(side.runs, box.ref if box else None)

    def straying(x_range: Range, y_range: Range, shape: Shape, log: Log) -> Floats:
        attaining = side.runs.raster(x_range, y_range, shape, log)
        expected = attaining >= found.threshold / 100 - 1e-12
        return np.subtract(1, attaining, out=attaining, where=expected)

    return Panel(
        f"{side.name}: deviation {number(found.deviation, found.deviation / 100)}",
        side.role,
        Shading("fraction of runs that differ from the expectation", straying),
        positive=side.role,
        curves=(side.curve("Vorob'ev expectation", found.expectation, "solid"),),
    )


def _noise_key(critical: float | None) -> list[Key]:
    return [] if critical is None else [Key("Outlined: too large to be luck", "outline")]


def _scale(caption: str, sides: Sequence[_Side]) -> Scale:
    return Scale(caption, tuple(side.role for side in sides))


def _area(box: Box) -> View:
    x, y = ((min(ends), max(ends)) for ends in zip(box.ideal, box.ref, strict=True))
    return x, y


def _directed(objectives: Objectives, maximise: Sequence[bool]) -> tuple[Objective, Objective]:
    if len(objectives) != 2 or len(maximise) != 2:
        raise InputError("A plot shows two objectives. Choose two, or take a slice through them.")
    x, y = (structs.replace(o, maximise=m) for o, m in zip(objectives, maximise, strict=True))
    return x, y


def _picture(
    sides: Sequence[_Side],
    objectives: Objectives,
    box: Box | None,
    panels: Sequence[Panel],
    scale: Scale | None,
    keys: Sequence[Key],
) -> Picture:
    axes = _directed(objectives, sides[0].runs.maximise)
    area = None if box is None else _area(box)
    ends = np.concatenate([side.runs.span for side in sides])
    extent = area or ((0.0, 1.0), (0.0, 1.0))
    if len(ends):
        (left, bottom), (right, top) = ends.min(axis=0).tolist(), ends.max(axis=0).tolist()
        extent = (left, right), (bottom, top)
    if area:
        keys = [*keys, Key("Area that is scored", "box")]
    picture = Picture(axes, extent, area, tuple(panels), scale, tuple(keys))
    picture.shade(picture.home(), (2, 2))  # Loads the compiled code here, and not in a paint.
    return picture
