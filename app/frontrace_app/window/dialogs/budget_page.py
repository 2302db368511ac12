"""The page that says how long to tune, and with which method."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from frontrace.configurators import METHODS
from frontrace.scenarios import BUDGETS, Draft
from frontrace_app.window.dialogs.fields import form, line
from frontrace_app.window.widgets import column, combo, fill_combo, label, row

_UNITS = ("runs of the program", "runs, or more if racing needs them", "seconds of its run time")
_TIME_OUT = (
    "seconds, after which a run is stopped and fails. When tuning for time, it counts as ten times "
    "this."
)


class BudgetPage(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        edited = self.changed.emit
        self.budget = line("Budget", edited)
        self.unit = combo("Unit of the budget", edited)
        self.timeout = line("Time-out in seconds", edited, "None")
        self.workers = line("Workers", edited, "One for each core")
        self.method = combo("Method", edited)
        self.seed = line("Seed", edited, "Random")
        rows = (
            ("Budget", self.budget, self.unit),
            ("Time-out", self.timeout, label(_TIME_OUT, "hint")),
            ("Workers", self.workers, label("runs at a time", "hint")),
            ("Method", self.method, label("how configurations are proposed and compared", "hint")),
            ("Seed", self.seed, label("to repeat a tuning exactly", "hint")),
        )
        for _, field, _ in rows:
            field.setFixedWidth(22 * self.fontMetrics().horizontalAdvance("x"))
        fields = form(*((name, row(field, (note, 1))) for name, field, note in rows))
        self.setLayout(column(fields, 1, margin=10))

    def show_draft(self, draft: Draft) -> None:
        self.budget.setText(draft.budget)
        fill_combo(self.unit, zip(_UNITS, BUDGETS, strict=True), draft.budget_kind)
        self.timeout.setText(draft.timeout)
        self.workers.setText(draft.workers)
        methods = dict.fromkeys([None, *METHODS, draft.method])
        fill_combo(self.method, ((name or "Automatic", name) for name in methods), draft.method)
        self.seed.setText(draft.seed)

    def applied_to(self, draft: Draft) -> Draft:
        return replace(
            draft,
            budget=self.budget.text(),
            budget_kind=self.unit.currentData(),
            timeout=self.timeout.text(),
            workers=self.workers.text(),
            method=self.method.currentData(),
            seed=self.seed.text(),
        )
