"""A static plot. matplotlib draws it in the background, at the widget's size and in its theme."""

import numpy as np
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from frontrace.figures import BoxPlot, Plot
from frontrace.quantities import readable
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.theme import colours, restyles

_MARGIN = 6
_TEXT_POINTS = 8  # The size of a figure's text, which is scaled to match the window's.
_RESIZE_DELAY = 120


class FigureView(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(200, 110)
        self.image = QImage()
        self.figure: Plot | None = None
        self._empty_text = ""
        self._drawn: object = None
        self._drawer = Latest(self)
        self._delay = QTimer(self, singleShot=True, interval=_RESIZE_DELAY)
        self._delay.timeout.connect(self._draw)

    @property
    def idle(self) -> bool:
        return self._drawer.idle and not self._delay.isActive()

    def set_figure(self, figure: Plot) -> None:
        self.figure, self._empty_text = figure, "Drawing…"
        if isinstance(figure, BoxPlot):
            samples = figure.finite().items()
            medians = (
                f"{name}: {readable(float(np.median(values)))}"
                for name, values in samples
                if len(values)
            )
            self.setAccessibleDescription(f"Median {figure.label}. " + "; ".join(medians))
            self.setMinimumHeight((len(samples) + 4) * self.fontMetrics().height())
        self._draw()

    def clear(self, text: str = "") -> None:
        """Show a sentence, or nothing, in place of the figure."""
        self._empty_text = text
        self.figure, self._drawn, self.image = None, None, QImage()
        self._drawer.cancel()
        self.update()

    def _draw(self) -> None:
        figure, palette, ratio = self.figure, colours(), self.devicePixelRatioF()
        scale = self.fontInfo().pixelSize() / _TEXT_POINTS
        size = (self.width() - 2 * _MARGIN) / scale, (self.height() - 2 * _MARGIN) / scale
        wanted = figure, palette, size, ratio
        if figure is None or not self.isVisible() or wanted == self._drawn:
            return

        def draw() -> QImage:
            from frontrace.figures import to_png  # Importing matplotlib is slow.

            dpi = 72 * scale * ratio
            image = QImage.fromData(to_png(figure, palette=palette, size=size, dpi=dpi))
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
            if self.image.isNull():
                painter.setPen(QColor(colours().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(16, 4, -16, -4), flags, self._empty_text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._delay.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._delay.start()

    def changeEvent(self, event: QEvent) -> None:
        if restyles(event):
            self._delay.start()
