"""Asking where to save a file."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TypeVar

import platformdirs
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget

T = TypeVar("T")

# What each entry of the dialog's list saves: the suffix, and whether in print greys.
_KINDS = {
    f"{name}{remark} (*.{suffix})": (suffix, greys)
    for name, suffix in (("PDF", "pdf"), ("SVG", "svg"), ("PNG", "png"))
    for greys, remark in ((False, ""), (True, ", print greys"))
} | {"The data behind it, CSV (*.csv)": ("csv", False)}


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


def ask_to_save_figure(
    parent: QWidget, archive: Path, figures: Mapping[str, Callable[[Path, bool], None]]
) -> tuple[Path, Callable[[], None]] | None:
    """Ask which figure, if there are several, and where. Return the file and what writes it."""
    if not figures:
        QMessageBox.information(parent, "Save figure", "This page shows no figure to save.")
        return None
    names = list(figures)
    name, accepted = names[0], True
    if len(names) > 1:
        question = "This page shows several figures. Which one do you want to save?"
        name, accepted = QInputDialog.getItem(parent, "Save figure", question, names, 0, False)
    proposed = archive.with_name(re.sub(r"\W+", "-", f"{archive.stem} {name}"))
    if accepted and (answer := ask_where_to_save(parent, "Save figure", proposed, _KINDS)):
        return answer[0], partial(figures[name], *answer)
    return None
