"""The actions that open, import and save."""

import gc
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from frontrace.api import Archive
from frontrace.reports import TABLES, save_report, save_tables
from frontrace.storage import Contents, kind_of, read_archive
from frontrace_app.diagnostics.versions import diagnostics
from frontrace_app.window.dialogs.importing import ImportDialog
from frontrace_app.window.dialogs.saving import ask_to_save_figure, ask_where_to_save
from frontrace_app.window.shell.runs import new_tuning
from frontrace_app.window.shell.workspace import Workspace
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.views.view import View

_ARCHIVES = "Archives (*.h5 *.hdf5)"
# Each entry of a dialog's list: the suffix, and what writes it.
_Kinds = dict[str, tuple[str, Callable[[Contents, Path], object]]]
_REPORTS: _Kinds = {"Web page (*.html)": ("html", save_report), "PDF (*.pdf)": ("pdf", save_report)}
_TABLES: _Kinds = {
    f"{name.capitalize()}, CSV (*.csv)": ("csv", partial(save_tables, table=name))
    for name in TABLES
} | {"All tables, JSON (*.json)": ("json", save_tables)}
_FOR_PAPERS: _Kinds = {
    f"{name.capitalize()}, {kind} (*.{suffix})": (suffix, partial(save_tables, table=name))
    for kind, suffix in (("LaTeX", "tex"), ("CSV", "csv"))
    for name in ("validation", "tests", "instances", "indicators", "record")
} | {"What to cite, BibTeX (*.bib)": ("bib", save_tables)}


def browse(workspace: Workspace) -> None:
    kinds = f"{_ARCHIVES};;Scenarios (*.toml *.txt);;All files (*)"
    if name := QFileDialog.getOpenFileName(workspace.window(), "Open", filter=kinds)[0]:
        open_paths(workspace, [Path(name)])


def browse_results(workspace: Workspace) -> None:
    if names := QFileDialog.getOpenFileNames(workspace.window(), "Import results")[0]:
        _import_results(workspace, [Path(name) for name in names])


def browse_folder(workspace: Workspace) -> None:
    if name := QFileDialog.getExistingDirectory(workspace.window(), "Import a folder of results"):
        _import_results(workspace, [Path(name)])


def open_paths(workspace: Workspace, paths: Sequence[Path]) -> None:
    """Open an archive, set up a scenario or import results, whichever these are."""
    ways: dict[str, Callable[[], None]] = {
        "archive": lambda: workspace.session.load(lambda: read_archive(paths[0])),
        "scenario": lambda: new_tuning(workspace, paths[0]),
        "results": lambda: _import_results(workspace, paths),
    }
    if workspace.session.is_free():
        workspace.background.request(lambda: kind_of(paths), lambda kind: ways[kind]())


def close_archive(workspace: Workspace) -> None:
    workspace.session.show(None)
    gc.collect()


def save_as(workspace: Workspace) -> None:
    """Go on in a copy, and leave the open archive as it is."""
    session, path = workspace.session, workspace.session.opened.path
    proposed, archive = path.with_stem(f"{path.stem}-copy"), session.archive

    def copy(to: Path) -> Contents:
        archive.save(to)
        return read_archive(to)

    if answer := ask_where_to_save(workspace.window(), "Save as", proposed, {_ARCHIVES: ("h5", 0)}):
        session.load(partial(copy, answer[0]))


def save_figure(workspace: Workspace) -> None:
    figures = cast("View", workspace.currentWidget()).figures()
    if answer := ask_to_save_figure(workspace.window(), workspace.session.opened.path, figures):
        _write(workspace, *answer)


def report(workspace: Workspace) -> None:
    _save(workspace, "Report", "report", _REPORTS)


def export_tables(workspace: Workspace) -> None:
    _save(workspace, "Export tables", "table", _TABLES)


def export_rivals(workspace: Workspace) -> None:
    _save(workspace, "Export the comparison", "rivals", _FOR_PAPERS)


def export_choices(workspace: Workspace) -> None:
    archive = workspace.session.archive
    kinds: _Kinds = {_ARCHIVES: ("h5", lambda _, path: archive.export_choices(path))}
    _save(workspace, "Export choices", "choices", kinds)


def use_choices(workspace: Workspace) -> None:
    name, _ = QFileDialog.getOpenFileName(workspace.window(), "Use choices from", filter=_ARCHIVES)
    if name:
        workspace.session.load(partial(workspace.session.archive.use_choices, name))


def copy_diagnostics(workspace: Workspace) -> None:
    def copy(text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        workspace.session.said.emit("Diagnostics are on the clipboard.")

    workspace.background.request(diagnostics, copy)


def _import_results(workspace: Workspace, paths: Sequence[Path]) -> None:
    session = workspace.session
    if not session.is_free():
        return
    shown = session.opened.path if session.is_open else None
    dialog = ImportDialog(workspace.window(), paths, shown)
    if dialog.exec():
        session.load(partial(Archive(dialog.archive, create=False).add_results, dialog.results))
    dialog.deleteLater()


def _save(workspace: Workspace, title: str, noun: str, kinds: _Kinds) -> None:
    contents = workspace.session.as_shown()
    suffix = next(iter(kinds.values()))[0]
    proposed = contents.path.with_name(f"{contents.path.stem}-{noun}.{suffix}")
    if answer := ask_where_to_save(workspace.window(), title, proposed, kinds):
        path, save = answer
        _write(workspace, path, partial(save, contents, path))


def _write(workspace: Workspace, path: Path, write: Callable[[], object]) -> None:
    say = workspace.session.said.emit
    saver = Latest(workspace)  # Its own, so that a second file cannot supersede it.
    saver.refused.connect(workspace.session.failed)
    saver.refused.connect(lambda _: say(""))
    say(f"Writing {path}…")
    saver.request(write, lambda _: say(f"Saved {path}"))
    saver.progressed.connect(saver.deleteLater)  # It reports only its end.
