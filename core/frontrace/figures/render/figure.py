"""Any figure value as a matplotlib figure. Neither pyplot nor a display is needed."""

from matplotlib.figure import Figure

from frontrace.figures.boxes import BoxPlot
from frontrace.figures.chart import Chart
from frontrace.figures.palette import LIGHT, Palette
from frontrace.figures.picture import Picture
from frontrace.figures.plot import Plot
from frontrace.figures.render.charts import draw_boxes, draw_chart
from frontrace.figures.render.diagrams import draw_diagram
from frontrace.figures.render.paper import Size, encoded, styled
from frontrace.figures.render.pictures import draw_picture
from frontrace.figures.viewport import Viewport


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
