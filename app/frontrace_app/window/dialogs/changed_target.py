"""Asking how to go on after a target or an instance has changed."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from frontrace.api import WayOn, list_changes


def ask_way_on(changes: tuple[str, ...], parent: QWidget) -> WayOn | None:
    question = QMessageBox(QMessageBox.Icon.Question, "The target has changed", "", parent=parent)
    question.setTextFormat(Qt.TextFormat.PlainText)
    question.setText(
        f"{list_changes(changes)} changed since the stored runs were made, so new runs cannot "
        "join them.\n\n"
        "Set the old runs aside to tune afresh, from the best configurations and your choices. "
        "That makes a new archive beside this one, which is kept whole.\n\n"
        "Accept the change only if it alters no result."
    )
    aside = question.addButton("Set aside and tune", QMessageBox.ButtonRole.AcceptRole)
    accept = question.addButton("Accept the change", QMessageBox.ButtonRole.AcceptRole)
    question.setDefaultButton(question.addButton(QMessageBox.StandardButton.Cancel))
    question.exec()
    clicked = question.clickedButton()
    question.deleteLater()
    return "set-aside" if clicked is aside else "accept" if clicked is accept else None
