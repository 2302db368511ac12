"""`diff`, `pairs` and `indicators`."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from frontrace import Table
from frontrace_app.cli.console import counting, progress_shown, report
from frontrace_app.cli.parsing import (
    AddCommand,
    add_figure,
    add_instance,
    add_resources,
    add_sides,
    archive_of,
    count,
    positions,
    resources,
)

if TYPE_CHECKING:
    from frontrace.results import Compared

_MOST_LISTED = 30


def register(add: AddCommand) -> None:
    _diff_options(add("diff", diff, "compare two configurations", "archive"))
    _pairs_options(add("pairs", pairs, "rank pairs by their trade-off", "archive"))
    _indicator_options(add("indicators", indicators, "tabulate quality", "archive"))


def _diff_options(command: ArgumentParser) -> None:
    add_sides(command)
    add = command.add_argument
    add("--permutations", type=count, default=1000, metavar="N", help="for the noise test")
    add_figure(command)
    kinds = ("difference", "overlay", "attainment", "surfaces", "vorobev", "fronts")
    add("--kind", choices=kinds, default=kinds[0], help="what to plot")
    add("--log", choices=("x", "y", "xy"), default="", help="logarithmic axes")
    add("--view", type=float, nargs=4, metavar="X", help="zoom to x low, x high, y low, y high")
    add("--axes", type=positions, default=(0, 1), metavar="1,2", help="the objectives to plot")
    add("--at", type=float, nargs="+", metavar="X", help="where the other objectives are held")


def _pairs_options(command: ArgumentParser) -> None:
    add_instance(command)
    summary = "first add runs to the configurations that seem to differ most, and rank only those"
    command.add_argument("--top-up", action="store_true", help=summary)
    add_resources(command)
    for corner, meaning in (("ideal", "best"), ("ref", "worst")):
        summary = f"the {meaning} values of interest"
        command.add_argument(f"--{corner}", type=float, nargs="+", metavar="X", help=summary)


def _indicator_options(command: ArgumentParser) -> None:
    add_instance(command)
    add_figure(command)
    names = ("hypervolume", "igd+", "epsilon")
    command.add_argument("--indicator", choices=names, default=names[0], help="the one to plot")


def diff(arguments: Namespace) -> None:
    from frontrace.results import Tally, numbered

    archive = archive_of(arguments.archive)
    compared = archive.compare(arguments.left, arguments.right, arguments.instance)
    smallest, largest = compared.extremes
    with counting("Testing for noise", "steps") as progress:
        test = compared.test(arguments.permutations, progress)
    if arguments.plot:
        _plot(arguments, compared, test.critical)
    runs, failed, timed_out = zip(*compared.tallies, strict=True)
    result = {
        "largest": largest,
        "smallest": smallest,
        "p_value": test.p_value,
        "critical": test.critical,
        "sampled": test.sampled,
        "runs": runs,
        "failed": failed,
        "timed_out": timed_out,
        "seed_blind": compared.seed_blind,
        "instance": compared.contents.instances[compared.instance],
    }
    tally, leads = Tally(compared.contents), (largest, abs(smallest))
    sides = zip(compared.names, (compared.left_runs, compared.right_runs), leads, strict=True)
    rows = [(name, *tally.of(numbered(compared.contents, r)), lead) for name, r, lead in sides]
    table = Table(("configuration", *tally.titles, "largest lead"), rows)
    report(arguments, result, [*table.lines(), "", compared.verdict(test)])


def _plot(arguments: Namespace, compared: "Compared", critical: float) -> None:
    from frontrace.figures import save_figure
    from frontrace.results import comparison_picture, middle_slice

    cut = middle_slice(compared.box, arguments.axes).holding(arguments.at)
    picture = comparison_picture(compared, arguments.kind, cut, critical)
    view = arguments.view and (tuple(arguments.view[:2]), tuple(arguments.view[2:]))
    log = "x" in arguments.log, "y" in arguments.log
    save_figure(
        picture, arguments.plot, view=view, log=log, greys=arguments.greys, width=arguments.width
    )


def indicators(arguments: Namespace) -> None:
    from frontrace.results import indicator_table, pick_instance

    contents = archive_of(arguments.archive).contents
    instance = pick_instance(contents, arguments.instance)
    found = indicator_table(contents, instance)
    if arguments.plot:
        found.save(arguments.indicator, arguments.plot, arguments.greys, arguments.width)
    header, rows = found.summary()
    keys = [name.replace("timed out", "timed_out") for name in header]
    result = {
        "configurations": [dict(zip(keys, row, strict=True)) for row in rows],
        "instance": contents.instances[instance],
        "box": found.box,
        "caption": found.caption,
    }
    report(arguments, result, [*Table(header, rows).lines(), "", found.caption])


def pairs(arguments: Namespace) -> None:
    from frontrace.results import (
        describe_failures,
        describe_instance,
        numbered,
        pick_instance,
        tally,
    )

    archive = archive_of(arguments.archive)
    with progress_shown(delay=0.5) as show:
        ranked = archive.pairs(
            arguments.instance,
            ideal=arguments.ideal,
            ref=arguments.ref,
            top_up=arguments.top_up,
            **resources(arguments) | {"progress": show},
        )
    contents = archive.contents
    instance = pick_instance(contents, arguments.instance)
    rows = [(pair.left, pair.right, pair.value) for pair in ranked[:_MOST_LISTED]]
    lines = Table(("left", "right", "trade-off"), rows).lines()
    if len(ranked) > _MOST_LISTED:
        lines.append(f"… and {len(ranked) - _MOST_LISTED:,} more; --json lists all.")
    if not ranked:
        lines = ["Fewer than two configurations have runs on this instance."]
    elif not ranked[0].value:
        lines.append("No pair trades off in these runs.")
    listed = dict.fromkeys(name for p in ranked[:_MOST_LISTED] for name in (p.left, p.right))
    group = {contents.name(c): runs for c, runs in contents.groups.get(instance, {}).items()}
    said = [describe_failures(n, *tally(contents, numbered(contents, group[n]))) for n in listed]
    lines += filter(None, [describe_instance(contents, instance), *said])
    report(arguments, {"pairs": ranked, "instance": contents.instances[instance]}, lines)
