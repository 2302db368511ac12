"""`diff` and `pairs`."""

from argparse import Namespace

from frontrace.archive.archive import read_archive
from frontrace.workflows import comparing
from frontrace_app.cli.console import counting, report, table

_MOST_LISTED = 30


def diff(arguments: Namespace) -> None:
    contents = read_archive(arguments.archive)
    compared = comparing.compare_named(
        contents, arguments.left, arguments.right, arguments.instance
    )
    smallest, largest = compared.difference.extremes()
    with counting("Testing for noise", "steps") as progress:
        test = compared.test(arguments.permutations, progress)
    if arguments.plot:
        from frontrace.figures.builders import difference_picture
        from frontrace.figures.export import save_figure

        picture = difference_picture(
            compared.difference, compared.names, contents.axes, compared.box, test.critical
        )
        save_figure(picture, arguments.plot)
    runs = len(compared.left_runs), len(compared.right_runs)
    result = {
        "largest": largest,
        "smallest": smallest,
        "p_value": test.p_value,
        "critical": test.critical,
        "runs": runs,
        "instance": contents.instances[compared.instance],
    }
    rows = zip(compared.names, runs, (largest, abs(smallest)), strict=True)
    lines = [*table(("configuration", "runs", "largest lead"), rows), "", compared.verdict(test)]
    report(arguments, result, lines)


def pairs(arguments: Namespace) -> None:
    contents = read_archive(arguments.archive)
    instance = comparing.pick_instance(contents, arguments.instance)
    with counting("Ranking", "pairs") as progress:
        ranked = comparing.pairs(
            contents, instance, ideal=arguments.ideal, ref=arguments.ref, progress=progress
        )
    rows = ((pair.left, pair.right, pair.value) for pair in ranked[:_MOST_LISTED])
    lines = table(("left", "right", "trade-off"), rows)
    if len(ranked) > _MOST_LISTED:
        lines.append(f"… and {len(ranked) - _MOST_LISTED:,} more; --json lists all.")
    if not ranked:
        lines = ["Fewer than two configurations have runs on this instance."]
    elif not ranked[0].value:
        lines.append(
            "No pair trades off: in each, one side is simply better, or they do not differ."
        )
    report(arguments, {"pairs": ranked, "instance": contents.instances[instance]}, lines)
