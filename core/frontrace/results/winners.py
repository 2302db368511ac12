"""The configurations worth seeing side by side: the default, and each tuning's winner."""

from collections.abc import Iterable

from frontrace.metrics import describe_metric
from frontrace.storage import Contents

# How many are shown at first where no tuning singles any out.
_SOME = 5


def own_settings(contents: Contents) -> int | None:
    """Return the scenario's first initial configuration, if the archive holds it."""
    if not (scenario := contents.scenario) or not scenario.initial:
        return None
    known = [configuration.values for configuration in contents.configurations]
    values = scenario.space.values_of(scenario.initial[0])
    return known.index(values) if values in known else None


def roles(contents: Contents) -> dict[int, str]:
    """Return the default and the latest winner under each scoring, with words that say so."""
    own = own_settings(contents)
    holders = {} if own is None else {"default": own}
    aims = _aims(contents)
    holders |= {aims[race.stage]: race.elites[0] for race in contents.races if race.elites}
    return {
        holder: "; ".join(role for role in holders if holders[role] == holder)
        for holder in holders.values()
    }


def labels(contents: Contents, configurations: Iterable[int]) -> dict[int, str]:
    """Return each configuration's name, followed by its roles."""
    held = roles(contents)
    return {c: contents.name(c) + (f": {held[c]}" if c in held else "") for c in configurations}


def ranked(contents: Contents, instance: int) -> list[int]:
    """Return those with a role, then the instance's others by their number of runs."""
    group = contents.groups.get(instance, {})
    return list(dict.fromkeys([*roles(contents), *sorted(group, key=lambda c: -len(group[c]))]))


def notable(contents: Contents, instance: int) -> list[int]:
    """Return the configurations to show until the user picks others."""
    count = max(2, len(roles(contents))) if contents.elites else _SOME
    return ranked(contents, instance)[:count]


def _aims(contents: Contents) -> list[str]:
    """Say what each stage was tuned for, in as few words as tell the stages apart."""
    metrics = [contents.metric(stage.scoring) for stage in contents.stages]
    aims = []
    for stage, metric in zip(contents.stages, metrics, strict=True):
        variants = {describe_metric(other) for other in metrics if other.name == metric.name}
        words = [describe_metric(metric, brief=True, options=len(variants) > 1)]
        choices = stage.scoring.choices
        if chosen := [choice.chosen for choice in choices if choice.chosen is not None]:
            sides = " and ".join(map(contents.name, chosen))
            words = [f"the side of {sides}", *words * (len(set(metrics)) > 1)]
        elif choices:
            words = ["your answers"]
        if statement := stage.scoring.statement:
            words = [*words * bool(choices), f"the stated {statement.kind} preference"]
        aims.append(f"tuned for {' and '.join(words)}")
    return aims


def common_ground(contents: Contents) -> int | None:
    """Return the instance where most of those with a role have run, and of such, the busiest."""
    holders = roles(contents).keys()

    def merit(instance: int) -> tuple[int, int]:
        group = contents.groups[instance]
        return len(holders & group.keys()), sum(map(len, group.values()))

    return max(contents.groups, key=merit, default=None)
