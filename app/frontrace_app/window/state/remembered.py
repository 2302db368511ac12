"""What the window remembers between launches."""

from pathlib import Path

from PySide6.QtCore import QSettings

_MOST_RECENT = 8


def texts(key: str) -> list[str]:
    found = QSettings().value(key, [], list)
    return [str(item) for item in found] if isinstance(found, list) else []


def recent_archives() -> list[str]:
    return texts("recent")


def add_recent(path: Path) -> None:
    paths = dict.fromkeys([str(path.absolute()), *recent_archives()])
    QSettings().setValue("recent", list(paths)[:_MOST_RECENT])
