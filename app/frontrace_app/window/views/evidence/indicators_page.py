"""Indicators of every configuration on one instance, as a table and as box plots."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSplitter

from frontrace.metrics import INDICATORS
from frontrace.results import (
    TALLY,
    IndicatorTable,
    Tally,
    count_feasible,
    fair_runs,
    indicator_table,
    numbered,
)
from frontrace.storage import Contents
from frontrace_app.window.plots.figure_view import FigureView
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.instance_box import InstanceBox
from frontrace_app.window.views.view import Figures, View
from frontrace_app.window.widgets import (
    column,
    combo,
    fill_combo,
    fill_table,
    label,
    row,
    table,
)

_MOST_ROWS = 200
_ABOUT = (
    "Objectives are scaled to the box. IGD+ and epsilon measure the distance to the best points "
    "of all runs together."
)


def _measure(contents: Contents, instance: int) -> tuple[IndicatorTable, dict[str, int]]:
    """Return the indicators, and with constraints, how many runs of each found something."""
    group = contents.groups.get(instance, {}) if Tally(contents).constrained else {}
    feasible = {
        contents.name(c): count_feasible(numbered(contents, fair_runs(contents, r)))
        for c, r in group.items()
    }
    return indicator_table(contents, instance), feasible


class IndicatorsPage(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.measurer = Latest(self)
        self._found: IndicatorTable | None = None
        self._feasible: dict[str, int] = {}
        self.indicator = combo("Indicator", self._plot, 28)
        fill_combo(self.indicator, ((text, name) for name, text in INDICATORS.items()), None)
        self.plot, self.table = FigureView("Box plot"), table("Indicators by configuration")
        self.caption, self.everything = label(), QCheckBox()
        self.everything.toggled.connect(self._list)
        panes = QSplitter(Qt.Orientation.Vertical)
        panes.addWidget(self.plot)
        panes.addWidget(self.table)
        panes.setSizes([340, 220])
        top = row(
            self.indicator,
            InstanceBox(session, partial(actions.trigger, "show", "instances")),
            self.everything,
            1,
            self.action_button("save_figure", "Save figure…"),
        )
        self.setLayout(column(top, (panes, 1), self.caption, label(_ABOUT, "hint"), margin=12))
        session.instance_changed.connect(self.invalidate)

    def refresh(self) -> None:
        contents, instance = self.session.contents, self.session.instance
        self._found = None
        self.plot.clear("Measuring…")
        self.table.setRowCount(0)
        self.caption.clear()
        self.everything.hide()
        if contents:
            self.measurer.request(
                partial(_measure, contents, instance),
                self._show,
                lambda error: self.plot.clear(str(error)),
            )

    def _show(self, measured: tuple[IndicatorTable, dict[str, int]]) -> None:
        found, self._feasible = measured
        self._found = found
        self.caption.setText(found.caption)
        folded = len(found.tallies) - found.shown
        self.everything.setText(f"List {folded:,} &barely tried")
        self.everything.setVisible(folded > 0)
        self._list()
        self._plot()

    def _list(self) -> None:
        if found := self._found:
            most = _MOST_ROWS if self.everything.isChecked() else min(_MOST_ROWS, found.shown)
            header, rows = found.summary(most)
            if self._feasible:
                at = 1 + len(TALLY)
                header.insert(at, "feasible")
                rows = [(*r[:at], self._feasible.get(str(r[0])), *r[at:]) for r in rows]
            fill_table(self.table, header, rows)

    def _plot(self) -> None:
        if self._found:
            self.plot.set_figure(self._found.plot(self.indicator.currentData()))

    def figures(self) -> Figures:
        name = self.indicator.currentData()
        return {name: partial(self._found.save, name)} if self._found else {}
