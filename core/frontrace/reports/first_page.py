"""A report's first page: the verdict and the decision, for a reader who was not there."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from frontrace.arrays import Floats
from frontrace.figures import Dots, Key, Picture, to_png
from frontrace.reports.document import DPI, Block, Cards, Code, Heading, Image, Lead, Text, headed
from frontrace.results import (
    Verdict,
    as_of,
    decision_sentence,
    episode_in_force,
    kept_solutions,
    kept_table,
    learned,
    tuning_result,
)
from frontrace.storage import Contents
from frontrace.table import Table

_PICTURE, _STRIP = (480.0, 280.0), (480.0, 185.0)
_MOST_PLANS, _MOST_ROWS = 5, 12


def first_page(contents: Contents, verdict: Verdict) -> Iterator[Block]:
    yield Lead(verdict.headline, strong=True)
    for duel in verdict.duels[:1]:
        claims = {"Gain": duel.gain, "Price": duel.price}
        yield Cards(tuple((f"{name}: {each.gist}", each.text) for name, each in claims.items()))
    yield from map(Text, [*verdict.warnings, *verdict.asides])
    if decision := decision_sentence(contents):
        yield Lead(decision)
    if spread := verdict.spread:
        yield Image(to_png(spread.figure, size=_STRIP, dpi=DPI), spread.text)
    yield from _figure(contents, verdict)
    if verdict.grounds:
        yield Text(verdict.grounds)
    if contents.elites:
        best = tuning_result(as_of(contents, episode_in_force(contents))).elites[0]
        yield Heading(f"To use {best.name}")
        yield Code(best.arguments)
    elif verdict.standing:
        yield headed(verdict.standing.head(_MOST_ROWS))


def _figure(contents: Contents, verdict: Verdict) -> Iterator[Block]:
    size = _STRIP if verdict.spread else _PICTURE
    kept = kept_solutions(contents)
    homes = [contents.find_instance(plan.instance) for plan in kept if plan.decided]
    for instance in (*(k for k in homes if k in verdict.instances), *verdict.instances):
        if picture := verdict.draw(instance):
            caption = "Half of a configuration's runs do at least as well as its line."
            if picture.panels[0].shading:
                caption += f" The shading is from the answers given. {learned(contents, instance)}"
            plans = [p.objectives for p in kept if p.instance == contents.instances[instance]]
            if plans and picture.objectives == contents.header.objectives:
                picture = _with_plans(picture, np.array(plans))
            yield Image(to_png(picture, size=size, dpi=DPI), caption)
            return
    if verdict.boxes:
        yield Image(to_png(verdict.boxes, size=size, dpi=DPI), "Every run, failures included.")


def _with_plans(picture: Picture, plans: Floats) -> Picture:
    [panel], both = picture.panels, np.vstack([np.transpose(picture.extent), plans])
    (left, bottom), (right, top) = both.min(axis=0).tolist(), both.max(axis=0).tolist()
    return replace(
        picture,
        extent=((left, right), (bottom, top)),
        panels=(replace(panel, dots=(*panel.dots, Dots("kept plans", plans, None))),),
        keys=(*picture.keys, Key("Kept plans", "dot")),
    )


def kept_plans(contents: Contents) -> Iterator[Block]:
    if not (kept := kept_table(contents)):
        return
    for start in range(1, len(kept.header), _MOST_PLANS):
        columns = slice(start, start + _MOST_PLANS)
        rows = [(row[0], *row[columns]) for row in kept.rows[:_MOST_ROWS]]
        yield Table(("", *kept.header[columns]), rows)
    if len(kept) > _MOST_ROWS:
        yield Text(f"{len(kept) - _MOST_ROWS:,} more variables are in the table of solutions.")
