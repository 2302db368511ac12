"""Stating a preference directly, instead of choosing a side."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QSpinBox, QWidget

from frontrace import InputError
from frontrace.api import make_statement, suggested_goal
from frontrace.formats import fitting_marks, parse_number
from frontrace.preferences import DEFAULT_MEAN, Statement
from frontrace.storage import Contents
from frontrace_app.window.dialogs.fields import Notice, form, line, named
from frontrace_app.window.widgets import column, combo, fill_combo, holder, label, row

_KINDS = {
    "limit": ("Limits", "Give the worst that you accept, and leave the others empty."),
    "goal": ("A goal", "Rewards getting near this point, or past it, in every objective at once."),
    "exponential": ("The extremes", "Rewards the best value of each objective on its own."),
    "uniform": ("All trade-offs alike", "Rewards the whole front evenly, as hypervolume does."),
}


class StatementDialog(QDialog):
    """Once it is accepted, `statement` is what the user said."""

    def __init__(
        self, parent: QWidget, contents: Contents, instance: int, earlier: Statement | None
    ) -> None:
        goal = earlier.goal if earlier and earlier.instance == instance else None
        goal = goal or suggested_goal(contents, instance)
        super().__init__(parent)
        self.setWindowTitle("State a preference")
        self.setMinimumWidth(440)
        self._contents, self._instance = contents, instance
        self.statement = earlier
        self.kind = combo("What you want", self._changed, 20)
        kinds = ((text, kind) for kind, (text, _) in _KINDS.items())
        fill_combo(self.kind, kinds, earlier.kind if earlier else "limit")
        self.goal = [line(f"Goal for {axis.name}", self._changed) for axis in contents.axes]
        fields = form()
        for axis, field, value in zip(contents.axes, self.goal, goal, strict=True):
            field.setText(f"{value:.7g}")
            way = "at least" if axis.maximise else "at most"
            fields.addRow(label(f"{axis.name}, {way}", wrap=False), field)
        self.limits = [line(f"Limit on {axis.name}", self._changed) for axis in contents.axes]
        limits, said = form(), earlier.limits if earlier and earlier.instance == instance else None
        for k, (axis, field) in enumerate(zip(contents.axes, self.limits, strict=True)):
            field.setPlaceholderText(f"any, or for example {goal[k]:.7g}")
            field.setText(f"{said[k]:.15g}" if said and said[k] is not None else "")
            way = "at least" if axis.maximise else "at most"
            limits.addRow(label(f"{axis.name}, {way}", wrap=False), field)
        self.reach = named(QSpinBox(minimum=1, maximum=100, suffix="% of the range"), "Within")
        self.reach.setValue(round(100 * (earlier.mean if earlier else DEFAULT_MEAN)))
        self._pages = {
            "limit": holder(limits),
            "goal": holder(fields),
            "exponential": holder(form(("Within about", self.reach))),
        }
        self.notice = Notice()
        kinds_of_button = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds_of_button.Ok | kinds_of_button.Cancel)
        buttons.accepted.connect(self._confirm)
        buttons.rejected.connect(self.reject)
        wanted = row(label("I want", wrap=False), (self.kind, 1))
        self.setLayout(column(wanted, *self._pages.values(), 1, self.notice, buttons, margin=12))
        self._changed()

    def _changed(self) -> None:
        for kind, page in self._pages.items():
            page.setVisible(kind == self.kind.currentData())
        self.notice.say(_KINDS[self.kind.currentData()][1])

    def _confirm(self) -> None:
        kind, mean = self.kind.currentData(), self.reach.value() / 100
        try:
            goal = [_number(field.text()) for field in self.goal] if kind == "goal" else None
            fields = zip(self._contents.axes, self.limits, strict=True)
            given = [(axis.name, field.text()) for axis, field in fields if kind == "limit"]
            limits = {name: _number(text) for name, text in given if text.strip()}
            self.statement = make_statement(
                self._contents, self._instance, kind, goal, mean, limits
            )
        except InputError as error:
            self.notice.fail(error)
        else:
            self.accept()


def _number(text: str) -> float:
    text = text.strip()
    marks = fitting_marks(text)
    if "," in text and len(marks) > 1:
        raise InputError(f"The comma in '{text}' may start decimals or group thousands. Omit it.")
    if (value := parse_number(text, marks if len(marks) == 1 else ".")) is None:
        raise InputError(f"'{text[:40]}' is not a number. Give one such as 1250.5.")
    return value
