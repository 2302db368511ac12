"""What this is, and what it is made with."""

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import QMessageBox, QWidget


def show_about(parent: QWidget) -> None:
    from importlib import metadata  # Slow enough to delay the first frame.

    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle("About")
    box.setIconPixmap(parent.windowIcon().pixmap(64))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(
        f"Frontrace {metadata.version('frontrace')}\n\n"
        "It tunes optimisation algorithms to what a decision maker wants, and is free software "
        "under the MIT licence.\n\n"
        f"It uses Qt {qVersion()} through PySide6, under the LGPL 3.0, and Material Design Icons, "
        "under the Apache licence 2.0. Help › Copy diagnostics lists every library."
    )
    box.open()
