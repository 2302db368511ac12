"""The `study` command."""

from argparse import Namespace

from frontrace.progress import Progress
from frontrace.studies import running
from frontrace.studies.catalogue import STUDIES
from frontrace_app.cli.console import report, say, table
from frontrace_app.cli.main import INTERRUPTED


def study(arguments: Namespace) -> int:
    try:
        tables = running.study(
            arguments.name,
            arguments.folder,
            scale=arguments.scale,
            repetitions=arguments.repetitions,
            workers=arguments.workers or "here",
            progress=_announce,
        )
    except KeyboardInterrupt:
        say("\nStopped. Finished repetitions are saved; the same command continues the study.")
        return INTERRUPTED
    lines = [STUDIES[arguments.name]]
    for title, header, rows in tables:
        rounded = [[float(f"{v:.4g}") if isinstance(v, float) else v for v in row] for row in rows]
        lines += ["", title, *table(header, rounded)]
    result = {"study": arguments.name, "scale": arguments.scale}
    report(arguments, result | {"tables": [each._asdict() for each in tables]}, lines)
    return 0


def _announce(progress: Progress) -> None:
    say(f"{progress.activity}: repetition {progress.done + 1:g} of {progress.total:g}")
