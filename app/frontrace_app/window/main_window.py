"""The window's frame: menus, start page and messages.

It imports nothing heavy, so that it appears at once. The workspace, with the numerical libraries,
is imported in the background and built afterwards.
"""

from collections.abc import Callable, Generator, Sequence
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QByteArray, QSettings, QSize, QTimer
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeySequence,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QMessageBox, QStackedWidget

from frontrace_app.window import remembered
from frontrace_app.window.banner import Banner
from frontrace_app.window.jobs import Latest, end_jobs
from frontrace_app.window.start_page import StartPage
from frontrace_app.window.status import Status
from frontrace_app.window.theme import Scheme, apply_theme
from frontrace_app.window.widgets import column, holder

if TYPE_CHECKING:
    from frontrace_app.window.commands import Commands
    from frontrace_app.window.workspace import Workspace

ICON = files("frontrace_resources") / "icons" / "frontrace.svg"
Command = Callable[["Commands"], object]
Key = QKeySequence.StandardKey


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self._set_scheme(cast("Scheme", QSettings().value("theme", "system")))
        self.workspace: Workspace | None = None
        self._commands: Commands | None = None
        self._waiting: list[Command] = []
        self._conditions: dict[QAction, Command] = {}
        self._ask_before_quitting = True
        self.banner, self.status = Banner(), Status()
        self.setStatusBar(self.status)
        self.start_page = StartPage(self._build_menus(), lambda path: self.open_paths([path]))
        self.pages = QStackedWidget()
        self.pages.addWidget(self.start_page)
        layout = column(self.banner, (self.pages, 1))
        layout.setSpacing(0)
        self.setCentralWidget(holder(layout))
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(QSize(1366, 740)))
        self.restoreGeometry(cast("QByteArray", QSettings().value("geometry", QByteArray())))
        self.show_start_page()
        QTimer.singleShot(30, self, self._import_workspace)

    def command(self, command: Command) -> None:
        """Carry out a command, as soon as the workspace is ready."""
        if self._commands:
            command(self._commands)
        else:
            self.status.say("Starting…")
            self._waiting.append(command)

    def open_paths(self, paths: Sequence[Path]) -> None:
        if paths:
            self.command(lambda commands: commands.files.open_paths(paths))

    def show_start_page(self) -> None:
        self.start_page.show_recent(remembered.recent_archives())
        self.pages.setCurrentWidget(self.start_page)
        self.start_page.buttons[0].setFocus()
        self.setWindowTitle("")

    def update_actions(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(bool(self._commands and condition(self._commands)))

    def quit_now(self) -> None:
        self._ask_before_quitting = False
        QApplication.closeAllWindows()

    def _import_workspace(self) -> None:
        Latest(self).request(
            lambda: import_module("frontrace_app.window.commands"),
            lambda module: self._build(module.Commands.build(self)),
        )

    def _build(self, steps: "Generator[None, None, Commands]") -> None:
        """Build one view each turn of the event loop."""
        try:
            next(steps)
        except StopIteration as built:
            self._commands, self.workspace = built.value, built.value.workspace
            built.value.session.noted.connect(self.banner.show_notice)
            self.status.say("")
            self.update_actions()
            while self._waiting:
                self.command(self._waiting.pop(0))
        else:
            QTimer.singleShot(1, self, lambda: self._build(steps))

    def _build_menus(self) -> list[QAction]:
        """Return the actions that the start page offers."""
        file, edit, view, tuning, help_ = map(
            self.menuBar().addMenu, ("&File", "&Edit", "&View", "&Tuning", "&Help")
        )
        add = self._add_action
        new = add(file, "&New tuning…", lambda c: c.tuning.new_tuning(), Key.New)
        new.setStatusTip("Tune your own program, an irace scenario or a built-in example.")
        open_ = add(file, "&Open…", lambda c: c.files.browse(), Key.Open)
        open_.setStatusTip("Open an archive of runs, choices and tunings. Opening runs nothing.")
        import_ = add(file, "&Import results…", lambda c: c.files.browse_results(), "Ctrl+I")
        import_.setStatusTip("Compare results you already have: text, CSV, Excel, NumPy and more.")
        add(file, "Import a fol&der…", lambda c: c.files.browse_folder())
        file.addSeparator()
        add(file, "Save &figure…", lambda c: c.files.save_figure(), Key.Save, lambda c: c.is_open)
        add(file, "&Report…", lambda c: c.reporting.report(), None, lambda c: c.is_open)
        add(
            file,
            "Export &tables…",
            lambda c: c.reporting.export_tables(),
            None,
            lambda c: c.is_open,
        )
        add(
            file,
            "&Export choices…",
            lambda c: c.files.export_choices(),
            None,
            lambda c: c.has_choices,
        )
        add(file, "&Use choices from…", lambda c: c.files.use_choices(), None, lambda c: c.can_edit)
        file.addSeparator()
        add(file, "&Close", lambda c: c.files.close_archive(), Key.Close, lambda c: c.can_edit)
        file.addAction("&Quit", QKeySequence("Ctrl+Q"), self.close)
        add(edit, "&Undo", lambda c: c.session.undo.undo(), Key.Undo, lambda c: c.can_undo)
        add(edit, "&Redo", lambda c: c.session.undo.redo(), Key.Redo, lambda c: c.can_redo)
        self.view_menu = view
        self._add_themes(view.addMenu("&Theme"))
        add(tuning, "&Tune or resume", lambda c: c.tuning.tune(), "Ctrl+R", lambda c: c.can_edit)
        add(tuning, "&Pause", lambda c: c.session.pause(), "Ctrl+P", lambda c: c.session.running)
        add(tuning, "&Stop", lambda c: c.session.stop(), "Ctrl+.", lambda c: c.session.running)
        tuning.addSeparator()
        add(tuning, "&Extend…", lambda c: c.tuning.extend(), None, lambda c: c.has_winner)
        add(tuning, "&Validate", lambda c: c.tuning.validate(), None, lambda c: c.has_winner)
        add(
            tuning,
            "Ask me the &next question",
            lambda c: c.tuning.ask(),
            None,
            lambda c: c.has_winner,
        )
        add(
            tuning,
            "Ne&w tuning from these runs…",
            lambda c: c.tuning.build_on(),
            None,
            lambda c: c.has_winner,
        )
        add(tuning, "Train, v&alidate and test…", lambda c: c.tuning.new_tuning(protocol=True))
        tuning.addSeparator()
        add(tuning, "Where to r&un…", lambda c: c.tuning.where_to_run())
        demo = add(help_, "Try the &demo", lambda c: c.tuning.demo())
        demo.setStatusTip("Compare two settings, choose a side and watch the race. Half a minute.")
        help_.addAction("&Manual", QKeySequence(Key.HelpContents), self._show_help)
        add(help_, "&Copy diagnostics", lambda c: c.files.copy_diagnostics())
        self.update_actions()
        return [demo, new, open_, import_]

    def _add_action(
        self,
        menu: QMenu,
        text: str,
        command: Command,
        shortcut: QKeySequence.StandardKey | str | None = None,
        condition: Command | None = None,
    ) -> QAction:
        action = menu.addAction(text)
        action.triggered.connect(lambda: self.command(command))
        if isinstance(shortcut, str):
            action.setShortcut(shortcut)
        elif shortcut is not None:
            action.setShortcuts(shortcut)
        if condition:
            self._conditions[action] = condition
        return action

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

    def _show_help(self) -> None:
        from frontrace_app.window.help_window import HelpWindow

        (self.findChild(HelpWindow) or HelpWindow(self)).show()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        QTimer.singleShot(0, self, lambda: self.open_paths(paths))  # Let the drag end first.

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._commands and self._commands.session.running and self._ask_before_quitting:
            question = "Stop the running work and quit? Finished runs are saved, and it can resume."
            if QMessageBox.question(self, "Quit", question) != QMessageBox.StandardButton.Yes:
                event.ignore()
                return
        QSettings().setValue("geometry", self.saveGeometry())
        if self._commands:
            self._commands.workspace.remember_layout()
            self._commands.session.shut_down()
        end_jobs(self)
