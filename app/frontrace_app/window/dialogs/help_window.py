"""The manual, shown offline."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from frontrace_app.window.widgets import row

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
        for page in self._pages:
            self.topics.addItem(page.read_text("utf-8").partition("\n")[0].lstrip("# "))
        self.browser = _Browser()
        self.browser.setAccessibleName("Page")
        self.browser.document().setDocumentMargin(16)
        self.topics.currentRowChanged.connect(self._show_page)
        self.setLayout(row(self.topics, (self.browser, 1), margin=8))
        self.resize(1040, 640)
        self.topics.setCurrentRow(0)

    def _show_page(self, position: int) -> None:
        self.browser.setSource(QUrl.fromLocalFile(self._pages[position]))
