"""The Decide page: the verdict in words, over the fronts and the plans."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QLabel,
    QPushButton,
    QStackedWidget,
    QWidget,
)

from frontrace.figures import Picture, save_figure
from frontrace.reports import headed
from frontrace.results import Episode, Verdict, advice, history, learned, verdict
from frontrace.storage import Contents
from frontrace_app.window.plots.figure_view import FigureView
from frontrace_app.window.plots.picture_view import PictureView
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.decide.details import Details
from frontrace_app.window.views.decide.history_pane import HistoryPane
from frontrace_app.window.views.decide.rivals_pane import RivalsPane
from frontrace_app.window.views.plans.plans_pane import PlansPane
from frontrace_app.window.views.view import Figures, View
from frontrace_app.window.widgets import (
    button,
    card,
    column,
    fill_table,
    holder,
    label,
    one_layout,
    row,
    table,
    tip,
)

_MOST_INSTANCES = 500


@dataclass(frozen=True, slots=True)
class _Found:
    contents: Contents
    verdict: Verdict
    episodes: list[Episode]
    instance: int
    picture: Picture | None
    apart: Picture | None  # The same where the plans' plot has other axes.
    wishes: str
    advice: str


class DecideView(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.reader = Latest(self)
        self.verdict: Verdict | None = None
        self._opened: object = None
        self._picked: QWidget | None = None
        self.headline, self.gain, self.price = label(role="title"), label(), label()
        self.gists = label(role="figure"), label(role="figure")
        self.others, self.warnings = label(role="hint"), label(role="warning")
        self.grounds, self.wishes = label(role="caption"), label(role="hint")
        self._sentences = self.headline, self.gain, self.price, self.others, self.warnings
        for each in (*self._sentences, self.grounds):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.validate = self.action_button("validate", "Va&lidate", primary=True)
        self.tune = self.action_button("tune", "&Tune", primary=True)
        self.report = self.action_button("report", "&Report…", "Save this page for a colleague")
        self.ask = button("&Another question", self._ask)
        self.compare = button("&Compare runs", self._compare, "See where each of the two wins")

        self.plans, self.details = PlansPane(session, actions), Details(session, actions)
        self.history, self.rivals = HistoryPane(session, actions), RivalsPane(session, actions)
        self.leads, self.where = FigureView("The lead on each instance"), label()
        self.by_instance = table("Who wins on each instance")
        self.by_instance.setToolTip("Double-click an instance to see its runs")
        self.by_instance.itemActivated.connect(lambda item: self._open_instance(item.row()))
        self.instances = holder(column(self.where, row((self.leads, 3), (self.by_instance, 2))))
        self.curves = PictureView()
        self.curves.setAccessibleName("Typical runs")
        self._stack, self._group = QStackedWidget(), QButtonGroup(self)
        self.switches: dict[QWidget, QPushButton] = {}
        for page, title in (
            (self.instances, "All &instances"),
            (self.curves, "T&ypical runs"),
            (self.plans, "&Plans"),
            (self.history, "&History"),
            (self.details, "&Details"),
            (self.rivals, "Ri&vals"),
        ):
            self.switches[page] = button(title, partial(self._pick, page), checkable=True)
            self._group.addButton(self.switches[page])
            self._stack.addWidget(page)
        self._stack.layout().setContentsMargins(0, 0, 0, 0)  # type: ignore[union-attr]

        gain, price = (
            card(column(gist, claim, 1, margin=8), role)
            for gist, claim, role in zip(
                self.gists, (self.gain, self.price), ("note", "card"), strict=True
            )
        )
        self._claims = holder(row((gain, 1), (price, 1)))
        words = column(self.headline, self._claims, self.others, self.warnings, self.grounds, 1)
        words.setSpacing(6)
        buttons = column(self.validate, self.tune, self.report, self.ask, self.compare, 1)
        buttons.setSpacing(6)
        switches = row(*self.switches.values(), (self.wishes, 1))
        self._body = holder(column(switches, (self._stack, 1)))
        top = card(row((words, 1), buttons, margin=12))
        self.setLayout(column(top, (self._body, 100), 1, margin=8))
        self._wait("")
        for signal in (session.scoring_changed, session.instance_changed):
            signal.connect(self.invalidate)
        session.running_changed.connect(self._offer)

    def refresh(self) -> None:
        if self.session.contents is None:
            self.reader.cancel()
            self._wait("")
            return
        contents = self.session.as_shown()
        if contents.location != self._opened:
            self._wait("Weighing the runs…")
            self._opened, self._picked = contents.location, None
        find = partial(_find, contents, self.session.instance)
        self.reader.request(find, self._show, lambda error: self._wait(str(error)))

    def show_rivals(self) -> None:
        self._pick(self.rivals)

    def figures(self) -> Figures:
        page = self._stack.currentWidget()
        if page is self.instances and self.leads.figure:
            return {"instances": partial(save_figure, self.leads.figure)}
        if page is self.curves and (picture := self.curves.picture()):
            return {"typical runs": partial(save_figure, picture, view=self.curves.zoom())}
        return page.figures() if isinstance(page, View) and self.verdict else {}

    def _wait(self, text: str) -> None:
        self.verdict = self._opened = None
        for each in (*self._sentences, self.grounds):
            _say(each, "")
        _say(self.headline, text)
        self._body.hide()
        self._offer()

    def _show(self, found: _Found) -> None:
        with one_layout(self):
            self._fill(found)

    def _fill(self, found: _Found) -> None:
        self.verdict = said = found.verdict
        texts = said.headline, said.gain, said.price, " ".join(said.asides), " ".join(said.warnings)
        for each, text in zip(self._sentences, texts, strict=True):
            _say(each, text)
        _say(self.grounds, said.grounds * bool(said.duels))
        if said.duels:
            self.gists[0].setText(f"Gain: {said.duels[0].gain.gist}")
            self.gists[1].setText(f"Price: {said.duels[0].price.gist}")
        else:
            _say(self.others, " ".join([*said.asides, said.grounds]))
        advised = self.session.why_no_question or found.advice
        self.wishes.setText(f"{found.wishes} {''.join(advised.partition('. ')[:2])}".strip())
        self.ask.setToolTip(tip(advised))
        self.plans.set_backdrop(found.picture, found.instance)
        self.curves.set_picture(found.apart)
        self.history.set_episodes(found.episodes)
        self.details.set_verdict(said)
        if spread := said.spread:
            self.where.setText(spread.text)
            self.leads.set_figure(spread.figure)
            shown = headed(spread.table.head(_MOST_INSTANCES))
            rows = [(cells[0], *cells[2:]) for cells in shown.rows]  # The bars say who is ahead.
            fill_table(self.by_instance, (shown.header[0], *shown.header[2:]), rows)
        offered = {
            self.instances: bool(spread),
            self.curves: bool(found.apart),
            self.plans: True,
            self.history: len(found.episodes) > 1 or said.needs == "tuning",
            self.details: bool(said.winner),
            self.rivals: found.contents.scenario is not None,
        }
        offered[self.history] &= bool(found.episodes)
        for page, switch in self.switches.items():
            switch.setVisible(offered[page])
        usual: QWidget = self.plans
        if len(found.contents.header.objectives) < 2 and said.winner:
            usual = self.curves if found.apart else self.details
        if found.contents.header.rivals and not found.contents.stages:
            self._picked = self._picked or self.rivals
        order = self._picked, self.instances, usual
        self._turn_to(next(page for page in order if page and offered[page]))
        self._body.setVisible(bool(found.contents.runs))
        self._offer()

    def _offer(self) -> None:
        said, contents = self.verdict, self.session.contents
        needs = said.needs if said else None
        has_fronts = bool(said and said.winner and contents and len(contents.axes) > 1)
        self._claims.setVisible(bool(said and said.duels))
        self.validate.setVisible(needs == "validation")
        self.tune.setVisible(needs == "tuning")
        self.report.setVisible(bool(said and said.winner))
        self.ask.setVisible(has_fronts)
        self.ask.setEnabled(self.session.can_edit)
        self.ask.setText("&Another question" if self.session.scoring.steers else "&Ask what I want")
        self.compare.setVisible(has_fronts and bool(said and said.duels))

    def _pick(self, page: QWidget) -> None:
        self._picked = page
        self._turn_to(page)

    def _turn_to(self, page: QWidget) -> None:
        self.switches[page].setChecked(True)
        self._stack.setCurrentWidget(page)

    def _open_instance(self, place: int) -> None:
        if self.verdict and self.verdict.spread:
            name = self.verdict.spread.table.rows[place][0]
            self.session.pick_instance(self.session.opened.find_instance(name))
            self._pick(self.curves if self.curves.picture() else self.plans)

    def _ask(self) -> None:
        if self.action_list["ask"].isEnabled():
            self.action_list.trigger("ask")
        else:
            self.action_list.trigger("show", "answer")

    def _compare(self) -> None:
        if (said := self.verdict) and said.winner and said.duels:
            if said.instances and self.session.instance not in said.instances:
                self.session.pick_instance(said.instances[0])
            winner = self.session.opened.find_configuration(said.winner)
            self.pair_wanted.emit(said.duels[0].configuration, winner)


def _find(contents: Contents, instance: int) -> _Found:
    said, wishes = verdict(contents), ("", "")
    if len(contents.axes) > 1 and said.winner:
        wishes = learned(contents, instance), advice(contents, instance)
    picture = apart = None
    if len(contents.axes) == 2 and not contents.over_time:
        picture = said.draw(instance)
    elif said.instances:
        apart = said.draw(instance if instance in said.instances else said.instances[0])
    return _Found(contents, said, history(contents), instance, picture, apart, *wishes)


def _say(widget: QLabel, text: str) -> None:
    widget.setText(text)
    widget.setVisible(bool(text))
