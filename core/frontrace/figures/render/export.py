"""Saving figures for publication, and the data behind them. No display is needed."""

from os import PathLike

from frontrace.figures.palette import GREYS, LIGHT
from frontrace.figures.picture import Picture
from frontrace.figures.plot import Plot, Width
from frontrace.figures.table import csv_bytes, picture_rows
from frontrace.figures.viewport import Log, View
from frontrace.outputs import format_of, write_file

FORMATS = {"pdf": "PDF figure", "svg": "SVG figure", "png": "PNG image", "csv": "CSV data"}


def save_figure(
    plot: Plot,
    path: str | PathLike[str],
    greys: bool = False,
    *,
    view: View | None = None,
    log: Log = (False, False),
    width: Width = None,
) -> None:
    """Save any figure value in the format that the path's suffix names, one of `FORMATS`.

    Parameters
    ----------
    greys
        Use print greys instead of colour.
    view, log
        The ranges of a picture to show (by default, everything), and which axes are logarithmic.
    """
    kind = figure_format(path)
    if isinstance(plot, Picture):
        viewport = plot.checked_viewport(view, log)
        rows = picture_rows(plot, viewport)
    else:
        viewport, rows = None, iter(plot.rows())
    if kind == "csv":
        write_file(path, csv_bytes(rows))
        return
    from frontrace.figures.render.figure import size_for, to_figure  # Importing matplotlib is slow.
    from frontrace.figures.render.paper import encoded

    palette, size = GREYS if greys else LIGHT, size_for(plot, width)
    write_file(path, encoded(to_figure(plot, viewport, palette=palette, size=size), kind))


def figure_format(path: str | PathLike[str]) -> str:
    """Return which of `FORMATS` a path asks for. Call it to refuse a bad path before long work."""
    return format_of(path, FORMATS, "figure format")
