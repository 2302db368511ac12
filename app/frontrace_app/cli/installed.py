"""Every check of an installation: the core's, then the commands and the window."""

import io
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path

from frontrace import WorkError
from frontrace_app.cli.main import main
from frontrace_app.diagnostics.self_test import (
    Check,
    check_kernels,
    checks,
    import_modules,
    try_deciding,
)
from frontrace_app.display import has_display, qt_problem

_COMMANDS = (
    "tune wrots/scenario.toml -o guided.h5 --method guided --budget 100 --workers 1",
    "tune wrots/scenario.toml -o race.h5 --method race --budget 100 --workers 1",
    "validate race.h5 --runs 5 --workers 1",
    "diff race.h5 length=1 length=100 --plot difference.pdf",
    "indicators race.h5 --plot indicators.png",
    "explain guided.h5 --kind importance",
    "report race.h5 -o report.html",
    "report race.h5 -o report.pdf",
    "export race.h5 -o points.csv --table points",
)


def all_checks(folder: Path, window: bool) -> Iterator[tuple[str, Check]]:
    yield from checks(folder)
    for command in _COMMANDS:
        yield command, partial(_run_command, command)
    yield "from question to plan", partial(try_deciding, folder / "guided.h5")
    yield "kernels", check_kernels
    if window:
        yield "window", _try_window


def _run_command(command: str) -> str:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as messages:
        status = main(command.split())
    if status:
        raise WorkError(messages.getvalue().strip())
    return "done"


def _try_window() -> str:
    """Open the window in another process, since Qt aborts one in which it cannot start."""
    if problem := qt_problem():
        raise WorkError(f"{problem} --no-window leaves out this check.")
    environment = os.environ | ({} if has_display() else {"QT_QPA_PLATFORM": "offscreen"})
    words = [sys.executable, "-P", "-c", f"import {__name__} as test; test.show_window()"]
    done = subprocess.run(words, env=environment, capture_output=True, text=True, timeout=300)
    if done.returncode:
        raise WorkError(done.stderr.strip())
    return done.stdout.strip()


def show_window() -> None:
    from PySide6.QtGui import QFontDatabase
    from PySide6.QtWidgets import QApplication

    from frontrace_app.window.dialogs.help_window import HelpWindow
    from frontrace_app.window.icons import icon
    from frontrace_app.window.shell.application import configure
    from frontrace_app.window.shell.main_window import MainWindow

    import_modules("frontrace_app")
    app = QApplication(["frontrace"])
    configure(app)
    window = MainWindow()
    window.show()
    app.processEvents()
    present = {
        "icon": not app.windowIcon().pixmap(32).isNull(),
        "icon font": len(set(bytes(icon("mdi6.check").pixmap(32).toImage().constBits()))) > 1,
        "fonts": QFontDatabase.families() or app.platformName() == "offscreen",
        "manual": HelpWindow(window).topics.count(),
    }
    if missing := [name for name, found in present.items() if not found]:
        sys.exit(f"The window has no {' and no '.join(missing)}.")
    print(f"opened on {app.platformName()}, with its icons and manual")
