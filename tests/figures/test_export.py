import csv
import io
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.image import imread

from frontrace.errors import InputError
from frontrace.figures.boxes import BoxPlot
from frontrace.figures.builders import PLOTS, difference_picture
from frontrace.figures.chart import Chart, Curve
from frontrace.figures.diagrams import Bars
from frontrace.figures.palette import LIGHT
from frontrace.figures.render.export import save_figure
from frontrace.figures.render.figure import to_figure
from frontrace.preferences.comparison import eaf_difference
from pictures import NAMES, OBJECTIVES, picture_of


def texts(path):
    return [node.text for node in ElementTree.parse(path).iterfind(".//{*}text")]


def rows(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))


@pytest.mark.parametrize("kind", PLOTS)
def test_names_and_legend_stay_text_whatever_the_user_settings(kind, tmp_path):
    picture, *_ = picture_of(kind, (False, True), critical=0.5)
    with rc_context({"text.usetex": True}):
        save_figure(picture, tmp_path / "plot.SVG", log=(True, False))
    found = texts(tmp_path / "plot.SVG")
    assert all(any(name in text for text in found) for name in NAMES)
    assert {*picture.axis_labels(), *(key.label for key in picture.keys)} <= set(found)


def test_each_side_is_shaded_in_its_own_panel_and_direction(tmp_path):
    difference = eaf_difference([[[1, 2]], [[1, 2]]], [[[3, 9]], [[9, 1]]], (False, True))
    picture = difference_picture(difference, NAMES, OBJECTIVES, None)
    save_figure(picture, tmp_path / "plot.png", view=((0, 10), (0, 10)))
    image = np.rint(imread(tmp_path / "plot.png")[..., :3] * 255)

    def centre(colour):
        found = np.argwhere((image == list(bytes.fromhex(colour[1:]))).all(axis=-1))
        return np.median(found, axis=0) / image.shape[:2]

    blue, orange = centre(LIGHT.shades("left")[4]), centre(LIGHT.shades("right")[2])
    assert blue[1] < 0.5 < orange[1]
    assert orange[0] < blue[0]  # The right side wins where y is high.


def test_greys_have_no_colour(tmp_path):
    save_figure(picture_of("overlay", critical=0.5)[0], tmp_path / "plot.png", greys=True)
    image = imread(tmp_path / "plot.png")[..., :3]
    assert image.min() == 0 and not np.ptp(image, axis=-1).any()


def test_pdf_embeds_truetype_fonts_and_is_reproducible(tmp_path):
    for name in ("a.pdf", "b.pdf"):
        save_figure(picture_of("surfaces")[0], tmp_path / name)
    content = (tmp_path / "a.pdf").read_bytes()
    assert b"/FontFile2" in content and b"/Type3" not in content
    assert content == (tmp_path / "b.pdf").read_bytes()


def test_csv_holds_the_exact_regions_and_no_formula(tmp_path):
    picture, left, right = picture_of()
    save_figure(picture, tmp_path / "plot.csv")
    header, *body = rows(tmp_path / "plot.csv")
    assert header[3:5] == ["<i>cost", "'@time"]
    regions = [list(map(float, row[3:])) for row in body if row[1] == "region"]
    assert regions == eaf_difference(left, right).rectangles().tolist()


def test_csv_samples_other_shadings(tmp_path):
    picture, left, right = picture_of("attainment")
    save_figure(picture, tmp_path / "plot.csv")
    body = [row for row in rows(tmp_path / "plot.csv") if row[:2] == ["'" + NAMES[1], "sample"]]
    samples = np.array([[*row[3:5], row[7]] for row in body], float)
    assert (eaf_difference(left, right).right.counts(samples[:, :2]) / 3 == samples[:, 2]).all()


def test_box_plots(tmp_path):
    samples = {"=1+1": [-1.5, 2], "$a^$": [3, np.nan], "none": []}
    save_figure(BoxPlot(samples, "HV"), tmp_path / "boxes.svg")
    assert {*samples, "HV"} <= set(texts(tmp_path / "boxes.svg"))
    save_figure(BoxPlot(samples, "HV"), tmp_path / "boxes.csv")
    assert rows(tmp_path / "boxes.csv")[:3] == [["name", "HV"], ["'=1+1", "-1.5"], ["'=1+1", "2.0"]]


def test_figures_have_axes_in_the_units_of_the_data():
    picture, *_ = picture_of("surfaces")
    axes = to_figure(picture, picture.viewport(((20, 60), (5, 90)), (True, False))).axes[0]
    assert (axes.get_xlim(), axes.get_ylim(), axes.get_xscale()) == ((20, 60), (5, 90), "log")
    [line] = to_figure(Chart((Curve("a", [1, 2], [30, 40]),), "x", "y")).axes[0].lines
    assert line.get_xydata().tolist() == [[1, 30], [2, 40]]


def test_a_diagram_shows_in_a_notebook_and_saves_its_numbers(tmp_path):
    bars = Bars(["a", "b"], [0.75, 0.25], "share")
    assert to_figure(bars)._repr_png_().startswith(b"\x89PNG")
    save_figure(bars, tmp_path / "bars.csv")
    assert rows(tmp_path / "bars.csv") == [["name", "share"], ["a", "0.75"], ["b", "0.25"]]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("plot.jpg", {}, "plot.jpg.*.pdf"),
        ("missing/plot.csv", {}, "cannot be written"),
        ("plot.pdf", {"log": (True, False)}, "cost has values of zero or less"),
        ("plot.pdf", {"view": ((1, 1), (0, 1))}, "low first"),
    ],
)
def test_bad_requests_write_nothing(name, options, message, tmp_path):
    picture = difference_picture(eaf_difference([[[0, 1]]], [[[1, 0]]]), NAMES, OBJECTIVES, None)
    with pytest.raises(InputError, match=message):
        save_figure(picture, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
