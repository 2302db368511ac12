"""`choose`."""

from argparse import Namespace

from frontrace.archive.archive import read_archive
from frontrace.errors import InputError
from frontrace.workflows import choosing
from frontrace.workflows.comparing import compare_named
from frontrace_app.cli.console import report


def choose(arguments: Namespace) -> None:
    contents = read_archive(arguments.archive)
    compared = compare_named(contents, arguments.left, arguments.right, arguments.instance)
    limits = arguments.area
    if limits and len(limits) != 2 * len(contents.axes):
        raise InputError(f"--area needs {2 * len(contents.axes)} values: low, high for each axis.")
    area = tuple(zip(limits[::2], limits[1::2], strict=True)) if limits else None
    contents = choosing.choose(compared, arguments.side, area)
    choices, warnings = contents.scoring.choices, choosing.contradictions(contents)
    step = "resume ARCHIVE --budget N" if contents.scenario else "tune SCENARIO -o ARCHIVE"
    lines = [
        f"Choice {len(choices)}: {choosing.describe_choice(contents, choices[-1])}.",
        *warnings,
        f"To tune for it: frontrace {step}",
    ]
    result = {"chosen": contents.name(choices[-1].chosen), "choices": len(choices)}
    report(arguments, result | {"warnings": warnings}, lines)
