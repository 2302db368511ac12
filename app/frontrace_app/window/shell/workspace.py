"""The panels and tabs around an open archive."""

from collections.abc import Callable, Generator
from typing import NamedTuple, cast

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QSplitter, QTabWidget

from frontrace.storage.contents import Contents
from frontrace_app.window.shell.launcher import Launcher
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.anytime.anytime_view import AnytimeView
from frontrace_app.window.views.archive_panel import ArchivePanel
from frontrace_app.window.views.compare.compare_view import CompareView
from frontrace_app.window.views.indicators_view import IndicatorsView
from frontrace_app.window.views.preferences_panel import PreferencesPanel
from frontrace_app.window.views.race.race_view import RaceView
from frontrace_app.window.views.results.results_view import ResultsView
from frontrace_app.window.views.view import View


class Tab(NamedTuple):
    title: str
    make: Callable[[Session, Actions], View]
    applies: Callable[[Contents], bool] = lambda _: True


def _has_fronts(contents: Contents) -> bool:
    return len(contents.axes) > 1


TABS = {
    "compare": Tab("Compare", CompareView, _has_fronts),
    "race": Tab("Race", RaceView),
    "anytime": Tab("Anytime", AnytimeView, lambda contents: contents.has_traces),
    "indicators": Tab("Indicators", IndicatorsView, _has_fronts),
    "results": Tab("Results", ResultsView),
}
"""The views, in order. To add one, give it an entry here."""


class Workspace(QSplitter):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self.session = Session(self)
        self.background = Latest(self)
        self.launcher = Launcher(self, self.session, actions)
        self.launcher.view_wanted.connect(self.show_view)
        self.views: dict[str, View] = {}
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setAccessibleName("Views")
        self.tabs.tabBar().setDrawBase(False)

    def build(self) -> Generator[None]:
        """Create the views, pausing after each so that the window stays responsive."""
        session, actions = self.session, self._actions
        self.archive = ArchivePanel(session, actions)
        self.addWidget(self.archive)
        self.addWidget(self.tabs)
        for name, tab in TABS.items():
            yield
            self.views[name] = view = tab.make(session, actions)
            self.tabs.addTab(view, tab.title)
            yield from view.build()
        self.compare = cast("CompareView", self.views["compare"])
        self.race = cast("RaceView", self.views["race"])
        self.preferences = PreferencesPanel(session, actions)
        self.addWidget(self.preferences)
        self.setCollapsible(1, False)
        self.setStretchFactor(1, 1)
        self.setSizes([240, 880, 240])
        self.restoreState(cast("QByteArray", QSettings().value("panels", QByteArray())))
        self.preferences.strength_moved.connect(self.archive.rank)
        self.compare.slices.moved.connect(
            lambda: self.preferences.set_slice(self.compare.slices.slice())
        )
        session.changed.connect(self._fit_to_archive)
        for view in self.findChildren(View):
            yield
            view.pair_wanted.connect(self.show_pair)
            view.ensurePolished()  # Styles and fonts load now, not when it first shows.

    def show_view(self, name: str) -> None:
        self.tabs.setCurrentWidget(self.views[name])

    def show_first_view(self, contents: Contents) -> None:
        """Show what matters most about an archive that has just been opened."""
        if contents.stages:
            self.show_view("results" if contents.stages[-1].ending else "race")
        elif not (contents.scenario and self.tabs.currentWidget() is self.race):
            self.show_view("compare")

    def show_pair(self, left: int, right: int) -> None:
        self.compare.show_pair(left, right)
        self.tabs.setCurrentWidget(self.compare)

    def remember_layout(self) -> None:
        QSettings().setValue("panels", self.saveState())

    def _fit_to_archive(self) -> None:
        if contents := self.session.contents:
            self.preferences.setVisible(_has_fronts(contents))
            for index, tab in enumerate(TABS.values()):
                self.tabs.setTabVisible(index, tab.applies(contents))
