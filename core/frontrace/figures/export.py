"""Saving figures for publication, and the data behind them. No display is needed."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from frontrace.errors import InputError
from frontrace.figures.palette import GREYS, LIGHT, Role
from frontrace.figures.picture import Picture
from frontrace.figures.table import Row, csv_bytes, picture_rows
from frontrace.figures.viewport import Log, View
from frontrace.outputs import check_output, write_file

FORMATS = {"pdf": "PDF figure", "svg": "SVG figure", "png": "PNG image", "csv": "CSV data"}


def save_figure(
    picture: Picture,
    path: str | PathLike[str],
    *,
    view: View | None = None,
    log: Log = (False, False),
    greys: bool = False,
) -> None:
    """Save a picture in the format that the path's suffix names, one of `FORMATS`.

    Parameters
    ----------
    view
        The ranges to show, in the user's units. By default, everything.
    log
        Which axes are logarithmic.
    greys
        Use print greys instead of colour.
    """
    kind = figure_format(path)
    for objective, wanted, possible in zip(
        picture.objectives, log, picture.log_possible, strict=True
    ):
        if wanted and not possible:
            raise InputError(f"{objective.name} has values of zero or less. Use a linear axis.")
    if view is not None and not all(0 < high - low < np.inf for low, high in view):
        raise InputError(f"Cannot draw the ranges {view}. Give finite limits, low first.")
    viewport = picture.viewport(view, log)
    if kind == "csv":
        write_file(path, csv_bytes(picture_rows(picture, viewport)))
        return
    from frontrace.figures.drawing import draw_picture  # Importing matplotlib is slow.

    write_file(path, draw_picture(picture, viewport, GREYS if greys else LIGHT, kind))


def save_box_plot(
    samples: Mapping[str, ArrayLike],
    label: str,
    path: str | PathLike[str],
    greys: bool = False,
    roles: Mapping[str, Role] | None = None,
) -> None:
    """Save a box for each named sample of the quantity `label`, in the hue of its role if any."""
    kind = figure_format(path)
    if not samples:
        raise InputError("There is nothing to plot. Select at least one configuration.")
    if kind == "csv":
        rows: list[Row] = [("name", label)]
        rows += [(name, v) for name, values in samples.items() for v in np.ravel(values).tolist()]
        write_file(path, csv_bytes(rows))
        return
    from frontrace.figures.drawing import draw_boxes

    write_file(path, draw_boxes(samples, label, roles or {}, GREYS if greys else LIGHT, kind))


def figure_format(path: str | PathLike[str]) -> str:
    """Return which of `FORMATS` a path asks for. Call it to refuse a bad path before long work."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        endings = ", ".join(f".{name}" for name in FORMATS)
        raise InputError.at(path, None, f"unknown figure format. End the name in one of {endings}.")
    check_output(path)
    return kind
