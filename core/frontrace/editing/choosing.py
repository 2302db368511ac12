"""Recording what the decision maker prefers."""

from collections.abc import Mapping, Sequence
from math import isfinite

from msgspec import structs

from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.preferences import (
    DEFAULT_MEAN,
    DEFAULT_MODEL,
    Area,
    BeliefModel,
    Choice,
    Kind,
    Scoring,
    ShownPlot,
    Side,
    StatedPreference,
    Statement,
    balanced_point,
    box_of,
    find_model,
    marked_region,
)
from frontrace.quantities import readable
from frontrace.results import Compared, front_metric_of, require_fronts
from frontrace.storage import Contents, Location, edit_archive


def make_choice(
    compared: Compared, side: Side, area: Area | None = None, shown_plot: ShownPlot | None = None
) -> Choice:
    """Return the choice of one side, or say why that side cannot be chosen."""
    box = compared.box
    if side == "neither":
        marked_region(box, area)
    else:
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
        sight=shown_plot,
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
    limits: Mapping[str, float] | None = None,
) -> Statement:
    """Return a stated preference, or say why it could not steer a tuning."""
    box = box_of(contents.axes_on(instance), _fronts(contents, instance))
    after = sum(choice.enabled for choice in contents.scoring.choices)
    if kind == "limit" or limits:
        return Statement("limit", instance, limits=_limits(contents, limits or {}), after=after)
    stated = StatedPreference(kind, box, None if goal is None else tuple(goal), mean)
    for k, place in enumerate(box.to_unit([stated.goal])[0] if stated.goal else ()):
        if not -1 <= place <= 2:
            ends = sorted((box.ideal[k], box.ref[k]))
            low, high = (readable(end, ends[1] - ends[0]) for end in ends)
            raise InputError(
                f"The goal for {contents.axes[k].name!r} is too far from the results to tell them "
                f"apart. Give a value nearer their range, {low} to {high}."
            )
    return Statement(kind, instance, stated.goal, float(mean), after=after)


def _limits(contents: Contents, limits: Mapping[str, float]) -> tuple[float | None, ...]:
    names = [axis.name for axis in contents.axes]
    if not limits or limits.keys() - names or not all(map(isfinite, limits.values())):
        raise InputError(f"Give the worst value that you accept for some of: {', '.join(names)}.")
    return tuple(float(limits[name]) if name in limits else None for name in names)


def state(contents: Contents, statement: Statement) -> Contents:
    """Save a stated preference, in place of any earlier one."""
    scoring = structs.replace(contents.scoring, statement=statement)
    return set_scoring(contents.location, contents.scoring, scoring)


def suggested_goal(contents: Contents, instance: int) -> tuple[float, ...]:
    """Return the most balanced of the points found on an instance."""
    fronts = _fronts(contents, instance)
    return balanced_point(fronts, box_of(contents.axes_on(instance), fronts))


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
        archive.update_header(scoring=_with_model(old, scoring))
    return archive.contents


def with_score(
    contents: Contents, model: str | None, strength: float | None, published: bool | None
) -> Scoring:
    """Return the archive's scoring under another model, or strength."""
    scoring = contents.scoring
    if strength is not None:
        if model == "belief":
            raise InputError("Only the model 'regions' has a strength. Give one or the other.")
        scoring = structs.replace(scoring, strength=strength)
    was_published = scoring.model_name == "published"
    if published or (published is None and was_published):
        model = model or "published"
    elif was_published or strength is not None:
        model = model or (DEFAULT_MODEL if scoring.model and strength is None else "regions")
    return scoring.with_model(model) if model else scoring


def _with_model(old: Scoring, scoring: Scoring) -> Scoring:
    """Name the model from the first answer on, so that a later default cannot change the scores."""
    if scoring.entries and not (old.model_name or scoring.model or scoring.published):
        scoring = scoring.with_model(DEFAULT_MODEL)
    find_model(scoring.model_name or DEFAULT_MODEL)
    return scoring


def describe_choice(contents: Contents, choice: Choice | Statement) -> str:
    instance = contents.instances[choice.instance] or "the imported instance"
    where = f" on {instance}" if len(contents.groups) > 1 else ""
    if isinstance(choice, Choice):
        names = [contents.name(choice.left), contents.name(choice.right)]
        form = {"left": "{0} over {1}", "right": "{1} over {0}", "neither": "neither {0} nor {1}"}
        sides = form[choice.side].format(*names)
        return sides + where + (", in a marked area" if choice.area else "")
    if choice.limits:
        limits = (
            f"{axis.name} at {'least' if axis.maximise else 'most'} {limit:,.7g}"
            for axis, limit in zip(contents.axes, choice.limits, strict=True)
            if limit is not None
        )
        return f"{' and '.join(limits)}{where}"
    if choice.goal:
        values = zip(contents.axes, choice.goal, strict=False)
        return f"the goal {', '.join(f'{axis.name} {v:,.7g}' for axis, v in values)}{where}"
    if choice.kind == "uniform":
        return "all trade-offs alike"
    return f"the extremes, within about {100 * choice.mean:g}% of the best"


def contradictions(contents: Contents, scoring: Scoring) -> list[str]:
    """Return a sentence for each choice in force that pulls against another, or all the rest."""
    if not scoring.steers:
        return []
    numbers = [n for n, choice in enumerate(scoring.choices, 1) if choice.enabled]
    model = front_metric_of(contents, scoring).model

    def sentence(first: int, second: int | None = None) -> str:
        if second is not None:
            both = f"Choices {numbers[first]} and {numbers[second]}"
            return f"{both} contradict each other: one rewards what the other turned down."
        if isinstance(model, BeliefModel) and model.withdrawn[first]:
            return f"Choice {numbers[first]} no longer counts: what you said later contradicts it."
        remedy = "If it was a slip, switch it off; if not, confirm it when it is asked again."
        return f"Choice {numbers[first]} is unexpected, so it counts for less. {remedy}"

    return [sentence(*conflict) for conflict in model.conflicts()]
