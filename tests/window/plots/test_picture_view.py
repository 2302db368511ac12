from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QWheelEvent
from PySide6.QtWidgets import QApplication

from frontrace.figures.builders import PLOTS
from frontrace.figures.palette import DARK, LIGHT
from frontrace_app.window.plots import picture_view
from frontrace_app.window.plots.painting import panel_images
from frontrace_app.window.plots.panel import PanelItem
from frontrace_app.window.plots.picture_view import PictureView, thumbnail
from frontrace_app.window.theme import apply_theme, colours
from pictures import fifteenths, picture_of

Key, Button = Qt.Key, Qt.MouseButton


@pytest.fixture
def view(qtbot, qapp):
    apply_theme(qapp, "light")
    view = PictureView()
    qtbot.addWidget(view)
    view.resize(900, 520)
    view.set_picture(picture_of()[0])
    with qtbot.waitExposed(view):
        view.show()
    qtbot.wait(10)
    yield view
    apply_theme(qapp, "light")


def frames(view):
    items = [i for i in view.canvas.scene().items() if isinstance(i, PanelItem) and i.isVisible()]
    return sorted((item.geometry() for item in items), key=lambda frame: frame.left())


def at(view, across, up, panel=0):
    frame = frames(view)[panel]
    x, y = frame.left() + across * frame.width(), frame.bottom() - up * frame.height()
    return QPointF(x, y).toPoint()


def drag(qtbot, view, start, end, button=Button.LeftButton):
    target = view.canvas.viewport()
    qtbot.mousePress(target, button, pos=start)
    for point in ((start + end) / 2, end):
        qtbot.wait(15)  # pyqtgraph drops moves that come faster than 100 a second.
        qtbot.mouseMove(target, point)
    qtbot.mouseRelease(target, button, pos=end)


def turn(view, point, notches):
    target = view.canvas.viewport()
    plain = Button.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    angle = QPoint(0, 120 * notches)
    event = QWheelEvent(point, target.mapToGlobal(point), QPoint(), angle, *plain)
    QApplication.sendEvent(target, event)


def of_home(view, area):
    return pytest.approx(np.ravel(view.picture().home(view.log()).fractions(area)), abs=0.01)


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits()).view(np.uint32).reshape(image.height(), -1)


def rgb(shades):
    return np.array([QColor(shade).rgb() for shade in shades])


@pytest.mark.parametrize("log", [False, True])
def test_dragging_a_box_zooms_and_one_click_resets(qtbot, view, log):
    view.set_log(log, log)
    home = view.view()
    assert not view.reset_button.isVisible()
    drag(qtbot, view, at(view, 0.2, 0.7, 1), at(view, 0.6, 0.1, 1))
    assert of_home(view, view.view()) == [0.2, 0.6, 0.1, 0.7]
    qtbot.mouseClick(view.reset_button, Button.LeftButton)
    assert view.view() == home


def test_right_drag_pans_and_double_click_resets(qtbot, view):
    home = view.view()
    drag(qtbot, view, at(view, 0.5, 0.5), at(view, 0.55, 0.42), Button.RightButton)
    assert of_home(view, view.view()) == [-0.05, 0.95, 0.08, 1.08]
    qtbot.mouseDClick(view.canvas.viewport(), Button.LeftButton, pos=at(view, 0.5, 0.5))
    qtbot.mouseRelease(view.canvas.viewport(), Button.LeftButton, pos=at(view, 0.5, 0.5))
    assert view.view() == home


def test_marking_reports_the_area_and_leaves_the_view(qtbot, view):
    home = view.view()
    view.set_marking(True)
    with qtbot.waitSignal(view.area_marked) as marked:
        drag(qtbot, view, at(view, 0.6, 0.2), at(view, 0.3, 0.9))
    assert of_home(view, marked.args[0]) == [0.3, 0.6, 0.2, 0.9]
    assert view.view() == home


def test_the_crosshair_survives_crossing_between_panels(qtbot, view):
    seen = []
    view.hovered.connect(seen.append)
    for point in (at(view, 0.5, 0.5), at(view, 0.25, 0.75, 1)):
        qtbot.wait(15)
        qtbot.mouseMove(view.canvas.viewport(), point)
    x, y = seen[-1]
    assert of_home(view, ((x, x), (y, y))) == [0.25, 0.25, 0.75, 0.75]
    qtbot.wait(15)
    qtbot.mouseMove(view.canvas.viewport(), QPoint(2, 2))
    assert seen[-1] is None


def test_the_keyboard_alone_marks_zooms_pans_and_resets(qtbot, view):
    home = view.view()
    view.set_marking(True)
    with qtbot.waitSignal(view.area_marked) as marked:
        for key in [Key.Key_Space, *[Key.Key_Left] * 4, *[Key.Key_Up] * 8, Key.Key_Space]:
            qtbot.keyClick(view, key)
    assert of_home(view, marked.args[0]) == [0.4, 0.5, 0.5, 0.7]
    qtbot.keyClick(view, Key.Key_Plus)
    assert of_home(view, view.view()) == [0.144, 0.784, 0.252, 0.892]
    qtbot.keyClick(view, Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert of_home(view, view.view()) == [0.208, 0.848, 0.252, 0.892]
    qtbot.keyClick(view, Key.Key_Home)
    assert view.view() == home


@pytest.mark.parametrize("notches", [5, -5])
def test_endless_zooming_costs_one_redraw(qtbot, view, notches, monkeypatch):
    drawn = []

    def counted(*arguments):
        drawn.append(arguments)
        return panel_images(*arguments)

    monkeypatch.setattr(picture_view, "panel_images", counted)
    for _ in range(100):
        turn(view, at(view, 0.4, 0.5), notches)
    qtbot.wait(30)
    assert [viewport.view for _, viewport, *_ in drawn] == [view.view()]


@pytest.mark.parametrize(("scheme", "palette"), [("light", LIGHT), ("dark", DARK)])
def test_every_pixel_on_screen_has_its_exact_shade(qtbot, qapp, view, scheme, palette):
    picture, left, right = picture_of(maximise=(True, False))
    panels = tuple(replace(panel, curves=()) for panel in picture.panels)
    view.set_picture(replace(picture, panels=panels, box=None))
    view.set_log(False, True)
    turn(view, at(view, 0.5, 0.7), 3)
    view.reset_button.hide()
    apply_theme(qapp, scheme)
    qtbot.wait(10)
    assert colours() is palette
    screen = pixels(view.canvas.grab().toImage())
    for frame, side, sign in zip(frames(view), ("left", "right"), (1, -1), strict=True):
        corner, size = frame.topLeft().toPoint(), frame.size().toSize()
        shape = size.height(), size.width()
        viewport = picture.viewport(view.view(), view.log())
        lead = sign * fifteenths(left, right, (True, False), viewport, shape)[::-1]
        expected = rgb(palette.shades(side))[np.clip(lead // 3, 0, 4)]
        shown = screen[corner.y() :, corner.x() :][: shape[0], : shape[1]]
        assert len(np.unique(expected)) > 2
        assert (shown == expected)[1:-1, 1:-1].all()


def test_every_kind_fills_the_width_and_a_zoom_can_be_kept(qtbot, view):
    turn(view, at(view, 0.5, 0.5), 2)
    zoomed = view.view()
    for kind in PLOTS:
        picture = picture_of(kind, critical=0.5)[0]
        view.set_picture(picture, keep_view=True)
        qtbot.wait(10)
        assert view.view() == zoomed
        assert len(frames(view)) == len(picture.panels)
        assert sum(frame.width() for frame in frames(view)) > 800
    view.set_picture(picture)
    assert view.view() == picture.home().view
    view.set_picture(None)
    assert not view.canvas.isVisible() and view.log_possible() == (False, False)


def test_a_view_that_reaches_below_zero_can_turn_logarithmic(view):
    turn(view, at(view, 0.5, 0.5), -5)
    assert view.view()[0][0] < 0
    view.set_log(True, False)
    assert view.log() == (True, False) and view.view()[0][0] > 0


def test_thumbnails_are_made_off_the_gui_thread_at_any_density(qapp):
    with ThreadPoolExecutor(1) as pool:
        image = pool.submit(thumbnail, picture_of()[0], QSize(160, 80), 2.0).result()
    assert (image.width(), image.height(), image.devicePixelRatio()) == (320, 160, 2)
    left, right = np.hsplit(pixels(image), 2)
    blues = rgb(colours().ramps["left"])
    assert np.isin(left, blues).any() and not np.isin(right, blues).any()
