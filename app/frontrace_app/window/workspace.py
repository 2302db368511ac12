"""The panels and tabs around an open archive."""

from collections.abc import Generator
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QSplitter, QTabWidget

from frontrace_app.window.anytime.anytime_view import AnytimeView
from frontrace_app.window.archive_panel import ArchivePanel
from frontrace_app.window.compare.compare_view import CompareView
from frontrace_app.window.indicators_view import IndicatorsView
from frontrace_app.window.preferences_panel import PreferencesPanel
from frontrace_app.window.race.race_view import RaceView
from frontrace_app.window.results.results_view import ResultsView
from frontrace_app.window.session import Session
from frontrace_app.window.view import View

if TYPE_CHECKING:
    from frontrace_app.window.commands import Commands


class Workspace(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setAccessibleName("Views")
        self.tabs.tabBar().setDrawBase(False)

    def build(self, commands: "Commands") -> Generator[None]:
        """Create the views, pausing after each so that the window stays responsive."""
        session = self._session
        self.archive = ArchivePanel(session)
        self.addWidget(self.archive)
        self.addWidget(self.tabs)
        yield
        self.compare = CompareView(session, commands)
        self.tabs.addTab(self.compare, "Compare")
        yield
        self.race = RaceView(session, commands)
        self.tabs.addTab(self.race, "Race")
        yield
        self.anytime = AnytimeView(session, commands)
        self.tabs.addTab(self.anytime, "Anytime")
        yield
        self.indicators = IndicatorsView(session)
        self.tabs.addTab(self.indicators, "Indicators")
        yield
        self.results = ResultsView(session, commands)
        self.tabs.addTab(self.results, "Results")
        yield from self.results.build()
        self.preferences = PreferencesPanel(session, commands)
        self.addWidget(self.preferences)
        self.setCollapsible(1, False)
        self.setStretchFactor(1, 1)
        self.setSizes([240, 880, 240])
        self.restoreState(cast("QByteArray", QSettings().value("panels", QByteArray())))
        self.archive.pair_selected.connect(self.show_pair)
        self.preferences.strength_moved.connect(self.archive.rank)
        self.compare.slices.moved.connect(
            lambda: self.preferences.set_slice(self.compare.slices.slice())
        )
        session.changed.connect(self._fit_to_archive)
        for view in self.findChildren(View):  # Styles and fonts load now, not when it first shows.
            yield
            view.ensurePolished()

    def show_pair(self, left: int, right: int) -> None:
        self.compare.show_pair(left, right)
        self.tabs.setCurrentWidget(self.compare)

    def remember_layout(self) -> None:
        QSettings().setValue("panels", self.saveState())

    def _fit_to_archive(self) -> None:
        contents = self._session.contents
        has_fronts = contents is not None and len(contents.axes) > 1
        self.preferences.setVisible(has_fronts)
        for view in (self.compare, self.indicators):
            self.tabs.setTabVisible(self.tabs.indexOf(view), has_fronts)
        has_traces = contents is not None and contents.has_traces
        self.tabs.setTabVisible(self.tabs.indexOf(self.anytime), has_traces)
