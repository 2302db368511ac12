"""Diagrams drawn with matplotlib. Lengths are in points."""

from collections.abc import Sequence
from functools import singledispatch

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from frontrace.arrays import Floats
from frontrace.figures.diagrams import (
    Bars,
    Diagram,
    Dimension,
    Drift,
    Leads,
    MeanRanks,
    Parallel,
    Timeline,
    Trend,
    Waterfall,
)
from frontrace.figures.palette import Palette
from frontrace.figures.render.paper import SMALL, Size, folded, new_figure, shortened

_INACTIVE = -0.16
_ROW = 24.0
_VECTOR_DOTS = 1000


def draw_diagram(diagram: Diagram, palette: Palette, size: Size | None) -> Figure:
    width, height = size or (504, 250)
    if isinstance(diagram, Bars | Waterfall):
        height = min(height, _ROW * len(diagram.names) + 44)
    elif isinstance(diagram, MeanRanks):
        height = min(size[1] if size else 640, 17 * len(diagram.names) + 74)
    figure = new_figure((width, height), palette)
    _draw(diagram, figure, palette)
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    return figure


@singledispatch
def _draw(diagram: Diagram, figure: Figure, palette: Palette) -> None:
    raise NotImplementedError


@_draw.register
def _bars(bars: Bars, figure: Figure, palette: Palette) -> None:
    axes = _rows(figure, bars.names, bars.label, palette)
    errors = np.abs(np.transpose(bars.errors) - bars.shares) if bars.errors else None
    whiskers = {"ecolor": palette.ink, "elinewidth": 0.7, "capsize": 2, "capthick": 0.7}
    places, hue = range(len(bars.names)), palette.hue("neutral")
    drawn = axes.barh(places, bars.shares, 0.6, color=hue, xerr=errors, error_kw=whiskers)
    axes.bar_label(drawn, [f"{share:.1%}" for share in bars.shares], padding=3)
    longest = max(*bars.shares, *(high for _, high in bars.errors), 0.05)
    axes.set_xlim(0, (1 + 65 / _width(figure)) * longest)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))


@_draw.register
def _mean_ranks(plot: MeanRanks, figure: Figure, palette: Palette) -> None:
    """Draw Demšar's diagram with a row for each name, which leaves long names room."""
    order, count = np.argsort(plot.ranks, kind="stable"), len(plot.ranks)
    ranks, cliques = np.array(plot.ranks)[order], plot.cliques()
    axes = _rows(figure, [plot.names[k] for k in order], "", palette)
    doubt = "\nFriedman's test finds no difference" * (not plot.differ)
    axes.set_xlabel(shortened(plot.label, 0.75 * _width(figure)) + doubt)
    step = min(0.3, 1.5 / max(1, len(cliques)))
    levels = -0.6 - step * np.arange(len(cliques))
    top, rows = -1.1 - step * len(cliques), np.arange(count)
    axes.vlines(ranks, top + 0.6, rows, color=palette.muted, linewidth=0.6)
    axes.plot(ranks, rows, "o", color=palette.hue("left"), markersize=4)
    for row, rank in enumerate(ranks.tolist()):
        where = {"xytext": (-5, 0), "textcoords": "offset points", "ha": "right", "va": "center"}
        paper = {"fc": palette.paper, "lw": 0, "pad": 0.5}
        axes.annotate(f"{rank:.2f}", (rank, row), size=SMALL, bbox=paper, **where)  # type: ignore[arg-type]
    for level, clique in zip(levels, cliques, strict=True):
        axes.plot(
            clique, [level] * 2, color=palette.ink, linewidth=2.2, solid_capstyle="projecting"
        )
    axes.plot([1, 1 + plot.critical], [top] * 2, "|-", color=palette.ink, linewidth=0.8)
    said = f"Critical difference {plot.critical:.2f}"
    axes.annotate(said, (1, top), xytext=(0, 5), textcoords="offset points", size=SMALL)
    last = max(count, 1 + plot.critical)
    margin = 45 * (last - 1) / _width(figure)
    axes.set(xlim=(1 - margin, last + margin / 4), ylim=(count - 0.4, top - 1))
    axes.set_xticks(range(1, count + 1, 1 + count // 13))
    axes.grid(False)
    axes.spines["left"].set_visible(False)


@_draw.register
def _leads(plot: Leads, figure: Figure, palette: Palette) -> None:
    axes, leads, room = figure.subplots(), np.array(plot.leads), _width(figure) / len(plot.leads)
    places = np.arange(len(leads))
    hues = palette.hue("right"), palette.hue("left")
    if room > 2:
        axes.bar(places, leads, 0.7, color=np.where(leads > 0, *hues).tolist())
    else:
        for part, hue in zip((leads.clip(min=0), leads.clip(max=0)), hues, strict=True):
            axes.fill_between(places, part, step="mid", color=hue, linewidth=0)
    axes.axhline(0, color=palette.muted, linewidth=0.6)
    if room > 8:
        names = [shortened(name, 70) for name in plot.names]
        axes.set_xticks(places, names, rotation=50, ha="right", rotation_mode="anchor")
    else:
        axes.set(xticks=[], xlabel=f"{len(leads):,} instances, the largest lead first")
    axes.set_xlim(-0.7, len(leads) - 0.3)
    axes.set_ylabel(folded(plot.label, 50 * figure.get_figheight()))
    axes.grid(axis="y")
    keys = [Patch(color=hue) for hue in hues]
    labels = [shortened(side, 0.45 * _width(figure)) for side in plot.sides]
    figure.legend(keys, labels, loc="outside upper right", ncols=2, borderpad=0)


@_draw.register
def _waterfall(fall: Waterfall, figure: Figure, palette: Palette) -> None:
    axes = _rows(figure, fall.names, fall.label, palette)
    values, rows = np.array(fall.values), np.arange(len(fall.values))
    changes = np.diff(values)
    gains = changes if fall.maximise else -changes
    for wanted, name, colour in (
        (gains > 0, "Gain", palette.shades("neutral")[3]),
        (gains < 0, "Loss", palette.shades("right")[2]),
    ):
        if wanted.any():
            starts = values[:-1][wanted]
            axes.barh(rows[1:][wanted], changes[wanted], 0.55, starts, color=colour, label=name)
    axes.vlines(values[:-1], rows[:-1], rows[1:], palette.muted, linewidth=0.6)
    axes.plot(values, rows, "o", color=palette.ink, ms=3.5, label="After the step")
    axes.use_sticky_edges = False
    axes.xaxis.set_major_locator(MaxNLocator(5))
    figure.legend(loc="outside upper right", ncols=3, borderpad=0)


@_draw.register
def _parallel(plot: Parallel, figure: Figure, palette: Palette) -> None:
    axes, count = figure.subplots(), len(plot.dimensions) + 1
    heights = np.column_stack([np.nan_to_num(plot.units, nan=_INACTIVE), 1 - plot.ranks])
    lines = np.stack(np.broadcast_arrays(np.arange(count), heights), axis=-1)
    shades = [palette.hue("neutral"), palette.shades("neutral")[2], *[palette.frame] * 5]
    colours = LinearSegmentedColormap.from_list("", shades)(plot.ranks)
    colours[:, 3] = 0.85 - 0.5 * np.sqrt(plot.ranks)
    axes.add_collection(LineCollection(list(lines[::-1]), colors=colours[::-1], linewidths=0.6))
    if plot.winner is not None:
        axes.plot(heights[plot.winner], "o-", color=palette.hue("right"), ms=3, label="Winner")
        figure.legend(loc="outside lower right", borderpad=0)
    dimensions = [*plot.dimensions, Dimension("rank", {0.0: "worst", 1.0: "best"})]
    room = 0.97 * _width(figure) / count
    backing = {"fc": palette.paper, "ec": "none", "alpha": 0.85, "pad": 1}
    for x, dimension in enumerate(dimensions):
        axes.vlines(x, 0, 1, palette.ink, linewidth=0.7, zorder=1.9)
        for y, text in _ticks(dimension, heights[:, x], room).items():
            axes.annotate(
                text, (x, y), (-4, 0), textcoords="offset points", ha="right", va="center", size=7
            ).set_bbox(backing)
    axes.set_xticks(range(count), [folded(each.name, room) for each in dimensions])
    axes.tick_params(length=0, labelcolor=palette.ink, labeltop=True, labelbottom=False)
    axes.set(xlim=(-0.1 * min(count, 6), count - 0.85), ylim=(min(0, heights.min()) - 0.04, 1.04))
    axes.set_yticks([])
    axes.spines[:].set_visible(False)


@_draw.register
def _drift(drift: Drift, figure: Figure, palette: Palette) -> None:
    count = len(drift.dimensions)
    rows = 1 + (count > 3)
    columns = -(-count // rows)
    room = _width(figure) / columns
    many = len(drift.times) > _VECTOR_DOTS
    for k, dimension in enumerate(drift.dimensions):
        axes = figure.add_subplot(rows, columns, k + 1)
        x, y = drift.times, np.nan_to_num(drift.units[:, k], nan=_INACTIVE)
        (dots,) = axes.plot(x, y, "o", mew=0, color=palette.muted, label="Tried", rasterized=many)
        dots.set(markersize=1.5 if many else 2.5, alpha=0.4 if many else 0.5)
        elites = x[drift.elite], y[drift.elite]
        axes.plot(*elites, "o", ms=4, mew=0, color=palette.hue("neutral"), label="Became an elite")
        if (row := drift.winner) is not None:
            axes.plot(x[row], y[row], "D", ms=4.5, color=palette.hue("right"), label="Winner")
        ticks = _ticks(dimension, y, 0.42 * room)
        axes.set_yticks(list(ticks), list(ticks.values()))
        axes.set_ylim(min(0, y.min()) - 0.06, 1.06)
        axes.set_title(folded(dimension.name, 0.6 * room), size=8, weight="bold", pad=3)
        axes.xaxis.set_major_locator(MaxNLocator(max(2, int(room / 55)), integer=True))
        axes.tick_params(length=2, labelsize=7)
        if k + columns >= count:
            axes.set_xlabel("Runs spent")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)


@_draw.register
def _trend(trend: Trend, figure: Figure, palette: Palette) -> None:
    axes = figure.subplots()
    axes.plot(trend.x, trend.y, "o-", color=palette.hue("neutral"), ms=4, clip_on=False)
    axes.set(xlabel=trend.x_label, ylabel=trend.y_label, ylim=(0, 1.1 * max(*trend.y, 0.1)))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.grid(axis="y")


@_draw.register
def _timeline(timeline: Timeline, figure: Figure, palette: Palette) -> None:
    axes = _rows(figure, [lane.name for lane in timeline.lanes], timeline.label, palette)
    hues = {kind: palette.serial(k) for k, kind in enumerate(timeline.kinds)}
    keys = {}
    for row, lane in enumerate(timeline.lanes):
        for period in lane.periods:
            share, hue = period.end - period.start, hues[period.kind]
            bar = axes.barh(row, 100 * share, 0.8, 100 * period.start, fc=(hue, 0.3), ec=hue)
            text = shortened(period.text, 0.8 * share * _width(figure))
            axes.bar_label(bar, [text], label_type="center")
        level = np.array(row + 0.4)
        for kind, shares in lane.shares.items():
            edges, top = np.linspace(0, 100, len(shares) + 1), level - 0.8 * shares
            keys[kind] = axes.stairs(top, edges, baseline=level, fill=True, color=hues[kind])
            level = top
    axes.set_xlim(0, 100)
    axes.grid(False)
    if keys:
        figure.legend(keys.values(), keys, loc="outside right center")


def _rows(figure: Figure, names: Sequence[str], label: str, palette: Palette) -> Axes:
    axes = figure.subplots()
    axes.set_yticks(range(len(names)), [shortened(name, 0.4 * _width(figure)) for name in names])
    axes.set(ylim=(len(names) - 0.4, -0.6), xlabel=shortened(label, 0.55 * _width(figure)))
    axes.tick_params(axis="y", length=0, labelcolor=palette.ink)
    axes.grid(axis="x")
    return axes


def _ticks(dimension: Dimension, heights: Floats, room: float) -> dict[float, str]:
    ticks = {place: shortened(text, room) for place, text in dimension.ticks.items()}
    return ticks | (
        {_INACTIVE: "inactive" if room > 33 else "off"} if (heights == _INACTIVE).any() else {}
    )


def _width(figure: Figure) -> float:
    return 72 * figure.get_figwidth()
