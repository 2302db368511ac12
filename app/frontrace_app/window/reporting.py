"""The commands that explain a tuning, and that write reports and tables."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from frontrace.explanations.ablation import ablate
from frontrace.reports.saving import save_report, save_tables
from frontrace.reports.tables import TABLES
from frontrace.storage.contents import Contents
from frontrace_app.window.jobs import Latest
from frontrace_app.window.saving import ask_where_to_save

if TYPE_CHECKING:
    from frontrace_app.window.commands import Commands
    from frontrace_app.window.main_window import MainWindow

# Each entry of a dialog's list: the suffix, and what writes it.
Kinds = dict[str, tuple[str, Callable[[Contents, Path], None]]]
_REPORTS: Kinds = {"Web page (*.html)": ("html", save_report), "PDF (*.pdf)": ("pdf", save_report)}
_TABLES: Kinds = {
    f"{name.capitalize()}, CSV (*.csv)": ("csv", partial(save_tables, table=name))
    for name in TABLES
} | {"All tables, JSON (*.json)": ("json", save_tables)}


class Reporting:
    def __init__(self, window: "MainWindow", commands: "Commands") -> None:
        self._window, self._commands = window, commands

    def report(self) -> None:
        self._save("Report", "report", _REPORTS)

    def export_tables(self) -> None:
        self._save("Export tables", "table", _TABLES)

    def ablate(self) -> None:
        self._commands.tuning.run(partial(ablate, self.contents().path))

    def contents(self) -> Contents:
        """Return the open archive with the choices on show, which may not have been saved yet."""
        session = self._commands.session
        assert session.contents
        header = structs.replace(session.contents.header, scoring=session.scoring)
        return replace(session.contents, header=header)

    def _save(self, title: str, noun: str, kinds: Kinds) -> None:
        contents = self.contents()
        suffix = next(iter(kinds.values()))[0]
        proposed = contents.path.with_name(f"{contents.path.stem}-{noun}.{suffix}")
        if answer := ask_where_to_save(self._window, title, proposed, kinds):
            path, save = answer
            say = self._commands.say
            saver = Latest(self._window)  # Its own, so that a second file cannot supersede it.
            saver.refused.connect(self._window.banner.show_error)
            saver.refused.connect(lambda _: say(""))
            say(f"Writing {path}…")
            saver.request(lambda: save(contents, path), lambda _: say(f"Saved {path}"))
            saver.progressed.connect(saver.deleteLater)  # It reports only its end.
