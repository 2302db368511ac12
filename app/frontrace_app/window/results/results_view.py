"""The pages of results."""

from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QTabWidget

from frontrace_app.window.results.summary import Summary
from frontrace_app.window.session import Session
from frontrace_app.window.view import View
from frontrace_app.window.widgets import column

if TYPE_CHECKING:
    from frontrace_app.window.commands import Commands


class ResultsView(View):
    def __init__(self, session: Session, commands: "Commands") -> None:
        super().__init__(session)
        self.pages = QTabWidget(documentMode=True, tabBarAutoHide=True)
        self.pages.tabBar().setAccessibleName("Pages of results")
        self.pages.tabBar().setDrawBase(False)
        self.summary = Summary(session, commands)
        self.pages.addTab(self.summary, "Winner")
        self.setLayout(column(self.pages))

    def refresh(self) -> None:
        """Each page refreshes itself."""

    def save_figure(self) -> None:
        cast("View", self.pages.currentWidget()).save_figure()
