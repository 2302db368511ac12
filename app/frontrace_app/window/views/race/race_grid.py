"""The configurations × entries grid. It paints itself, since item views are slow at this size."""

from math import isnan

import numpy as np
from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from frontrace.results import RaceTable
from frontrace_app.window.theme import colours

_NAME_WIDTH, _REMARK_WIDTH = 116, 380
_WIDEST, _NARROWEST = 16, 4
_MOVES = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_PageUp: (-15, 0),
    Qt.Key.Key_PageDown: (15, 0),
}
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class RaceGrid(QAbstractScrollArea):
    """A row for each configuration: its runs, stronger in colour the better, then why it fell."""

    selected = Signal(int, int)
    """A row and a column of `table`."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The race: configurations by instances")
        self.table: RaceTable | None = None
        self.empty_text = ""
        self._cell: tuple[int, int] | None = None
        self._height = self.fontMetrics().height() + 4
        self._width = _WIDEST

    def set_table(self, table: RaceTable | None) -> None:
        old, self.table = self.table, table
        if self._cell and old:  # The selection follows its configuration.
            member, column = old.members[self._cell[0]], self._cell[1]
            found = table is not None and member in table.members and column < table.runs.shape[1]
            self._cell = (table.members.index(member), column) if table and found else None
        self._fit()

    def select(self, row: int, column: int) -> None:
        if self.table is None or not self.table.runs.size:
            return
        rows, columns = self.table.runs.shape
        self._cell = row, column = min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)
        bar, visible = self.verticalScrollBar(), self.viewport().height() // self._height
        bar.setValue(min(row, max(bar.value(), row - visible + 1)))
        self.viewport().update()
        self.selected.emit(row, column)

    def _fit(self) -> None:
        rows, columns = self.table.runs.shape if self.table else (0, 0)
        room = self.viewport().width() - _NAME_WIDTH
        self._width = max(_NARROWEST, min(_WIDEST, (room - 190) // max(1, columns)))
        visible = self.viewport().height() // self._height
        self.verticalScrollBar().setRange(0, max(0, rows - visible))
        self.verticalScrollBar().setPageStep(visible)
        self.horizontalScrollBar().setRange(0, max(0, columns * self._width + _REMARK_WIDTH - room))
        self.horizontalScrollBar().setPageStep(room)
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x, y = event.position().toPoint().x(), event.position().toPoint().y()
        column = (x + self.horizontalScrollBar().value() - _NAME_WIDTH) // self._width
        self.select(self.verticalScrollBar().value() + y // self._height, column)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (move := _MOVES.get(Qt.Key(event.key()))) is None:
            super().keyPressEvent(event)
        elif self._cell is None:
            self.select(0, 0)
        else:
            self.select(self._cell[0] + move[0], self._cell[1] + move[1])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(colours().paper))
            if self.table is None:
                painter.setPen(QColor(colours().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect(), flags, self.empty_text)
                return
            first = self.verticalScrollBar().value()
            last = min(
                len(self.table.members), first + self.viewport().height() // self._height + 1
            )
            for row in range(first, last):
                self._paint_row(painter, self.table, row, (row - first) * self._height + 2)

    def _paint_row(self, painter: QPainter, table: RaceTable, row: int, top: int) -> None:
        palette, width, height = colours(), self._width, self._height
        left = _NAME_WIDTH - self.horizontalScrollBar().value()
        shades = [QColor(shade) for shade in reversed(palette.ramps["neutral"])]
        columns = np.flatnonzero(table.runs[row] >= 0).tolist()
        costs, places = table.costs[row].tolist(), table.places[row].tolist()
        for column in columns:
            cell = QRect(left + column * width, top + 1, width - 1, height - 3)
            if costs[column] == np.inf:
                painter.fillRect(cell, QColor(palette.hues["right"]))
                painter.setPen(QColor(palette.paper))
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, "×")
            elif isnan(places[column]):
                painter.fillRect(cell, QColor(palette.frame))
            else:
                painter.fillRect(cell, shades[min(3, int(places[column] * 4))])
        member, remark = table.members[row], table.remarks[row]
        fallen = remark and member not in table.contents.races[table.race].elites
        painter.setPen(QColor(palette.muted if fallen else palette.ink))
        end = left + (max(columns, default=-1) + 1) * width + 8
        repeated = row > self.verticalScrollBar().value() and table.remarks[row - 1] == remark
        painter.drawText(
            QRect(end, top, 2 * _REMARK_WIDTH, height), _LEFT, "" if repeated else remark
        )
        painter.fillRect(0, top, _NAME_WIDTH, height, QColor(palette.paper))
        name = self.fontMetrics().elidedText(
            table.contents.name(member), Qt.TextElideMode.ElideMiddle, _NAME_WIDTH - 12
        )
        painter.drawText(QRect(8, top, _NAME_WIDTH - 8, height), _LEFT, name)
        if self._cell and self._cell[0] == row:
            painter.setPen(QColor(palette.ink))
            painter.drawRect(left + self._cell[1] * width - 1, top, width, height - 2)
