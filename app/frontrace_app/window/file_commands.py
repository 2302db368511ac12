"""Opening, importing and saving, as the menus offer them."""

import gc
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from frontrace.editing import importing, sharing
from frontrace.storage.access import read_archive
from frontrace.storage.file_kinds import kind_of
from frontrace_app.diagnostics.versions import diagnostics
from frontrace_app.window.dialogs.importing import ImportDialog
from frontrace_app.window.jobs import Latest
from frontrace_app.window.view import View

if TYPE_CHECKING:
    from frontrace_app.window.commands import Commands
    from frontrace_app.window.main_window import MainWindow

_ARCHIVES = "Archives (*.h5 *.hdf5)"


class FileCommands:
    def __init__(self, window: "MainWindow", commands: "Commands") -> None:
        self._window, self._commands = window, commands
        self._session, self._workspace = commands.session, commands.workspace
        self._background = Latest(window)

    def browse(self) -> None:
        kinds = f"{_ARCHIVES};;Scenarios (*.toml *.txt);;All files (*)"
        if name := QFileDialog.getOpenFileName(self._window, "Open", filter=kinds)[0]:
            self.open_paths([Path(name)])

    def browse_results(self) -> None:
        if names := QFileDialog.getOpenFileNames(self._window, "Import results")[0]:
            self.import_results([Path(name) for name in names])

    def browse_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._window, "Import a folder of results"):
            self.import_results([Path(name)])

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Open an archive, set up a scenario or import results, whichever these are."""
        actions: dict[str, Callable[[], None]] = {
            "archive": lambda: self._session.load(lambda: read_archive(paths[0])),
            "scenario": lambda: self._commands.tuning.new_tuning(paths[0]),
            "results": lambda: self.import_results(paths),
        }
        if self._commands.is_free():
            self._background.request(lambda: kind_of(paths), lambda kind: actions[kind]())

    def import_results(self, paths: Sequence[Path]) -> None:
        if not self._commands.is_free():
            return
        dialog = ImportDialog(self._window, paths, self._commands.shown)
        if dialog.exec():
            archive, results = dialog.archive, dialog.results
            self._session.load(lambda: importing.add_results(archive, results)[0])
        dialog.deleteLater()

    def close_archive(self) -> None:
        self._session.show(None)
        gc.collect()

    def save_figure(self) -> None:
        cast("View", self._workspace.tabs.currentWidget()).save_figure()

    def export_choices(self) -> None:
        proposed = self._commands.contents.path.with_name(
            f"{self._commands.contents.path.stem}-choices.h5"
        )
        name, _ = QFileDialog.getSaveFileName(
            self._window, "Export choices", str(proposed), _ARCHIVES
        )
        if name:
            export = partial(sharing.export_choices, self._commands.contents, name)
            self._background.request(export, lambda _: self._commands.say(f"Saved {name}"))

    def use_choices(self) -> None:
        if name := QFileDialog.getOpenFileName(self._window, "Use choices from", filter=_ARCHIVES)[
            0
        ]:
            self._session.load(partial(sharing.use_choices, self._commands.contents.path, name))

    def copy_diagnostics(self) -> None:
        def copy(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._commands.say("Diagnostics are on the clipboard.")

        self._background.request(diagnostics, copy)
