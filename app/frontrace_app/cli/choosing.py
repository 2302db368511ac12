"""`choose`, `prefer` and `choices`."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import frontrace
from frontrace import InputError
from frontrace_app.cli.console import report
from frontrace_app.cli.parsing import (
    AddCommand,
    add_figure,
    add_instance,
    add_sides,
    archive_of,
    positions,
)

_MOST_LISTED = 10


def register(add: AddCommand) -> None:
    _choose_options(add("choose", choose, "record which side you prefer", "archive"))
    _prefer_options(add("prefer", prefer, "state what you want directly", "archive"))
    _choices_options(add("choices", choices, "list or change the choices", "archive"))


def _choose_options(command: ArgumentParser) -> None:
    add_sides(command)
    command.add_argument("--side", choices=("left", "right", "neither"), required=True)
    summary = "count only this area: a low and a high value for each objective"
    command.add_argument("--area", type=float, nargs="+", metavar="X", help=summary)


def _prefer_options(command: ArgumentParser) -> None:
    add = command.add_mutually_exclusive_group(required=True).add_argument
    add("--goal", type=float, nargs="+", metavar="X", help="a value to reach in each objective")
    summary = "the extremes, within about this fraction of the range (default: %(const)s)"
    add("--exponential", type=float, nargs="?", const=0.02, metavar="MEAN", help=summary)
    summary = "the worst value that you accept in an objective; may be repeated"
    add("--limit", nargs=2, action="append", metavar=("NAME", "VALUE"), help=summary)
    add("--uniform", action="store_true", help="all trade-offs alike")
    add_instance(command)


def _choices_options(command: ArgumentParser) -> None:
    add = command.add_argument
    for switch, verb in (("on", "switch on"), ("off", "switch off")):
        add(f"--{switch}", type=positions, default=(), metavar="1,2", help=f"choices to {verb}")
    add("--undo", action="store_true", help="remove the last one listed")
    summary = "how answers become a score: belief (the default), regions or published"
    add("--formula", "--model", metavar="NAME", help=summary)
    add("--strength", type=float, metavar="S", help="use regions, counting this much (usually 10)")
    add("--use", type=Path, metavar="FILE", help="add the choices of another archive")
    add("--export", type=Path, metavar="FILE", help="write the choices to a new, small archive")
    add_instance(command)
    add_figure(command)


def choose(arguments: Namespace) -> None:
    archive, limits = archive_of(arguments.archive), arguments.area
    if limits and len(limits) != (wanted := 2 * len(archive.contents.axes)):
        raise InputError(f"--area needs {wanted} values: low, high for each axis.")
    area = tuple(zip(limits[::2], limits[1::2], strict=True)) if limits else None
    left, right, side = arguments.left, arguments.right, arguments.side
    archive.choose(left, right, side, instance=arguments.instance, area=area)
    number, warnings = len(archive.contents.scoring.choices), archive.contradictions()
    learned = archive.learned(arguments.instance)
    said = f"Choice {number}: {archive.choices()['choice'][number - 1]}."
    chosen = {"left": left, "right": right}.get(side)
    result = {"chosen": chosen, "choices": number, "learned": learned, "warnings": warnings}
    report(arguments, result, [said, learned, *warnings, _next_step(archive)])


def prefer(arguments: Namespace) -> None:
    archive, instance = archive_of(arguments.archive), arguments.instance
    if arguments.exponential is not None:
        archive.prefer("exponential", mean=arguments.exponential, instance=instance)
    elif arguments.limit:
        archive.prefer("limit", limits=limits_of(arguments.limit), instance=instance)
    else:
        kind: Any = "goal" if arguments.goal else "uniform"
        archive.prefer(kind, goal=arguments.goal, instance=instance)
    stated, learned = archive.choices()["choice"][-1], archive.learned(instance)
    warnings = archive.contradictions()
    result = {"stated": stated, "learned": learned, "warnings": warnings}
    report(arguments, result, [f"You prefer {stated}.", learned, *warnings, _next_step(archive)])


def limits_of(pairs: list[list[str]]) -> dict[str, float]:
    try:
        return {name: float(value) for name, value in pairs}
    except ValueError as error:
        raise InputError(f"--limit takes an objective's name and a number: {error}.") from None


def _next_step(archive: "frontrace.Archive") -> str:
    step = "resume ARCHIVE --budget N" if archive.contents.scenario else "tune SCENARIO -o ARCHIVE"
    return f"To tune for it: frontrace {step}"


def choices(arguments: Namespace) -> None:
    from frontrace.api import weights_of
    from frontrace.figures import save_figure
    from frontrace.results import require_fronts

    archive = archive_of(arguments.archive)
    with ExitStack() as steps:  # Nothing is saved until every step has been accepted.
        edits = arguments.use, arguments.undo, arguments.on, arguments.off, arguments.formula
        if any(edits) or arguments.strength is not None:
            steps.enter_context(archive.transaction(create=bool(arguments.use)))
            _change(archive, arguments)
        require_fronts(archive.contents)
        result, lines = _listing(archive, arguments.instance)
        if arguments.export:
            steps.enter_context(archive.exporting_choices(arguments.export))
        if arguments.plot:
            picture = weights_of(archive.contents, arguments.instance)
            save_figure(picture, arguments.plot, arguments.greys, width=arguments.width)
    report(arguments, result, lines)


def _change(archive: "frontrace.Archive", arguments: Namespace) -> None:
    if arguments.use:
        archive.use_choices(arguments.use)
    for position in (*arguments.on, *arguments.off):
        archive.switch_choice(position + 1, position in arguments.on)
    if arguments.undo:
        archive.remove_choice()
    if arguments.formula == "default":
        archive.set_score(strength=arguments.strength, published=False)
    else:
        archive.set_score(model=arguments.formula, strength=arguments.strength)


def _listing(archive: "frontrace.Archive", instance: str | None) -> tuple[object, list[str]]:
    from frontrace.results import model_name

    model, learned = model_name(archive.contents), archive.learned(instance)
    scoring, listed = archive.contents.scoring, list(archive.choices())
    ranking = archive.standings().select("configuration", "score", "hypervolume", "share")
    warnings = archive.contradictions()
    lines = [f"{c['number']}. {c['choice']}{'' if c['enabled'] else ' (off)'}" for c in listed]
    formula = f"Model: {model}" + (
        f", strength {scoring.strength:g}." if model == "regions" else "."
    )
    lines = [*(lines or ["No choices."]), *warnings, learned, formula, ""]
    result = {"choices": listed, "strength": scoring.strength, "warnings": warnings}
    result |= {"published": scoring.published, "model": model, "learned": learned}
    result |= {"ranking": list(ranking)}
    return result, lines + ranking.head(_MOST_LISTED).lines()
