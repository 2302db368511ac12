"""The tabs under the grid: one run in full, the runs under way, and the failures."""

from collections.abc import Sequence

from PySide6.QtWidgets import QListWidget, QTabWidget

from frontrace.quantities import readable
from frontrace.results import measure_of
from frontrace.running import NO_INSTANCE, Calls
from frontrace.storage import Contents, Run
from frontrace_app.window.widgets import code_box, column, copy_button, holder, label, row

MOST_FAILURES = 200
_SELECT = "Select a run in the grid to see its command line and output."


class RunDetails(QTabWidget):
    def __init__(self) -> None:
        super().__init__(documentMode=True)
        self.tabBar().setDrawBase(False)
        self._contents: Contents | None = None
        self._failures: Sequence[int] = ()
        self.summary = label(_SELECT, "hint")
        self.command, self.log = code_box("Command line", lines=2), code_box("Output")
        self.log.setPlaceholderText("It printed nothing besides its result.")
        copy = copy_button(self.command.toPlainText)
        self._run = holder(column(row((self.command, 1), copy), (self.log, 1)))
        self._run.hide()
        self.running, self.failures = QListWidget(), QListWidget()
        self.running.setAccessibleName("Runs under way")
        self.failures.setAccessibleName("Failed runs")
        self.failures.itemClicked.connect(self._show_failure)
        self.failures.itemActivated.connect(self._show_failure)
        self.addTab(holder(column(self.summary, (self._run, 100), 1, margin=4)), "Selected run")
        self.addTab(self.running, "Running")
        self.addTab(self.failures, "Failures")

    def clear_all(self) -> None:
        self._contents, self._failures = None, ()
        self.summary.setText(_SELECT)
        self._run.hide()
        self.failures.clear()
        self.setTabText(2, "Failures")
        self.setCurrentIndex(0)

    def show_run(self, contents: Contents, number: int, cost: float | None = None) -> None:
        run = contents.runs[number]
        assert contents.scenario
        calls = Calls(contents.scenario)
        call, outcome = calls.call_of(contents, run), run.outcome
        result = f"failed. {outcome.problem}" if outcome.failed else "finished."
        if outcome.stopped:
            result = f"stopped at {readable(outcome.trace[-1, 0])}, as it had fallen behind."
        elif outcome.infeasible:
            result = "nothing feasible."
        elif cost is not None and not outcome.failed:
            measure = measure_of(contents)
            result = f"{measure.name} {readable(measure.shown(cost))}."
        where = f"{_describe(contents, run)}, seed {run.seed}, {readable(outcome.seconds)} s"
        self.summary.setText(f"{where}: {result}")
        self.command.setPlainText(calls.describe(call) if call else "")
        self.log.setPlainText(outcome.log)
        self._run.show()
        self.setCurrentIndex(0)

    def show_running(self, running: Sequence[str]) -> None:
        self.running.clear()
        self.running.addItems(running)
        self.setTabText(1, f"Running ({len(running)})" if running else "Running")

    def show_failures(self, contents: Contents, failures: Sequence[int]) -> None:
        self.setTabText(2, f"Failures ({len(failures):,})" if failures else "Failures")
        self._contents, shown = contents, failures[-MOST_FAILURES:]
        if shown != self._failures:
            self._failures = shown
            self.failures.clear()
            for run in (contents.runs[number] for number in shown):
                self.failures.addItem(f"{_describe(contents, run)}: {run.outcome.problem}")

    def _show_failure(self) -> None:
        assert self._contents
        self.show_run(self._contents, self._failures[self.failures.currentRow()])


def _describe(contents: Contents, run: Run) -> str:
    instance = contents.instances[run.instance]
    return contents.name(run.configuration) + f" on {instance}" * (instance != NO_INSTANCE.name)
