"""The choices, each with the plot on which it was made."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from frontrace.editing import contradictions, describe_choice
from frontrace.figures import Dots, Picture, Viewport, to_png
from frontrace.preferences import Area, Choice, ShownPlot
from frontrace.quantities import readable
from frontrace.reports.document import Block, Heading, Image, Text
from frontrace.results import (
    Compared,
    Slice,
    comparison_picture,
    describe_instance,
    difference_of,
    middle_slice,
    model_name,
)
from frontrace.storage import Contents

_DOTS_A_SIDE = 40


def choices(contents: Contents) -> Iterator[Block]:
    scoring = contents.scoring
    if scoring.entries and model_name(contents) == "belief":
        yield Text(
            "The answers weigh many possible wishes against each other. A run is scored by its "
            "regret: how far it falls short of the best points found, for the likely wishes. A "
            "regret of 1 is about the range of those points."
        )
    elif scoring.entries:
        formula = "the published formula" if scoring.published else f"strength {scoring.strength:g}"
        yield Text(f"Runs are scored with {formula}.")
    if scoring.choices:
        yield Text(
            "Each plot shows the runs that the decision maker saw. A side is shaded where it does "
            "that well more often than the other."
        )
        yield from map(Text, contradictions(contents, scoring))
    for number, choice in enumerate(scoring.choices, 1):
        off = "" if choice.enabled else " (switched off)"
        yield Heading(f"Choice {number}: {describe_choice(contents, choice)}{off}")
        for picture, viewport, caption in choice_pictures(contents, choice):
            yield Image(to_png(picture, viewport), caption)
    if statement := scoring.statement:
        off = "" if statement.enabled else " (switched off)"
        yield Text(f"Stated preference: {describe_choice(contents, statement)}{off}.")


def choice_pictures(contents: Contents, choice: Choice) -> Iterator[tuple[Picture, Viewport, str]]:
    """Yield the whole difference of a choice's runs, then what was on screen if that was not it."""
    runs = choice.left_runs, choice.right_runs
    difference = difference_of(contents, *runs)
    compared = Compared(
        contents, choice.left, choice.right, choice.instance, *runs, difference, choice.box
    )
    shown = choice.sight or ShownPlot("difference", (0, 1), middle_slice(choice.box).at)
    cut = Slice(shown.axes, shown.at)

    def drawn(plot: str) -> Picture:
        picture = comparison_picture(compared, plot, cut, shown.critical)
        return _outlined(picture, choice.area, cut) if choice.area else picture

    whole = drawn("difference")
    yield whole, whole.home(shown.log), _caption(compared, choice, cut)
    if shown.zoom or shown.plot != "difference":
        seen = whole if shown.plot == "difference" else drawn(shown.plot)
        caption = "What was on screen at the moment of choosing."
        if shown.zoom and not choice.area:
            caption += " Zooming does not limit where a choice counts."
        yield seen, seen.viewport(shown.zoom, shown.log), caption


def _caption(compared: Compared, choice: Choice, cut: Slice) -> str:
    axes, (left, right) = compared.contents.axes, compared.names
    side = "Neither" if choice.side == "neither" else f"The {choice.side}"
    caption = (
        f"{len(choice.left_runs)} runs of {left} on the left, and {len(choice.right_runs)} of "
        f"{right} on the right. {side} side was preferred."
    )
    if where := describe_instance(compared.contents, choice.instance):
        caption += f" {where}"
    if held := [
        f"{a.name} = {readable(cut.at[k])}" for k, a in enumerate(axes) if k not in cut.axes
    ]:
        caption += f" This is the slice at {', '.join(held)}."
    if choice.area:
        spans = zip(axes, choice.area, strict=True)
        area = "; ".join(
            f"{axis.name} {readable(a, (b - a) / 10)} to {readable(b, (b - a) / 10)}"
            for axis, (a, b) in spans
        )
        caption += f" Only the marked area counts, outlined in green: {area}."
    return caption


def _outlined(picture: Picture, area: Area, cut: Slice) -> Picture:
    (x0, x1), (y0, y1) = (area[k] for k in cut.axes)
    corners = np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)])
    outline = np.linspace(corners[:-1], corners[1:], _DOTS_A_SIDE).reshape(-1, 2)
    dots = Dots("marked area", outline, "neutral")
    return replace(picture, panels=tuple(replace(p, dots=(*p.dots, dots)) for p in picture.panels))
