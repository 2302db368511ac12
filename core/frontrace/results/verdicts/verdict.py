"""The verdict on an archive, for the window, reports, the console and Python alike."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import fmean
from typing import Literal

from frontrace.figures import BoxPlot, Picture, Plot
from frontrace.results.evidence import infeasible_winner, tally
from frontrace.results.measure import measure_of
from frontrace.results.verdicts import remarks
from frontrace.results.verdicts.fronts import fronts_picture
from frontrace.results.verdicts.history import Episode, as_of, episode_in_force, history
from frontrace.results.verdicts.instances import Spread, spread
from frontrace.results.verdicts.places import Gauge
from frontrace.results.verdicts.sentences import (
    Claim,
    capitalised,
    cost_gain,
    cost_price,
    front_gain,
    front_price,
)
from frontrace.results.verdicts.sides import (
    Field,
    imported_field,
    validated_field,
)
from frontrace.storage import Contents
from frontrace.table import Table

Need = Literal["", "runs", "tuning", "validation"]

_MOST_BOXES = 8


@dataclass(frozen=True, slots=True)
class Duel:
    """The winner against one rival. `lead` is 1 or -1 if it is ahead or behind overall."""

    rival: str
    configuration: int
    lead: int
    gain: Claim
    price: Claim

    @property
    def aside(self) -> str:
        """Both claims in few words, to follow those on the main rival."""
        if not self.gain.brief:
            return f"{self.gain.text} {self.price.text}"
        price = f", and {self.price.brief}." if self.price.brief else f". {self.price.text}"
        return f"Against {self.rival}, {self.gain.brief}{price}"


@dataclass(frozen=True, slots=True, repr=False)
class Verdict:
    """What was gained and what it cost. Nothing is claimed unless it is beyond noise.

    Attributes
    ----------
    winner, ties
        The configuration to use, and those that are not shown to be worse, by name.
    duels
        The main rival first: the winner without answers, your settings, or the runner-up.
    warnings, grounds
        What weakens the verdict, and what it rests on.
    needs
        What is missing for a verdict on the answers in force.
    answering
        What the gain from answering is measured against, or why it is not.
    standing
        Each side's runs and mean.
    draw
        Gives the picture of the fronts on an instance, if there is one.
    """

    headline: str
    winner: str | None = None
    ties: tuple[str, ...] = ()
    duels: tuple[Duel, ...] = ()
    warnings: tuple[str, ...] = ()
    grounds: str = ""
    needs: Need = ""
    answering: str = ""
    standing: Table = field(default_factory=lambda: Table((), ()))
    spread: Spread | None = None
    instances: tuple[int, ...] = ()
    draw: Callable[[int], Picture | None] = lambda _: None
    boxes: BoxPlot | None = None

    @property
    def gain(self) -> str:
        return self.duels[0].gain.text if self.duels else ""

    @property
    def price(self) -> str:
        return self.duels[0].price.text if self.duels else ""

    @property
    def asides(self) -> list[str]:
        """What follows the gain and the price: the other rivals, and what answering did."""
        return list(filter(None, [*(duel.aside for duel in self.duels[1:]), self.answering]))

    def figure(self) -> Plot | None:
        """Return the fronts on the first instance, or for plain costs, their box plot."""
        return next(filter(None, map(self.draw, self.instances)), self.boxes)

    def lines(self) -> list[str]:
        where = self.spread.text if self.spread else ""
        said = [self.headline, self.gain, self.price, *self.asides, where]
        return list(filter(None, [*said, *self.warnings, self.grounds]))

    def __repr__(self) -> str:
        return "\n".join(self.lines())


def verdict(contents: Contents, episode: Episode | None = None) -> Verdict:
    """Judge the winner for the answers in force, or an earlier episode's. This runs nothing."""
    if not contents.stages:
        if len(contents.by_configuration) < 2:
            said = "There is nothing to compare yet. Import another algorithm's runs, or tune."
            return Verdict(said, needs="runs")
        return _judged(imported_field(contents))
    if not contents.elites:
        ending = contents.stages[-1].ending
        return Verdict(ending or "There is no winner yet. Resume the tuning.", needs="tuning")
    episode = episode or episode_in_force(contents)
    then, name = as_of(contents, episode), contents.name(episode.winner)
    latest = episode == history(contents)[-1]
    if compared := validated_field(then):
        found = _judged(compared)
    else:
        state = "is the winner" if then.stages[-1].ending else "leads so far"
        remedy = "Validate it" if latest else "Tune for these answers again, and validate,"
        found = Verdict(
            f"{name} {state}, but its gain is unproven.",
            name,
            grounds=f"{remedy} to see what it gains and costs, on runs that did not pick it.",
            needs="validation" if latest else "tuning",
        )
        if latest and (notice := infeasible_winner(then)):
            found = _warned(found, notice)
    if notice := remarks.unmet_limits(then, episode.winner):
        found = _warned(found, notice)
    if episode.scoring != contents.scoring.in_force():
        said = f"This was tuned for other answers than those in force. Then: {episode.answers}."
        if not episode.scoring.entries and contents.scoring.steers:
            said = "This was tuned without your answers."
        if episode == episode_in_force(contents):
            return _warned(replace(found, needs="tuning"), f"{said} Tune again to act on yours.")
        return _warned(found, said)
    if episode.winner != contents.elites[0]:
        since = f"The tuning has since moved on to {contents.name(contents.elites[0])}"
        return _warned(found, f"{since}, for other answers. Tune again to bring it back.")
    return found


def _warned(found: Verdict, warning: str) -> Verdict:
    return replace(found, warnings=(warning, *found.warnings))


def _judged(compared: Field) -> Verdict:
    contents, winner = compared.contents, compared.winner
    leads = dict(zip(compared.rivals, compared.leads, strict=True))
    met = [rival for rival in compared.rivals if compared.shared(rival)]
    rivals = met
    if compared.imported:  # The runner-up, and the best that is beaten.
        rivals = list(dict.fromkeys([*met[:1], *[rival for rival in met if leads[rival] > 0][:1]]))
    instances = compared.shared(met[0]) if met else list(winner.by_instance)
    draw, why = None, ""
    if len(contents.axes) > 1:
        gauge = Gauge(compared)
        wanted = gauge.wanted(instances)
        tuned = gauge.promising(met[0]) if met and not wanted else None
        place = wanted or tuned or gauge.middle()
        why = "near what counts most for you" if wanted else "where the tuning found it largest"
        why = f"The gain is read {why if wanted or tuned else 'in the middle'}." * bool(met)
        gains = [front_gain(gauge, rival, place, leads[rival]) for rival in rivals]
        prices = [
            front_price(
                gauge, met if compared.imported and rival is met[0] else [rival], gain, place
            )
            for rival, gain in zip(rivals, gains, strict=True)
        ]
        draw = partial(fronts_picture, gauge, place)
    else:
        gains = [cost_gain(compared, rival, leads[rival]) for rival in rivals]
        prices = [cost_price(compared, rival) for rival in rivals]
    found = Verdict(
        remarks.recommendation(compared) if compared.imported else remarks.outcome(compared),
        contents.name(winner.configuration),
        tuple(contents.name(rival.configuration) for rival, lead in leads.items() if lead < 1),
        tuple(
            Duel(rival.title, rival.configuration, leads[rival], gain, price)
            for rival, gain, price in zip(rivals, gains, prices, strict=True)
        ),
        tuple(filter(None, remarks.warnings(compared))),
        " ".join(filter(None, remarks.grounds(compared, why))),
        answering="" if compared.imported else remarks.answering(compared),
        standing=_standing(compared),
        spread=spread(compared, met[0]) if met else None,
        instances=tuple(instances),
        boxes=_boxes(compared),
    )
    return replace(found, draw=draw) if draw else found


def _standing(compared: Field) -> Table:
    contents, measure = compared.contents, measure_of(compared.contents)
    first = "best on average" * compared.imported
    words = {1: "behind", 0: "not clearly behind", -1: "ahead"}
    rows = [
        (
            compared.label(side),
            said,
            *tally(contents, side.runs)[:2],
            measure.shown(fmean(compared.cost[run] for run in side.runs)),
        )
        for side, said in zip(compared.sides, [first, *map(words.get, compared.leads)], strict=True)
    ]
    return Table(("configuration", "verdict", "runs", "failed", f"mean {measure.name}"), rows)


def _boxes(compared: Field) -> BoxPlot:
    measure, sides = measure_of(compared.contents), compared.sides[:_MOST_BOXES]
    samples = {
        compared.label(side): [measure.shown(compared.cost[run]) for run in side.runs]
        for side in sides
    }
    return BoxPlot(
        samples, capitalised(measure.label), dict(zip(samples, ("right", "left"), strict=False))
    )
