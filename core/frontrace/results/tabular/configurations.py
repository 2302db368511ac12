"""All the configurations in the one order that every view uses, and what there is to say of one."""

from collections.abc import Sequence
from dataclasses import dataclass

from frontrace.arrays import Floats
from frontrace.figures import Chart, Curve, leader_hue
from frontrace.quantities import counted, readable
from frontrace.results.measure import Measure, measure_of
from frontrace.results.ranking import standings
from frontrace.results.winners import own_settings
from frontrace.spaces import Value
from frontrace.storage import Contents, Purpose

FEW_RUNS = 5


@dataclass(frozen=True, slots=True, eq=False)
class Roster:
    """The winner, the other elites, and then the rest by their estimates.

    Attributes
    ----------
    order
        The configurations that have runs.
    shown
        How many of them lead the list. The others were barely tried, so luck may flatter them.
    estimates
        By configuration: its mean `measure`, corrected for the difficulty of its instances.
    """

    contents: Contents
    order: list[int]
    shown: int
    measure: Measure
    estimates: Floats
    runs: list[int]
    failed: list[int]


def roster(contents: Contents) -> Roster:
    found, strength = standings(contents), contents.scoring.strength
    runs, named = found.runs.tolist(), titles(contents)
    ranked = found.order(strength)
    tried = [c for c in ranked if runs[c] >= FEW_RUNS or c in named]
    leading = dict.fromkeys([*(c for c in contents.elites if runs[c]), *tried])
    order, measure = list(leading | dict.fromkeys(ranked)), measure_of(contents)
    shown = len(leading) if contents.stages and leading else len(order)
    estimates = found.scores(strength) * (1 if measure.maximise else -1) + 0
    return Roster(contents, order, shown, measure, estimates, runs, found.failed.tolist())


def titles(contents: Contents) -> dict[int, str]:
    """Return what some configurations are to the user, the winner first."""
    ended = bool(contents.stages and contents.stages[-1].ending)
    held = {"winner" if ended else "best so far": next(iter(contents.elites), None)}
    if contents.stages and contents.stages[-1].scoring.steers:
        unasked = (r for r in contents.races[::-1] if not contents.stages[r.stage].scoring.steers)
        held["before answering"] = next((race.elites[0] for race in unasked if race.elites), None)
    if list(held.values())[1:] == list(contents.elites[:1]):
        held.pop("before answering", None)
    held["your settings"] = own_settings(contents)
    return {
        holder: ", ".join(title for title in held if held[title] == holder)
        for holder in held.values()
        if holder is not None
    }


def leaders(found: Roster, most: int) -> dict[int, str]:
    """Return a few configurations to show side by side, with their names and titles."""
    contents = found.contents
    named = {c: title for c, title in titles(contents).items() if found.runs[c]}
    others = found.order[: most if not contents.stages else 1 if len(named) > 1 else 2]
    members = list(dict.fromkeys([*named, *others] if contents.elites else [*others, *named]))
    return {c: contents.name(c) + (f" ({named[c]})" if c in named else "") for c in members[:most]}


def best_so_far(found: Roster, coloured: Sequence[int] = ()) -> Chart:
    """Return each race's leader against the runs spent, beside a level to beat.

    Each is estimated from all its runs up to now, so the steps are comparable. A race's own mean
    is not: it moves with the instances that it happened to meet. The user's settings keep the
    colour of their place in `coloured`.
    """
    measure, unit = found.measure.in_plain_words()
    contents, estimates = found.contents, found.estimates * (100 if unit else 1)
    races, curves = [race for race in contents.races if race.elites], []
    if races:
        end = max(races[-1].runs, sum(run.purpose is Purpose.TUNING for run in contents.runs))
        values = estimates[[race.elites[0] for race in (*races, races[-1])]]
        spent = [*(race.runs for race in races), end]
        curves.append(Curve("The leader", spent, values, colour=leader_hue(0)))
        own = own_settings(contents)
        if own is not None and found.runs[own]:
            colour = leader_hue(coloured.index(own) if own in coloured[1:] else len(coloured) or 1)
            curves.append(Curve("Your settings", [0, end], [estimates[own]] * 2, colour=colour))
        else:
            level = estimates[found.order[len(found.order) // 2]]
            curves.append(Curve("A middling candidate", [0, end], [level] * 2, colour=1))
    label = Measure(f"{measure.name}, {unit}" if unit else measure.name, measure.maximise).label
    return Chart(tuple(curves), "Runs", label)


def parameters_of(contents: Contents, configuration: int) -> dict[str, Value]:
    """Return the active parameters' values. An imported configuration has none."""
    values = contents.configurations[configuration].values
    return contents.scenario.space.as_dict(values) if contents.scenario and values else {}


def written(value: Value) -> str:
    if isinstance(value, float):
        return readable(value)
    return "inactive" if value is None else str(value)


def differences(contents: Contents, own: int, other: int) -> str:
    """List the values of `own` that `other` does not share."""
    mine, theirs = parameters_of(contents, own), parameters_of(contents, other)
    return ", ".join(f"{k} = {written(v)}" for k, v in mine.items() if v != theirs.get(k))


def record_of(contents: Contents, configuration: int) -> list[str]:
    """Return sentences on a configuration's runs: how many, their failures and feasibility."""
    runs = [contents.runs[k] for k in contents.by_configuration.get(configuration, [])]
    instances = len({run.instance for run in runs})
    where = f" on {instances:,} instances" if instances > 1 else ""
    said = [f"{counted(len(runs), 'run')}{where}."]
    if failed := [run.outcome for run in runs if run.outcome.failed]:
        said.append(f"{len(failed):,} failed. The last: {failed[-1].problem}")
    else:
        said.append("None failed.")
    if checked := [run.outcome for run in runs if run.outcome.violations is not None]:
        feasible = sum(outcome.feasible for outcome in checked)
        said.append(f"{feasible:,} of {len(checked):,} found a feasible solution.")
    if len(runs) < FEW_RUNS:
        said.append("That is too few runs to trust its mean.")
    return said
