"""A tuning as it runs, or as it ran: the results improving, and on request the race itself."""

from dataclasses import dataclass
from functools import partial
from math import isfinite

from PySide6.QtWidgets import QProgressBar, QStackedWidget

from frontrace import Progress
from frontrace.figures import Chart, save_figure
from frontrace.progress import describe_duration
from frontrace.quantities import counted, readable
from frontrace.results import (
    Roster,
    best_so_far,
    common_runs,
    leaders,
    pooled_chart,
    roster,
)
from frontrace.storage import Contents
from frontrace_app.window.plots.curves import CurvePlot
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.race.race_page import RacePage
from frontrace_app.window.views.view import Figures, View
from frontrace_app.window.widgets import button, column, holder, label, row, show_on_bar, tip

_CURVES = 3
_BAND = "The line is a typical run, and the band holds the middle half of the runs."
_SCALED = " Each instance is scaled to its own range."
_STEPS = "Each step is the leader of its time, judged by all its runs up to now."


@dataclass(frozen=True, slots=True)
class _Snapshot:
    lead: str
    measure: str
    results: Chart | None
    scaled: bool
    best: Chart
    spent: Progress
    failures: int


def _take_snapshot(contents: Contents) -> _Snapshot:
    found = roster(contents)
    labels: dict[int, str] = {}
    for member, text in leaders(found, _CURVES).items():
        if common_runs(contents, [*labels, member], fresh=False):
            labels[member] = text
    ground = common_runs(contents, list(labels), fresh=False) if labels else {}
    spent, timed = contents.spent(), bool(contents.require_scenario().tuning.time_budget)
    return _Snapshot(
        _lead(found, list(labels), list(labels.values())),
        found.measure.name,
        pooled_chart(contents, list(labels.values()), ground),
        len(ground) > 1,
        best_so_far(found, list(labels)),
        Progress("Tuning", spent, contents.budget, "s" if timed else "runs"),
        sum(found.failed),
    )


def _lead(found: Roster, members: list[int], names: list[str]) -> str:
    measure, unit = found.measure.in_plain_words()
    said = [
        f"{f'{value:.1%}' if unit else readable(value)} for {name}, "
        f"from {counted(found.runs[c], 'run')}"
        for c, name in zip(members, names, strict=True)
        if isfinite(value := found.estimates[c])
    ]
    return f"Estimated {measure.label}: {'; '.join(said)}." if said else ""


class RaceView(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.reader, self._failures = Latest(self), 0
        self.headline, self.lead = label(role="title", wrap=False), label()
        self.story = label(role="hint")
        wait, end = "Let the current runs finish", "End the current runs now. You can resume later."
        self.pause = button("&Pause", self._pause, wait, icon="mdi6.pause")
        self.stop = button("&Stop", session.stop, end, icon="mdi6.stop")
        self.resume = self.action_button("tune", "&Resume", primary=True)
        retry = partial(actions.trigger, "tune", retry=True)
        self.retry = button("Retr&y failed", retry, "Run the failed runs again")
        self.extend = self.action_button("extend", "E&xtend…", "Go on with more budget")
        self.ask = button("", partial(actions.trigger, "ask", if_worthwhile=True), primary=True)
        self.decide_now = self.action_button("decide_now", hint="Skip further questions")
        decide = partial(actions.trigger, "show", "decide")
        self.decide = button("Next: &decide", decide, primary=True)
        self.bar, self.remark = QProgressBar(), label(role="hint")
        self.bar.setAccessibleName("Budget used")
        self.results, self.best = CurvePlot(), CurvePlot()
        self.results.setAccessibleName("The leaders' results")
        self.best.setAccessibleName("The best so far")
        self.best.set_empty_text("This appears once the first race has a winner.")
        self._key = label(_BAND, "hint")
        results = label("What the leaders find", "heading"), (self.results, 1), self._key
        best = label("The best so far", "heading"), (self.best, 1), label(_STEPS, "hint")
        self._results_box = holder(column(*results))
        self.page, self._pages = RacePage(session, actions), QStackedWidget()
        self._pages.addWidget(holder(row((self._results_box, 3), (column(*best), 2))))
        self._pages.addWidget(self.page)
        self.every_run = button("Sh&ow every run", self._turn, icon="mdi6.grid")
        self.every_run.setCheckable(True)
        controls = (
            self.pause,
            self.stop,
            self.retry,
            self.extend,
            self.resume,
            self.decide_now,
            self.ask,
            self.decide,
        )
        top = row((self.headline, 1), self.every_run, *controls)
        parts = top, self.story, self.bar, self.remark, self.lead, (self._pages, 1)
        self.setLayout(column(*parts, margin=12))
        self.forget()
        session.progressed.connect(self._progressed)
        session.running_changed.connect(self._describe_state)
        session.scoring_changed.connect(self.invalidate)

    def forget(self) -> None:
        self.reader.cancel()
        self._failures = 0
        self.bar.reset()
        self.lead.clear()
        self.every_run.setChecked(False)
        self._turn()
        for plot in (self.results, self.best):
            plot.set_curves([], "", "")

    def refresh(self) -> None:
        self._describe_state()
        if (contents := self.session.contents) and contents.scenario:
            self.reader.request(partial(_take_snapshot, self.session.as_shown()), self._show)

    def figures(self) -> Figures:
        plots = {"best so far": self.best, "leaders": self.results}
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
        contents = progress.contents
        if contents and contents.scenario and self.isVisible():
            self.reader.refresh(partial(_take_snapshot, contents), self._show)

    def _pause(self) -> None:
        self.session.pause()
        self.pause.setEnabled(False)

    def _turn(self) -> None:
        self._pages.setCurrentIndex(self.every_run.isChecked())

    def _describe_state(self) -> None:
        session = self.session
        contents, running = session.as_shown() if session.is_open else None, session.running
        stage = contents.stages[-1] if contents and contents.stages else None
        ended = bool(stage and stage.ending)
        stale = ended and contents is not None and not contents.is_up_to_date
        asks = not running and ended and not stale and bool(session.question_due)
        for widget in (self.pause, self.stop):
            widget.setVisible(running)
        self.resume.setVisible(not running and (stale or not ended))
        self.resume.setText("Tune fo&r your answers" if stale else "&Resume" if stage else "Sta&rt")
        self.extend.setVisible(session.has_winner and not stale)
        self.retry.setVisible(not running and self._failures > 0)
        self.ask.setText(f"Next: &{session.question_due}")
        for widget in (self.ask, self.decide_now):
            widget.setVisible(asks)
        self.decide.setVisible(not running and ended and not stale and not asks)
        self.story.setText(session.story)
        self.story.setVisible(bool(session.story) and not session.scoring.entries)
        if not running:
            self.pause.setEnabled(True)
            self.headline.setText("Finished" if ended else "Paused" if stage else "No tuning yet")
            saved = "Every finished run is saved." if stage else "Press Start to tune."
            changed = "What you want has changed since this tuning."
            self.remark.setText(changed if stale else (stage and stage.ending) or saved)

    def _show(self, snapshot: _Snapshot) -> None:
        self._failures = snapshot.failures
        if not self.session.running:
            show_on_bar(self.bar, snapshot.spent)
        self._describe_state()
        self.lead.setText(snapshot.lead)
        self.lead.setToolTip(tip(f"Tables and reports give this as {snapshot.measure}."))
        self.best.set_chart(snapshot.best)
        self._key.setText(_BAND + _SCALED * snapshot.scaled)
        self._results_box.setVisible(len(self.session.opened.axes) > 1)
        if snapshot.results:
            self.results.set_chart(snapshot.results)
        else:
            self.results.set_curves([], "", "")
            self.results.set_empty_text(
                "The leaders have found nothing feasible yet."
                if snapshot.lead
                else "Results will appear here once runs finish."
            )
