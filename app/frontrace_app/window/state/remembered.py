"""What the window remembers between launches."""

from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QSplitter

_MOST_RECENT = 8


def texts(key: str) -> list[str]:
    found = QSettings().value(key, [], list)
    return [str(item) for item in found] if isinstance(found, list) else []


def recent_archives() -> list[str]:
    return texts("recent")


def add_recent(path: Path) -> None:
    paths = dict.fromkeys([str(path.absolute()), *recent_archives()])
    QSettings().setValue("recent", list(paths)[:_MOST_RECENT])


def keep_sizes(splitter: QSplitter, key: str) -> None:
    """Put a splitter where the user last left it."""
    splitter.restoreState(cast("QByteArray", QSettings().value(key, QByteArray())))
    splitter.splitterMoved.connect(lambda *_: QSettings().setValue(key, splitter.saveState()))
