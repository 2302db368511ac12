"""One race, run by run."""

from PySide6.QtWidgets import QSplitter

from frontrace import Progress
from frontrace.results import RaceTable, race_table
from frontrace.storage import Contents
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.race.race_grid import RaceGrid
from frontrace_app.window.views.race.run_details import RunDetails
from frontrace_app.window.views.view import View
from frontrace_app.window.widgets import column, combo, fill_combo, holder, label, row

_MOST_RACES = 200
_KEY = (
    "A row is a configuration, and a square is a run: stronger in colour the more rivals it beat "
    "on the same instance and seed, grey if it had none, and × if it failed."
)


def _read(contents: Contents, race: int | None) -> tuple[RaceTable, list[int]]:
    table = race_table(contents, len(contents.races) - 1 if race is None else race)
    return table, [number for number, run in enumerate(contents.runs) if run.outcome.failed]


class RacePage(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.reader = Latest(self)
        self.races, self._note = combo("Race", self.refresh, 14), label(role="hint")
        self.grid, self.details = RaceGrid(), RunDetails()
        self.grid.empty_text = "The race will appear here."
        panes = QSplitter()
        panes.addWidget(
            holder(column(row(self.races, (self._note, 1)), (self.grid, 1), label(_KEY, "hint")))
        )
        panes.addWidget(self.details)
        panes.setSizes([2000, 1000])
        self.setLayout(column(panes))
        self.grid.selected.connect(self._show_run)
        session.progressed.connect(self._progressed)
        session.running_changed.connect(lambda: self.details.show_running(()))

    def forget(self) -> None:
        self.reader.cancel()
        self.races.clear()
        self._note.clear()
        self.grid.set_table(None)
        self.details.clear_all()

    def refresh(self) -> None:
        if (contents := self.session.contents) and contents.races:
            chosen = self.races.currentData()
            race = chosen if chosen is not None and chosen < len(contents.races) else None
            self.reader.refresh(lambda: _read(contents, race), lambda found: self._show(*found))

    def _progressed(self, progress: Progress) -> None:
        if self.isVisible():
            self.details.show_running(progress.running)
        self.invalidate()

    def _show(self, table: RaceTable, failures: list[int]) -> None:
        contents = table.contents
        self.grid.set_table(table)
        self.details.show_failures(contents, failures)
        count = len(contents.races)
        if self.races.itemData(1) != count - 1:
            earlier = [(f"Race {k + 1}", k) for k in reversed(range(count)[-_MOST_RACES:])]
            fill_combo(self.races, [("Latest race", None), *earlier], self.races.currentData())
        self._note.setText(contents.races[table.race].note)

    def _show_run(self, position: int, entry: int) -> None:
        table = self.grid.table
        assert table
        name = table.contents.name(table.members[position])
        self.session.said.emit(f"{name}: {table.remarks[position] or 'still racing.'}")
        if (run := int(table.runs[position, entry])) >= 0:
            self.details.show_run(table.contents, run, float(table.costs[position, entry]))
