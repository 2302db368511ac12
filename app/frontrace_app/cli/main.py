"""The entry point: it picks a command, and turns errors into messages and exit statuses."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from frontrace import FrontraceError, InputError, WorkError
from frontrace.errors import checked_path, refusing_odd_paths
from frontrace_app.cli.arguments import build_parser
from frontrace_app.cli.console import BAD_INPUT, FAILED, INTERRUPTED, say, saying_notes


def main(words: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    parser, commands = build_parser()
    try:
        with refusing_odd_paths():
            if not words or (words[0] not in commands and not words[0].startswith("-")):
                return _open_window([checked_path(word) for word in words], commands)
            arguments = parser.read(words)
            with saying_notes(shown=words[0] != "info"):  # It lists them itself.
                _check_paths(arguments)
                status: int | None = arguments.handler(arguments)
                return status or 0
    except FrontraceError as error:
        say(f"frontrace: {error}")
        return FAILED if isinstance(error, WorkError) else BAD_INPUT
    except KeyboardInterrupt:
        say("\nStopped. Every finished run is saved; `frontrace resume` continues a tuning.")
        return INTERRUPTED
    except BrokenPipeError:  # As in `frontrace info runs.h5 | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _check_paths(arguments: Namespace) -> None:
    """Refuse a path that cannot be used before the command changes anything."""
    given = vars(arguments)
    for value in given.values():
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, Path):
                checked_path(each)
    if plot := given.get("plot"):
        from frontrace.figures import figure_format
        from frontrace.storage import read_archive

        if plot.exists() and (given.get("ablate") or given.get("top_up")):
            read_archive(arguments.archive)  # From then on, what it came from is protected.
        figure_format(plot)


def _open_window(paths: list[Path], commands: Sequence[str]) -> int:
    from frontrace_app.display import require_window

    for path in paths:
        if not path.exists():
            raise InputError.at(path, None, f"no such file, and not one of: {', '.join(commands)}.")
    require_window()
    from frontrace_app.window.shell.application import run_window

    return run_window(paths)
