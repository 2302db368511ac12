"""The colours of every plot, and the five fixed bins of shading."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from frontrace.arrays import Floats

Role = Literal["left", "right", "neutral"]
"""Whose colour something takes: one side of a comparison, or neither."""

Hue = int | Role
"""A curve's colour: a number in the palette's series, or a role."""

BINS = 5


def leader_hue(place: int) -> Hue:
    """Return the colour of the winner (0), its main rival (1) or another, as in the verdict."""
    return "right" if place == 0 else "left" if place == 1 else (4, 0, 1, 3, 5, 6)[(place - 2) % 6]


def bins(values: Floats) -> NDArray[np.int8]:
    """Return the bin of each value in [-1, 1], with the value's sign.

    Bin 0 is [0, 0.2) and bin 4 is [0.8, 1]. The scale is never stretched to the data.
    """
    found = np.empty(values.shape, np.int8)
    # The excess keeps a fifth that was rounded down, such as 0.7 - 0.5, in its own bin.
    np.multiply(values, BINS + 1e-10, out=found, casting="unsafe")
    return np.clip(found, 1 - BINS, BINS - 1, out=found)


@dataclass(frozen=True, slots=True)
class Palette:
    """Colours as ``#RRGGBB``.

    Attributes
    ----------
    paper, ink, muted, frame
        The background, text and curves, secondary text, and borders.
    outlines
        Each role's colour for the line around differences that are beyond noise.
    hues
        Each role's colour for lines, points and text.
    ramps
        Each role's colours for bins 1 to 4. Bin 0 is blank.
    series
        Colours for any number of curves that belong to neither side.
    """

    paper: str
    ink: str
    muted: str
    frame: str
    outlines: Mapping[Role, str]
    hues: Mapping[Role, str]
    ramps: Mapping[Role, tuple[str, str, str, str]]
    series: tuple[str, ...]

    def serial(self, hue: Hue) -> str:
        """Return the colour of a curve."""
        return self.series[hue % len(self.series)] if isinstance(hue, int) else self.hues[hue]

    def hue(self, role: Role | None) -> str:
        """Return the colour of a role, or the ink for none."""
        return self.ink if role is None else self.hues[role]

    def shades(self, role: Role | None) -> tuple[str, ...]:
        """Return the colour of each bin. Without a role, all are blank."""
        return (self.paper,) * BINS if role is None else (self.paper, *self.ramps[role])


# Blue and orange stay apart in all the common kinds of colour blindness.
LIGHT = Palette(
    paper="#FFFFFF",
    ink="#1C2430",
    muted="#5C6675",
    frame="#C3C9D2",
    outlines={"left": "#0A3F85", "right": "#853400", "neutral": "#084540"},
    hues={"left": "#1769B0", "right": "#BF5700", "neutral": "#0F766E"},
    ramps={
        "left": ("#BFDBF2", "#7FB5E2", "#3A87CA", "#14569A"),
        "right": ("#FCD9B3", "#F6AC66", "#E0761B", "#A64A06"),
        "neutral": ("#BCE5DF", "#76C7BC", "#2F9E92", "#0F6B64"),
    },
    series=("#0F766E", "#8E5BD0", "#C99700", "#D1477A", "#5C6675", "#6FA82F", "#8C5A3C"),
)

DARK = Palette(
    paper="#181C22",
    ink="#E6EAF0",
    muted="#9CA6B4",
    frame="#414957",
    outlines={"left": "#B5DCFF", "right": "#FFD5A3", "neutral": "#B4F0E8"},
    hues={"left": "#6CB6F5", "right": "#F7A552", "neutral": "#4CC9B9"},
    ramps={
        "left": ("#2B5C8F", "#3580C9", "#5AABF0", "#A5D6FF"),
        "right": ("#5E3C1C", "#985A1C", "#D98226", "#FCB96E"),
        "neutral": ("#1B4A47", "#20756D", "#31A698", "#7ADBCE"),
    },
    series=("#4CC9B9", "#B794F0", "#E8C547", "#F283AC", "#9CA6B4", "#9BD35F", "#C99672"),
)

_PRINT = ("#BFBFBF", "#808080", "#404040", "#000000")
GREYS = Palette(
    paper="#FFFFFF",
    ink="#000000",
    muted="#404040",
    frame="#808080",
    outlines={"left": "#000000", "right": "#000000", "neutral": "#000000"},
    hues={"left": "#000000", "right": "#8C8C8C", "neutral": "#000000"},
    ramps={"left": _PRINT, "right": _PRINT, "neutral": _PRINT},
    series=_PRINT[::-1],
)
