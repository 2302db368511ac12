"""Quality over time: curves, the fronts at a moment, and tables."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSplitter, QTabWidget

from frontrace import Progress
from frontrace.arrays import Floats
from frontrace.figures import Chart, save_figure
from frontrace.preferences import Scoring
from frontrace.results import (
    CHARTS,
    ENOUGH_RUNS,
    TABLES,
    Study,
    Table,
    common_ground,
    describe_boxes,
    labels,
    notable,
    ranked,
    study,
    tables,
)
from frontrace.storage import Contents
from frontrace_app.window.plots.curves import CurvePlot
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.anytime.live_pane import LivePane
from frontrace_app.window.views.anytime.metric_picker import MetricPicker
from frontrace_app.window.views.anytime.moment_pane import MomentPane
from frontrace_app.window.views.anytime.tick_list import TickList
from frontrace_app.window.views.instance_box import InstanceBox
from frontrace_app.window.views.view import Figures, View
from frontrace_app.window.widgets import (
    button,
    column,
    combo,
    fill_combo,
    fill_table,
    holder,
    label,
    row,
    table,
)

_MOST_LISTED = 200


@dataclass(frozen=True, slots=True)
class _Snapshot:
    study: Study
    listed: dict[int, str]
    shown: list[int]
    times: Floats
    charts: dict[str, Chart]
    tables: dict[str, Table]


def _coloured(chart: Chart, names: list[str]) -> Chart:
    """Colour by the place among the ticked, so that colours stay as the instance changes."""
    return replace(
        chart, curves=tuple(replace(c, colour=names.index(c.name)) for c in chart.curves)
    )


def _take_snapshot(
    contents: Contents, scoring: Scoring, instance: int, picked: list[int] | None, log: bool
) -> _Snapshot:
    shown = notable(contents, common_ground(contents) or 0) if picked is None else picked
    if picked is None:
        shown.sort(key=lambda member: member not in contents.elites[:1])
    listed = labels(
        contents, [*contents.elites[:1], *ranked(contents, instance)[:_MOST_LISTED], *shown]
    )
    found = study(contents, shown, instance, scoring)
    charts = {
        kind: _coloured(build(found, log), [listed[c] for c in shown])
        for kind, (_, build) in CHARTS.items()
    }
    return _Snapshot(
        found, listed, shown, found.times(log), charts, tables(found, *found.columns(log))
    )


class AnytimeView(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self._snapshot: _Snapshot | None = None
        self._path: Path | None = None
        self.reader = Latest(self)
        self.picker, self.ticks = MetricPicker(session), TickList()
        self.kind = combo("Chart", self._plot, 20)
        fill_combo(self.kind, ((title, kind) for kind, (title, _) in CHARTS.items()), None)
        self.log = QCheckBox("Log time")
        self.add_runs = button(
            "Add runs", self._add_runs, f"Give each ticked configuration {ENOUGH_RUNS} fresh runs"
        )
        self.tune = self.action_button(
            "extend", "Tune for it…", "Go on tuning, under this metric", primary=True
        )
        self.plot, self.moment, self.live = CurvePlot(), MomentPane(), LivePane(session)
        self.plot.setAccessibleName("Quality over time")
        self.remark = label(role="hint")
        self.tables = {title: table(title) for title in TABLES}
        tabs = QTabWidget(documentMode=True)
        tabs.tabBar().setDrawBase(False)
        for named in (tabs, tabs.tabBar()):
            named.setAccessibleName("Tables")
        for title, widget in self.tables.items():
            widget.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
            widget.horizontalHeader().setMinimumSectionSize(64)
            tabs.addTab(widget, title)
        lower = QSplitter()
        lower.addWidget(self.ticks)
        lower.addWidget(tabs)
        lower.setSizes([260, 600])
        panes = QSplitter(Qt.Orientation.Vertical)
        panes.addWidget(holder(row((self.plot, 5), (self.moment, 4), (self.live, 4))))
        panes.addWidget(lower)
        panes.setSizes([380, 160])
        save = self.action_button("save_figure", "Save figure…")
        top = row(
            self.kind,
            self.log,
            InstanceBox(session, partial(actions.trigger, "show", "instances")),
            1,
            self.add_runs,
            save,
        )
        self.setLayout(
            column(top, self.remark, (panes, 1), row((self.picker, 1), self.tune), margin=12)
        )
        self.moment.moved.connect(self._place_cursor)
        self.plot.picked.connect(self._pick_time)
        for signal in (self.ticks.ticked, session.instance_changed, session.scoring_changed):
            signal.connect(self.invalidate)
        self.log.clicked.connect(self.invalidate)
        session.progressed.connect(self._progressed)
        session.running_changed.connect(self.invalidate)

    def refresh(self) -> None:
        contents = self.session.contents
        if (path := contents.path if contents else None) != self._path:
            self._path, self._snapshot, self.ticks.picked = path, None, None
            self.ticks.clear()
            self.plot.set_curves([], "", "")
            self.plot.set_empty_text("Measuring…")
            self.moment.hide()
            self.remark.hide()
            for widget in self.tables.values():
                widget.setRowCount(0)
            if (
                contents
                and contents.over_time
                and self.session.instance == contents.busiest_instance
            ):
                self.session.pick_instance(common_ground(contents) or 0)
        self._enable()
        if contents and contents.has_traces:
            self.reader.request(self._reading(contents), self._show)
        else:
            self.reader.cancel()

    def figures(self) -> Figures:
        kind = self.kind.currentData()
        return {kind: partial(save_figure, self._snapshot.charts[kind])} if self._snapshot else {}

    def _reading(self, contents: Contents) -> "partial[_Snapshot]":
        scoring, instance = self.session.scoring, self.session.instance
        return partial(
            _take_snapshot, contents, scoring, instance, self.ticks.picked, self.log.isChecked()
        )

    def _progressed(self, progress: Progress) -> None:
        if progress.contents and progress.contents.has_traces and self.isVisible():
            self.reader.refresh(self._reading(progress.contents), self._show)

    def _enable(self) -> None:
        contents = self.session.contents
        stages = contents.stages if contents and self.session.has_winner else ()
        self.tune.setVisible(
            bool(stages) and stages[-1].scoring.metric != self.session.scoring.metric
        )
        self.add_runs.setVisible(contents is not None and contents.scenario is not None)
        self.add_runs.setEnabled(
            not self.session.running and bool(self._snapshot and self._snapshot.shown)
        )

    def _add_runs(self) -> None:
        if self._snapshot:
            self.action_list.trigger("top_up", self._snapshot.shown, self.session.instance)

    def _show(self, snapshot: _Snapshot) -> None:
        self._snapshot, found = snapshot, snapshot.study
        self.ticks.fill(snapshot.listed, snapshot.shown)
        self.picker.show_scale(found.scale)
        for title, (header, rows) in snapshot.tables.items():
            fill_table(self.tables[title], header, rows)
        absent = ", ".join(found.contents.name(c) for c in snapshot.shown if c not in found.labels)
        box = describe_boxes({found.instance: found.box})
        said = f"No runs on this instance yet: {absent}." if absent else box
        self.remark.setText(f"{said} {found.caveat}".strip())
        self.remark.show()
        self.moment.setVisible(
            not found.scale.single and bool(found.labels) and self.live.isHidden()
        )
        if not found.scale.single:
            hues = [snapshot.shown.index(member) for member in found.labels]
            self.moment.set_study(found, snapshot.times, hues)
        self.plot.set_empty_text(
            "No run has got this far. Add runs, or ease the horizon or the targets."
            if found.labels
            else "Tick a configuration below."
            if snapshot.listed
            else "Curves will appear here once runs finish."
        )
        self._enable()
        self._plot()

    def _plot(self) -> None:
        if self._snapshot:
            self.plot.set_chart(self._snapshot.charts[self.kind.currentData()])
            self._place_cursor()

    @property
    def _has_cursor(self) -> bool:
        return not self.moment.isHidden() and self.kind.currentData() != "ert"

    def _place_cursor(self) -> None:
        self.plot.set_cursor(self.moment.time if self._has_cursor else None)

    def _pick_time(self, time: float) -> None:
        if self._has_cursor:
            self.moment.move_to(time)
