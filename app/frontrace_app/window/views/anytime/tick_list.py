"""The configurations that can be shown, each with a tick box."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from frontrace_app.window.widgets import tip

_NUMBER = Qt.ItemDataRole.UserRole


class TickList(QListWidget):
    """`picked` is None until the user has changed a tick."""

    ticked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.picked: list[int] | None = None
        self._shown: list[int] = []
        self.setAccessibleName("Configurations to show")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUniformItemSizes(True)
        self.itemChanged.connect(self._changed)

    def fill(self, labels: Mapping[int, str], shown: Sequence[int]) -> None:
        """List configurations. Rows are reused, so that the focus and the scroll bar stay put."""
        self._shown = list(shown)
        with QSignalBlocker(self):
            while self.count() > len(labels):
                self.takeItem(len(labels))
            for position, (number, text) in enumerate(labels.items()):
                item = self.item(position) or QListWidgetItem(self)
                item.setText(text)
                item.setToolTip(tip(text))
                item.setData(_NUMBER, number)
                state = Qt.CheckState.Checked if number in shown else Qt.CheckState.Unchecked
                item.setCheckState(state)

    def _changed(self, item: QListWidgetItem) -> None:
        number, on = item.data(_NUMBER), item.checkState() == Qt.CheckState.Checked
        self.picked = self._shown = [c for c in self._shown if c != number] + [number] * on
        self.ticked.emit()
