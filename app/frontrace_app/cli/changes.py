"""`changed`, and the options that go on after a change to the target."""

from argparse import Namespace

from frontrace.storage.access import one_edit, read_archive
from frontrace.tuning import changes
from frontrace_app.cli import tuning
from frontrace_app.cli.console import report


def changed(arguments: Namespace) -> None:
    files, aside = changes.find_changes(read_archive(arguments.archive)), None
    lines = [f"Changed: {file}" for file in files] or ["Nothing has changed."]
    if arguments.set_aside:
        aside = str(changes.set_aside(arguments.archive))
        lines.append(f"The old runs are now in {aside}. `frontrace resume` tunes afresh.")
    elif arguments.accept is not None:
        changes.accept_change(arguments.archive, arguments.accept)
        lines.append("The stored runs now stand for the files as they are.")
    report(arguments, {"changed": files, "set_aside": aside}, lines)


def validate(arguments: Namespace) -> None:
    with one_edit(arguments.archive):
        changes.go_on(arguments.archive, arguments.on_change)
        tuning.validate(arguments)
