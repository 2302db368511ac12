"""The manual, shown offline."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QKeySequence, QShortcut, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from frontrace.quantities import counted
from frontrace_app.window.widgets import column, label, row

_PICTURE_WIDTH = 720


def manual_folder() -> Path:
    """Return where the pages are: among an installed copy's resources, or in a checkout."""
    resources = Path(str(files("frontrace_resources")))
    return resources / "docs" if (resources / "docs").is_dir() else resources.parents[1] / "docs"


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        resource = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value or not resource:
            return resource
        image = QImage.fromData(resource)
        width = min(image.width(), _PICTURE_WIDTH)
        return image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual")
        self._pages = sorted(manual_folder().glob("*.md"), key=lambda p: (p.stem != "tutorial", p))
        self.topics = QListWidget()
        self.topics.setAccessibleName("Topics")
        self.topics.setFixedWidth(220)
        self._texts = [page.read_text("utf-8") for page in self._pages]
        self.topics.addItems([text.partition("\n")[0].lstrip("# ") for text in self._texts])
        self.search = QLineEdit(placeholderText="Search (Ctrl+F)", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the manual")
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        self.found = label(role="hint")
        self.browser = _Browser()
        self.browser.setAccessibleName("Page")
        self.browser.document().setDocumentMargin(16)
        self.topics.currentRowChanged.connect(self._show_page)
        self.setLayout(
            row(column(self.search, (self.topics, 1), self.found), (self.browser, 1), margin=8)
        )
        self.resize(1040, 640)
        self.topics.setCurrentRow(0)

    def _show_page(self, position: int) -> None:
        self.browser.setSource(QUrl.fromLocalFile(self._pages[position]))
        self._find_next()

    def _filter(self, wanted: str) -> None:
        """List the pages that have the words, and open the one that has them most."""
        counts = [" ".join(t.split()).casefold().count(wanted.casefold()) for t in self._texts]
        for position, count in enumerate(counts):
            self.topics.setRowHidden(position, not count)
        pages = sum(map(bool, counts))
        said = f"On {counted(pages, 'page')}. Enter finds the next." if pages else "Not found."
        self.found.setText(said if wanted else "")
        if wanted and pages:
            self.topics.setCurrentRow(counts.index(max(counts)))
            self.browser.moveCursor(QTextCursor.MoveOperation.Start)
            self._find_next()

    def _find_next(self) -> None:
        if (wanted := self.search.text()) and not self.browser.find(wanted):
            self.browser.moveCursor(QTextCursor.MoveOperation.Start)
            self.browser.find(wanted)
