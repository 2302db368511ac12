import numpy as np
import pytest
from PySide6.QtGui import QColor

from frontrace.figures.boxes import BoxPlot
from frontrace.figures.chart import Curve
from frontrace_app.window.plots.curves import CurvePlot
from frontrace_app.window.plots.figure_view import FigureView
from frontrace_app.window.theme import colours


def shown(qtbot, plot):
    qtbot.addWidget(plot)
    plot.resize(400, 260)
    with qtbot.waitExposed(plot):
        plot.show()
    return plot


def painted(qtbot, plot, colour):
    """Return the rows and columns of the canvas that have `colour`."""
    qtbot.wait(10)
    image = getattr(plot, "canvas", plot).grab().toImage()
    pixels = np.array(image.constBits()).view(np.uint32).reshape(image.height(), -1)
    return np.nonzero(pixels == QColor(colour).rgb())


def test_boxes_take_their_place_and_hue(qtbot):
    plot = shown(qtbot, FigureView("Box plot"))
    samples = {"<b>x": [1, 2, 3], "high": [7, 8, 9, np.nan], "none": []}
    plot.set_figure(BoxPlot(samples, "HV", {"<b>x": "left", "high": "right"}))
    qtbot.waitUntil(lambda: plot.idle, timeout=60_000)
    left, right = (painted(qtbot, plot, colours().shades(side)[1]) for side in ("left", "right"))
    assert left[0].max() < right[0].min() and left[1].max() < right[1].min()
    assert plot.accessibleDescription() == "Median HV. <b>x: 2; high: 8"


def test_a_curve_holds_each_value_until_the_next_and_skips_gaps(qtbot):
    plot = shown(qtbot, CurvePlot())
    plot.set_curves([Curve("best", [0, 1, 2, 3, 4], [0, np.nan, 1, 2, 2])], "Runs", "Score")
    rows, columns = painted(qtbot, plot, colours().serial(0))
    x = 4 * (columns - columns.min()) / np.ptp(columns)
    y = 2 * (rows.max() - rows) / np.ptp(rows)
    heights = [np.unique(y[abs(x - at) < 0.3].round(1)).tolist() for at in (0.5, 1.5, 2.5, 3.5)]
    assert heights == [[0], [], [1], [2]]


@pytest.mark.parametrize("log_x", [False, True])
@pytest.mark.parametrize("points", [1, 100_000])
def test_any_number_of_points_shows_beside_an_empty_curve(qtbot, points, log_x):
    plot = shown(qtbot, CurvePlot())
    x = np.arange(points, dtype=float)
    plot.set_curves(
        [Curve("a", x, x, x - 1, x + np.inf), Curve("b", [], [])], "x", "y", log_x=log_x
    )
    assert len(painted(qtbot, plot, colours().serial(0))[0])
    assert plot.legend.isVisible()
    plot.set_curves([], "x", "y")
    assert not plot.canvas.isVisible()
