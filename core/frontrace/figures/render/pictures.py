"""Attainment pictures drawn with matplotlib. Lengths are in points."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.patheffects import Normal, Stroke

from frontrace.figures.marks import DASHES, FEW_DOTS, Line
from frontrace.figures.palette import BINS, GREYS, Palette
from frontrace.figures.picture import Key, Panel, Picture, Scale, Shaded
from frontrace.figures.render.paper import SMALL, TEXT, Size, new_figure, set_span, shortened
from frontrace.figures.render.regions import outlines
from frontrace.figures.viewport import Viewport

_WIDTH = {1: 396.0, 2: 504.0}  # By the number of panels. 504 points fill a two-column page.
_HEIGHT = 290.0
_SHADING_DPI = 600
_VECTOR_DOTS = 30_000  # More points than this are embedded as an image.
_HATCH = "//////"  # Tells the right side from the left where both are grey in one panel.


def draw_picture(
    picture: Picture, viewport: Viewport, palette: Palette, size: Size | None
) -> Figure:
    count = len(picture.panels)
    width, height = size or (_WIDTH[count], _HEIGHT)
    figure = new_figure((width, height), palette)
    rows, columns = (count, 1) if height > width else (1, count)
    panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    across, up = (width - 100) / columns, (height - 70) / rows
    shape = round(up * _SHADING_DPI / 72), round(across * _SHADING_DPI / 72)
    x_label, y_label = picture.axis_labels(brief=up < 150)
    shadings = picture.shade(viewport, shape)
    for axes, panel, shaded in zip(panels, picture.panels, shadings, strict=True):
        if shaded is not None:
            _draw_shading(axes, panel, shaded, palette)
        _draw_marks(axes, panel, viewport, shape, palette)
        if picture.box:
            (x0, x1), (y0, y1) = viewport.fractions(picture.box)
            box = Rectangle((x0, y0), x1 - x0, y1 - y0, **_box_style(palette))
            halo = Stroke(linewidth=1, foreground=palette.paper)
            axes.add_artist(box).set(transform=axes.transAxes, path_effects=[halo, Normal()])
        colour = palette.ink if palette is GREYS else palette.hue(panel.role)
        title = shortened(panel.title, across / 1.3)
        axes.set_title(title, size=TEXT + 1, weight="bold", color=colour, pad=5)
    for axes in panels[-columns:]:
        axes.set_xlabel(shortened(x_label, across))
    set_span(panels[0].xaxis, viewport.x, max(3, int(across / 48)))
    set_span(panels[0].yaxis, viewport.y, 7)
    for axes in panels[::columns]:
        axes.set_ylabel(shortened(y_label, up))
    if picture.scale:
        _draw_scale(panels[-1], picture.scale, palette)
    if picture.keys:
        hatched = _hatched(picture.panels[0], palette)
        figure.legend(
            [_symbol(key, palette, hatched) for key in picture.keys],
            [shortened(key.label, 140) for key in picture.keys],
            loc="outside lower center",
            ncols=max(1, int(width / 165)),
        )
    return figure


def _dashes(line: Line) -> Any:
    return (0, DASHES[line]) if DASHES[line] else "solid"


def _box_style(palette: Palette) -> dict[str, Any]:
    return {"fill": False, "ec": palette.muted, "lw": 0.5, "ls": _dashes("dotted")}


def _draw_shading(axes: Axes, panel: Panel, shaded: Shaded, palette: Palette) -> None:
    shades = ListedColormap(
        [*palette.shades(panel.negative)[:0:-1], *palette.shades(panel.positive)]
    )
    # The raster is even on the page, whatever the axes' scales.
    grid: dict[str, Any] = {"origin": "lower", "extent": (0, 1, 0, 1), "transform": axes.transAxes}
    if (layers := outlines(shaded.bins)) is None:
        image = shades(shaded.bins + BINS - 1, bytes=True)
        axes.imshow(image, aspect="auto", interpolation="none", **grid)
    for level, path in (layers or {}).items():
        fill = PathPatch(path, fc=shades(level + BINS - 1), lw=0, transform=axes.transAxes)
        axes.add_artist(fill).set(zorder=0, snap=False, in_layout=False)
    if _hatched(panel, palette) and shaded.bins.min() < 0:
        hatching = axes.contourf(shaded.bins < 0, [0.5, 2], colors="none", hatches=[_HATCH], **grid)
        hatching.set(edgecolor=palette.paper, linewidth=0)
    for sign, role in panel.hues():
        if shaded.beyond is not None and np.ptp((shaded.beyond == sign).view(np.int8)):
            outline = axes.contour(
                shaded.beyond == sign, [0.5], colors=palette.outlines[role], linewidths=0.35, **grid
            )
            halo = Stroke(linewidth=0.9, foreground=palette.paper)
            outline.set(zorder=1, path_effects=[halo, Normal()] if palette is GREYS else [])


def _hatched(panel: Panel, palette: Palette) -> bool:
    return palette is GREYS and None not in (panel.positive, panel.negative)


def _draw_marks(
    axes: Axes, panel: Panel, viewport: Viewport, shape: tuple[int, int], palette: Palette
) -> None:
    rows, columns = shape
    held = [np.nonzero(dots.pixels(viewport, shape)) for dots in panel.dots]
    count = sum(len(up) for up, _ in held)
    for dots, (up, across) in zip(panel.dots, held, strict=True):
        axes.plot(
            viewport.x.centres(columns)[across],
            viewport.y.centres(rows)[up],
            "o",
            color=palette.hue(dots.role),
            alpha=0.7,
            markersize=1.6 if count > FEW_DOTS else 3,
            markeredgewidth=0,
            rasterized=count > _VECTOR_DOTS,
        )
    halo = Stroke(linewidth=1.3, foreground=palette.paper, alpha=0.9 if palette is GREYS else 0.7)
    for curve in panel.curves:
        x, y = (curve.path(viewport, shape) / (columns, rows)).T
        axes.plot(
            viewport.x.values(x),
            viewport.y.values(y),
            color=palette.hue(curve.role),
            linestyle=_dashes(curve.line),
            linewidth=0.6 if curve.role is None else 0.9,
            solid_joinstyle="miter",
            path_effects=[halo, Normal()] if panel.shading else [],
        )


def _draw_scale(beside: Axes, scale: Scale, palette: Palette) -> None:
    """Draw a colour bar for each role, and label the last."""
    for index, role in enumerate(scale.roles[:1] if palette is GREYS else scale.roles):
        strip = beside.inset_axes((1.04 + 0.035 * index, 0.15, 0.035, 0.7))
        shades = ScalarMappable(cmap=ListedColormap(palette.shades(role)))
        bar = beside.figure.colorbar(shades, cax=strip, ticks=[])
    bar.set_ticks([place for place, _ in scale.labels], labels=[text for _, text in scale.labels])
    bar.set_label(scale.caption, size=SMALL)


def _symbol(key: Key, palette: Palette, hatched: bool) -> Artist:
    match key.symbol:
        case "dot":
            return Line2D([], [], color=palette.hue(key.role), ls="", marker="o", markersize=4)
        case "patch":
            hatch = _HATCH if hatched and key.role == "right" else None
            shade = palette.shades(key.role)[3]
            return Rectangle((0, 0), 1, 1, fc=shade, ec=palette.paper, lw=0, hatch=hatch)
        case "outline":
            fill, edge = palette.shades("left")[1], palette.outlines["left"]
            return Rectangle((0, 0), 1, 1, fc=fill, ec=edge, lw=0.5)
        case "box":
            return Rectangle((0, 0), 1, 1, **_box_style(palette))
        case line:
            return Line2D([], [], color=palette.hue(key.role), lw=0.7, ls=_dashes(line))
