"""One explanation of the tuning: its sentence, its diagram and its table."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt

from frontrace.explanations.explainer import EXPLANATIONS, Explainer, Explanation
from frontrace.figures.diagrams import Drift, Parallel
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
_TABULATED = ("importance", "ablation", "diversity")


class ExplanationPage(View):
    """`explainer` returns a function that may be slow, or None if there is no tuning."""

    def __init__(
        self,
        session: Session,
        actions: Actions,
        name: str,
        explainer: Callable[[], Callable[[], Explainer] | None],
    ) -> None:
        super().__init__(session, actions)
        self._name, self._explainer = name, explainer
        self.title, self._explain = EXPLANATIONS[name]
        self._found = _NO_TUNING
        self._reader = Latest(self)
        self.text = label()
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.parameters = combo("Parameters on show, the most important first", self._draw, 22)
        hint = "Make the runs that are missing: 10 for each configuration tried"
        self.ablate = self.action_button("ablate", hint=hint, primary=True)
        self.plot, self.table = FigureView(self.title), table(f"{self.title} in numbers")
        self.plot.setMinimumSize(360, 240)
        self.table.setMaximumHeight(150)
        top = row((self.text, 1), self.parameters, self.ablate)
        self.setLayout(column(top, (self.plot, 1000), self.table, 1, margin=8))
        session.scoring_changed.connect(self.invalidate)

    def refresh(self) -> None:
        explainer = self._explainer()
        self._reader.cancel()
        self._show(_WORKING if explainer else _NO_TUNING)
        if explainer:
            self._reader.request(lambda: self._explain(explainer()), self._show)

    def figures(self) -> Figures:
        save = partial(self._found.save, page=self.parameters.currentIndex())
        return {self._name: save} if self._found.diagrams else {}

    def _show(self, found: Explanation) -> None:
        self._found = found
        self.text.setText(found.text)
        self.plot.setAccessibleDescription(found.text)
        pages = [
            f"{each.dimensions[0].name} … {each.dimensions[-1].name}"
            if isinstance(each, Parallel | Drift)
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
