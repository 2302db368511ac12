"""Each set of answers that was tuned for, with its winner and verdict, to compare or return to."""

from functools import partial

from PySide6.QtWidgets import QAbstractItemView

from frontrace.results import Episode, restored, verdict
from frontrace.storage import Contents
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.view import View
from frontrace_app.window.widgets import button, card, column, fill_table, label, row, table

_PICK = "Select a row to read its verdict, or two rows to read both."


class HistoryPane(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.reader = Latest(self)
        self._episodes: list[Episode] = []
        self.table = table("Answers and winners")
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.itemSelectionChanged.connect(self._read)
        self.said = label(_PICK)
        hint = "Put these answers in force again. The others are kept, switched off."
        self.back = button("Return to these answers", self._return, hint)
        hint = "See where each wins: the two selected, or this one and the latest"
        self.compare = button("Compare the winners", self._compare, hint)
        left = column((self.table, 1), row(self.back, self.compare, 1))
        self.setLayout(row((left, 3), (card(column(self.said, 1, margin=12)), 2)))
        session.running_changed.connect(self._offer)

    def set_episodes(self, episodes: list[Episode]) -> None:
        self._episodes = episodes
        self.table.clearSelection()
        self.invalidate()

    def refresh(self) -> None:
        contents, now = self.session.contents, self.session.scoring.in_force()
        known = range(len(contents.configurations) if contents else 0)
        rows = [
            (contents.name(e.winner) + " (now)" * (e.scoring == now), e.runs, e.answers)
            for e in self._episodes
            if contents and e.winner in known
        ]
        fill_table(self.table, ("Winner", "Tuning runs", "Answers"), rows)
        self._offer()

    def _selected(self) -> list[Episode]:
        rows = sorted(index.row() for index in self.table.selectionModel().selectedRows())
        return [self._episodes[k] for k in rows[:2]]

    def _pair(self) -> list[int]:
        """Return the winners of the selected rows, and then the latest that differs."""
        winners = (each.winner for each in (*self._selected(), *self._episodes[::-1]))
        return list(dict.fromkeys(winners))[:2]

    def _offer(self) -> None:
        picked, now = self._selected(), self.session.scoring.in_force()
        other = len(picked) == 1 and picked[0].scoring != now
        self.back.setEnabled(other and self.session.can_edit)
        self.compare.setEnabled(bool(picked) and len(self._pair()) == 2)
        self.compare.setVisible(self.session.is_open and len(self.session.opened.axes) > 1)

    def _read(self) -> None:
        self._offer()
        self.reader.cancel()
        self.said.setText(_PICK)
        if picked := self._selected():
            self.reader.request(partial(_told, self.session.as_shown(), picked), self.said.setText)

    def _return(self) -> None:
        scoring = restored(self.session.scoring, self._selected()[0])
        self.session.change_scoring(scoring, "return to earlier answers")

    def _compare(self) -> None:
        self.pair_wanted.emit(*self._pair())


def _told(contents: Contents, episodes: list[Episode]) -> str:
    verdicts = ((each.answers, verdict(contents, each)) for each in episodes)
    return "\n\n\n".join(
        "\n\n".join(filter(None, [f"{answers}: {v.headline}", v.gain or v.grounds, v.price]))
        for answers, v in verdicts
    )
