"""Each set of answers that was tuned for, and the winner that it led to."""

from dataclasses import dataclass, replace

from msgspec import structs

from frontrace.metrics import describe_metric
from frontrace.preferences import Choice, Scoring, Statement
from frontrace.storage import Contents
from frontrace.table import Table


@dataclass(frozen=True, slots=True)
class Episode:
    """The last tuning under one scoring.

    Attributes
    ----------
    stage, runs
        Its last stage, and the tuning runs made by then.
    """

    scoring: Scoring
    answers: str
    winner: int
    stage: int
    runs: int


def history(contents: Contents) -> list[Episode]:
    """Return the episodes, the latest last."""
    last: list[Episode] = []
    for stage, race in {race.stage: race for race in contents.races if race.elites}.items():
        scoring = contents.stages[stage].scoring
        episode = Episode(scoring, _answers(contents, scoring), race.elites[0], stage, race.runs)
        last = [*(each for each in last if each.scoring != scoring), episode]
    return last


def history_table(contents: Contents) -> Table:
    now = contents.scoring.in_force()
    rows = [
        (each.answers, contents.name(each.winner), each.runs, "yes" * (each.scoring == now))
        for each in history(contents)
    ]
    return Table(("answers", "winner", "tuning runs", "in force"), rows)


def episode_in_force(contents: Contents) -> Episode:
    """Return the one tuned for the present answers, or else the latest."""
    episodes, now = history(contents), contents.scoring.in_force()
    return next((each for each in episodes if each.scoring == now), episodes[-1])


def in_force(contents: Contents) -> Contents:
    """Return the archive as of the tuning for the answers in force."""
    return as_of(contents, episode_in_force(contents)) if contents.elites else contents


def as_of(contents: Contents, episode: Episode) -> Contents:
    """Return the archive as it was just before anything else was tuned for."""
    later = contents.stages[episode.stage + 1 :]
    if not later and contents.scoring.in_force() == episode.scoring:
        return contents
    header = structs.replace(contents.header, scoring=episode.scoring, kept=(), decision=None)
    if all(stage.scoring == episode.scoring for stage in later):
        return replace(contents, header=header)
    return replace(
        contents,
        header=header,
        runs=contents.runs[: later[0].first_run],
        stages=contents.stages[: episode.stage + 1],
        races=tuple(race for race in contents.races if race.stage <= episode.stage),
    )


def restored(present: Scoring, episode: Episode) -> Scoring:
    """Return a scoring with an episode's answers in force. The others stay, switched off."""
    old, unseen = (
        episode.scoring,
        [structs.replace(c.unseen, enabled=True) for c in present.choices],
    )
    seen = dict(zip(unseen, present.choices, strict=True))
    on = [structs.replace(seen.get(c, c), enabled=True) for c in old.choices]
    off = [structs.replace(c, enabled=False) for key, c in seen.items() if key not in old.choices]
    stated = present.statement and structs.replace(present.statement, enabled=False)
    base = old if old.steers else structs.replace(present, metric=old.metric)
    return structs.replace(base, choices=(*on, *off), statement=old.statement or stated)


def _answers(contents: Contents, scoring: Scoring) -> str:
    said = "; ".join(_answer(contents, entry) for entry in scoring.entries) or "No answers"
    if scoring.metric:
        said += f", by {describe_metric(contents.metric(scoring), brief=True)}"
    return said


def _answer(contents: Contents, entry: Choice | Statement) -> str:
    if isinstance(entry, Statement):
        return f"a stated {entry.kind} preference"
    if entry.chosen is None or entry.rejected is None:
        return f"neither {contents.name(entry.left)} nor {contents.name(entry.right)}"
    return f"{contents.name(entry.chosen)} over {contents.name(entry.rejected)}"
