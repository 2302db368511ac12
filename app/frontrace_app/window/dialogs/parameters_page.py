"""The page with the table of parameters."""

import re
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Signal
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from frontrace.scenarios import Draft
from frontrace.spaces import ParameterRow
from frontrace_app.window.dialogs.fields import named
from frontrace_app.window.widgets import button, code_box, column, label, row, table

_KINDS = {
    "r": "real",
    "i": "integer",
    "c": "choice",
    "o": "ordered choice",
    "r,log": "real, log scale",
    "i,log": "integer, log scale",
}
_CODES = {words: code for code, words in _KINDS.items()}
_HEADINGS = ("Name", "Switch", "Type", "Domain", "Your setting", "Only if")
_NAME, _SWITCH, _TYPE, _DOMAIN, _DEFAULT = range(5)
_NUMBER = r"\s*(-?\d+(?:\.\d+)?(?:e-?\d+)?)\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:to|\.\.+|[-–]){_NUMBER}")
_WORDS = re.compile(r"\s*[^\W\d][\w-]*(\s*,\s*[^\W\d][\w-]*)+\s*")
_HINTS = (
    "A name of your choice. Tab goes on to the next cell.",
    "What goes before the value. End it with a space (shown as ␣) for “--size 5”, or without one "
    "for “-size=5”.",
    "A log scale suits a range over several powers of ten.",
    "For numbers, the least and the greatest: 0.5, 4. For a choice, its values: tabu, anneal.",
    "The value that you use today, such as the program's default. The winner is measured against "
    "these settings. Fill in all of them, or none.",
    'Optional. The parameter is passed only when this holds, such as: search == "tabu"',
)


class _TypeEditor(QStyledItemDelegate):
    def createEditor(
        self,
        parent: QWidget,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> QWidget:
        editor = named(QComboBox(parent), "Type")
        editor.addItems(list(_CODES))
        editor.activated.connect(lambda _: self.commitData.emit(editor))
        return editor


class ParametersPage(QWidget):
    changed = Signal()
    file_chosen = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self._shown = Draft()
        self.table = self._make_table()
        self.add = button("&Add", self._add, "Add a parameter")
        self.remove = button("&Remove", self._remove, "Remove the selected parameters")
        self.load = button("&Load a file…", self._load, "Read irace's parameter file, or PCS")
        self._hint = label("Add a row for each setting of the program to tune.", "hint")
        self._hint.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.forbidden = code_box("Forbidden combinations", 3)
        self.forbidden.setReadOnly(False)
        self.forbidden.setPlaceholderText('Optional, one a line: search == "tabu" & size > 50')
        self.forbidden.textChanged.connect(self.changed)
        self.initial = QCheckBox()
        self.initial.clicked.connect(self.changed)
        self.setLayout(
            column(
                row(self.add, self.remove, 1, self.load),
                (self.table, 1),
                self._hint,
                label("Forbidden combinations"),
                self.forbidden,
                self.initial,
                margin=10,
            )
        )

    def show_draft(self, draft: Draft) -> None:
        self._shown = draft
        self.table.blockSignals(True)
        self.table.setRowCount(0)
        for parameter, default in zip(draft.rows, draft.defaults, strict=True):
            self._append(parameter, default)
        self.table.blockSignals(False)
        self.forbidden.setPlainText(draft.forbidden)
        count = len(draft.initial)
        which = "further configuration" if count == 1 else f"{count} further configurations"
        self.initial.setText(f"Also try the scenario's {which} first")
        self.initial.setChecked(True)
        self.initial.setVisible(count > 0)

    def applied_to(self, draft: Draft) -> Draft:
        numbers = range(self.table.rowCount())
        return replace(
            draft,
            rows=tuple(map(self._row, numbers)),
            defaults=tuple(self._cell(number, _DEFAULT).text() for number in numbers),
            forbidden=self.forbidden.toPlainText(),
            digits=self._shown.digits,
            initial=self._shown.initial if self.initial.isChecked() else (),
        )

    def _make_table(self) -> QTableWidget:
        widget = table("Parameters")
        widget.setColumnCount(len(_HEADINGS))
        widget.setHorizontalHeaderLabels(_HEADINGS)
        widget.horizontalHeader().setStretchLastSection(True)
        widget.verticalHeader().show()
        widget.setShowGrid(True)
        for index, characters in enumerate((12, 17, 17, 17, 14)):
            widget.setColumnWidth(index, characters * self.fontMetrics().horizontalAdvance("x"))
        trigger = QAbstractItemView.EditTrigger
        widget.setEditTriggers(trigger.EditKeyPressed | trigger.AnyKeyPressed)
        widget.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        widget.setItemDelegateForColumn(_TYPE, _TypeEditor(widget))
        widget.itemClicked.connect(self._edit)
        widget.itemActivated.connect(self._edit)
        widget.itemChanged.connect(self._edited)
        widget.currentCellChanged.connect(lambda _, index, *__: self._hint.setText(_HINTS[index]))
        return widget

    def _cell(self, number: int, index: int) -> QTableWidgetItem:
        item = self.table.item(number, index)
        assert item is not None
        return item

    def _row(self, number: int) -> ParameterRow:
        name, switch, kind, domain, _, condition = (
            self._cell(number, index).text() for index in range(len(_HEADINGS))
        )
        return ParameterRow(name, switch.replace("␣", " "), _CODES[kind], domain, condition)

    def _append(self, parameter: ParameterRow, default: str = "") -> None:
        number = self.table.rowCount()
        self.table.setRowCount(number + 1)
        cells = parameter._replace(switch=_marked(parameter.switch), kind=_KINDS[parameter.kind])
        for index, text in enumerate((*cells[:_DEFAULT], default, cells.condition)):
            self.table.setItem(number, index, QTableWidgetItem(text))

    def _edit(self, item: QTableWidgetItem) -> None:
        if len(self.table.selectedItems()) < 2 and not self.table.isPersistentEditorOpen(item):
            self.table.editItem(item)

    def _edited(self, item: QTableWidgetItem) -> None:
        if item.column() == _SWITCH:
            item.setText(_marked(item.text()))
        if item.column() == _DOMAIN:
            kind = self._cell(item.row(), _TYPE)
            if ends := _RANGE.fullmatch(item.text()):
                if _CODES[kind.text()][0] in "ri":
                    item.setText(", ".join(ends.groups()))
            elif kind.text() == _KINDS["r"] and _WORDS.fullmatch(item.text()):
                names = {self._cell(k, _NAME).text() for k in range(self.table.rowCount())}
                if names.isdisjoint(re.split(r"[\s,]+", item.text())):  # Or they are bounds.
                    kind.setText(_KINDS["c"])
        self.changed.emit()

    def _add(self) -> None:
        self.table.setFocus()  # Ends any edit under way.
        self._append(ParameterRow("", "", "r", ""))
        name = self._cell(self.table.rowCount() - 1, _NAME)
        self.table.setCurrentItem(name)
        self._edit(name)

    def _remove(self) -> None:
        for number in sorted({item.row() for item in self.table.selectedItems()}, reverse=True):
            self.table.removeRow(number)
        self.changed.emit()

    def _load(self) -> None:
        kinds = "Parameter files (*.txt *.pcs);;All files (*)"
        if name := QFileDialog.getOpenFileName(self, "Load parameters", "", kinds)[0]:
            self.file_chosen.emit(Path(name))


def _marked(switch: str) -> str:
    """Make a final space visible, since it decides whether the value is a separate argument."""
    return re.sub(" $", "␣", switch)
