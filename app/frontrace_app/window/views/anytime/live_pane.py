"""The curves of slow runs, as they grow."""

from PySide6.QtWidgets import QWidget

from frontrace import Progress
from frontrace.figures import Chart
from frontrace.results import live_chart
from frontrace_app.window.plots.curves import CurvePlot
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.widgets import column, label

_MOST_CURVES = 6


class LivePane(QWidget):
    """It appears with the first partial trace, and stays until the work ends."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.chart: Chart | None = None
        self.drawer, self.plot = Latest(self), CurvePlot()
        self.plot.setAccessibleName("Runs under way")
        self.setLayout(column(label("Runs under way", "hint"), (self.plot, 1)))
        self.hide()
        session.progressed.connect(self._progressed)
        session.running_changed.connect(self._running_changed)

    def _progressed(self, progress: Progress) -> None:
        contents, traces, owner = progress.contents, progress.traces, self.parentWidget()
        if contents and traces and owner and owner.isVisible():
            self.drawer.refresh(lambda: live_chart(contents, traces[:_MOST_CURVES]), self._show)

    def _running_changed(self) -> None:
        if not self._session.running:
            self.drawer.cancel()
            self.hide()

    def _show(self, chart: Chart) -> None:
        self.chart = chart
        self.plot.set_chart(chart)
        self.show()
