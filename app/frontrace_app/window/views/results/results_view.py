"""The pages of results."""

from collections.abc import Callable, Generator
from functools import cache, partial
from typing import cast

from PySide6.QtWidgets import QTabWidget

from frontrace.explanations.explainer import EXPLANATIONS, Explainer
from frontrace.results.trade_offs import has_trade_off
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.results.explanation_page import ExplanationPage
from frontrace_app.window.views.results.pareto_page import ParetoPage
from frontrace_app.window.views.results.ranks_page import RanksPage
from frontrace_app.window.views.results.summary import Summary
from frontrace_app.window.views.view import Figures, View
from frontrace_app.window.widgets import column


class ResultsView(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self._explained: object = None
        self._make_explainer: Callable[[], Explainer] | None = None
        self.pages = QTabWidget(documentMode=True, tabBarAutoHide=True)
        self.pages.tabBar().setAccessibleName("Pages of results")
        self.pages.tabBar().setDrawBase(False)
        self.setLayout(column(self.pages))

    def build(self) -> Generator[None]:
        """Create the pages, pausing after each."""
        session, actions = self.session, self.action_list
        self.pareto = ParetoPage(session, actions)
        self.pages.addTab(self.pareto, "Pareto set")
        yield
        self.summary = Summary(session, actions)
        self.pages.addTab(self.summary, "Winner")
        yield
        self.explanations = {
            name: ExplanationPage(session, actions, name, self._explainer) for name in EXPLANATIONS
        }
        for page in self.explanations.values():
            self.pages.addTab(page, page.title)
        yield
        self.ranks = RanksPage(session, actions)
        self.pages.addTab(self.ranks, "Ranks")
        self._fit_to_archive()
        session.changed.connect(self._fit_to_archive)

    def _fit_to_archive(self) -> None:
        """Lead with the Pareto set once there is one."""
        contents = self.session.contents
        several = contents is not None and has_trade_off(contents)
        if several != self.pages.isTabVisible(0):
            self.pages.setTabVisible(0, several)
            self.pages.setCurrentWidget(self.pareto if several else self.summary)

    def _explainer(self) -> Callable[[], Explainer] | None:
        """Return what makes the pages' one explainer, which lasts until the archive changes."""
        contents = self.session.contents
        if contents is None or not contents.stages:
            self._explained = self._make_explainer = None
        elif self._explained != (contents, self.session.scoring):
            self._explained = contents, self.session.scoring
            self._make_explainer = cache(partial(Explainer, self.session.as_shown()))
        return self._make_explainer

    def refresh(self) -> None:
        """Each page refreshes itself."""

    def figures(self) -> Figures:
        return cast("View", self.pages.currentWidget()).figures()
