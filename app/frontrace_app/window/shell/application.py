"""Starting the window."""

import gc
import locale
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from frontrace_app.window.shell.main_window import ICON, MainWindow

# How long a worker thread may keep the interpreter from the GUI thread, in seconds.
_SWITCH_INTERVAL = 0.0001
_COLLECT_INTERVAL = 100


def run_window(paths: Sequence[Path]) -> int:
    return run(lambda window: window.open_paths(paths))


def run_demo(archive: Path | None, seed: int | None, workers: int | None) -> int:
    return run(lambda window: window.action_list.trigger("demo", archive, seed, workers))


def configure(app: QApplication) -> None:
    """Name the application, and keep worker threads from stalling or crashing its GUI thread."""
    app.setOrganizationName("frontrace")
    app.setApplicationName("frontrace")
    app.setApplicationDisplayName("Frontrace")
    app.setDesktopFileName("frontrace")
    app.setWindowIcon(QIcon(str(ICON)))
    # Qt has just applied the user's locale to C's numbers too, which libraries such as SCIP's
    # do not expect. Its documentation advises this reset.
    locale.setlocale(locale.LC_NUMERIC, "C")
    sys.setswitchinterval(_SWITCH_INTERVAL)
    # An automatic collection could destroy a widget on a worker thread, and a full one pauses the
    # window. So young objects are collected here, and the rest when an archive is closed.
    gc.disable()
    timer = QTimer(app, interval=_COLLECT_INTERVAL)
    timer.timeout.connect(lambda: gc.collect(1))
    timer.start()


def run(begin: Callable[[MainWindow], None]) -> int:
    """Show the window, hand it to `begin`, and return once it has been closed."""
    app = QApplication(["frontrace"])
    configure(app)
    window = MainWindow()
    sys.excepthook = lambda _kind, error, _traceback: window.banner.show_error(error)
    for name in (signal.SIGINT, signal.SIGTERM):
        signal.signal(name, lambda *_: window.quit_now())
    window.show()
    begin(window)
    return app.exec()
