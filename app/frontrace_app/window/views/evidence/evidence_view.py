"""The pages of evidence, beside their list."""

from collections.abc import Callable, Generator
from typing import NamedTuple, cast

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget

from frontrace.results import has_trade_off
from frontrace.storage import Contents
from frontrace_app.window.icons import icon
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.anytime.anytime_view import AnytimeView
from frontrace_app.window.views.evidence.configurations_page import ConfigurationsPage
from frontrace_app.window.views.evidence.explanation_page import ExplanationPage, has_tuning
from frontrace_app.window.views.evidence.indicators_page import IndicatorsPage
from frontrace_app.window.views.evidence.instances_page import InstancesPage
from frontrace_app.window.views.evidence.pareto_page import ParetoPage
from frontrace_app.window.views.evidence.ranks_page import RanksPage
from frontrace_app.window.views.view import Figures, View
from frontrace_app.window.widgets import row


class Page(NamedTuple):
    title: str
    icon: str
    make: Callable[[Session, Actions], View]
    applies: Callable[[Contents], bool] = lambda _: True


PAGES = {
    "pareto": Page("Pareto set", "mdi6.chart-scatter-plot", ParetoPage, has_trade_off),
    "instances": Page(
        "All instances", "mdi6.view-grid", InstancesPage, lambda c: len(c.groups) > 1
    ),
    "configurations": Page("Configurations", "mdi6.table", ConfigurationsPage),
    "anytime": Page("Over time", "mdi6.chart-line", AnytimeView, lambda c: c.has_traces),
    "indicators": Page("Indicators", "mdi6.ruler", IndicatorsPage, lambda c: len(c.axes) > 1),
    "ranks": Page("Ranks", "mdi6.podium", RanksPage),
    "explanation": Page("What mattered", "mdi6.tune", ExplanationPage, has_tuning),
}
"""An archive opens on the first that applies. To add a page, give it an entry here."""


class EvidenceView(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.pages: dict[str, View] = {}
        self._picked = False
        self.list, self._stack = QListWidget(), QStackedWidget()
        self.list.setObjectName("pages")
        self.list.setAccessibleName("Pages of evidence")
        self.list.setIconSize(QSize(18, 18))
        self.list.setFixedWidth(self.fontMetrics().horizontalAdvance("Configurations") + 76)
        self.list.currentRowChanged.connect(self._turn)
        layout = row(self.list, (self._stack, 1))
        layout.setSpacing(0)
        self.setLayout(layout)

    def build(self) -> Generator[None]:
        for name, page in PAGES.items():
            yield
            self.pages[name] = page.make(self.session, self.action_list)
            self._stack.addWidget(self.pages[name])
            QListWidgetItem(icon(page.icon, "muted"), page.title, self.list)

    def show_page(self, name: str) -> None:
        self.list.setCurrentRow(list(PAGES).index(name))
        self._picked = True

    def forget(self) -> None:
        self._picked = False

    def refresh(self) -> None:
        if contents := self.session.contents:
            applying = [page.applies(contents) for page in PAGES.values()]
            if not self._picked or not applying[self.list.currentRow()]:
                self.show_page(list(PAGES)[applying.index(True)])
            for position, applies in enumerate(applying):
                self.list.setRowHidden(position, not applies)

    def figures(self) -> Figures:
        return cast("View", self._stack.currentWidget()).figures()

    def _turn(self, position: int) -> None:
        self._stack.setCurrentIndex(position)
