"""`diff`, `pairs` and `indicators`."""

from argparse import Namespace

from frontrace.results import comparing
from frontrace.results.captions import describe_failures, describe_instance
from frontrace.results.evidence import TALLY, numbered, tally
from frontrace.storage.access import read_archive
from frontrace_app.cli.console import counting, follow, report, table

_MOST_LISTED = 30


def diff(arguments: Namespace) -> None:
    contents = read_archive(arguments.archive)
    compared = comparing.compare_named(
        contents, arguments.left, arguments.right, arguments.instance
    )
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
        "runs": runs,
        "failed": failed,
        "timed_out": timed_out,
        "seed_blind": compared.seed_blind,
        "instance": contents.instances[compared.instance],
    }
    rows = zip(compared.names, runs, failed, timed_out, (largest, abs(smallest)), strict=True)
    lines = [*table(("configuration", *TALLY, "largest lead"), rows), "", compared.verdict(test)]
    report(arguments, result, lines)


def _plot(arguments: Namespace, compared: comparing.Compared, critical: float) -> None:
    from frontrace.figures.render.export import save_figure
    from frontrace.results.pictures import comparison_picture, middle_slice

    cut = middle_slice(compared.box, arguments.axes).holding(arguments.at)
    picture = comparison_picture(compared, arguments.kind, cut, critical)
    view = arguments.view and (tuple(arguments.view[:2]), tuple(arguments.view[2:]))
    log = "x" in arguments.log, "y" in arguments.log
    save_figure(picture, arguments.plot, view=view, log=log, greys=arguments.greys)


def indicators(arguments: Namespace) -> None:
    from frontrace.results.indicator_table import indicator_table

    contents = read_archive(arguments.archive)
    instance = comparing.pick_instance(contents, arguments.instance)
    found = indicator_table(contents, instance)
    if arguments.plot:
        found.save(arguments.indicator, arguments.plot, arguments.greys)
    header, rows = found.summary()
    keys = [name.replace("timed out", "timed_out") for name in header]
    result = {
        "configurations": [dict(zip(keys, row, strict=True)) for row in rows],
        "instance": contents.instances[instance],
        "box": found.box,
    }
    report(arguments, result, [*table(header, rows), "", found.caption])


def pairs(arguments: Namespace) -> None:
    contents = read_archive(arguments.archive)
    instance = comparing.pick_instance(contents, arguments.instance)
    among = None
    if arguments.top_up:
        from frontrace.results.questions import trusted_configurations
        from frontrace.tuning.questions import top_up_shortlist
        from frontrace_app.cli.tuning import resources

        contents = follow(top_up_shortlist(arguments.archive, instance, resources(arguments)))
        among = trusted_configurations(contents, instance)
    with counting("Ranking", "pairs") as progress:
        ranked = comparing.pairs(
            contents,
            instance,
            among=among,
            ideal=arguments.ideal,
            ref=arguments.ref,
            progress=progress,
        )
    rows = ((pair.left, pair.right, pair.value) for pair in ranked[:_MOST_LISTED])
    lines = table(("left", "right", "trade-off"), rows)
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
