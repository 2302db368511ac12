"""Asking where to save a figure."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from frontrace_app.window.jobs import Latest

# What each entry of the dialog's list saves: the suffix, and whether in print greys.
_KINDS = {
    f"{name}{', print greys' * greys} (*.{suffix})": (suffix, greys)
    for name, suffix in (("PDF", "pdf"), ("SVG", "svg"), ("PNG", "png"))
    for greys in (False, True)
} | {"The data behind it, CSV (*.csv)": ("csv", False)}


def ask_to_save_figure(parent: QWidget, proposed: Path, save: Callable[[Path, bool], None]) -> None:
    """Call `save(path, greys)` in the background, if the user names a file."""
    dialog = QFileDialog(parent, "Save figure", str(proposed.parent), ";;".join(_KINDS))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix("pdf")
    dialog.selectFile(proposed.name)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(_KINDS[kind][0]))
    if dialog.exec():
        path, greys = Path(dialog.selectedFiles()[0]), _KINDS[dialog.selectedNameFilter()][1]
        saver = Latest(parent)
        saver.refused.connect(lambda error: sys.excepthook(type(error), error, None))
        saver.request(lambda: save(path, greys), lambda _: saver.deleteLater())
    dialog.deleteLater()
