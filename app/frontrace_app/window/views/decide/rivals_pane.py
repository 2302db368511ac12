"""The winner beside configurations that the user names, such as other tuners' winners."""

from functools import partial

from frontrace.figures import save_figure
from frontrace.reports import headed
from frontrace.results import (
    RivalComparison,
    in_force,
    instances_table,
    stored_comparison,
    summary_table,
)
from frontrace.storage import Contents
from frontrace_app.window.plots.figure_view import FigureView
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.view import Figures, View
from frontrace_app.window.widgets import column, fill_table, holder, label, row, table

_MOST_INSTANCES = 500
_INVITATION = (
    "Run other configurations, such as another tuner's winner, on the same instances and seeds. "
    "List them in a file with a column for each parameter, and one headed name."
)


class RivalsPane(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.reader = Latest(self)
        self.headline, self.notes = label(_INVITATION, "lead"), label(role="caption")
        self.choose = self.action_button("against", "Choose a &file…")
        self.export = self.action_button("export_rivals", "E&xport…", "Save as LaTeX or CSV")
        self.table, self.ranks = table("Each configuration's mean"), FigureView("Mean ranks")
        self.legend, self.by_instance = label(role="caption"), table("The means on each instance")
        left = column((self.table, 1), (self.by_instance, 1), self.notes)
        right = column((self.ranks, 1), self.legend)
        self._body = holder(row((left, 3), (right, 2)))
        top = row((self.headline, 1), self.choose, self.export)
        self.setLayout(column(top, (self._body, 100), 1))
        session.scoring_changed.connect(self.invalidate)
        self._show(None)

    def forget(self) -> None:
        self._show(None)

    def refresh(self) -> None:
        if self.session.is_open and self.session.opened.header.rivals:
            self.reader.request(partial(_read, self.session.as_shown()), self._show)
        else:
            self.reader.cancel()
            self._show(None)

    def figures(self) -> Figures:
        return {"rivals": partial(save_figure, self.ranks.figure)} if self.ranks.figure else {}

    def _show(self, found: RivalComparison | None) -> None:
        self._body.setVisible(bool(found))
        self.export.setVisible(bool(found))
        self.headline.setText(found.headline() if found else _INVITATION)
        if found is None:
            self.ranks.clear()
            return
        shown = headed(summary_table(found))
        fill_table(self.table, shown.header, shown.rows)
        each = instances_table(found).head(_MOST_INSTANCES)
        fill_table(self.by_instance, each.header, each.rows)
        self.by_instance.setVisible(len(each) > 1)
        self.notes.setText(" ".join(found.findings()[1:]))
        self.ranks.set_figure(found.figure())
        self.legend.setText(found.figure_caption())


def _read(contents: Contents) -> RivalComparison | None:
    found = stored_comparison(in_force(contents))
    return found if found and found.rivals else None
