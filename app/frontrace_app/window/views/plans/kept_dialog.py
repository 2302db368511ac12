"""The kept plans, side by side."""

from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from frontrace import Table
from frontrace.results import as_text
from frontrace_app.window.views.plans.rows import Rows
from frontrace_app.window.widgets import button, column, combo, fill_combo, label, row

EXPORT, DECIDE, UNKEEP = 2, 3, 4
"""What `exec` returns for each button. The last two are about the plan in `which`."""


class KeptDialog(QDialog):
    def __init__(self, parent: QWidget, whole: Table, differences: Table, editable: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("Kept plans")
        self._tables = whole, differences
        self.table = Rows("Kept plans")
        self.brief = QCheckBox("Only what differs")
        self.brief.setChecked(len(whole.header) > 2)
        self.brief.toggled.connect(self._fill)
        self.which = combo("Plan", lambda: None, 14)
        fill_combo(self.which, ((name, k) for k, name in enumerate(whole.header[1:])), 0)
        self.table.clicked.connect(lambda at: self.which.setCurrentIndex(max(0, at.column() - 1)))
        decide = button("Decide on it…", lambda: self.done(DECIDE), primary=True)
        unkeep = button("Stop keeping it", lambda: self.done(UNKEEP))
        for each in (decide, unkeep):
            each.setEnabled(editable)
        export = button("Export all…", lambda: self.done(EXPORT), icon="mdi6.export-variant")
        close = button("Close", self.reject)
        close.setDefault(True)
        top = row(label("Your kept plans, side by side", "heading", wrap=False), 1, self.brief)
        buttons = row(self.which, decide, unkeep, 1, export, close)
        self.setLayout(column(top, (self.table, 1), buttons, margin=16))
        self.resize(min(1200, max(740, 240 * len(whole.header))), 560)
        self._fill()

    def _fill(self) -> None:
        table = self._tables[self.brief.isChecked()]
        self.table.fill(table.header, len(table), lambda k: list(map(as_text, table.rows[k])), 0)
