"""The plot on which a choice was made."""

from dataclasses import replace

import numpy as np

from frontrace.archive.contents import Contents
from frontrace.figures.marks import Dots
from frontrace.figures.picture import Picture
from frontrace.preferences.scoring import Choice
from frontrace.workflows.comparing import Compared, difference_of
from frontrace.workflows.pictures import comparison_picture, middle_slice

_DOTS_A_SIDE = 40


def choice_picture(contents: Contents, choice: Choice) -> tuple[Picture, str]:
    """Return the difference of the runs stored with a choice, in its box, and a caption."""
    runs = choice.left_runs, choice.right_runs
    difference = difference_of(contents, *runs)
    compared = Compared(
        contents, choice.left, choice.right, choice.instance, *runs, difference, choice.box
    )
    cut = middle_slice(choice.box)
    picture = comparison_picture(compared, "difference", cut)
    caption = (
        f"{len(runs[0])} runs of {compared.names[0]} on the left, and {len(runs[1])} of "
        f"{compared.names[1]} on the right. The {choice.side} side was preferred."
    )
    if not cut.is_whole:
        held = (f"{a.name} = {at:,.6g}" for a, at in zip(contents.axes, cut.at, strict=True))
        caption += f" This is the slice at {', '.join(list(held)[2:])}."
    if choice.area:
        spans = zip(contents.axes, choice.area, strict=True)
        area = "; ".join(f"{axis.name} {low:,.7g} to {high:,.7g}" for axis, (low, high) in spans)
        caption += f" Only the marked area counts, outlined in green: {area}."
        (x0, x1), (y0, y1) = choice.area[:2]
        corners = np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)])
        outline = np.linspace(corners[:-1], corners[1:], _DOTS_A_SIDE).reshape(-1, 2)
        dots = (Dots("marked area", outline, "neutral"),)
        picture = replace(picture, panels=tuple(replace(p, dots=dots) for p in picture.panels))
    return picture, caption
