"""The dialog that turns a tuning into training, validation and test."""

from PySide6.QtWidgets import QDialog, QSpinBox, QWidget

from frontrace.api import USUAL_RUNS, USUAL_TRAININGS, with_settings
from frontrace.scenarios import Scenario
from frontrace_app.window.dialogs.fields import form, named
from frontrace_app.window.widgets import button, column, label, row

_PHASES = (
    "1. Training: the scenario is tuned several times over, each time with its whole budget.\n"
    "2. Validation: the results all make the same fresh runs on the training instances.\n"
    "3. Test: the best of them run on the test instances, which nothing has touched before."
)
_NO_TESTS = "This scenario has no test instances, so the test uses fresh seeds instead."


class ProtocolDialog(QDialog):
    def __init__(self, parent: QWidget, scenario: Scenario) -> None:
        super().__init__(parent)
        self.setWindowTitle("Train, validate and test")
        self._scenario, tuning = scenario, scenario.tuning
        self.trainings = named(QSpinBox(minimum=1, maximum=1000), "Trainings")
        self.trainings.setValue(tuning.trainings or USUAL_TRAININGS)
        self.runs = named(QSpinBox(minimum=1, maximum=100_000), "Runs of each result")
        self.runs.setValue(tuning.final_runs or USUAL_RUNS)
        budget = tuning.time_budget or tuning.budget or tuning.min_budget or 0
        each = label(f"of {budget:,g} {'seconds' if tuning.time_budget else 'runs'} each", "hint")
        twice = label("of each result, in validation and again in the test", "hint")
        for box in (self.trainings, self.runs):
            box.setFixedWidth(self.runs.sizeHint().width())
        fields = form(
            ("Trainings", row(self.trainings, (each, 1))), ("Runs", row(self.runs, (twice, 1)))
        )
        self.start = button("&Start", self.accept, primary=True)
        self.start.setDefault(True)
        warning = [] if scenario.test_instances else [label(_NO_TESTS, "hint")]
        buttons = row(1, button("Cancel", self.reject), self.start)
        self.setLayout(column(label(_PHASES, wrap=False), fields, *warning, buttons, margin=14))

    @property
    def scenario(self) -> Scenario:
        trainings, runs = self.trainings.value(), self.runs.value()
        return with_settings(self._scenario, trainings=trainings, final_runs=runs)
