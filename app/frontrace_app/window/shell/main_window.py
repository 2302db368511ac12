"""The window's frame: menus, start page and messages.

It imports nothing heavy, so that it appears at once. The workspace, with the numerical libraries,
is imported in the background and built afterwards.
"""

import gc
from collections.abc import Callable, Generator, Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import (
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeySequence,
)
from PySide6.QtWidgets import (
    QApplication,
    QMainWindow,
    QMenu,
    QMessageBox,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
)

from frontrace import Progress
from frontrace_app.window.shell.banner import Banner
from frontrace_app.window.shell.menus import HIDDEN, START_PAGE, TOOLBAR, menus
from frontrace_app.window.shell.start_page import StartPage
from frontrace_app.window.shell.status import Status
from frontrace_app.window.state import remembered
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest, end_jobs
from frontrace_app.window.theme import Scheme, apply_theme
from frontrace_app.window.widgets import column, holder, row

if TYPE_CHECKING:
    from frontrace_app.window.shell.workspace import Workspace

ICON = files("frontrace_resources") / "icons" / "frontrace.svg"


def _qt_classes() -> Generator[None]:
    """Make PySide's classes, which it otherwise does on first use.

    pyqtgraph's import uses them all. If another thread made them, the GUI thread could meet one
    half made, and crash.
    """
    for module in (QtCore, QtGui, QtWidgets):
        for count, name in enumerate(dir(module)):
            getattr(module, name)
            if count % 50 == 0:
                yield


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self._set_scheme(cast("Scheme", QSettings().value("theme", "system")))
        self.workspace: Workspace | None = None
        self._shown: Path | None = None
        self._ask_before_quitting = True
        self.banner, self.status = Banner(), Status()
        self.setStatusBar(self.status)
        self._build_menus()
        self._build_toolbar()
        first = [self.action_list[name] for name in START_PAGE]
        self.start_page = StartPage(first, lambda path: self.open_paths([path]))
        self.pages = QStackedWidget()
        self.pages.addWidget(self.start_page)
        layout = column(self.banner, (self.pages, 1))
        layout.setSpacing(0)
        self.setCentralWidget(holder(layout))
        self.setAcceptDrops(True)
        room = self.screen().availableSize()
        self.resize(room.boundedTo(QSize(1366, 740).expandedTo(room * 0.7)))
        self.restoreGeometry(cast("QByteArray", QSettings().value("geometry", QByteArray())))
        self.show_start_page()
        QTimer.singleShot(30, self, lambda: self._in_turns(_qt_classes(), self._import_workspace))

    def open_paths(self, paths: Sequence[Path]) -> None:
        if paths:
            self.action_list.trigger("open_paths", paths)

    def show_start_page(self) -> None:
        self.start_page.show_recent(remembered.recent_archives())
        self.pages.setCurrentWidget(self.start_page)
        self.start_page.buttons[0].setFocus()
        self.setWindowTitle("")

    def quit_now(self) -> None:
        self._ask_before_quitting = False
        QApplication.closeAllWindows()

    def _import_workspace(self) -> None:
        def load() -> "type[Workspace]":
            from frontrace_app.window.shell.workspace import Workspace

            self.action_list.import_callbacks()
            return Workspace

        def build(kind: "type[Workspace]") -> None:
            workspace = kind(self.action_list)
            self.pages.addWidget(workspace)
            self._in_turns(workspace.build(), partial(self._connect, workspace))

        Latest(self).request(load, build)

    def _in_turns(self, steps: Generator[None], then: Callable[[], None]) -> None:
        """Take one step each turn of the event loop."""
        try:
            next(steps)
        except StopIteration:
            then()
        else:
            QTimer.singleShot(1, self, lambda: self._in_turns(steps, then))

    def _connect(self, workspace: "Workspace") -> None:
        session = workspace.session
        session.failed.connect(self.banner.show_error)
        session.noted.connect(self.banner.show_notice)
        session.said.connect(self.status.say)
        session.run_started.connect(self.banner.hide)
        session.changed.connect(partial(self._show_archive, workspace))
        session.progressed.connect(partial(self._show_progress, workspace))
        session.running_changed.connect(partial(self._show_running, workspace))
        for latest in self.findChildren(Latest):
            latest.progressed.connect(partial(self.status.show_progress, latest.cancel))
            latest.refused.connect(self.banner.show_error)
        self._middle.addWidget(workspace.steps)
        workspace.steps.hide()
        for k, step in enumerate(workspace.steps.buttons.values(), 1):
            show = partial(lambda step: step.isVisible() and step.click(), step)
            self._view_menu.addAction(step.text(), QKeySequence(f"Ctrl+{k}"), show)
        gc.freeze()
        self.workspace = workspace
        self.status.say("")
        self.action_list.start(workspace, session)

    def _show_archive(self, workspace: "Workspace") -> None:
        contents = workspace.session.contents
        workspace.steps.setVisible(contents is not None)
        if contents is None:
            self.show_start_page()
        elif contents.path != self._shown:
            remembered.add_recent(contents.path)
            self.banner.hide()
            self.setWindowTitle(contents.path.name)
            self.status.say("")
            workspace.show_view("next")
            self.pages.setCurrentWidget(workspace)
        self._shown = contents.path if contents else None

    def _show_progress(self, workspace: "Workspace", progress: Progress) -> None:
        has_bar = workspace.race.isVisible()  # One measure of progress at a time.
        self.status.show_progress(workspace.session.stop, None if has_bar else progress)
        if progress.notice:
            self.banner.show_notice(progress.notice)

    def _show_running(self, workspace: "Workspace") -> None:
        working = Progress("Starting") if workspace.session.running else None
        self.status.show_progress(workspace.session.stop, working)
        if working:
            self.status.say("")

    def _build_menus(self) -> None:
        listed = menus(self)
        groups = (group for menu in listed.values() for group in menu)
        self.action_list = Actions(self, {n: a for group in groups for n, a in group.items()})
        self.action_list.postponed.connect(lambda: self.status.say("Starting…"))
        made = {title: self.menuBar().addMenu(title) for title in listed if title != HIDDEN}
        for title, menu in made.items():
            for group in listed[title]:
                if not menu.isEmpty():
                    menu.addSeparator()
                menu.addActions([self.action_list[name] for name in group])
        self._view_menu = made["&View"]
        self._add_themes(self._view_menu.addMenu("&Theme"))

    def _build_toolbar(self) -> None:
        bar = self.addToolBar("Toolbar")
        bar.setMovable(False)
        bar.toggleViewAction().setVisible(False)
        bar.setIconSize(QSize(20, 20))
        before, after = ([self.action_list[name] for name in names] for names in TOOLBAR)
        self._middle = row()
        middle = holder(self._middle)
        middle.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        middle.setMinimumHeight(36)
        bar.addActions(before)
        bar.addWidget(middle)
        bar.addSeparator()
        bar.addActions(after)
        for action in (*before, self.action_list["report"]):
            action.setIconText(action.iconText().split()[0].rstrip("…"))
            made = cast("QToolButton", bar.widgetForAction(action))
            made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def _add_themes(self, menu: QMenu) -> None:
        group = QActionGroup(self)
        schemes: tuple[Scheme, ...] = ("system", "light", "dark")
        for scheme in schemes:
            action = group.addAction(menu.addAction(f"&{scheme.capitalize()}"))
            action.setCheckable(True)
            action.setChecked(scheme == QSettings().value("theme"))
            action.triggered.connect(lambda _=False, scheme=scheme: self._set_scheme(scheme))

    def _set_scheme(self, scheme: Scheme) -> None:
        QSettings().setValue("theme", scheme)
        apply_theme(cast("QApplication", QApplication.instance()), scheme)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        QTimer.singleShot(0, self, lambda: self.open_paths(paths))  # Let the drag end first.

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.workspace and self.workspace.session.running and self._ask_before_quitting:
            question = "Stop the running work and quit? Finished runs are saved, and it can resume."
            if QMessageBox.question(self, "Quit", question) != QMessageBox.StandardButton.Yes:
                event.ignore()
                return
        QSettings().setValue("geometry", self.saveGeometry())
        if self.workspace:
            self.workspace.session.shut_down()
        end_jobs(self)
