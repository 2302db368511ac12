"""A verdict's headline, and what weakens or supports it, in words."""

from collections.abc import Iterator, Sequence

import numpy as np

from frontrace.attainment import signs
from frontrace.quantities import counted
from frontrace.results.captions import describe_failures, on_instances
from frontrace.results.evidence import are_unseen, tally
from frontrace.results.measure import measure_of
from frontrace.results.named_rivals.comparison import stored_comparison
from frontrace.results.validation_result import NO_SETTINGS
from frontrace.results.verdicts.history import history
from frontrace.results.verdicts.places import MOST_RUNS
from frontrace.results.verdicts.sides import MOST_COMPARED, Field
from frontrace.results.winners import own_settings
from frontrace.storage import Contents

_MOST_NAMED = 5


def outcome(compared: Field) -> str:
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


def recommendation(compared: Field) -> str:
    steers, name = compared.contents.scoring.steers, compared.winner.title
    basis = "For what you want," if steers else f"By {measure_of(compared.contents).name},"
    beaten, tied = _with_lead(compared, 1), _with_lead(compared, 0) + _with_lead(compared, -1)
    if apart := [rival.title for rival in compared.rivals if not compared.shared(rival)]:
        if len(apart) == len(compared.rivals):
            return f"{_listed([name, *apart])} cannot be compared. Run them on the same instances."
        tied = [title for title in tied if title not in apart]
    every = len(compared.rivals) - len(apart) + 1 == len(compared.contents.by_configuration)
    others = beaten[0] if len(beaten) == 1 else f"{len(beaten)} others"
    if every and beaten[1:]:
        others = f"the other {len(beaten)}"
    if not tied:
        return f"{basis} use {name}: it beats {others}."
    rest = f" {name} beats {others}."
    return f"{basis} {_listed([name, *tied])} tie on these runs.{rest * bool(beaten)}"


def _with_lead(compared: Field, sign: int) -> list[str]:
    return [
        r.title for r, lead in zip(compared.rivals, compared.leads, strict=True) if lead == sign
    ]


def warnings(compared: Field) -> Iterator[str]:
    contents = compared.contents
    for side in compared.sides[:_MOST_NAMED]:
        name, runs = contents.name(side.configuration), side.runs
        yield describe_failures(name, *tally(contents, runs))
        if lacking := sum(run.outcome.infeasible for run in runs):
            yield f"{name} found nothing feasible in {lacking:,} of {len(runs):,} runs."
    if apart := [rival.title for rival in compared.rivals if not compared.shared(rival)]:
        name = contents.name(compared.winner.configuration)
        yield f"{name} shares no instance with {_listed(apart)}."
    if contents.header.rivals and not compared.imported and (found := stored_comparison(contents)):
        others = {
            side.name for side in found.rivals if side.configuration != found.sides[0].configuration
        }
        for lead, verb in ((-1, "loses to"), (0, "is not clearly better than")):
            tests = (test for test in found.against_first() if test.lead == lead)
            if names := [test.second for test in tests if test.second in others]:
                yield f"Of the rivals that you named, it {verb} {_listed(names)}."
    if compared.imported and len(contents.by_configuration) > MOST_COMPARED:
        yield f"Only the best {MOST_COMPARED} of {len(contents.by_configuration):,} are compared."


def unmet_limits(contents: Contents, winner: int) -> str:
    """Say so if no run of the winner has a point within the stated limits."""
    stated = contents.scoring.in_force().statement
    if not stated or not stated.limits:
        return ""
    runs, factors = (
        contents.groups.get(stated.instance, {}).get(winner, ()),
        signs(contents.maximise),
    )
    worst = np.array(stated.limits, float) * factors
    fronts = (points * factors for run in runs if len(points := contents.points(run)))
    if not runs or any((~(front > worst).any(axis=1)).any() for front in fronts):
        return ""
    where = on_instances([contents.instances[stated.instance]])
    return f"None of the winner's {len(runs):,} runs{where} is within your limits."


def grounds(compared: Field, place: str) -> Iterator[str]:
    contents, winner = compared.contents, compared.winner
    names = [contents.instances[k] for k in winner.by_instance]
    where = f" on {len(names):,} instances" if names[1:] else on_instances(names)
    if place and any(len(runs) > MOST_RUNS for runs in winner.by_instance.values()):
        place += f" That uses the first {MOST_RUNS:,} runs."
    if compared.imported:
        counts = sorted(len(side.runs) for side in compared.sides)
        runs = " to ".join(f"{count:,}" for count in dict.fromkeys((counts[0], counts[-1])))
        seen = ", which your answers also rest on" * bool(contents.scoring.in_force().choices)
        yield f"From {runs} run{'s' * (counts[-1] > 1)} each{where}{seen}."
        if compared.comparisons > 1:
            yield f"Claims are corrected for all {compared.comparisons:,} pairs."
        yield place
        return
    seen = "did not see" if are_unseen(contents, winner.by_instance) else "also used"
    runs = f"{counted(len(winner.runs), 'fresh run')} each"
    yield f"From {runs}{where}{f', which the tuning {seen}' * bool(where)}."
    yield place
    if own_settings(contents) is None:
        yield NO_SETTINGS


def answering(compared: Field) -> str:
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


def _listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED + 1:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
