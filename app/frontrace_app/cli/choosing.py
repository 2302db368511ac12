"""`choose`, `prefer` and `choices`."""

from argparse import Namespace
from contextlib import ExitStack

from msgspec import structs

from frontrace.editing import choosing, sharing
from frontrace.errors import InputError
from frontrace.preferences.scoring import Kind, Scoring
from frontrace.results.comparing import compare_named, pick_instance, require_fronts
from frontrace.results.scoring import standings
from frontrace.storage.access import one_edit, read_archive
from frontrace.storage.contents import Contents
from frontrace_app.cli.console import report, table


def choose(arguments: Namespace) -> None:
    contents = read_archive(arguments.archive)
    compared = compare_named(contents, arguments.left, arguments.right, arguments.instance)
    limits = arguments.area
    if limits and len(limits) != 2 * len(contents.axes):
        raise InputError(f"--area needs {2 * len(contents.axes)} values: low, high for each axis.")
    area = tuple(zip(limits[::2], limits[1::2], strict=True)) if limits else None
    contents = choosing.choose(compared, arguments.side, area)
    choices = contents.scoring.choices
    warnings = choosing.contradictions(contents, contents.scoring)
    lines = [
        f"Choice {len(choices)}: {choosing.describe_choice(contents, choices[-1])}.",
        *warnings,
        _next_step(contents),
    ]
    result = {"chosen": contents.name(choices[-1].chosen), "choices": len(choices)}
    report(arguments, result | {"warnings": warnings}, lines)


def prefer(arguments: Namespace) -> None:
    contents = read_archive(arguments.archive)
    instance, mean = pick_instance(contents, arguments.instance), arguments.exponential
    if mean is not None:
        statement = choosing.make_statement(contents, instance, "exponential", mean=mean)
    else:
        kind: Kind = "goal" if arguments.goal else "uniform"
        statement = choosing.make_statement(contents, instance, kind, arguments.goal)
    stated = choosing.describe_choice(choosing.state(contents, statement), statement)
    report(arguments, {"stated": stated}, [f"You prefer {stated}.", _next_step(contents)])


def _next_step(contents: Contents) -> str:
    step = "resume ARCHIVE --budget N" if contents.scenario else "tune SCENARIO -o ARCHIVE"
    return f"To tune for it: frontrace {step}"


def choices(arguments: Namespace) -> None:
    with ExitStack() as steps:  # Nothing is saved until every step has been accepted.
        edits = arguments.use, arguments.undo, arguments.on, arguments.off, arguments.formula
        if any(edits) or arguments.strength is not None:
            steps.enter_context(one_edit(arguments.archive, create=bool(arguments.use)))
        if arguments.use:
            sharing.use_choices(arguments.archive, arguments.use)
        contents = read_archive(arguments.archive)
        require_fronts(contents)
        if (scoring := _changed(contents.scoring, arguments)) != contents.scoring:
            contents = choosing.set_scoring(arguments.archive, contents.scoring, scoring)
        result, lines = _listing(contents)
        if arguments.export:
            steps.enter_context(sharing.exporting_choices(contents, arguments.export))
        if arguments.plot:
            _plot_weights(contents, arguments)
    report(arguments, result, lines)


def _listing(contents: Contents) -> tuple[object, list[str]]:
    scoring = contents.scoring
    listed = [
        {"number": n, "enabled": c.enabled, "choice": choosing.describe_choice(contents, c)}
        for n, c in enumerate(scoring.entries, 1)
    ]
    found, warnings = standings(contents), choosing.contradictions(contents, scoring)
    header = ("configuration", "score", "hypervolume", "share")
    columns = found.scores(scoring.strength), found.quality, found.share
    ranking = [
        (contents.name(k), *(float(column[k]) for column in columns))
        for k in found.order(scoring.strength)
    ]
    lines = [f"{c['number']}. {c['choice']}{'' if c['enabled'] else ' (off)'}" for c in listed]
    formula = "Published formula." if scoring.published else f"Strength {scoring.strength:g}."
    lines = [*(lines or ["No choices."]), *warnings, formula, "", *table(header, ranking[:10])]
    result = {"choices": listed, "strength": scoring.strength, "warnings": warnings}
    rows = [dict(zip(header, row, strict=True)) for row in ranking]
    return result | {"published": scoring.published, "ranking": rows}, lines


def _changed(scoring: Scoring, arguments: Namespace) -> Scoring:
    count = len(scoring.entries)
    if max((*arguments.on, *arguments.off, 0 if arguments.undo else -1)) >= count:
        raise InputError(f"There are only {count} choices. `frontrace choices` lists them.")
    for position in (*arguments.on, *arguments.off):
        scoring = scoring.switched(position, position in arguments.on)
    if arguments.undo:
        scoring = scoring.without(count - 1)
    if arguments.strength is not None:
        scoring = structs.replace(scoring, strength=arguments.strength)
    if arguments.formula:
        scoring = structs.replace(scoring, published=arguments.formula == "published")
    return scoring


def _plot_weights(contents: Contents, arguments: Namespace) -> None:
    from frontrace.figures.render.export import save_figure
    from frontrace.results.pictures import weight_map

    picture = weight_map(contents, contents.scoring, pick_instance(contents, arguments.instance))
    if picture is None:
        raise InputError.at(contents.path, None, "no choice is switched on, so there is no map.")
    save_figure(picture, arguments.plot, greys=arguments.greys)
