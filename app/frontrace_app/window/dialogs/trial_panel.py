"""The exact command line, and one run of it with remedies for what went wrong."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QProgressBar

from frontrace import Outcome, Status
from frontrace.api import Trial, try_once
from frontrace.progress import Work
from frontrace.quantities import readable
from frontrace.running import cost_markers
from frontrace.scenarios import Scenario, TargetSettings
from frontrace_app.window.dialogs.fields import Notice, form, named
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.widgets import (
    button,
    code_box,
    column,
    combo,
    copy_button,
    fill_combo,
    holder,
    label,
    row,
)

# SAT solvers exit with one of these, for "satisfiable" and "unsatisfiable".
_SAT_CODES = (10, 20)
# From here up, a status is a shell's report that the program did not start or was killed.
_SHELL_CODES = 126
_CLOCKS = {"Its CPU time, as measured": "cpu", "Its wall-clock time, as measured": "wall"}


class TrialPanel(QFrame):
    """Tries the scenario that `prepare` gives: a function that is called off the GUI thread.

    Attributes
    ----------
    failed
        Whether the last run that ended was a failure.
    """

    codes_accepted = Signal(list)
    labels_picked = Signal(list, bool)
    """The labels of the objectives, and whether the last is to be maximised."""
    clock_picked = Signal(str)
    ended = Signal(object)

    def __init__(self, prepare: Callable[[], Callable[[], Scenario]]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._prepare, self._running = prepare, Latest(self)
        self._codes: list[int] = []
        self._labels: tuple[str, ...] = ()
        self._aims: dict[str, tuple[str, bool]] = {}
        self.failed = False
        self.command = code_box("Command line of the first run", 4)
        self.command.setPlaceholderText("It appears here once there is a program and a parameter.")
        copy = copy_button(self.command.toPlainText)
        self.run = button("&Try one run", self._toggle)
        self._busy = named(QProgressBar(maximum=0, textVisible=False), "Running")
        self._busy.setFixedHeight(8)
        self.reading = Notice()
        self.accept_status = button("", self._accept_status)
        self.markers = combo("The number to tune for", self._pick_marker)
        self.further = combo("Another objective", self._add_marker)
        self._choices = form(("Tune for", self.markers), ("Trade off with", self.further))
        self._picker = holder(self._choices)
        self.output = code_box("Output of the run")
        self.output.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._parts = column(
            row((label("Command line of the first run"), 1), copy),
            self.command,
            row(self.run, (self._busy, 1), 0),
            self.reading,
            self.accept_status,
            self._picker,
            (self.output, 1),
            margin=12,
        )
        self.setLayout(self._parts)
        self.reset()

    def reset(self) -> None:
        self._running.cancel()
        self.failed = False
        self._show_running(False)
        self._picker.hide()
        self.output.clear()
        self.reading.say("Try a run to see what the program prints, and how that is read.")

    def start(self) -> None:
        scenario = self._prepare()
        self._show_running(True)
        self.reading.say("Running…")
        self._running.request(lambda: _attempt(scenario()), self._show_trial, self._fail)

    def _toggle(self) -> None:
        self.run.setFocus()
        self._picker.hide()
        if self._busy.isHidden():
            self.start()
        else:
            self.reset()

    def _show_running(self, running: bool) -> None:
        self._busy.setVisible(running)
        self.run.setText("S&top the run" if running else "&Try one run")
        self.accept_status.hide()

    def _fail(self, error: Exception) -> None:
        self._show_running(False)
        self.reading.fail(error)

    def _show_trial(self, result: tuple[Scenario, Trial]) -> None:
        scenario, trial = result
        target, outcome = scenario.target, trial.outcome
        self._show_running(False)
        self.output.setPlainText("\n".join(filter(None, [outcome.log, _numbers(outcome)])))
        took = "" if outcome.failed or target.measure else f" The run took {outcome.seconds:.2g} s."
        self.reading.say(trial.reading + took, problem=outcome.failed)
        if target.command:
            self._offer_status(target, outcome)
            self._offer_markers(scenario, outcome)
        self._parts.activate()
        self.output.verticalScrollBar().setValue(self.output.verticalScrollBar().maximum())
        self.failed = outcome.failed
        self.ended.emit(outcome)

    def _offer_status(self, target: TargetSettings, outcome: Outcome) -> None:
        status = outcome.exit_status
        if outcome.status is Status.CRASH and 0 <= status < _SHELL_CODES:
            sat = status in _SAT_CODES
            self._codes = sorted({*target.success_codes, *(_SAT_CODES if sat else [status])})
            which = "10 and 20, which SAT solvers use," if sat else status
            self.accept_status.setText(f"Accept status {which} as success")
            self.accept_status.show()
            self.accept_status.setFocus()

    def _offer_markers(self, scenario: Scenario, outcome: Outcome) -> None:
        target = scenario.target
        unread = outcome.status is Status.JUNK and target.output in (None, "cost")
        if not unread and not ((target.labels or target.measure) and not outcome.failed):
            return
        self._aims = {
            f"The {way} “{marker.strip(' :=')}”, now {readable(number)}": (marker, way == "highest")
            for marker, number in cost_markers(outcome.log).items()
            for way in ("lowest", "highest")
        }
        items = [(text, text) for text in self._aims]
        clocks = [(text, text) for text in _CLOCKS]
        timed = next((text for text in _CLOCKS if _CLOCKS[text] == target.measure), "")
        self._labels = target.labels
        aim = *target.labels[:1], any(each.maximise for each in scenario.objectives[:1])
        current = next((text for text, each in self._aims.items() if each == aim), timed)
        fill_combo(self.markers, [("Pick one…", ""), *clocks, *items], current)
        others = [item for item in items if self._aims[item[1]][0] not in target.labels]
        fill_combo(self.further, [("Optional: add an objective…", ""), *others], "")
        self._choices.setRowVisible(self.further, bool(target.labels and others) and not unread)
        self._picker.show()
        if unread:
            if not target.labels:
                self.reading.say(
                    "It ran. Now pick what to tune for: its time, or a number it prints."
                )
            self.markers.setFocus()

    def _accept_status(self) -> None:
        self.run.setFocus()
        self.codes_accepted.emit(self._codes)
        self.start()

    def _pick_marker(self) -> None:
        if marker := self.markers.currentData():
            if marker in _CLOCKS:
                self.clock_picked.emit(_CLOCKS[marker])
            else:
                text, maximise = self._aims[marker]
                self.labels_picked.emit([text], maximise)
            self.start()

    def _add_marker(self) -> None:
        if marker := self.further.currentData():
            text, maximise = self._aims[marker]
            self.labels_picked.emit([*self._labels, text], maximise)
            self.start()


def _attempt(scenario: Scenario) -> Work[tuple[Scenario, Trial]]:
    return scenario, (yield from try_once(scenario))


def _numbers(outcome: Outcome, most: int = 200) -> str:
    """Return the points that were read, which the log leaves out."""
    points = outcome.front if len(outcome.front) else outcome.trace
    lines = [" ".join(f"{value:.12g}" for value in point) for point in points[:most]]
    return "\n".join([*lines, "…"] if len(points) > most else lines)
