"""The verdict on an archive, for the window, reports, the console and Python alike."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import fmean
from typing import Literal

from frontrace.figures.boxes import BoxPlot
from frontrace.figures.picture import Picture
from frontrace.figures.plot import Plot
from frontrace.results.captions import describe_failures, on_instances
from frontrace.results.evidence import tally
from frontrace.results.measure import measure_of
from frontrace.results.validation_result import NO_SETTINGS
from frontrace.results.verdicts.fronts import fronts_picture
from frontrace.results.verdicts.history import Episode, as_of, episode_in_force, history
from frontrace.results.verdicts.instances import Spread, spread
from frontrace.results.verdicts.places import Gauge
from frontrace.results.verdicts.sentences import (
    Claim,
    cost_gain,
    cost_price,
    front_gain,
    front_price,
)
from frontrace.results.verdicts.sides import (
    MOST_COMPARED,
    Field,
    imported_field,
    validated_field,
)
from frontrace.results.winners import own_settings
from frontrace.storage.contents import Contents
from frontrace.table import Table

Need = Literal["", "runs", "tuning", "validation"]

_MOST_NAMED, _MOST_BOXES = 5, 8


@dataclass(frozen=True, slots=True)
class Duel:
    """The winner against one rival. `lead` is 1 or -1 if it is ahead or behind overall."""

    rival: str
    configuration: int
    lead: int
    gain: Claim
    price: Claim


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

    def figure(self) -> Plot | None:
        """Return the fronts on the first instance, or for plain costs, their box plot."""
        return next(filter(None, map(self.draw, self.instances)), self.boxes)

    def lines(self) -> list[str]:
        claims = [claim.text for duel in self.duels for claim in (duel.gain, duel.price)]
        where = self.spread.text if self.spread else ""
        said = [self.headline, *claims, self.answering, where, *self.warnings, self.grounds]
        return list(filter(None, said))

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
    if episode.scoring != contents.scoring.in_force():
        said = f"This was tuned for other answers than those in force ({episode.answers})."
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
        why = "where your weight lies" if wanted else "where the tuning found it largest"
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
        _recommendation(compared) if compared.imported else _outcome(compared),
        contents.name(winner.configuration),
        tuple(contents.name(rival.configuration) for rival, lead in leads.items() if lead < 1),
        tuple(
            Duel(rival.title, rival.configuration, leads[rival], gain, price)
            for rival, gain, price in zip(rivals, gains, prices, strict=True)
        ),
        tuple(filter(None, _warnings(compared))),
        " ".join(filter(None, _grounds(compared, why))),
        answering="" if compared.imported else _answering(compared),
        standing=_standing(compared),
        spread=spread(compared, met[0]) if met else None,
        instances=tuple(instances),
        boxes=_boxes(compared),
    )
    return replace(found, draw=draw) if draw else found


def _outcome(compared: Field) -> str:
    contents, best = compared.contents, compared.winner.configuration
    verbs = {1: "beats", 0: "is not clearly better than", -1: "loses to"}
    clauses = [
        f"{verb} {_listed(titles)}"
        for sign, verb in verbs.items()
        if (titles := _with_lead(compared, sign))
    ]
    name = contents.name(best)
    if best == own_settings(contents):
        return f"Nothing beat your settings, {name}: keep them."
    if not clauses:
        return f"{name} is the winner, and there is no rival to compare it with."
    if not contents.scoring.steers:
        return f"{name} {', but '.join(clauses)}."
    return f"For what you want, {name} {', but '.join(clauses)}."


def _recommendation(compared: Field) -> str:
    steers, name = compared.contents.scoring.steers, compared.winner.title
    basis = "For what you want," if steers else f"By {measure_of(compared.contents).name},"
    beaten, tied = _with_lead(compared, 1), _with_lead(compared, 0) + _with_lead(compared, -1)
    if not tied:
        others = beaten[0] if len(beaten) == 1 else f"the other {len(beaten)}"
        return f"{basis} use {name}: it beats {others}."
    rest = f" {name} beats {beaten[0] if len(beaten) == 1 else f'the other {len(beaten)}'}."
    return f"{basis} {_listed([name, *tied])} tie on these runs.{rest * bool(beaten)}"


def _with_lead(compared: Field, sign: int) -> list[str]:
    return [
        r.title for r, lead in zip(compared.rivals, compared.leads, strict=True) if lead == sign
    ]


def _warnings(compared: Field) -> Iterator[str]:
    contents = compared.contents
    for side in compared.sides[:_MOST_NAMED]:
        name, runs = contents.name(side.configuration), side.runs
        yield describe_failures(name, *tally(contents, runs))
        if lacking := sum(run.outcome.infeasible for run in runs):
            yield f"{name} found nothing feasible in {lacking:,} of {len(runs):,} runs."
    if compared.imported and len(contents.by_configuration) > MOST_COMPARED:
        yield f"Only the best {MOST_COMPARED} of {len(contents.by_configuration):,} are compared."


def _grounds(compared: Field, place: str) -> Iterator[str]:
    contents, winner = compared.contents, compared.winner
    names = [contents.instances[k] for k in winner.by_instance]
    where = f" on {len(names):,} instances" if names[1:] else on_instances(names)
    if compared.imported:
        counts = sorted(len(side.runs) for side in compared.sides)
        runs = " to ".join(f"{count:,}" for count in dict.fromkeys((counts[0], counts[-1])))
        seen = ", which your answers also rest on" * bool(contents.scoring.in_force().choices)
        yield f"From {runs} run{'s' * (counts[-1] > 1)} each{where}{seen}."
        if compared.comparisons > 1:
            yield f"Claims are corrected for all {compared.comparisons:,} pairs."
        yield place
        return
    tuned = {run.instance for run in contents.runs if run.stage >= 0}
    seen = "did not see" if tuned.isdisjoint(winner.by_instance) else "also used"
    runs = f"{len(winner.runs):,} fresh run{'s' * (len(winner.runs) > 1)} each"
    yield f"From {runs}{where}{f', which the tuning {seen}' * bool(where)}."
    yield place
    if own_settings(contents) is None:
        yield NO_SETTINGS


def _answering(compared: Field) -> str:
    contents = compared.contents
    if not contents.scoring.steers:
        return ""
    plain = [each for each in history(contents) if not each.scoring.steers]
    if not plain:
        return "Nothing was tuned without answers, so what answering gained is not measured."
    if plain[-1].winner == compared.winner.configuration:
        return "Answering did not change the winner."
    if plain[-1].winner == own_settings(contents):
        return "Without answers, your settings were the winner."
    more = history(contents)[-1].runs - plain[-1].runs
    return f"The gain from answering includes that of {more:,} more tuning runs."


def _standing(compared: Field) -> Table:
    contents, measure = compared.contents, measure_of(compared.contents)
    first = "best on average" * compared.imported
    words = {1: "behind", 0: "not clearly behind", -1: "ahead"}
    rows = [
        (
            compared.label(side),
            *tally(contents, side.runs)[:2],
            measure.shown(fmean(compared.cost[run] for run in side.runs)),
            said,
        )
        for side, said in zip(compared.sides, [first, *map(words.get, compared.leads)], strict=True)
    ]
    return Table(("configuration", "runs", "failed", f"mean {measure.name}", "verdict"), rows)


def _boxes(compared: Field) -> BoxPlot:
    measure, sides = measure_of(compared.contents), compared.sides[:_MOST_BOXES]
    samples = {
        compared.label(side): [measure.shown(compared.cost[run]) for run in side.runs]
        for side in sides
    }
    return BoxPlot(samples, measure.label, dict(zip(samples, ("right", "left"), strict=False)))


def _listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED + 1:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
