"""Thumbnails of the ranked pairs."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem

from frontrace.results import compare, comparison_picture, middle_slice
from frontrace.storage import Contents
from frontrace_app.window.plots.picture_view import thumbnail
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.widgets import tip

_SIZE = QSize(228, 114)
_MOST_SHOWN = 60


class Gallery(QListWidget):
    picked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Pairs, the clearest trade-off first")
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setIconSize(_SIZE)
        self.setGridSize(_SIZE + QSize(20, 50))
        self.painter = Latest(self)
        self._pairs: Sequence[tuple[int, int, float]] = ()
        self.itemClicked.connect(self._pick)
        self.itemActivated.connect(self._pick)

    def show_pairs(
        self,
        contents: Contents,
        instance: int,
        pairs: Sequence[tuple[int, int, float]],
        current: int | None,
    ) -> None:
        self.clear()
        self._pairs, blank = pairs[:_MOST_SHOWN], QPixmap(_SIZE)
        blank.fill(Qt.GlobalColor.transparent)
        for place, (left, right, value) in enumerate(self._pairs, 1):
            text = f"{place}. {contents.name(left)} or {contents.name(right)}"
            remark = "\non show" if place - 1 == current else "" if value else "\nno trade-off"
            item = QListWidgetItem(QIcon(blank), text + remark, self)
            item.setToolTip(tip(text))
        self.setCurrentRow(current or 0)
        self._paint(contents, instance, 0)

    def _paint(self, contents: Contents, instance: int, position: int) -> None:
        """Paint one thumbnail in the background, and then the next."""
        if position >= len(self._pairs):
            return
        (left, right, _), ratio = self._pairs[position], self.devicePixelRatioF()

        def paint() -> QImage:
            compared = compare(contents, left, right, instance)
            picture = comparison_picture(compared, "difference", middle_slice(compared.box))
            return thumbnail(picture, _SIZE, ratio)

        def show(image: QImage) -> None:
            icon = QIcon(QPixmap.fromImage(image))
            icon.addPixmap(QPixmap.fromImage(image), QIcon.Mode.Selected)
            self.item(position).setIcon(icon)
            self._paint(contents, instance, position + 1)

        self.painter.request(paint, show)

    def _pick(self, item: QListWidgetItem) -> None:
        self.picked.emit(*self._pairs[self.row(item)][:2])
