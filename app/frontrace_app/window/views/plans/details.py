"""One plan: its values, its solution and the run that found it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QStackedWidget, QWidget

from frontrace import Objective
from frontrace.results import FoundSolution, as_text, origin
from frontrace_app.window.views.plans.rows import Rows
from frontrace_app.window.widgets import code_box, column, label, row, tip

_LONGEST_TEXT, _LONGEST_NOTE, _MOST_VALUES = 50_000, 90, 4
_NO_SOLUTION = (
    "Its run stored the values alone. To see the plan itself, have the program print or return "
    "its solutions: see “Your algorithm” in the manual."
)


class Details(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._found: FoundSolution | None = None
        self._extra: list[tuple[str, object]] = []
        self.title = label(role="heading", wrap=False)
        self.names, self.values = label(wrap=False), label(wrap=False)
        self.values.setStyleSheet("font-weight: 600")
        self.values.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.note, self.origin = label(), label(role="caption")
        for each in (self.title, self.names, self.origin):
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.zeros = QCheckBox("Show zeros")
        self.zeros.toggled.connect(self._list)
        self.parts, self.text = Rows("The plan's variables"), code_box("The plan")
        self.parts.horizontalHeader().hide()
        self.absent = label(_NO_SOLUTION, "hint")
        self.body = QStackedWidget()
        self.body.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for page in (self.parts, self.text, self.absent):
            self.body.addWidget(page)
        top, values = row((self.title, 1), self.zeros), row((self.names, 1), self.values)
        layout = column(top, values, self.note, (self.body, 1), self.origin)
        layout.setSpacing(4)
        self.setLayout(layout)

    def show_solution(
        self, title: str, found: FoundSolution, objectives: Sequence[Objective]
    ) -> None:
        self._found = found
        self.title.setText(title)
        values = list(zip((each.name for each in objectives), found.objectives, strict=True))
        self._extra = list(values[_MOST_VALUES:])
        self.names.setText("\n".join(name for name, _ in values[:_MOST_VALUES]))
        self.values.setText("\n".join(as_text(value) for _, value in values[:_MOST_VALUES]))
        self.values.setToolTip(tip("\n".join(f"{name}: {value}" for name, value in values)))
        note = " ".join(found.note.split())
        self.note.setText(f"“{note[:_LONGEST_NOTE]}{'…' * (len(note) > _LONGEST_NOTE)}”")
        self.note.setToolTip(tip(found.note))
        self.note.setVisible(bool(note))
        self.origin.setText(f"Found by {origin(found)}")
        self.origin.setToolTip(tip(self.origin.text()))
        self._list()

    def _list(self) -> None:
        assert self._found
        solution = self._found.solution
        # A zero beside a name says "none of this". In a permutation it is a value like any other.
        sparse = (
            bool(self._found.variables) and isinstance(solution, list) and solution.count(0) > 2
        )
        self.zeros.setVisible(sparse)
        if isinstance(solution, str):
            rest = "\n… Export it to read the rest." * (len(solution) > _LONGEST_TEXT)
            extra = "".join(f"{name}: {as_text(value)}\n" for name, value in self._extra)
            self.text.setPlainText(extra + solution[:_LONGEST_TEXT] + rest)
            self.body.setCurrentWidget(self.text)
            return
        hidden = sparse and not self.zeros.isChecked()
        parts = self._extra + [p for p in self._found.parts().items() if p[1] or not hidden]
        self.parts.fill(("", ""), len(parts), lambda k: (parts[k][0], as_text(parts[k][1])), 1)
        self.body.setCurrentWidget(self.parts if parts or solution else self.absent)
