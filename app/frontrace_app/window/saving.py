"""Asking where to save a file."""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QFileDialog, QWidget

from frontrace_app.window.jobs import Latest

T = TypeVar("T")

# What each entry of the dialog's list saves: the suffix, and whether in print greys.
_KINDS = {
    f"{name}{', print greys' * greys} (*.{suffix})": (suffix, greys)
    for name, suffix in (("PDF", "pdf"), ("SVG", "svg"), ("PNG", "png"))
    for greys in (False, True)
} | {"The data behind it, CSV (*.csv)": ("csv", False)}


def ask_where_to_save(
    parent: QWidget, title: str, proposed: Path, kinds: Mapping[str, tuple[str, T]]
) -> tuple[Path, T] | None:
    """Return the file that the user names, and the value that goes with the kind picked.

    `kinds` gives each entry of the dialog's list a suffix and a value. The first is the default.
    """
    dialog = QFileDialog(parent, title, str(proposed.parent), ";;".join(kinds))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds.values()))[0])
    dialog.selectFile(proposed.name)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind][0]))
    answer = None
    if dialog.exec():
        answer = Path(dialog.selectedFiles()[0]), kinds[dialog.selectedNameFilter()][1]
    dialog.deleteLater()
    return answer


def ask_to_save_figure(parent: QWidget, proposed: Path, save: Callable[[Path, bool], None]) -> None:
    """Call `save(path, greys)` in the background, if the user names a file."""
    if answer := ask_where_to_save(parent, "Save figure", proposed, _KINDS):
        saver = Latest(parent)
        saver.refused.connect(lambda error: sys.excepthook(type(error), error, None))
        saver.request(lambda: save(*answer), lambda _: saver.deleteLater())
