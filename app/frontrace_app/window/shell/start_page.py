"""What the window shows until an archive is open."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QListWidget, QListWidgetItem, QWidget

from frontrace_app.window.widgets import button, card, column, holder, label, row, tip

_PITCH = (
    "See where two configurations of an algorithm differ, choose the side you prefer, "
    "and tune for it."
)


class StartPage(QWidget):
    """A card for each way to begin, described by its action's status tip, and the recent files."""

    def __init__(self, actions: Sequence[QAction], open_path: Callable[[Path], None]) -> None:
        super().__init__()
        self.buttons = []
        cards = QGridLayout()
        cards.setSpacing(12)
        for place, action in enumerate(actions):
            self.buttons.append(button(action.iconText(), action.trigger, primary=not place))
            text = label(action.statusTip(), "hint")
            cards.addWidget(
                card(column(row(self.buttons[-1], 1), text, 1, margin=16)), *divmod(place, 2)
            )
        self._recent = QListWidget()
        self._recent.setAccessibleName("Recent archives")
        self._recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._recent.setMaximumHeight(130)
        self._recent.itemActivated.connect(lambda item: open_path(Path(item.text())))
        self._recent_box = holder(column(label("Recent archives", "hint"), self._recent))
        title = label("Frontrace", "title")
        title.setStyleSheet("font-size: 26pt")
        hint = label("You can also drop archives, scenarios or result files here.", "hint")
        page = holder(column(title, label(_PITCH), cards, self._recent_box, hint))
        page.setFixedWidth(720)
        self.setLayout(column(2, row(1, page, 1), 3, margin=16))

    def show_recent(self, paths: Sequence[str]) -> None:
        self._recent.clear()
        for path in paths:
            QListWidgetItem(path, self._recent).setToolTip(tip(path))
        self._recent_box.setVisible(bool(paths))
