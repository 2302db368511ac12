"""`solutions`, `run` and `winner`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from frontrace import InputError, Table
from frontrace_app.cli.choosing import limits_of
from frontrace_app.cli.console import follow, report, say
from frontrace_app.cli.parsing import (
    AddCommand,
    add_instance,
    add_resources,
    archive_of,
    count,
    resources,
)

if TYPE_CHECKING:
    from frontrace.api import Archive, ShownSolutions

_MOST_ROWS = 20


def register(add: AddCommand) -> None:
    summary = "list the best solutions found, the most preferred first"
    command = add("solutions", solutions, summary, "archive")
    add_instance(command)
    _add_listing(command)
    for name, summary in (("keep", "set a solution aside"), ("unkeep", "stop keeping one")):
        command.add_argument(f"--{name}", action="append", default=[], metavar="ID", help=summary)
    command.add_argument("--decide", metavar="ID", help="keep one, and mark it as the decision")
    command.add_argument("--note", metavar="TEXT", help="for the decision, or else those kept now")
    only = command.add_mutually_exclusive_group()
    only.add_argument("--kept", action="store_true", help="show the kept ones side by side")
    only.add_argument("--decision", action="store_true", help="show only the decision")

    summary = "run the winner on a new instance, and list its solutions"
    command = add("run", run, summary, "archive")
    summary = "a file, or the words that the target takes (default: the first tuned on)"
    command.add_argument("instance", nargs="?", metavar="INSTANCE", help=summary)
    command.add_argument("--runs", type=count, default=5, metavar="N", help="seeds (default: 5)")
    summary = "go on although the target's files have changed"
    command.add_argument("--on-change", choices=["accept"], help=summary)
    _add_listing(command)
    add_resources(command)

    exporting = add("winner", winner, "print the winner's command line, or export it", "archive")
    summary = ".json, irace's configurations file as .txt, or a shell script as .sh"
    exporting.add_argument("-o", "--output", type=Path, metavar="FILE", help=summary)
    for each in (command, exporting):
        each.add_argument("--configuration", metavar="NAME", help="another, in the winner's place")


def _add_listing(command: ArgumentParser) -> None:
    command.add_argument(
        "--limit",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="the worst value accepted in an objective",
    )
    command.add_argument("--top", type=count, metavar="N", help="only the first N")
    command.add_argument("-o", "--output", type=Path, metavar="FILE", help=".csv, .json or .txt")


def _prepared(arguments: Namespace) -> tuple["Archive", dict[str, float]]:
    """Refuse a limit, or the output file, before anything changes."""
    from frontrace.outputs import format_of
    from frontrace.reports import SOLUTION_FORMATS

    archive, limits = archive_of(arguments.archive), limits_of(arguments.limit)
    archive.kept().within(limits)
    if arguments.output:
        format_of(arguments.output, SOLUTION_FORMATS)
    return archive, limits


def solutions(arguments: Namespace) -> None:
    archive, limits = _prepared(arguments)
    if arguments.note is not None and not (arguments.keep or arguments.decide):
        raise InputError("--note belongs to a solution. Add --keep ID or --decide ID.")
    edits = bool(arguments.keep or arguments.unkeep or arguments.decide)
    with archive.transaction() if edits else nullcontext():
        # Letters move up as solutions go, so they are read first.
        ids = {each.kept: each.id for each in archive.kept()} if arguments.unkeep else {}
        for name in arguments.keep:
            archive.keep(name, None if arguments.decide else arguments.note)
        if arguments.decide:
            archive.decide(arguments.decide, arguments.note)
        for name in arguments.unkeep:
            archive.unkeep(ids.get(name.upper(), name))
        columns = edits or arguments.kept or arguments.decision
        found = archive.kept() if columns else archive.solutions(instance=arguments.instance)
        if arguments.decision:
            if (position := found.contents.header.decision) is None:
                raise InputError("No decision has been made. Make one with --decide ID.")
            found = found.take([position])
    _show(arguments, found, limits, columns)


def run(arguments: Namespace) -> None:
    archive, limits = _prepared(arguments)
    work = archive.steps.run_winner(
        arguments.instance,
        arguments.runs,
        configuration=arguments.configuration,
        on_change=arguments.on_change,
        **resources(arguments),
    )
    found = follow(work)
    if found.problems:
        say(f"{len(found.problems)} of the runs failed. {found.problems[0]}")
    _show(arguments, found, limits, False)


def winner(arguments: Namespace) -> None:
    import msgspec

    from frontrace.reports import recipe_json

    archive = archive_of(arguments.archive)
    recipe = archive.export_winner(arguments.output, configuration=arguments.configuration)
    if arguments.output:
        say(f"Saved {arguments.output}")
    whole = msgspec.Raw(msgspec.json.format(recipe_json(recipe), indent=-1))
    report(arguments, whole, [recipe.command or recipe.arguments])


def _show(
    arguments: Namespace, best: "ShownSolutions", limits: dict[str, float], columns: bool
) -> None:
    from frontrace.reports import as_json

    within = best.within(limits)
    found = within[: arguments.top]
    if arguments.output:
        found.save(arguments.output, side_by_side=columns)
        say(f"Saved {arguments.output}")
    lines = _columns(found) if columns else _rows(found, len(within), best)
    report(arguments, as_json(found) if arguments.json else None, lines)


def _columns(found: "ShownSolutions") -> list[str]:
    from frontrace.results import as_text

    table = found.side_by_side()
    rows = [tuple(map(as_text, row)) for row in table.rows]
    return Table(table.header, rows).lines() if rows else ["No solution is kept. Use --keep ID."]


def _rows(found: "ShownSolutions", within: int, best: "ShownSolutions") -> Iterator[str]:
    from frontrace.results import as_text, order_sentence

    if not best:
        yield "No run on this instance has found a feasible solution."
        return
    name, several = best[0].instance, len(best.contents.instances) > 1
    among = f"{within:,} of the {len(best):,}" if within < len(best) else f"{len(best):,}"
    where = f" on {name!r} (see --instance)" if several else ""
    noun = "solution" if len(best) == 1 else "solutions"
    limited = " are within the limits" if within < len(best) else ""
    yield f"{among} best {noun}{where}{limited}."
    if not found:
        yield "Loosen a limit."
        return
    yield from (order_sentence(best.contents), "")
    rows = []
    for each in found[:_MOST_ROWS]:
        parts = " ".join(" ".join(map(as_text, list(each.parts().values())[:20])).split())
        mark = f"{each.kept}, decision" if each.decided else each.kept
        brief = parts if len(parts) < 32 else f"{parts[:30]}…"
        rows.append((each.id, *map(as_text, each.objectives), each.configuration, mark, brief))
    names = (each.name for each in found.objectives)
    yield from Table(("id", *names, "found by", "kept", "solution"), rows).lines()
    yield "\n--keep ID and --decide ID set one aside. -o FILE writes them all, in full."
