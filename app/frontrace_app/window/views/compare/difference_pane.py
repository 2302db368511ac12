"""One comparison on screen: its picture, its noise test, its crosshair and its marked area."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from frontrace.attainment import NoiseTest
from frontrace.figures import PLOTS, Picture, save_figure
from frontrace.preferences import Area, ShownPlot
from frontrace.results import Compared, comparison_picture
from frontrace_app.window.plots.picture_view import PictureView
from frontrace_app.window.state.jobs import Latest, counter
from frontrace_app.window.views.compare.slices import SliceControls
from frontrace_app.window.views.view import Figures
from frontrace_app.window.widgets import column, label

_GAP = 14  # Pixels between the pointer and its sentence.


class DifferencePane(QWidget):
    """`options` is its menu's button, for the owner to lay out."""

    described = Signal(str)
    """A hint for the status bar."""
    judged = Signal()
    """`test` has changed."""
    save_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.compared: Compared | None = None
        self.test: NoiseTest | None = None
        self._kind = "difference"
        self._marked: Area | None = None
        self.painter, self.tester = Latest(self), Latest(self)
        self.verdict, self.plot, self.slices = label(), PictureView(), SliceControls()
        self.remark = label(role="remark")
        self.remark.setParent(self.plot)
        self.remark.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.remark.setFixedWidth(20 * self.fontMetrics().height())
        self.remark.hide()
        self.mark = QAction("&Mark an area", self, checkable=True)
        self.mark.setStatusTip("Make your answer count only inside a box that you drag")
        self.mark.triggered.connect(self._toggle_marking)
        self.options = QPushButton("&Plot", autoDefault=True)
        self.options.setMenu(self._build_menu())
        self.setLayout(column(self.verdict, self.slices, (self.plot, 1)))
        self.plot.hovered.connect(self._describe)
        self.plot.area_marked.connect(self._keep_area)
        self.slices.moved.connect(self._slice_moved)
        self._axes = (0, 1)

    @property
    def area(self) -> Area | None:
        """The marked area, in all objectives."""
        cut = self.slices.slice()
        return (
            cut.widen(self._marked, self.compared.box)
            if self._marked and cut and self.compared
            else None
        )

    @property
    def zoomed_area(self) -> Area | None:
        """What is on show, in all objectives, unless that is everything."""
        cut, zoom = self.slices.slice(), self.plot.zoom()
        return cut.widen(zoom, self.compared.box) if zoom and cut and self.compared else None

    @property
    def shown_plot(self) -> ShownPlot | None:
        if (cut := self.slices.slice()) is None or self.plot.picture() is None:
            return None
        critical = self.test.critical if self.test else None
        return ShownPlot(self._kind, cut.axes, cut.at, self.plot.zoom(), self.plot.log(), critical)

    def show_message(self, message: str) -> None:
        self.painter.cancel()
        self.tester.cancel()
        self.compared = self.test = None
        self.verdict.clear()
        self.slices.hide()
        self.plot.set_picture(None)
        self.plot.set_empty_text(message)

    def show_compared(self, compared: Compared) -> None:
        old, self.compared = self.compared, compared
        same_pair = old is not None and _pair(old) == _pair(compared)
        if (
            old
            and same_pair
            and (old.left_runs, old.right_runs) == (compared.left_runs, compared.right_runs)
            and (old.names, old.contents.axes) == (compared.names, compared.contents.axes)
        ):
            return
        self.test = None
        if not same_pair:
            self.clear_area()
        self.slices.set_space(compared.contents.axes, compared.box)
        self._judge()
        self._draw(keep_view=same_pair)
        self.tester.request(
            lambda: compared.test(progress=counter("Testing for noise")), self._tested
        )

    def clear_area(self) -> None:
        self.mark.setChecked(False)
        self._toggle_marking()

    def figures(self) -> Figures:
        picture, view, log = self.plot.picture(), self.plot.view(), self.plot.log()
        return {self._kind: partial(save_figure, picture, view=view, log=log)} if picture else {}

    def _build_menu(self) -> QMenu:
        menu, kinds = QMenu(self), QActionGroup(self)
        for name, kind in PLOTS.items():
            action = kinds.addAction(menu.addAction(kind.label))
            action.setCheckable(True)
            action.setChecked(name == self._kind)
            action.triggered.connect(lambda _=False, name=name: self.set_kind(name))
        menu.addSeparator()
        self.log_axes = [menu.addAction(f"Logarithmic &{axis} axis") for axis in "xy"]
        for action in self.log_axes:
            action.setCheckable(True)
            action.toggled.connect(
                lambda: self.plot.set_log(*(a.isChecked() for a in self.log_axes))
            )
        menu.addSeparator()
        menu.addAction(self.mark)
        menu.addAction("&Save figure…", self.save_wanted.emit)
        return menu

    def set_kind(self, kind: str) -> None:
        self._kind = kind
        self._draw(keep_view=True)

    def _tested(self, test: NoiseTest) -> None:
        self.test = test
        self._judge()
        self._draw(keep_view=self.plot.picture() is not None and self.painter.idle)

    def _judge(self) -> None:
        assert self.compared
        left, right = len(self.compared.left_runs), len(self.compared.right_runs)
        runs = f"Runs: {left} on the left, {right} on the right."
        self.verdict.setText(f"{self.compared.verdict(self.test)} {runs}")
        self.judged.emit()

    def _slice_moved(self) -> None:
        cut = self.slices.slice()
        assert cut
        same_axes, self._axes = cut.axes == self._axes, cut.axes
        if not same_axes:
            self.clear_area()
        self._draw(keep_view=same_axes)

    def _draw(self, keep_view: bool) -> None:
        compared, kind, cut = self.compared, self._kind, self.slices.slice()
        critical = self.test.critical if self.test else None

        def show(picture: Picture) -> None:
            self.plot.set_picture(picture, keep_view)
            for action, possible in zip(self.log_axes, picture.log_possible, strict=True):
                action.setEnabled(possible)

        def fail(error: Exception) -> None:
            self.plot.set_picture(None)
            self.plot.set_empty_text(str(error))

        if compared and cut:
            self.painter.request(
                lambda: comparison_picture(compared, kind, cut, critical), show, fail
            )

    def _toggle_marking(self) -> None:
        self._marked = None
        self.plot.set_area(None)
        self.plot.set_marking(self.mark.isChecked())
        if self.mark.isChecked():
            self.plot.setFocus()
            self.described.emit("Drag a box around what matters, or press Space at two corners.")

    def _keep_area(self, area: Area) -> None:
        self._marked = area
        self.plot.set_marking(False)

    def _describe(self, point: tuple[float, float] | None) -> None:
        cut, at, remark = self.slices.slice(), self.plot.crosshair(), self.remark
        if point is None or self.compared is None or cut is None or at is None:
            remark.hide()
            return
        full = np.array(cut.at)
        full[list(cut.axes)] = point
        remark.setText(self.compared.describe_point(full))
        width, height = remark.width(), remark.heightForWidth(remark.width())
        x = at.x() + _GAP if at.x() + _GAP + width < self.plot.width() else at.x() - _GAP - width
        y = at.y() - _GAP - height if at.y() > _GAP + height else at.y() + _GAP
        remark.setGeometry(round(x), round(y), width, height)
        remark.show()


def _pair(compared: Compared) -> tuple[object, ...]:
    return compared.contents.path, compared.left, compared.right, compared.instance
