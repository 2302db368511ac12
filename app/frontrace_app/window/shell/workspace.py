"""The steps of an open archive, one on show at a time."""

from collections.abc import Callable, Generator
from typing import cast

from PySide6.QtWidgets import QDialog, QSplitter, QStackedWidget

from frontrace_app.window.shell.launcher import Launcher
from frontrace_app.window.shell.steps import APART, STEPS, StepBar, next_step
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.remembered import keep_sizes
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.compare.compare_view import CompareView
from frontrace_app.window.views.decide.decide_view import DecideView
from frontrace_app.window.views.evidence.evidence_view import EvidenceView
from frontrace_app.window.views.inspector import Inspector
from frontrace_app.window.views.race.race_view import RaceView
from frontrace_app.window.views.set_up_view import SetUpView
from frontrace_app.window.views.view import View
from frontrace_app.window.widgets import column

_VIEWS: dict[str, Callable[[Session, Actions], View]] = {
    "set_up": SetUpView,
    "tune": RaceView,
    "answer": CompareView,
    "decide": DecideView,
    "evidence": EvidenceView,
}


class Workspace(QStackedWidget):
    """`views` holds each step's view, and each page of the evidence, by name."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self.session = Session(self)
        self.background = Latest(self)
        self.launcher = Launcher(self, self.session, actions)
        self.launcher.view_wanted.connect(self.show_view)
        self.views: dict[str, View] = {}
        self.currentChanged.connect(lambda: self.session.said.emit(""))
        self.steps = StepBar(self.show_view)

    def build(self) -> Generator[None]:
        """Create the views, pausing after each so that the window stays responsive."""
        session = self.session
        for name, make in _VIEWS.items():
            yield
            self.views[name] = view = make(session, self._actions)
            self.addWidget(view)
            yield from view.build()
        self.compare = cast("CompareView", self.views["answer"])
        self.race = cast("RaceView", self.views["tune"])
        self.evidence = cast("EvidenceView", self.views[APART])
        self.views |= self.evidence.pages
        self.inspector, self._inspection = Inspector(session), QDialog(self)
        self._inspection.setWindowTitle("Configuration")
        self._inspection.setLayout(column(self.inspector))
        self._inspection.resize(420, 480)
        session.run_started.connect(self.setFocus)
        session.progressed.connect(self._fit_steps)
        session.switched.connect(self._inspection.hide)
        for signal in (session.changed, session.scoring_changed, session.running_changed):
            signal.connect(self._fit_steps)
        for name in STEPS:
            for number, splitter in enumerate(self.views[name].findChildren(QSplitter)):
                keep_sizes(splitter, f"splitters/{name}-{number}")
        decide = self.views["decide"]
        for view in self.findChildren(View):
            yield
            view.pair_wanted.connect(self._show_rivals if view is decide else self.show_pair)
            view.ensurePolished()  # Styles and fonts load now, not when it first shows.

    def show_view(self, name: str) -> None:
        """Show a step, a page of the evidence, or with "next" the step that has most to do."""
        contents = self.session.contents
        if name == "next" and contents:
            name = "tune" if self.session.running else next_step(self.session.as_shown())
        if name in self.evidence.pages:
            self.evidence.show_page(name)
            name = APART
        if not any(step.hasFocus() for step in self.steps.buttons.values()):
            self.setFocus()  # Or it would land on whichever control comes next.
        self.setCurrentWidget(self.views[name])
        self.steps.buttons[name].setChecked(True)

    def show_pair(self, left: int, right: int) -> None:
        self.compare.show_pair(left, right)
        self.show_view("answer")

    def _show_rivals(self, left: int, right: int) -> None:
        """Show a verdict's runs: all of them, if they are spread over instances."""
        groups = self.session.opened.groups.values()
        if sum(left in group and right in group for group in groups) > 1:
            self.show_view("instances")
        else:
            self.show_pair(left, right)

    def inspect(self, configuration: int, other: int | None = None) -> None:
        self.inspector.inspect(configuration, other)
        self._inspection.show()
        self._inspection.raise_()

    def _fit_steps(self) -> None:
        if self.session.contents:
            contents = self.session.as_shown()
            self.steps.fit(contents)
            for name, step in STEPS.items():
                if self.currentWidget() is self.views[name] and not step.applies(contents):
                    self.show_view("next")
