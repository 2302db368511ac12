"""A diagram on screen. It is drawn in the background, at the widget's size and in its theme."""

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from frontrace.figures.diagrams import Diagram
from frontrace_app.window.jobs import Latest
from frontrace_app.window.theme import colours, restyles

_MARGIN = 10
_TEXT_POINTS = 8  # The size of a diagram's text, which is scaled to match the window's.
_RESIZE_DELAY = 120


class DiagramView(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(360, 240)
        self.image = QImage()
        self._diagram: Diagram | None = None
        self._drawn: object = None
        self._drawer = Latest(self)
        self._delay = QTimer(self, singleShot=True, interval=_RESIZE_DELAY)
        self._delay.timeout.connect(self._draw)

    def set_diagram(self, diagram: Diagram) -> None:
        self._diagram = diagram
        self._draw()

    def clear(self) -> None:
        self._diagram, self._drawn, self.image = None, None, QImage()
        self._drawer.cancel()
        self.update()

    def _draw(self) -> None:
        diagram, palette, ratio = self._diagram, colours(), self.devicePixelRatioF()
        scale = self.fontInfo().pixelSize() / _TEXT_POINTS
        size = (self.width() - 2 * _MARGIN) / scale, (self.height() - 2 * _MARGIN) / scale
        wanted = diagram, palette, size, ratio
        if diagram is None or not self.isVisible() or wanted == self._drawn:
            return

        def draw() -> QImage:
            from frontrace.figures.render.figure import to_png  # Importing matplotlib is slow.

            dpi = 72 * scale * ratio
            image = QImage.fromData(to_png(diagram, palette=palette, size=size, dpi=dpi))
            image.setDevicePixelRatio(ratio)
            return image

        self._drawn = None
        self._drawer.request(draw, lambda image: self._show(image, wanted))

    def _show(self, image: QImage, drawn: object) -> None:
        self.image, self._drawn = image, drawn
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().paper))
            painter.drawImage(_MARGIN, _MARGIN, self.image)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._delay.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._delay.start()

    def changeEvent(self, event: QEvent) -> None:
        if restyles(event):
            self._delay.start()
