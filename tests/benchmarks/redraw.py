"""Time whole repaints of the plots: 900 runs against 900, with a million synthetic points.

Each frame zooms by one notch of the wheel, then paints the shading, curves, axes and legend.
Set QT_SCALE_FACTOR=2 for a high-density screen.
"""

import time

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from frontrace.figures.builders import PLOTS
from frontrace.objectives import Objective
from frontrace.preferences.comparison import eaf_difference
from frontrace_app.window.plots.picture_view import PictureView
from frontrace_app.window.theme import apply_theme


def runs(seed, bend):
    """Return 900 fronts of 556 nondominated points, all passing near (1.5, 1.25)."""
    random = np.random.default_rng(seed)
    xs = np.sort(random.random((900, 556)))
    return [
        1 + np.column_stack((x, (1 - x) ** 2 + bend * (x - 0.5))) + random.normal(0, 0.03, 2)
        for x in xs
    ]


def frame(app, view, notches):
    """Return the milliseconds of processor time that one zoom and its repaint take."""
    target = view.canvas.viewport()
    at = QPointF(0.3 * target.width(), 0.66 * target.height())
    nothing = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    turn = QWheelEvent(
        at, target.mapToGlobal(at), QPoint(), QPoint(0, 120 * notches), *nothing, False
    )
    before, start = view.view(), time.process_time()
    app.sendEvent(target, turn)
    for _ in range(3):  # The scene, its layout and the window each pass the update on once.
        app.processEvents()
    assert view.view() != before
    return 1000 * (time.process_time() - start)


def main():
    app = QApplication([])
    apply_theme(app, "light")
    difference = eaf_difference(runs(1, 0.0), runs(2, -0.2))
    view = PictureView()
    view.resize(900, 520)
    view.show()
    print(f"900 × 520 at a device pixel ratio of {view.devicePixelRatioF():g}")
    for name, kind in PLOTS.items():
        start = time.process_time()
        picture = kind.build(difference, "AB", [Objective("f")] * 2, difference.box(), 0.25)
        built = time.process_time() - start
        view.set_picture(picture)
        app.processEvents()
        times = [frame(app, view, notches) for notches in [1] * 30 + [-1] * 35]
        median, slow, slowest = np.percentile(times, (50, 95, 100))
        print(
            f"{name:11} built in {built:.2f} s; a frame takes {median:.1f} ms "
            f"(95%: {slow:.1f}, slowest: {slowest:.1f})"
        )


if __name__ == "__main__":
    main()
