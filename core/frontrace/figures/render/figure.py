"""Any figure value as a matplotlib figure. Neither pyplot nor a display is needed."""

from matplotlib.figure import Figure

from frontrace.figures.boxes import BoxPlot
from frontrace.figures.chart import Chart
from frontrace.figures.diagrams import MeanRanks
from frontrace.figures.palette import LIGHT, Palette
from frontrace.figures.picture import Picture
from frontrace.figures.plot import Plot, Width
from frontrace.figures.render.charts import draw_boxes, draw_chart
from frontrace.figures.render.diagrams import draw_diagram
from frontrace.figures.render.paper import Size, encoded, styled
from frontrace.figures.render.pictures import draw_picture
from frontrace.figures.viewport import Viewport

_POINTS = {"one-column": 240.0, "two-column": 504.0}
_PAGE_HEIGHT = 640.0


def size_for(plot: Plot, width: Width) -> Size | None:
    """Return the size at which a figure is printed unscaled, so that its type stays readable."""
    if width is None:
        return None
    across, narrow = _POINTS[width], width == "one-column"
    match plot:
        case Picture():
            return across, 110.0 + 140 * len(plot.panels) if narrow else 290.0
        case Chart():
            return across, (170.0 if narrow else 260.0) + 11 * len(plot.curves)
        case BoxPlot():
            return across, min(22.0 * len(plot.samples) + 46, _PAGE_HEIGHT)
        case MeanRanks():
            return across, _PAGE_HEIGHT
        case _:
            return across, 250.0


def to_figure(
    plot: Plot,
    viewport: Viewport | None = None,
    *,
    palette: Palette = LIGHT,
    size: Size | None = None,
) -> Figure:
    """Draw a figure value, on axes in the data's own units.

    Parameters
    ----------
    viewport
        The part of a picture or chart to show. By default, everything.
    size
        The most width and height to take, in points.
    """
    with styled(palette):
        match plot:
            case Picture():
                return draw_picture(plot, viewport or plot.home(), palette, size)
            case Chart():
                return draw_chart(plot, viewport or plot.viewport(), palette, size)
            case BoxPlot():
                return draw_boxes(plot, palette, size)
            case _:
                return draw_diagram(plot, palette, size)


def to_png(
    plot: Plot,
    viewport: Viewport | None = None,
    *,
    palette: Palette = LIGHT,
    size: Size | None = None,
    dpi: float = 300,
) -> bytes:
    """Return what `to_figure` draws as a PNG file."""
    return encoded(to_figure(plot, viewport, palette=palette, size=size), "png", dpi)
