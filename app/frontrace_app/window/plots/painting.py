"""The inside of a picture's panels, painted pixel for pixel. Any thread may call these."""

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from frontrace.arrays import Flags, Floats
from frontrace.figures import (
    BINS,
    DASHES,
    FEW_DOTS,
    Line,
    Palette,
    Panel,
    Picture,
    Shaded,
    Shape,
    Staircase,
    View,
    Viewport,
)

_OUTLINE = BINS  # The colour index after those of the bins.


def panel_images(
    picture: Picture, viewport: Viewport, shape: Shape, palette: Palette, ratio: float, small: bool
) -> list[QImage]:
    """Return an image of each panel, of `shape` device pixels at a device pixel `ratio`.

    In `small` images, the curves are faint and nothing is outlined, so that the shading shows.
    """
    images = []
    weight = max(1, round(ratio))
    for panel, shaded in zip(picture.panels, picture.shade(viewport, shape), strict=True):
        image = _background(panel, shaded, shape, palette, 0 if small else weight)
        with QPainter(image) as painter:
            if picture.box:
                box = rectangle(viewport, picture.box, QRectF(image.rect())).toRect()
                under = pen(translucent(palette.paper, 0.7), weight)
                for stroke in (under, pen(palette.muted, weight, "dotted")):
                    painter.setPen(stroke)
                    painter.drawRect(box)
            held = [dots.pixels(viewport, shape)[::-1] for dots in panel.dots]
            many = small or sum(map(np.count_nonzero, held)) > FEW_DOTS
            for dots, pixels in zip(panel.dots, held, strict=True):
                colour = translucent(palette.hue(dots.role), 0.7)
                (_draw_squares if many else _draw_discs)(painter, pixels, colour, ratio)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(0.35 if small else 1)
            for curve in panel.curves:
                _draw_curve(painter, curve, viewport, shape, palette, ratio)
        image.setDevicePixelRatio(ratio)
        images.append(image)
    return images


def pen(colour: str | QColor, width: float = 1, line: Line = "solid") -> QPen:
    """Return a pen with one of the figures' dash patterns."""
    made = QPen(QColor(colour), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.MiterJoin)
    if DASHES[line]:
        made.setDashPattern(DASHES[line])
    return made


def polyline(vertices: Floats) -> QPolygonF:
    """Return (k, 2) vertices in the form that Qt draws."""
    line: QPolygonF = pg.functions.create_qpolygonf(len(vertices))
    if len(vertices):  # An empty one has no memory to write to.
        pg.functions.ndarray_from_qpolygonf(line)[:] = vertices
    return line


def translucent(colour: str, opacity: float) -> QColor:
    """Return `colour` with an opacity between 0 and 1."""
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


def rectangle(viewport: Viewport, area: View, frame: QRectF) -> QRectF:
    """Return where an area lies when `viewport` fills `frame`."""
    (left, right), (bottom, top) = viewport.fractions(area)
    return QRectF(position(left, top, frame), position(right, bottom, frame))


def position(across: float, up: float, frame: QRectF) -> QPointF:
    """Return the point at fractions of `frame`, counted from its lower left."""
    return QPointF(frame.left() + across * frame.width(), frame.bottom() - up * frame.height())


def _background(
    panel: Panel, shaded: Shaded | None, shape: Shape, palette: Palette, weight: int
) -> QImage:
    indices = np.zeros(shape, np.int8) if shaded is None else shaded.bins[::-1].copy()
    colours = [QColor(palette.paper).rgb()] * 256  # Negative indices count from the end.
    for sign, role in panel.hues():
        for index, colour in enumerate((*palette.shades(role), palette.outlines[role])):
            colours[sign * index] = QColor(colour).rgb()
        if shaded is not None and shaded.beyond is not None:
            inside = shaded.beyond[::-1] == sign
            indices[_grown(inside, weight) ^ inside] = sign * _OUTLINE
    return _image(indices, colours, QImage.Format.Format_RGB32)


def _image(indices: NDArray[np.int8], colours: list[int], kind: QImage.Format) -> QImage:
    rows, columns = indices.shape
    indexed = QImage(indices.data, columns, rows, columns, QImage.Format.Format_Indexed8)
    indexed.setColorTable(colours)
    return indexed.convertToFormat(kind)


def _grown(mask: Flags, pixels: int) -> Flags:
    grown = mask.copy()
    for _ in range(pixels):
        grown[1:] |= grown[:-1]
        grown[:-1] |= grown[1:]
        grown[:, 1:] |= grown[:, :-1]
        grown[:, :-1] |= grown[:, 1:]
    return grown


def _draw_squares(painter: QPainter, held: Flags, colour: QColor, ratio: float) -> None:
    squares = _grown(held, round(ratio)).view(np.int8)
    kind = QImage.Format.Format_ARGB32_Premultiplied
    painter.drawImage(0, 0, _image(squares, [0, colour.rgba()], kind))


def _draw_discs(painter: QPainter, held: Flags, colour: QColor, ratio: float) -> None:
    size = 2 * round(2 * ratio) + 1
    disc = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    disc.fill(0)
    with QPainter(disc) as stamp:
        stamp.setRenderHint(QPainter.RenderHint.Antialiasing)
        stamp.setPen(Qt.PenStyle.NoPen)
        stamp.setBrush(colour)
        stamp.drawEllipse(disc.rect())
    for top, left in (np.argwhere(held) - size // 2).tolist():
        painter.drawImage(left, top, disc)


def _draw_curve(
    painter: QPainter,
    curve: Staircase,
    viewport: Viewport,
    shape: Shape,
    palette: Palette,
    ratio: float,
) -> None:
    line = polyline(curve.path(viewport, shape) * (1, -1) + (0.5, shape[0] - 0.5))
    # Qt strokes hairlines many times faster than wide lines, so a wide staircase is drawn as
    # hairlines shifted along the diagonal that crosses both its treads and its risers.
    diagonal = QPointF(1, -1 if curve.maximise[0] == curve.maximise[1] else 1)
    width = max(1, round(ratio * (1 if curve.role is None else 1.5)))
    shifts = range(-(width // 2), width - width // 2)
    halo, ink = pen(translucent(palette.paper, 0.7), 0), pen(palette.hue(curve.role), 0)
    ink.setDashPattern([dash * width for dash in DASHES[curve.line]])
    strokes = [(halo, shifts[0] - 1), (halo, shifts[-1] + 1)] + [(ink, n) for n in shifts]
    for stroke, shift in strokes:
        painter.setPen(stroke)
        painter.drawPolyline(line.translated(diagonal * shift))
