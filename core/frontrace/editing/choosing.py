"""Recording what the decision maker prefers."""

from collections.abc import Sequence
from itertools import combinations
from math import isfinite

from msgspec import structs

from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.metrics.front_metric import box_of
from frontrace.preferences.choices import CONTRADICTORY, contradiction
from frontrace.preferences.scoring import (
    DEFAULT_MEAN,
    Area,
    Choice,
    Kind,
    Scoring,
    Side,
    Sight,
    Statement,
)
from frontrace.preferences.simulated import balanced_point
from frontrace.preferences.stated import StatedPreference
from frontrace.results.comparing import Compared, require_fronts
from frontrace.results.scoring import preference_of
from frontrace.storage.access import Location, edit_archive
from frontrace.storage.contents import Contents


def make_choice(
    compared: Compared, side: Side, area: Area | None = None, sight: Sight | None = None
) -> Choice:
    """Return the choice of one side, or say why that side cannot be chosen."""
    box = compared.box
    compared.difference.prefer(side, box.ideal, box.ref, area=area)
    return Choice(
        compared.left,
        compared.right,
        side,
        compared.instance,
        compared.left_runs,
        compared.right_runs,
        box,
        area,
        sight=sight,
    )


def choose(compared: Compared, side: Side, area: Area | None = None) -> Contents:
    """Add a choice to the archive that the comparison came from."""
    contents = compared.contents
    scoring = contents.scoring.with_choice(make_choice(compared, side, area))
    return set_scoring(contents.location, contents.scoring, scoring)


def make_statement(
    contents: Contents,
    instance: int,
    kind: Kind,
    goal: Sequence[float] | None = None,
    mean: float = DEFAULT_MEAN,
) -> Statement:
    """Return a stated preference, or say why it could not steer a tuning."""
    box = box_of(contents.axes, _fronts(contents, instance))
    stated = StatedPreference(kind, box, None if goal is None else tuple(goal), mean)
    for k, place in enumerate(box.to_unit([stated.goal])[0] if stated.goal else ()):
        if not -1 <= place <= 2:
            low, high = sorted((box.ideal[k], box.ref[k]))
            raise InputError(
                f"The goal for {contents.axes[k].name!r} is too far from the results to tell them "
                f"apart. Give a value nearer their range, {low:.6g} to {high:.6g}."
            )
    return Statement(kind, instance, stated.goal, float(mean))


def state(contents: Contents, statement: Statement) -> Contents:
    """Save a stated preference, in place of any earlier one."""
    scoring = structs.replace(contents.scoring, statement=statement)
    return set_scoring(contents.location, contents.scoring, scoring)


def suggested_goal(contents: Contents, instance: int) -> tuple[float, ...]:
    """Return the most balanced of the points found on an instance."""
    fronts = _fronts(contents, instance)
    return balanced_point(fronts, box_of(contents.axes, fronts))


def _fronts(contents: Contents, instance: int) -> list[Floats]:
    require_fronts(contents)
    runs = (run for group in contents.groups.get(instance, {}).values() for run in group)
    if not (fronts := [points for run in runs if len(points := contents.points(run))]):
        problem = "a preference is stated in the box around some results. Tune, or import, first."
        raise InputError.at(contents.path, None, problem)
    return fronts


def set_scoring(path: Location, old: Scoring, scoring: Scoring) -> Contents:
    """Replace an archive's `old` choices and strength. The next tuning rescores its stored runs."""
    if not isfinite(scoring.strength) or scoring.strength < 0:
        raise InputError(f"The strength is {scoring.strength}. Give a finite number from 0 up.")
    with edit_archive(path) as archive:
        if archive.header.scoring != old:
            raise InputError.at(
                path, None, "its choices were changed elsewhere. Look, and try again."
            )
        archive.update_header(scoring=scoring)
    return archive.contents


def describe_choice(contents: Contents, choice: Choice | Statement) -> str:
    instance = contents.instances[choice.instance] or "the imported instance"
    where = f" on {instance}" if len(contents.groups) > 1 else ""
    if isinstance(choice, Choice):
        sides = f"{contents.name(choice.chosen)} over {contents.name(choice.rejected)}"
        return sides + where + (", in a marked area" if choice.area else "")
    if choice.goal:
        values = zip(contents.axes, choice.goal, strict=False)
        return f"the goal {', '.join(f'{axis.name} {v:,.7g}' for axis, v in values)}{where}"
    if choice.kind == "uniform":
        return "all trade-offs alike"
    return f"the extremes, within about {100 * choice.mean:g}% of the best"


def contradictions(contents: Contents, scoring: Scoring) -> list[str]:
    """Return a sentence for each two choices in force that pull against each other."""
    numbered = [(n, c) for n, c in enumerate(scoring.choices, 1) if c.enabled]
    stated = [(n, choice.instance, preference_of(contents, choice)) for n, choice in numbered]
    return [
        f"Choices {m} and {n} contradict each other: one rewards what the other turned down."
        for (m, here, a), (n, there, b) in combinations(stated, 2)
        if here == there and contradiction(a, b) >= CONTRADICTORY
    ]
