"""The first rows of a table, with a drop-down list under each heading for what it holds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QWidget

from frontrace.formats import Column, ImportOptions, Preview, Role
from frontrace_app.window.dialogs.fields import tab_through
from frontrace_app.window.widgets import column, combo, fill_combo, fill_table, label, table

_WORDS = {
    Role.OBJECTIVE: "Objective",
    Role.RUN: "Run number",
    Role.CONFIGURATION: "Configuration",
    Role.INSTANCE: "Instance",
    Role.TIME: "Time",
    Role.IGNORED: "Ignore",
}
# The reader knows these by their headings, and takes them so unless given another role.
_BY_HEADING = {Role.VARIABLE: "Variable", Role.CONSTRAINT: "Constraint"}
_SINGLE = (Role.RUN, Role.CONFIGURATION, Role.INSTANCE, Role.TIME)
# Columns beyond these keep the role that the reader gave them.
_MOST_SHOWN = 200


class ColumnMapper(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._preview = Preview((), (), ())
        self._roles: list[Role] = []
        self.boxes: list[QComboBox] = []
        self.table = table("First rows")
        self.table.setShowGrid(True)
        self.table.setSelectionMode(self.table.SelectionMode.NoSelection)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(label("What each column holds"), (self.table, 1)))

    @property
    def objective_names(self) -> list[str]:
        return [self._preview.columns[k] for k in _having(self._roles, Role.OBJECTIVE)]

    @property
    def question(self) -> str:
        """What is still open after the user's changes. The reader would pass over it."""
        if not self._edited:
            return ""
        for k in _having(self._roles, Role.UNSURE):
            return f"Say what “{self._preview.columns[k]}” holds, in the list under its heading."
        for role in _SINGLE:
            columns = _having(self._roles, role)
            if len(columns) > 1 and columns != _having(self._preview.roles, role):
                return f"Several columns are marked “{_WORDS[role]}”. Keep one."
        return "" if self.objective_names else "Mark the columns that hold objectives."

    def show_preview(self, preview: Preview | None, after: QWidget) -> None:
        """Show a table, which the Tab key reaches from `after`. The user's roles are kept."""
        preview = preview or Preview((), (), ())
        self.setVisible(bool(preview.columns))
        if preview.columns == self._preview.columns and self._edited:
            preview = replace(preview, roles=self._preview.roles)
        else:
            self._roles = list(preview.roles)
        if (preview.columns, preview.rows) != (self._preview.columns, self._preview.rows):
            self._fill(preview)
            tab_through(after, *self.boxes)
        self._preview = preview
        self._show_roles()

    def reset(self) -> None:
        self._roles = list(self._preview.roles)

    def applied_to(self, options: ImportOptions) -> ImportOptions:
        if not self._edited:
            return options
        objectives = tuple(map(self._reference, _having(self._roles, Role.OBJECTIVE)))
        fields: dict[str, Any] = {"columns": objectives}
        for role in _SINGLE:
            if (columns := _having(self._roles, role)) != _having(self._preview.roles, role):
                fields[f"{role}_column"] = self._reference(columns[0]) if columns else ""
        return replace(options, **fields)

    def focus_question(self) -> None:
        for k in _having(self._roles[:_MOST_SHOWN], Role.UNSURE)[:1]:
            self.boxes[k].setFocus()

    @property
    def _edited(self) -> bool:
        return tuple(self._roles) != self._preview.roles

    def _reference(self, index: int) -> Column:
        """Prefer a heading to a position, since other files may order their columns otherwise."""
        name, number = self._preview.columns[index], index + 1
        unique = self._preview.columns.count(name) == 1
        return name if unique and name != f"Column {number}" and not name.isdecimal() else number

    def _fill(self, preview: Preview) -> None:
        names = preview.columns[:_MOST_SHOWN]
        self.table.setRowCount(0)
        fill_table(self.table, names, [(), *(cells[:_MOST_SHOWN] for cells in preview.rows)])
        self.boxes = []
        for k, name in enumerate(names):
            box = combo(f"What {name} holds", partial(self._pick, k), 11)
            box.setToolTip("")
            self.table.setCellWidget(0, k, box)
            self.table.setRowHeight(0, box.sizeHint().height() + 2)
            width = min(self.table.columnWidth(k), 2 * box.sizeHint().width())
            self.table.setColumnWidth(k, max(width, box.sizeHint().width()))
            self.boxes.append(box)

    def _show_roles(self) -> None:
        for box, role, found in zip(self.boxes, self._roles, self._preview.roles, strict=False):
            words = {Role.UNSURE: "Choose…"} | _WORDS if role is Role.UNSURE else _WORDS
            if found in _BY_HEADING:
                words = {found: _BY_HEADING[found]} | words
                del words[Role.IGNORED]
            if box.currentData() != role.value or box.count() != len(words):
                fill_combo(box, ((text, each.value) for each, text in words.items()), role.value)

    def _pick(self, index: int) -> None:
        self._roles[index] = Role(self.boxes[index].currentData())
        self._show_roles()
        self.changed.emit()


def _having(roles: Sequence[Role], wanted: Role) -> list[int]:
    return [k for k, role in enumerate(roles) if role is wanted]
