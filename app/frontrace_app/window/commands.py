"""Ties the workspace to the window, and says which commands apply just now."""

import gc
from collections.abc import Generator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from frontrace.progress import Progress
from frontrace.storage.contents import Contents
from frontrace_app.window import remembered
from frontrace_app.window.file_commands import FileCommands
from frontrace_app.window.jobs import Latest
from frontrace_app.window.reporting import Reporting
from frontrace_app.window.session import Session
from frontrace_app.window.tuning_commands import TuningCommands
from frontrace_app.window.workspace import Workspace

if TYPE_CHECKING:
    from frontrace_app.window.main_window import MainWindow


class Commands:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.session = Session(window)
        self.workspace = Workspace(self.session)
        self.shown: Path | None = None
        self.say = window.status.say
        self.files, self.tuning = FileCommands(window, self), TuningCommands(window, self)
        self.reporting = Reporting(window, self)

    @classmethod
    def build(cls, window: "MainWindow") -> Generator[None, None, "Commands"]:
        """Create the workspace step by step, and wire it to the window."""
        commands = cls(window)
        session, workspace = commands.session, commands.workspace
        window.pages.addWidget(workspace)
        yield from workspace.build(commands)
        session.failed.connect(window.banner.show_error)
        session.changed.connect(commands._show_archive)
        session.progressed.connect(commands._show_progress)
        session.running_changed.connect(commands._show_running)
        session.undo.indexChanged.connect(window.update_actions)
        for latest in window.findChildren(Latest):
            latest.progressed.connect(partial(window.status.show_progress, latest.cancel))
            latest.refused.connect(window.banner.show_error)
        for k in range(workspace.tabs.count()):
            show = partial(workspace.tabs.setCurrentIndex, k)
            window.view_menu.addAction(
                workspace.tabs.tabText(k), QKeySequence(f"Ctrl+{k + 1}"), show
            )
        gc.freeze()
        return commands

    @property
    def is_open(self) -> bool:
        return self.session.contents is not None

    @property
    def can_edit(self) -> bool:
        return self.is_open and not self.session.running

    @property
    def has_choices(self) -> bool:
        return bool(self.session.scoring.in_force().choices)

    @property
    def has_winner(self) -> bool:
        return self.can_edit and bool(self.contents.elites)

    @property
    def can_undo(self) -> bool:
        return self.can_edit and self.session.undo.canUndo()

    @property
    def can_redo(self) -> bool:
        return self.can_edit and self.session.undo.canRedo()

    @property
    def contents(self) -> Contents:
        assert self.session.contents
        return self.session.contents

    def is_free(self) -> bool:
        """Whether nothing is running. If something is, say so."""
        if self.session.running:
            self._window.banner.show_notice("Runs are under way. Pause or stop them first.")
        return not self.session.running

    def _show_archive(self) -> None:
        contents, window, workspace = self.session.contents, self._window, self.workspace
        path = contents.path if contents else None
        if contents is None:
            window.show_start_page()
        elif path != self.shown:
            remembered.add_recent(contents.path)
            window.banner.hide()
            window.setWindowTitle(contents.path.name)
            window.pages.setCurrentWidget(workspace)
            if contents.stages or (
                contents.scenario and workspace.tabs.currentWidget() is workspace.race
            ):
                over = contents.stages and contents.stages[-1].ending
                workspace.tabs.setCurrentWidget(workspace.results if over else workspace.race)
            else:
                workspace.tabs.setCurrentWidget(workspace.compare)
        self.shown = path
        window.update_actions()

    def _show_progress(self, progress: Progress) -> None:
        self._window.status.show_progress(self.session.stop, progress)
        if progress.notice:
            self._window.banner.show_notice(progress.notice)

    def _show_running(self) -> None:
        working = Progress("Starting") if self.session.running else None
        self._window.status.show_progress(self.session.stop, working)
        if working:
            self.say("")
        self._window.update_actions()
