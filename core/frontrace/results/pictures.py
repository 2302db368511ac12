"""Pictures of an archive's comparisons and choices, sliced if there are many objectives."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from frontrace.attainment import Box, Difference
from frontrace.errors import InputError
from frontrace.figures import PLOTS, Picture, weight_picture
from frontrace.preferences import Area, Scoring
from frontrace.results.comparing import Compared
from frontrace.results.scoring import front_metric_of
from frontrace.storage import Contents


@dataclass(frozen=True, slots=True)
class Slice:
    """The two objectives on show, and a value for every objective at which the others are held."""

    axes: tuple[int, int]
    at: tuple[float, ...]

    def __post_init__(self) -> None:
        if not len(self.axes) == len(set(self.axes)) == 2 or not set(self.axes) <= set(
            range(len(self.at))
        ):
            raise InputError(f"A slice needs two different objectives out of {len(self.at)}.")

    def holding(self, values: Sequence[float] | None) -> "Slice":
        """Return this with the objectives that are not on show held at these values, in order."""
        others = [k for k in range(len(self.at)) if k not in self.axes]
        if values is not None and len(values) != len(others):
            raise InputError(f"Give {len(others)} values: one for each objective not on show.")
        held = dict(zip(others, values or (), strict=False))
        return Slice(self.axes, tuple(held.get(k, value) for k, value in enumerate(self.at)))

    def of_box(self, box: Box) -> Box:
        return Box(*(tuple(corner[k] for k in self.axes) for corner in (box.ideal, box.ref)))

    def of_difference(self, difference: Difference) -> Difference:
        return difference if self.is_whole else difference.slice(self.axes, self.at)

    def widen(self, area: Area, box: Box) -> Area:
        """Return an area marked in this slice as one that spans the box in the other objectives."""
        marked = dict(zip(self.axes, area, strict=True))
        spans = ((min(ends), max(ends)) for ends in zip(box.ideal, box.ref, strict=True))
        return tuple(marked.get(k, span) for k, span in enumerate(spans))

    @property
    def is_whole(self) -> bool:
        return self.axes == (0, 1) and len(self.at) == 2


def middle_slice(box: Box, axes: tuple[int, int] = (0, 1)) -> Slice:
    return Slice(axes, tuple(box.from_unit(np.full((1, len(box.ideal)), 0.5))[0].tolist()))


def comparison_picture(
    compared: Compared, kind: str, cut: Slice, critical: float | None = None
) -> Picture:
    """Return one of `PLOTS`. Differences beyond `critical` are outlined."""
    if kind not in PLOTS:
        raise InputError(f"There is no plot {kind!r}. Use one of: {', '.join(PLOTS)}.")
    axes = [compared.contents.axes[k] for k in cut.axes]
    difference = cut.of_difference(compared.difference)
    return PLOTS[kind].build(difference, compared.names, axes, cut.of_box(compared.box), critical)


def weight_map(
    contents: Contents, scoring: Scoring, instance: int, cut: Slice | None = None
) -> Picture | None:
    """Return where the choices in force put their weight on an instance, if there are any."""
    runs = (run for group in contents.groups.get(instance, {}).values() for run in group)
    if not scoring.steers or not any(len(contents.points(run)) for run in runs):
        return None
    weights = front_metric_of(contents, scoring).model.weights(instance)
    corners = np.array([c for _, each in weights for c in (each.box.ideal, each.box.ref)])
    ends = np.array([corners.min(axis=0), corners.max(axis=0)])
    box = Box(*map(tuple, np.where(contents.maximise, ends[::-1], ends)))
    cut = cut or middle_slice(box)
    at = None if cut.is_whole else cut.at
    layers = [(w, partial(preference.raster, axes=cut.axes, at=at)) for w, preference in weights]
    return weight_picture(layers, [contents.axes[k] for k in cut.axes], cut.of_box(box))
