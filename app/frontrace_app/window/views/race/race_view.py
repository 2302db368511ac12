"""A tuning as it runs, or as it ran."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QSplitter

from frontrace.figures.chart import Curve
from frontrace.figures.render.export import save_figure
from frontrace.progress import Progress, describe_duration
from frontrace.results.curves import Bands, anytime_bands
from frontrace.results.race_table import RaceTable, race_table
from frontrace.storage.contents import Contents
from frontrace_app.window.plots.curves import CurvePlot
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.race.race_grid import RaceGrid
from frontrace_app.window.views.race.run_details import RunDetails
from frontrace_app.window.views.view import Figures, View
from frontrace_app.window.widgets import (
    button,
    column,
    combo,
    fill_combo,
    holder,
    label,
    row,
    show_on_bar,
)

_CURVES = 3
_MOST_RACES = 200


@dataclass(frozen=True, slots=True)
class _Snapshot:
    table: RaceTable
    bands: Bands | None
    spent: Progress
    failures: list[int]


def _take_snapshot(contents: Contents, race: int | None) -> _Snapshot:
    table = race_table(contents, len(contents.races) - 1 if race is None else race)
    unit = "s" if contents.require_scenario().tuning.time_budget else "runs"
    return _Snapshot(
        table,
        anytime_bands(contents, table.members[:_CURVES]),
        Progress("Tuning", contents.spent(), contents.budget, unit),
        [number for number, run in enumerate(contents.runs) if run.outcome.failed],
    )


class RaceView(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.reader = Latest(self)
        self.headline = label(role="title", wrap=False)
        self.pause = button("&Pause", self._pause, "Let the current runs finish, then wait")
        self.stop = button("&Stop", session.stop, "End the current runs now. You can resume later.")
        self.resume = self.action_button("tune", "&Resume", primary=True)
        self.retry = button(
            "Retr&y failed",
            lambda: actions.trigger("tune", retry=True),
            "Run the failed runs again",
        )
        self.extend = self.action_button("extend", "E&xtend…", "Go on with more budget")
        self.bar, self.remark = QProgressBar(), label(role="hint")
        self.bar.setAccessibleName("Budget used")
        self.races = combo("Race", self.refresh, 14)
        self._note = label(role="hint")
        self.grid, self.details = RaceGrid(), RunDetails()
        self.best, self.anytime = CurvePlot(), CurvePlot()
        self.best.setAccessibleName("The best score so far")
        self.anytime.setAccessibleName("The leaders' quality over time")
        self._anytime_box = holder(column(label("Leaders over time", "hint"), (self.anytime, 1)))
        left = QSplitter(Qt.Orientation.Vertical)
        left.addWidget(holder(column(row(self.races, (self._note, 1)), (self.grid, 1))))
        left.addWidget(self.details)
        left.setSizes([400, 150])
        best = column(label("The leader, race by race", "hint"), (self.best, 1))
        panes = QSplitter()
        panes.addWidget(left)
        panes.addWidget(holder(column((best, 4), (self._anytime_box, 5))))
        panes.setSizes([580, 290])
        controls = row(self.pause, self.stop, self.resume, self.retry, self.extend)
        self.setLayout(
            column(row((self.headline, 1), controls), self.bar, self.remark, (panes, 1), margin=8)
        )
        self._failures = 0
        self.grid.selected.connect(self._show_run)
        session.progressed.connect(self._progressed)
        session.running_changed.connect(self._describe_state)

    def refresh(self) -> None:
        contents = self.session.contents
        self._describe_state()
        if contents and contents.races:
            self._read(contents)
            return
        self.reader.cancel()
        self.races.clear()
        self.bar.reset()
        self.grid.set_table(None)
        for plot in (self.best, self.anytime):
            plot.set_curves([], "", "")

    def figures(self) -> Figures:
        plots = {"leader race by race": self.best, "leaders over time": self.anytime}
        return {
            name: partial(save_figure, plot.chart)
            for name, plot in plots.items()
            if plot.isVisible() and plot.chart.curves
        }

    def _progressed(self, progress: Progress) -> None:
        self.headline.setText(f"{progress.activity}…" if self.pause.isEnabled() else "Pausing…")
        show_on_bar(self.bar, progress)
        left = progress.seconds_left
        self.remark.setText(f"About {describe_duration(left)} left." if left else progress.notice)
        self.details.show_running(progress.running)
        contents = progress.contents
        if contents and contents.races and self.isVisible():
            self._read(contents)

    def _read(self, contents: Contents) -> None:
        chosen = self.races.currentData()
        race = chosen if chosen is not None and chosen < len(contents.races) else None
        self.reader.refresh(lambda: _take_snapshot(contents, race), self._show)

    def _pause(self) -> None:
        self.session.pause()
        self.pause.setEnabled(False)

    def _describe_state(self) -> None:
        contents, running = self.session.contents, self.session.running
        stage = contents.stages[-1] if contents and contents.stages else None
        for widget in (self.pause, self.stop):
            widget.setVisible(running)
        self.resume.setVisible(not running and not (stage and stage.ending))
        self.resume.setText("&Resume" if stage else "Sta&rt tuning")
        self.extend.setVisible(self.session.has_winner)
        self.retry.setVisible(not running and self._failures > 0)
        self.grid.empty_text = "Starting…" if running else "The race will appear here."
        if not running:
            self.pause.setEnabled(True)
            self.details.show_running(())
            self.headline.setText(
                "No tuning yet" if not stage else "Finished" if stage.ending else "Paused"
            )
            saved = (
                "Every finished run is saved."
                if stage
                else "Choose a side first, or tune for overall quality."
            )
            self.remark.setText((stage and stage.ending) or saved)

    def _show(self, snapshot: _Snapshot) -> None:
        table, contents = snapshot.table, snapshot.table.contents
        self.grid.set_table(table)
        self.details.show_failures(contents, snapshot.failures)
        self._failures = len(snapshot.failures)
        if not self.session.running:
            show_on_bar(self.bar, snapshot.spent)
            self._describe_state()
        count = len(contents.races)
        if self.races.itemData(1) != count - 1:
            earlier = [(f"Race {k + 1}", k) for k in reversed(range(count)[-_MOST_RACES:])]
            fill_combo(self.races, [("Latest race", None), *earlier], self.races.currentData())
        race = contents.races[table.race]
        racing = sum(not remark for remark in table.remarks)
        field = f"{racing} of {len(race.members)} still racing." if racing else ""
        self._note.setText(race.note or f"Stronger colour is better. {field}")
        scored = len(contents.axes) > 1 or any(contents.maximise)
        runs, costs = table.best_costs.T
        best = Curve("Best", runs, -costs if scored else costs)
        self.best.set_curves([best], "Runs", "Score" if scored else "Mean cost")
        self._anytime_box.setVisible(snapshot.bands is not None)
        if bands := snapshot.bands:
            curves = [Curve(n, bands.times, q[1], q[0], q[2]) for n, q in bands.quartiles.items()]
            self.anytime.set_curves(curves, "Time or evaluations", bands.quality)

    def _show_run(self, row: int, column: int) -> None:
        table = self.grid.table
        assert table
        self.session.said.emit(
            f"{table.contents.name(table.members[row])}: {table.remarks[row] or 'still racing.'}"
        )
        if (run := int(table.runs[row, column])) >= 0:
            self.details.show_run(table.contents, run, float(table.costs[row, column]))
