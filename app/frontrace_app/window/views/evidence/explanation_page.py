"""Why the winner wins: each explanation's sentence, diagram and table."""

from collections.abc import Callable
from functools import cache, partial

from PySide6.QtCore import Qt

from frontrace.explanations import EXPLANATIONS, Explainer, Explanation
from frontrace.figures import Drift
from frontrace.storage import Contents
from frontrace_app.window.plots.figure_view import FigureView
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.view import Figures, View
from frontrace_app.window.widgets import (
    column,
    combo,
    fill_combo,
    fill_table,
    label,
    row,
    table,
)

_NO_TUNING = Explanation("There is no tuning to explain yet.")
_WORKING = Explanation("Reading the runs…")
_TOPICS = {
    "importance": "Which parameters matter",
    "ablation": "Which changes brought the gain",
    "sampling": "Where the search looked",
    "diversity": "How varied the leaders were",
}
_TABULATED = ("importance", "ablation", "diversity")


def has_tuning(contents: Contents) -> bool:
    return bool(contents.stages) or any(source.tuning for source in contents.header.sources)


class ExplanationPage(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self._explained: object = None
        self._explainer: Callable[[], Explainer]
        self.topic = combo("Explanation", self.refresh, 32)
        fill_combo(self.topic, ((text, name) for name, text in _TOPICS.items()), None)
        self._found = _NO_TUNING
        self._reader = Latest(self)
        self.text = label()
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.parameters = combo("Parameters on show, the most important first", self._draw, 22)
        hint = "Make the runs that are missing: 10 for each configuration tried"
        self.ablate = self.action_button("ablate", hint=hint, primary=True)
        self.plot, self.table = FigureView("Diagram"), table("The same in numbers")
        self.plot.setMinimumSize(360, 240)
        self.table.setMaximumHeight(150)
        top = row(self.topic, self.parameters, 1, self.ablate)
        self.setLayout(column(top, self.text, (self.plot, 1000), self.table, 1, margin=12))
        session.scoring_changed.connect(self.invalidate)

    @property
    def _name(self) -> str:
        return str(self.topic.currentData())

    def forget(self) -> None:
        self.topic.setCurrentIndex(0)

    def refresh(self) -> None:
        contents, explain = self.session.contents, EXPLANATIONS[self._name][1]
        self._reader.cancel()
        self._show(_WORKING if contents and has_tuning(contents) else _NO_TUNING)
        if contents and has_tuning(contents):
            if self._explained != (contents, self.session.scoring):  # The topics share its work.
                self._explained = contents, self.session.scoring
                self._explainer = cache(partial(Explainer, self.session.as_shown()))
            explainer = self._explainer
            self._reader.request(lambda: explain(explainer()), self._show)

    def figures(self) -> Figures:
        save = partial(self._found.save, page=self.parameters.currentIndex())
        return {self._name: save} if self._found.diagrams else {}

    def _show(self, found: Explanation) -> None:
        self._found = found
        self.text.setText(found.text)
        self.plot.setAccessibleDescription(found.text)
        pages = [
            f"{each.dimensions[0].name} … {each.dimensions[-1].name}"
            if isinstance(each, Drift)
            else ""
            for each in found.diagrams
        ]
        fill_combo(self.parameters, ((page, page) for page in pages), None)
        self.parameters.setVisible(len(pages) > 1)
        self.ablate.setVisible(found.needs_runs)
        tabulated = bool(pages) and self._name in _TABULATED
        self.table.setVisible(tabulated)
        if tabulated:
            fill_table(self.table, [each.capitalize() for each in found.header], found.rows)
        self.plot.clear()
        self.plot.setVisible(bool(pages))
        self._draw()

    def _draw(self) -> None:
        if self._found.diagrams:
            layout = self.layout()
            assert layout
            layout.activate()
            self.plot.set_figure(self._found.diagrams[self.parameters.currentIndex()])
