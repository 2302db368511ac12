"""Charts and box plots drawn with matplotlib. Lengths are in points."""

import numpy as np
from matplotlib.cbook import boxplot_stats
from matplotlib.figure import Figure

from frontrace.figures.boxes import BoxPlot
from frontrace.figures.chart import Chart
from frontrace.figures.palette import GREYS, Palette
from frontrace.figures.render.paper import Size, new_figure, set_span, shortened
from frontrace.figures.viewport import Span, Viewport

_GREY_LINES, _GREY_DOTS = ("-", "--", "-.", ":"), "o^sx"


def draw_chart(chart: Chart, viewport: Viewport, palette: Palette, size: Size | None) -> Figure:
    width, height = size or (396, 260 + 11 * len(chart.curves))
    figure = new_figure((width, height), palette)
    axes, handles = figure.subplots(), []
    for number, curve in enumerate(chart.curves):
        table, colour = curve.table(), palette.serial(chart.colour_of(number))
        x, y, *band = np.where(np.isfinite(table), table, table[1])
        style = number % len(_GREY_LINES) if palette is GREYS else 0
        if band:
            axes.fill_between(x, band[0], band[1], step="post", fc=colour, alpha=0.16)
        if chart.marks == "dots":
            handles += axes.plot(x, y, _GREY_DOTS[style], color=colour, ms=2)
        else:
            handles += axes.step(x, y, _GREY_LINES[style], where="post", color=colour, lw=1.2)
    set_span(axes.xaxis, viewport.x, 6)
    set_span(axes.yaxis, viewport.y, 7)
    axes.set_xlabel(shortened(chart.x_label, width - 60))
    axes.set_ylabel(shortened(chart.y_label, 216))
    names = [shortened(curve.name, width - 60) for curve in chart.curves]
    figure.legend(handles, names, loc="outside lower center")
    return figure


def draw_boxes(plot: BoxPlot, palette: Palette, size: Size | None) -> Figure:
    """Return horizontal boxes, the first on top. Whiskers are Tukey's (1977)."""
    samples = plot.finite()
    width, height = size or (396, min(22 * len(samples) + 46, 3000))
    figure = new_figure((width, min(height, 40 * len(samples) + 46)), palette)
    axes = figure.subplots()
    for row, (name, values) in enumerate(samples.items()):
        if not len(values):
            continue
        role = plot.roles.get(name, "neutral")
        line = {"color": palette.ink if palette is GREYS else palette.hue(role), "lw": 0.8}
        axes.bxp(
            boxplot_stats(values),
            [row],
            widths=0.55,
            orientation="horizontal",
            patch_artist=True,
            manage_ticks=False,
            boxprops={"fc": palette.shades(role)[1], "ec": line["color"], "lw": 0.8},
            whiskerprops=line,
            capprops=line,
            medianprops={"color": palette.ink, "lw": 1.4, "solid_capstyle": "butt"},
            flierprops={"markersize": 2.5, "mec": line["color"], "mew": 0.6},
        )
    axes.set_ylim(len(samples) - 0.3, -0.7)
    axes.set_yticks(range(len(samples)), [shortened(name, 0.4 * width) for name in samples])
    axes.tick_params(axis="y", length=0, labelcolor=palette.ink)
    set_span(axes.xaxis, Span.around(np.concatenate([*samples.values()])), max(2, int(width / 80)))
    axes.grid(axis="x")
    figure.supxlabel(shortened(plot.label, 0.95 * width), size="medium")
    return figure
