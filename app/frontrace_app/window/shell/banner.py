"""The strip at the top of the window that reports errors and notices without interrupting."""

import traceback
from textwrap import shorten

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from frontrace import FrontraceError
from frontrace_app.window.theme import colours
from frontrace_app.window.widgets import button, code_box, column, label, row


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setAccessibleName("Message")
        self.message = label()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.details = code_box("Details", lines=8)
        self._more = button("Details", lambda: self.details.setVisible(self.details.isHidden()))
        top = row((self.message, 1), self._more, button("Dismiss", self.hide))
        self.setLayout(column(top, self.details, margin=8))
        self.hide()

    def show_error(self, error: BaseException) -> None:
        """Show an expected error's first line, or own up to a bug. The rest is under Details."""
        if isinstance(error, FrontraceError):
            message, _, details = str(error).partition("\n")
            if details.startswith("Commonest error"):
                message += " " + shorten(details.partition("\n")[0], 300, placeholder="…")
        else:
            message = f"Frontrace met a bug ({type(error).__name__}). Finished runs are saved."
            details = "".join(traceback.format_exception(error))
        self._show(message, details, colours().hues["right"])

    def show_notice(self, message: str) -> None:
        self._show(message, "", colours().hues["neutral"])

    def _show(self, message: str, details: str, hue: str) -> None:
        self.message.setText(message)
        self.details.setPlainText(details)
        self.details.hide()
        self._more.setVisible(bool(details))
        wash = f"rgba({', '.join(map(str, bytes.fromhex(hue[1:])))}, 40)"
        self.setStyleSheet(f"#banner {{ background: {wash}; border-bottom: 1px solid {hue}; }}")
        self.show()
