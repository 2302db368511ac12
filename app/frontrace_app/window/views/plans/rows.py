"""A table whose cells are written only when they come into view."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from frontrace_app.window.widgets import tip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


class _Model(QAbstractTableModel):
    header: Sequence[str] = ()
    count = 0
    cells: Callable[[int], Sequence[str]] | None = None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.header)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return _alignment(index.column())
        if self.cells and role in (_Role.DisplayRole, _Role.ToolTipRole):
            text = self.cells(index.row())[index.column()][:2000]
            return text if role == _Role.DisplayRole else tip(text)
        return None

    def headerData(self, section: int, side: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if side != Qt.Orientation.Horizontal or section >= len(self.header):
            return None
        text = self.header[section]
        answers: dict[int, Any] = {
            _Role.DisplayRole: text,
            _Role.ToolTipRole: tip(text),
            _Role.TextAlignmentRole: _alignment(section),
        }
        return answers.get(role)


class Rows(QTableView):
    """Names in the first column, and values in the others."""

    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setMinimumSectionSize(48)
        header.setResizeContentsPrecision(30)

    def fill(
        self, header: Sequence[str], count: int, cells: Callable[[int], Sequence[str]], tight: int
    ) -> None:
        """Show `count` rows. The column `tight` fits its text, and the others share the rest."""
        self._model.beginResetModel()
        self._model.header, self._model.count, self._model.cells = header, count, cells
        self._model.endResetModel()
        if header:
            self.horizontalHeader().setSectionResizeMode(tight, QHeaderView.ResizeMode.Interactive)
            self.resizeColumnToContents(tight)
            self.setColumnWidth(tight, min(260, self.columnWidth(tight) + 6))

    def text(self, row: int) -> Sequence[str]:
        assert self._model.cells
        return self._model.cells(row)


def _alignment(column: int) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter
