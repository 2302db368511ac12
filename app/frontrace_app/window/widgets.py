"""Small constructors for ordinary widgets. Their text is always plain, never rich."""

import html
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from frontrace import Progress
from frontrace.quantities import readable
from frontrace_app.window import icons

# A widget or layout, the same with its stretch factor, or a number for a stretch alone.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | int
Box = TypeVar("Box", bound=QBoxLayout)


def label(text: str = "", role: str = "", *, wrap: bool = True) -> QLabel:
    """Return a label. From largest down, `role` is "title", "figure" (a finding), "lead" (a page's
    main sentence), "heading", "" or "warning", "hint" and "caption".
    """
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def tip(text: str) -> str:
    """Return a tool tip that shows the text as it is. Qt would otherwise look for markup in it."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def button(
    text: str, action: Callable[[], object], hint: str = "", *, icon: str = "", **properties: object
) -> QPushButton:
    """Return a button that Enter or Space presses. The theme knows `primary` and `side`."""
    widget = QPushButton(text, autoDefault=True)
    if icon:
        filled = properties.get("primary") or properties.get("side")
        widget.setIcon(icons.icon(icon, "paper" if filled else "ink"))
    widget.setToolTip(tip(hint))
    for name, value in properties.items():
        widget.setProperty(name, value)
    widget.clicked.connect(lambda: action())
    return widget


def copy_button(text: Callable[[], str]) -> QPushButton:
    return button(
        "Copy", lambda: QGuiApplication.clipboard().setText(text()), "Copy to the clipboard"
    )


def combo(name: str, picked: Callable[[], object], characters: int = 10) -> QComboBox:
    """Return a drop-down list that calls `picked` when the user, not the program, changes it."""
    widget = QComboBox(minimumContentsLength=characters)
    widget.setAccessibleName(name)
    widget.setToolTip(name)
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    widget.activated.connect(lambda _: picked())
    return widget


def fill_combo(widget: QComboBox, items: Iterable[tuple[str, object]], current: object) -> None:
    """Set (text, data) items, and select the one with that data or else the first."""
    widget.clear()
    for text, data in items:
        widget.addItem(text, data)
    widget.setCurrentIndex(max(0, widget.findData(current)))


def code_box(name: str, lines: int = 0) -> QPlainTextEdit:
    """Return a read-only box for commands and logs, `lines` high if that is given."""
    widget = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    widget.setAccessibleName(name)
    widget.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    if lines:
        widget.setFixedHeight(lines * widget.fontMetrics().lineSpacing() + 14)
    return widget


def table(name: str) -> QTableWidget:
    """Return a read-only table whose rows can be selected."""
    widget = QTableWidget()
    widget.setAccessibleName(name)
    widget.setShowGrid(False)
    widget.setTabKeyNavigation(False)
    widget.setWordWrap(False)
    widget.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    widget.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    widget.setAlternatingRowColors(True)
    widget.verticalHeader().hide()
    widget.verticalHeader().setDefaultSectionSize(widget.fontMetrics().height() + 8)
    widget.horizontalHeader().setHighlightSections(False)
    widget.horizontalHeader().setResizeContentsPrecision(30)
    return widget


def fill_table(
    widget: QTableWidget, header: Sequence[str], rows: Sequence[Sequence[object]]
) -> None:
    """Show rows of text and numbers. None is an empty cell."""
    widget.setRowCount(len(rows))
    widget.setColumnCount(len(header))
    widget.setHorizontalHeaderLabels(header)
    for r, cells in enumerate(rows):
        for c, value in enumerate(cells):
            item = QTableWidgetItem(cell_text(value))
            if not isinstance(value, str):
                item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            widget.setItem(r, c, item)
    _align_headings(widget, rows[0] if rows else ())
    widget.resizeColumnsToContents()
    for c in range(len(header)):
        widget.setColumnWidth(c, widget.columnWidth(c) + 14)


def _align_headings(widget: QTableWidget, cells: Sequence[object]) -> None:
    """Align each heading as its cell in a typical row is."""
    for c, value in enumerate(cells):
        side = Qt.AlignmentFlag.AlignLeft if isinstance(value, str) else Qt.AlignmentFlag.AlignRight
        if heading := widget.horizontalHeaderItem(c):
            heading.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)


def cell_text(value: object) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return readable(value)
    return "" if value is None else str(value)


def row(*parts: Part, margin: int = 0) -> QHBoxLayout:
    return _fill(QHBoxLayout(), parts, margin)


def column(*parts: Part, margin: int = 0) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, margin)


def holder(layout: QLayout) -> QWidget:
    """Return a widget around a layout, so that it can be hidden or put in a splitter."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(layout: QLayout, role: str = "card") -> QFrame:
    """Return a framed panel. A "note" is tinted, for something that has just happened."""
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


@contextmanager
def one_layout(page: QWidget) -> Iterator[None]:
    """Lay a page out once, after many changes. Qt does so whenever one of its parts is shown."""
    layouts = [layout for each in _lineage(page) if (layout := each.layout())]
    for layout in layouts:
        layout.setEnabled(False)
    try:
        yield
    finally:
        for layout in layouts:
            layout.setEnabled(True)
            layout.invalidate()


def _lineage(widget: QWidget | None) -> Iterator[QWidget]:
    while widget is not None:
        yield widget
        widget = widget.parentWidget()


def _fill(layout: Box, parts: Sequence[Part], margin: int) -> Box:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(8)
    for part in parts:
        if isinstance(part, int):
            layout.addStretch(part)
            continue
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def show_on_bar(bar: QProgressBar, progress: Progress) -> None:
    bar.setMaximum(1000 if progress.total else 0)
    bar.setValue(round(1000 * min(1, progress.done / progress.total)) if progress.total else 0)
    bar.setFormat(
        f"{progress.done:,.0f} / {progress.total:,.0f} {progress.unit}" if progress.unit else "%p%"
    )
