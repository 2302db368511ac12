"""Asking how many workers to use, and on which cluster if any."""

from PySide6.QtWidgets import QDialog, QLineEdit, QSpinBox, QWidget

from frontrace.running import MOST_WORKERS
from frontrace_app.window.dialogs.fields import form, named
from frontrace_app.window.widgets import button, column, label, row

_ABOUT = (
    "Give a Dask scheduler's address, or slurm, pbs or sge to submit jobs. The cluster's workers "
    "need Frontrace, and must see the scenario's folder. This holds until you quit."
)


class WhereToRunDialog(QDialog):
    def __init__(self, parent: QWidget, workers: int | None, scheduler: str | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Where to run")
        self.workers = named(QSpinBox(maximum=MOST_WORKERS, value=workers or 0), "Workers")
        self.workers.setSpecialValueText("Automatic")
        self.scheduler = named(QLineEdit(scheduler or ""), "Scheduler")
        self.scheduler.setPlaceholderText("This machine")
        fields = form(("Workers", self.workers), ("Scheduler", self.scheduler))
        done = button("OK", self.accept, primary=True)
        done.setDefault(True)
        buttons = row(1, button("Cancel", self.reject), done)
        self.setLayout(column(fields, label(_ABOUT, "hint"), buttons, margin=14))
        self.setMinimumWidth(440)

    def chosen(self) -> tuple[int | None, str | None]:
        return self.workers.value() or None, self.scheduler.text().strip() or None
