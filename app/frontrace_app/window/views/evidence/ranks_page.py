"""The rank table of an archive."""

from frontrace.figures import spreadsheet_text
from frontrace.results import RankTable, rank_indicators, rank_table
from frontrace.storage import Contents
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.view import View
from frontrace_app.window.widgets import (
    column,
    combo,
    copy_button,
    fill_combo,
    fill_table,
    label,
    row,
    table,
)

_ABOUT = (
    "A rank is 1 plus the number of configurations that are significantly better: Friedman's test, "
    "then Wilcoxon's signed-rank test with Holm's correction, both at 0.05."
)


class RanksPage(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.ranker, self._text = Latest(self), ""
        self.indicator = combo("Rank by", self.refresh, 20)
        self.table, self.notes = table("Ranks"), label()
        top = row(self.indicator, 1, copy_button(lambda: self._text))
        self.setLayout(column(top, (self.table, 1), self.notes, label(_ABOUT, "hint"), margin=12))
        session.scoring_changed.connect(self.invalidate)

    def refresh(self) -> None:
        contents, wanted = self.session.contents, self.indicator.currentData()
        self.table.setRowCount(0)
        self.notes.setText("Ranking…")
        if contents:
            self.ranker.request(
                lambda: _rank(contents, wanted),
                lambda made: self._show(*made),
                lambda error: self.notes.setText(str(error)),
            )

    def _show(self, indicators: list[str], found: RankTable) -> None:
        fill_combo(self.indicator, ((f"Rank by {n}", n) for n in indicators), found.indicator)
        header, rows = found.summary()
        fill_table(self.table, header, rows)
        cells = (
            [spreadsheet_text(c) if isinstance(c, str) else str(c) for c in r]
            for r in (header, *rows)
        )
        self._text = "\n".join(map("\t".join, cells))
        self.notes.setText(" ".join(found.notes))


def _rank(contents: Contents, wanted: str | None) -> tuple[list[str], RankTable]:
    indicators = rank_indicators(contents)
    return indicators, rank_table(contents, (), wanted if wanted in indicators else None)
