"""`demo`: in the window where that is possible and wanted, and otherwise in the terminal."""

from argparse import Namespace

from frontrace_app.display import has_display


def demo(arguments: Namespace) -> int | None:
    if arguments.choose or arguments.json or arguments.scheduler or not has_display():
        from frontrace_app.cli import tuning

        tuning.demo(arguments)
        return None
    from frontrace_app.window.application import run_demo

    return run_demo(arguments.output, arguments.seed, arguments.workers)
