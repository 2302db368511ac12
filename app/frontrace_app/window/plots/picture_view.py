"""The difference plot, and every other picture, on screen."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QImage, QKeyEvent, QPainter, QPainterPath
from PySide6.QtWidgets import QPushButton, QWidget

from frontrace.figures import Log, Picture, Span, View, Viewport
from frontrace_app.window.plots.canvas import Axis, Caption, Plot
from frontrace_app.window.plots.painting import panel_images, pen, position, rectangle, translucent
from frontrace_app.window.plots.panel import PanelItem, Place, inside
from frontrace_app.window.theme import colours

USAGE = (
    "Drag a box or turn the wheel to zoom, drag with the right button to pan, and double-click to "
    "reset. Arrows move the crosshair, plus and minus zoom, Shift with an arrow pans, and Home "
    "resets. Space at two corners draws a box."
)
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Down: (0, -1),
    Qt.Key.Key_Up: (0, 1),
}
_NOTCH = 0.8  # What one notch of the wheel leaves of the view.
_SMALLEST_BOX = 4  # Pixels. Anything narrower is a slip of the hand.


def thumbnail(picture: Picture, size: QSize, ratio: float = 1.0) -> QImage:
    """Return the panels alone, at a device pixel `ratio`. Any thread may call this."""
    palette = colours()
    image = QImage(size * ratio, QImage.Format.Format_RGB32)
    image.fill(QColor(palette.paper))
    width = image.width() // len(picture.panels)
    panels = panel_images(picture, picture.home(), (image.height(), width), palette, 1.0, True)
    with QPainter(image) as painter:
        painter.setPen(QColor(palette.frame))
        for index, panel in enumerate(panels):
            painter.drawImage(index * width, 0, panel)
            painter.drawRect(0, 0, (index + 1) * width - 1, image.height() - 1)
    image.setDevicePixelRatio(ratio)
    return image


class PictureView(Plot):
    """A picture to explore by mouse or keyboard, or with `compact`, a small one to look at."""

    hovered = Signal(object)
    """The crosshair's (x, y) in the user's units, or None."""
    clicked = Signal(object)
    """The (x, y) of a click without a drag, in the user's units."""
    area_marked = Signal(object)
    """((x_low, x_high), (y_low, y_high)) in the user's units."""
    view_changed = Signal()

    def __init__(self, parent: QWidget | None = None, *, compact: bool = False) -> None:
        if compact:
            super().__init__("Weight map", "", parent)
        else:
            super().__init__("Difference plot", "Select two configurations to compare.", parent)
        self._compact = compact
        self._picture: Picture | None = None
        self._viewport = self._home = Viewport(Span(0, 1), Span(0, 1))
        self._log: Log = (False, False)
        self._marking = False
        self._area: View | None = None
        self._crosshair: Place | None = None
        self._hovered_panel = 0
        self._corner: Place | None = None  # Where the box being drawn began.
        self._images: list[QImage] = []
        self._images_for: object = None
        self._panels = [self._new_panel(0), self._new_panel(1)]
        self._titles = [Caption(bold=True), Caption(bold=True)]
        self._x_axes, self._y_axis = [Axis("bottom"), Axis("bottom")], Axis("left")
        self._x_label, self._y_label = Caption(), Caption(upright=True)
        self.reset_button = QPushButton("Reset zoom", self.canvas)
        self.reset_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.reset_button.setToolTip("Show everything (Home, or double-click)")
        self.reset_button.clicked.connect(self.reset_view)
        self.reset_button.hide()
        self._lay_out()
        if compact:
            self.canvas.ci.setContentsMargins(0, 0, 14, 0)
            self.canvas.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            self.setMinimumSize(160, 110)
        else:
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            self.setAccessibleDescription(USAGE)
            self.setMinimumSize(380, 200)

    def picture(self) -> Picture | None:
        """Return the picture on show."""
        return self._picture

    def set_picture(self, picture: Picture | None, keep_view: bool = False) -> None:
        """Show a picture, or none. With `keep_view`, a zoomed view stays where it is."""
        keep_view = keep_view and self._picture is not None and self._viewport != self._home
        self._picture, self._corner = picture, None
        self._images, self._images_for = [], None
        self._point_at(None)
        if picture is not None:
            self._label(picture)
            self._rescale(keep_view)
        self._show_content(picture is not None)

    def log_possible(self) -> Log:
        """Return whether each axis can be logarithmic, which takes data above zero."""
        return self._picture.log_possible if self._picture else (False, False)

    def log(self) -> Log:
        """Return whether each axis is logarithmic now."""
        return self._viewport.log

    def set_log(self, x: bool, y: bool) -> None:
        """Use log axes, for this picture and later ones, where they are possible."""
        self._log = (x, y)
        self._rescale(keep_view=self._viewport != self._home)

    def view(self) -> View:
        """Return the visible ranges of x and y, in the user's units."""
        return self._viewport.view

    def zoom(self) -> View | None:
        """Return `view`, or None while everything is on show."""
        return None if self._viewport == self._home else self._viewport.view

    def reset_view(self) -> None:
        """Show everything."""
        self._show(self._home)

    def set_marking(self, marking: bool) -> None:
        """Choose whether drawing a box marks an area or zooms to it."""
        self._marking, self._corner = marking, None
        self._repaint_panels()

    def set_area(self, area: View | None) -> None:
        """Show the marked area, or none."""
        self._area = area
        self._repaint_panels()

    def crosshair(self) -> QPointF | None:
        """Return where the crosshair is in this widget, unless a box is being drawn."""
        if self._crosshair is None or self._corner is not None:
            return None
        shown = self._picture is not None and self._hovered_panel < len(self._picture.panels)
        return position(*self._crosshair, self._panels[self._hovered_panel * shown].geometry())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, place = Qt.Key(event.key()), self._crosshair or (0.5, 0.5)
        modifiers = event.modifiers()
        if self._picture is None:
            super().keyPressEvent(event)
        elif key in _ARROWS and modifiers & Qt.KeyboardModifier.ShiftModifier:
            self._pan(_ARROWS[key][0] / 10, _ARROWS[key][1] / 10)
        elif key in _ARROWS:
            step = 0.004 if modifiers & Qt.KeyboardModifier.ControlModifier else 0.025
            across, up = _ARROWS[key]
            self._point_at(inside((place[0] + across * step, place[1] + up * step)))
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self._zoom(place, -2 if key == Qt.Key.Key_Minus else 2)
        elif key == Qt.Key.Key_Home:
            self.reset_view()
        elif key in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._draw_box(self._corner or place, place, finished=self._corner is not None)
        elif key == Qt.Key.Key_Escape and self._corner is not None:
            self._corner = None
            self._repaint_panels()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        tabbed = event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        )
        if tabbed and self._picture is not None:
            self._point_at(self._crosshair or (0.5, 0.5))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._corner = None
        self._point_at(self._crosshair if self.underMouse() else None)

    def _lay_out(self) -> None:
        grid = self.canvas.ci
        grid.addItem(self._y_label, 1, 0)
        grid.addItem(self._x_label, 3, 2, colspan=2)
        for index, panel in enumerate(self._panels):
            grid.addItem(panel, 1, 2 + index)
        grid.addItem(self._y_axis, 1, 1)
        for index in range(2):
            grid.addItem(self._titles[index], 0, 2 + index)
            grid.addItem(self._x_axes[index], 2, 2 + index)

    def _label(self, picture: Picture) -> None:
        both = len(picture.panels) == 2
        for item in (self._titles[1], self._panels[1], self._x_axes[1]):
            item.setVisible(both)
        self.canvas.ci.layout.setColumnMaximumWidth(3, 100_000 if both else 0)
        self._x_axes[0].set_neighbours(False, both)
        self._x_axes[1].set_neighbours(True, False)
        x_label, y_label = picture.axis_labels(brief=self._compact)
        self._x_label.set_text(x_label)
        self._y_label.set_text(y_label)
        for title, panel in zip(self._titles, picture.panels, strict=False):
            title.set_text("Colour: what counts" if self._compact else panel.title, panel.role)
        self.legend.set_entries(*((None, ()) if self._compact else (picture.scale, picture.keys)))

    def _new_panel(self, index: int) -> PanelItem:
        panel = PanelItem(partial(self._paint_panel, index))
        panel.setCursor(Qt.CursorShape.CrossCursor)
        panel.pointed.connect(partial(self._hover, index))
        panel.boxed.connect(self._draw_box)
        panel.panned.connect(self._pan)
        panel.wheeled.connect(self._zoom)
        panel.clicked.connect(lambda place: self.clicked.emit(self._values(place)))
        panel.double_clicked.connect(self.reset_view)
        panel.geometryChanged.connect(self._place_reset_button)
        return panel

    def _rescale(self, keep_view: bool) -> None:
        if self._picture is not None:
            self._home = self._picture.home(self._log)
            self._show(self._picture.viewport(self.view() if keep_view else None, self._log))

    def _show(self, viewport: Viewport) -> None:
        changed, self._viewport = viewport != self._viewport, viewport
        self._y_axis.set_span(viewport.y, self._y_axis.width_for(self._home.y))
        for axis in self._x_axes:
            axis.set_span(viewport.x)
        self.canvas.ci.layout.activate()  # Or a wider axis would cost a second redraw.
        self.reset_button.setVisible(viewport != self._home)
        self._place_reset_button()
        self._point_at(self._crosshair)
        if changed:
            self.view_changed.emit()

    def _place_reset_button(self) -> None:
        """Put it in the top corner on the worse side, where there is least to hide."""
        if self._picture is not None:
            self.reset_button.adjustSize()
            last = self._panels[len(self._picture.panels) - 1]
            frame = self._panels[0].geometry().united(last.geometry()).toRect()
            x, y = self._picture.objectives
            room = frame.adjusted(8, 8, -8 - self.reset_button.width(), -8)
            top = room.bottom() - self.reset_button.height() if y.maximise else room.top()
            self.reset_button.move(room.left() if x.maximise else room.right(), top)

    def _move(self, part: View) -> None:
        x, y = self._viewport.x, self._viewport.y
        self._show(Viewport(x.moved(*part[0], self._home.x), y.moved(*part[1], self._home.y)))

    def _pan(self, across: float, up: float) -> None:
        self._move(((across, 1 + across), (up, 1 + up)))

    def _zoom(self, place: Place, notches: float) -> None:
        scale = _NOTCH ** min(max(notches, -20), 20)
        x, y = ((at - at * scale, at + (1 - at) * scale) for at in place)
        self._move((x, y))

    def _hover(self, index: int, place: Place | None) -> None:
        # The pointer enters one panel before it leaves the other.
        if place is not None or index == self._hovered_panel:
            self._hovered_panel = index
            self._point_at(place)

    def _point_at(self, place: Place | None) -> None:
        was, self._crosshair = self._crosshair, place
        self._repaint_panels()
        if place is not None:
            self.hovered.emit(self._values(place))
        elif was is not None:
            self.hovered.emit(None)

    def _values(self, place: Place) -> tuple[float, float]:
        return float(self._viewport.x.values(place[0])), float(self._viewport.y.values(place[1]))

    def _draw_box(self, start: Place, end: Place, finished: bool) -> None:
        self._corner = None if finished else start
        self._point_at(end)
        x, y = ((min(pair), max(pair)) for pair in zip(start, end, strict=True))
        size = self._panels[0].size()
        narrowest = min((x[1] - x[0]) * size.width(), (y[1] - y[0]) * size.height())
        if not finished or narrowest < _SMALLEST_BOX:
            return
        if self._marking:
            area = Viewport(self._viewport.x.part(*x), self._viewport.y.part(*y)).view
            self.set_area(area)
            self.area_marked.emit(area)
        else:
            self._move((x, y))

    def _repaint_panels(self) -> None:
        for panel in self._panels:
            panel.update()

    def _paint_panel(self, index: int, painter: QPainter, frame: QRectF) -> None:
        """Paint on demand, so that any number of changes between two frames cost one redraw."""
        if self._picture is None or frame.isEmpty():
            return
        palette, ratio = colours(), painter.device().devicePixelRatioF()
        size = (self._panels[0].size().toSize().toSizeF() * ratio).toSize()
        wanted = (self._viewport, (size.height(), size.width()), palette, ratio, self._compact)
        if wanted != self._images_for:
            self._images, self._images_for = panel_images(self._picture, *wanted), wanted
        painter.drawImage(frame.topLeft(), self._images[index])
        if self._area is not None:
            area = rectangle(self._viewport, self._area, frame)
            outside = QPainterPath()
            outside.addRect(frame)
            outside.addRect(area)
            painter.fillPath(outside, translucent(palette.paper, 0.6))
            painter.setPen(pen(palette.hues["neutral"], 2))
            painter.drawRect(area)
        if self._crosshair is not None:
            at = position(*self._crosshair, frame)
            painter.setPen(pen(translucent(palette.ink, 0.45), 0))
            painter.drawLine(QPointF(frame.left(), at.y()), QPointF(frame.right(), at.y()))
            painter.drawLine(QPointF(at.x(), frame.top()), QPointF(at.x(), frame.bottom()))
            if self._corner is not None:
                hue = palette.hues["neutral"] if self._marking else palette.muted
                box = QRectF(position(*self._corner, frame), at).normalized()
                painter.fillRect(box, translucent(hue, 0.18))
                painter.setPen(pen(hue))
                painter.drawRect(box)
        painter.setClipping(False)  # At fractional densities, the border straddles the clip.
        painter.setPen(pen(palette.hues["neutral"] if self._marking else palette.frame, 0))
        painter.drawRect(frame)
