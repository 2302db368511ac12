"""What the window shows until an archive is open."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QListWidget, QListWidgetItem, QToolButton, QWidget

from frontrace_app.window.icons import icon
from frontrace_app.window.widgets import button, card, column, holder, label, row, tip

_PATH = Qt.ItemDataRole.UserRole
_PITCH = "Tune an algorithm to the results that you want, and leave with a decision you can defend."


class StartPage(QWidget):
    """A card for each way to begin, described by its action's status tip, and the recent files."""

    def __init__(self, actions: Sequence[QAction], open_path: Callable[[Path], None]) -> None:
        super().__init__()
        self.buttons = []
        cards = QGridLayout()
        cards.setSpacing(12)
        for place, action in enumerate(actions):
            name = action.text().replace("&", "")
            self.buttons.append(button(name, action.trigger, primary=not place))
            picture = QToolButton()
            picture.setObjectName("picture")
            picture.setIcon(action.icon())
            picture.setIconSize(QSize(36, 36))
            picture.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            picture.setAccessibleName(name)
            picture.clicked.connect(action.trigger)
            words = column(row(self.buttons[-1], 1), label(action.statusTip(), "hint"), 1)
            cards.addWidget(card(row(column(picture, 1), (words, 1), margin=16)), *divmod(place, 2))
        self._recent = QListWidget()
        self._recent.setSpacing(2)
        self._recent.setAccessibleName("Recent archives")
        self._recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._recent.setMaximumHeight(130)
        self._recent.itemActivated.connect(lambda item: open_path(Path(item.data(_PATH))))
        self._recent_box = holder(column(label("Recent archives", "hint"), self._recent))
        title = label("Frontrace", "title")
        title.setStyleSheet("font-size: 26pt")
        hint = label("You can also drop archives, scenarios or result files here.", "hint")
        page = holder(column(title, label(_PITCH, "lead"), cards, self._recent_box, hint))
        page.setFixedWidth(800)
        self.setLayout(column(2, row(1, page, 1), 3, margin=16))

    def show_recent(self, paths: Sequence[str]) -> None:
        self._recent.clear()
        for path in paths:
            text = f"{Path(path).stem}   ({Path(path).parent})"
            item = QListWidgetItem(icon("mdi6.file-chart-outline", "muted"), text, self._recent)
            item.setData(_PATH, path)
            item.setToolTip(tip(path))
        self._recent_box.setVisible(bool(paths))
