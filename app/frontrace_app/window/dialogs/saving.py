"""Asking where to save a file."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import platformdirs
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QWidget

from frontrace_app.window.dialogs.fields import form
from frontrace_app.window.widgets import column, combo, fill_combo, label

T = TypeVar("T")

# What each entry of the dialog's list saves: the suffix, and whether in print greys.
_KINDS = {
    f"{name}{remark} (*.{suffix})": (suffix, greys)
    for name, suffix in (("PDF", "pdf"), ("SVG", "svg"), ("PNG", "png"))
    for greys, remark in ((False, ""), (True, ", print greys"))
} | {"The data behind it, CSV (*.csv)": ("csv", False)}
_WIDTHS = {"Automatic": "", "One column, 85 mm": "one-column", "Two columns, 178 mm": "two-column"}
_WIDTH_KEY = "figure_width"


def ask_where_to_save(
    parent: QWidget, title: str, proposed: Path, kinds: Mapping[str, tuple[str, T]]
) -> tuple[Path, T] | None:
    """Return the file that the user names, and the value that goes with the kind picked.

    `kinds` gives each entry of the dialog's list a suffix and a value. The first is the default.
    """
    folder = proposed.parent
    if folder.is_relative_to(platformdirs.user_data_path("frontrace", appauthor=False)):
        documents = platformdirs.user_documents_path()  # Nobody looks in the demo's hidden folder.
        folder = documents if documents.is_dir() else Path.home()
    dialog = QFileDialog(parent, title, str(folder), ";;".join(kinds))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds.values()))[0])
    dialog.selectFile(proposed.name)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind][0]))
    answer = None
    if dialog.exec():
        answer = Path(dialog.selectedFiles()[0]), kinds[dialog.selectedNameFilter()][1]
    dialog.deleteLater()
    return answer


class FigureDialog(QDialog):
    """Which of a page's figures to save, and how wide. The width is remembered."""

    def __init__(self, parent: QWidget, names: Sequence[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Save figure")
        self.figure, self.across = combo("Figure", lambda: None), combo("Width", lambda: None, 24)
        fill_combo(self.figure, ((name[:1].upper() + name[1:], name) for name in names), None)
        fill_combo(self.across, _WIDTHS.items(), QSettings().value(_WIDTH_KEY, ""))
        fields = form(("Figure", self.figure), ("Width", self.across))
        fields.setRowVisible(self.figure, len(names) > 1)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("&Save…", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        hint = label("At a column's width, the type stays readable if printed unscaled.", "caption")
        self.setLayout(column(fields, hint, buttons, margin=12))


def ask_to_save_figure(
    parent: QWidget, archive: Path, figures: Mapping[str, Callable[..., None]]
) -> tuple[Path, Callable[[], None]] | None:
    """Ask which figure, how wide and where. Return the file and what writes it."""
    if not figures:
        QMessageBox.information(parent, "Save figure", "This page shows no figure to save.")
        return None
    dialog = FigureDialog(parent, list(figures))
    accepted = dialog.exec()
    name, width = dialog.figure.currentData(), dialog.across.currentData()
    dialog.deleteLater()
    proposed = archive.with_name(re.sub(r"\W+", "-", f"{archive.stem} {name}"))
    if accepted and (answer := ask_where_to_save(parent, "Save figure", proposed, _KINDS)):
        QSettings().setValue(_WIDTH_KEY, width)
        return answer[0], partial(figures[name], *answer, width=width or None)
    return None
