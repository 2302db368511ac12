"""Every configuration in a sortable table, linked to parallel coordinates and the inspector."""

from collections.abc import Sequence
from functools import partial
from math import isnan
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QLineEdit, QSplitter, QTableWidgetItem

from frontrace.figures import Dimension, Parallel, save_figure
from frontrace.results import FEW_RUNS, Roster, Tally, numbered, roster, titles, written
from frontrace.storage import Contents
from frontrace_app.window.plots.parallel_plot import ParallelPlot
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.inspector import Inspector
from frontrace_app.window.views.view import Figures, View
from frontrace_app.window.widgets import (
    button,
    card,
    cell_text,
    column,
    holder,
    label,
    row,
    table,
)

_CELLS = 500  # About this many are created at a time, as they are scrolled to.
_MOST_LINES, _MOST_AXES, _MOST_TICKS = 150, 12, 5
_LINES = "Each line is a row, stronger the better it is. Click one to select it."


class _Listing:
    """The table's cells by configuration. Building it is slow."""

    def __init__(self, contents: Contents) -> None:
        self.found: Roster = roster(contents)
        found, named, tally = self.found, titles(contents), Tally(contents)
        parameters = contents.scenario.space.parameters if contents.scenario else ()
        self.tuned = {k: each.name for k, each in enumerate(parameters) if not each.fixed}
        self.header = [
            "Place",
            "Name",
            "Mean",
            *map(str.capitalize, tally.titles),
            *self.tuned.values(),
            "Note",
        ]
        self.rows: dict[int, tuple[Any, ...]] = {}
        for place, c in enumerate(found.order, 1):
            own, mean = contents.configurations[c], float(found.estimates[c])
            self.rows[c] = (
                place,
                contents.name(c) + (f" ({named[c]})" if c in named else ""),
                None if isnan(mean) else mean,
                *tally.of(numbered(contents, contents.by_configuration.get(c, []))),
                *(own.values[k] if own.values else None for k in self.tuned),
                own.note,
            )

    def diagram(self, members: Sequence[int]) -> Parallel:
        contents, axes = self.found.contents, list(self.tuned)[:_MOST_AXES]
        space, values = contents.require_scenario().space, list(map(contents.values_of, members))
        units = np.array([space.to_unit(each) for each in values])[:, axes]
        dimensions = []
        for k, places in zip(axes, units.T.tolist(), strict=True):
            seen = sorted({u: v[k] for u, v in zip(places, values, strict=True) if u >= 0}.items())
            few = space.parameters[k].levels and len(seen) <= _MOST_TICKS
            ticks = {u: written(value) for u, value in (seen if few else seen[:1] + seen[-1:])}
            dimensions.append(Dimension(self.tuned[k], ticks))
        winner = 0 if members[0] in contents.elites[:1] else None
        return Parallel(dimensions, units, np.linspace(0, 1, len(members)), winner)


class ConfigurationsPage(View):
    """`listed` holds the configurations in the table's order, and `lines` those that are drawn."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.reader = Latest(self)
        self._listing: _Listing | None = None
        self.listed: list[int] = []
        self.lines: list[int] = []
        self._selected: list[int] = []
        self.search = QLineEdit(placeholderText="Find by name or note", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a configuration")
        self.search.setMaximumWidth(260)
        self.everything = QCheckBox()
        self.everything.setToolTip(f"With under {FEW_RUNS} runs, a good mean may be luck")
        self.compare = button("&Compare the two", self._compare, "Ctrl+click to select two")
        self.table, self.caption = table("Configurations, the winner first"), label(role="hint")
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        header = self.table.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)  # Clear of the sorting arrow.
        header.setStretchLastSection(True)
        self.plot, self.inspector = ParallelPlot(), Inspector(session)
        self._drawn = label(role="hint")
        self._plot_box = holder(column((self.plot, 1), self._drawn))
        left = QSplitter(Qt.Orientation.Vertical)
        tools = row((self.search, 1), self.everything, 1, self.compare)
        left.addWidget(holder(column(tools, (self.table, 1), self.caption)))
        left.addWidget(self._plot_box)
        left.setSizes([600, 400])
        side = card(column(self.inspector))
        side.setFixedWidth(24 * self.fontMetrics().height())
        self.setLayout(row((left, 1), side, margin=12))
        header.sortIndicatorChanged.connect(self._list)
        self.search.textChanged.connect(self._list)
        self.everything.toggled.connect(self._list)
        self.table.itemSelectionChanged.connect(self._rows_selected)
        self.table.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.plot.picked.connect(lambda line: self.select(self.lines[line]))
        session.scoring_changed.connect(self.invalidate)

    def forget(self) -> None:
        self.reader.cancel()
        self._listing, self._selected, self.listed, self.lines = None, [], [], []
        self.table.setRowCount(0)
        self.table.setColumnCount(0)
        self.search.clear()
        self.everything.setChecked(False)
        self.caption.setText("Scoring the runs…")
        for widget in (self._plot_box, self.everything, self.compare):
            widget.hide()

    def refresh(self) -> None:
        if self.session.contents:
            self.reader.request(partial(_Listing, self.session.as_shown()), self._show)

    def figures(self) -> Figures:
        diagram = self.plot.diagram
        return {"parallel": partial(save_figure, diagram)} if diagram and self.lines else {}

    def select(self, configuration: int) -> None:
        position = self.listed.index(configuration)
        self._fill(position + 1)
        self.table.selectRow(position)

    def _show(self, listing: _Listing) -> None:
        self._listing, found = listing, listing.found
        folded, contents = len(found.order) - found.shown, found.contents
        self.everything.setText(f"Show {folded:,} &barely tried")
        self.everything.setVisible(folded > 0)
        self.compare.setVisible(len(contents.axes) > 1)
        said = f"Mean {found.measure.label}"
        said += ", corrected for how hard the instances were." if len(contents.groups) > 1 else "."
        if contents.elites:
            said += " The race's finalists come first. The runs that picked them flatter them."
        self.caption.setText(said if found.order else "Nothing has run yet.")
        if self.table.columnCount() != len(listing.header):
            with QSignalBlocker(self.table.horizontalHeader()):
                self.table.setColumnCount(len(listing.header))
                self.table.horizontalHeader().setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        self.table.setHorizontalHeaderLabels(listing.header)
        self._selected = self._selected or found.order[:1]
        self._list()
        for k in range(self.table.columnCount() - 1):
            self.table.resizeColumnToContents(k)
            self.table.setColumnWidth(k, self.table.columnWidth(k) + 10)

    def _list(self) -> None:
        if (listing := self._listing) is None:
            return
        found, rows, header = listing.found, listing.rows, self.table.horizontalHeader()
        members = found.order if self.everything.isChecked() else found.order[: found.shown]
        if wanted := self.search.text().casefold():
            members = [c for c in rows if wanted in f"{rows[c][1]} {rows[c][-1]}".casefold()]
        k, falling = header.sortIndicatorSection(), header.sortIndicatorOrder().value == 1
        known = [c for c in members if rows[c][k] is not None]
        self.listed = sorted(known, key=lambda c: rows[c][k], reverse=falling)
        self.listed += [c for c in members if rows[c][k] is None]
        places = {c: position for position, c in enumerate(self.listed)}
        selected = [places[c] for c in self._selected if c in places]
        with QSignalBlocker(self.table):
            self.table.setRowCount(0)
            self._fill(0)
            self.table.setSelectionMode(QAbstractItemView.SelectionMode.MultiSelection)
            for position in selected:
                self.table.selectRow(position)
            self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._draw(listing, members)
        self._rows_selected()

    def _draw(self, listing: _Listing, members: list[int]) -> None:
        configurations = listing.found.contents.configurations
        drawable = (
            [c for c in members if configurations[c].values] if len(listing.tuned) > 1 else []
        )
        self.lines = drawable[:: -(-len(drawable) // _MOST_LINES) or 1]
        self._plot_box.setVisible(bool(self.lines))
        if self.lines:
            self.plot.set_diagram(listing.diagram(self.lines))
        said = [_LINES]
        if len(self.lines) < len(drawable):
            said.append(f"{len(self.lines)} of {len(drawable):,} are drawn.")
        if len(listing.tuned) > _MOST_AXES:
            said.append(f"The first {_MOST_AXES} parameters are shown.")
        self._drawn.setText(" ".join(said))

    def _fill(self, least: int) -> None:
        """Create the rows up to `least`, and a page more."""
        assert self._listing
        start, page = self.table.rowCount(), max(12, _CELLS // len(self._listing.header))
        page = max(
            page, self.table.height() // self.table.verticalHeader().defaultSectionSize() + 2
        )
        members = self.listed[start : least + page]
        self.table.setRowCount(start + len(members))
        for position, member in enumerate(members, start):
            for k, value in enumerate(self._listing.rows[member]):
                self.table.setItem(position, k, QTableWidgetItem(cell_text(value)))

    def _scrolled(self, value: int) -> None:
        if self._listing and value and value >= self.table.verticalScrollBar().maximum() - 3:
            self._fill(self.table.rowCount())

    def _rows_selected(self) -> None:
        chosen = [self.listed[index.row()] for index in self.table.selectionModel().selectedRows()]
        self.compare.setEnabled(len(chosen) == 2)
        if not chosen or self._listing is None:
            self.plot.mark(())
            return
        self._selected = chosen[-2:]
        configurations = self._listing.found.contents.configurations
        undrawn = [c for c in self._selected if c not in self.lines and configurations[c].values]
        if undrawn and self.lines:
            rows = self._listing.rows
            self.lines = sorted(self.lines + undrawn, key=lambda c: rows[c][0])
            self.plot.set_diagram(self._listing.diagram(self.lines))
        self.plot.mark([self.lines.index(c) for c in self._selected if c in self.lines])
        self.inspector.inspect(*self._selected[::-1])

    def _compare(self) -> None:
        self.pair_wanted.emit(*self._selected)
