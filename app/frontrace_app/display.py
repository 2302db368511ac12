"""Whether a window can be shown. Qt aborts the process when it cannot, so ask first."""

import ctypes
import os
import sys
from importlib import import_module
from importlib.util import find_spec

from frontrace import InputError

WINDOW_PACKAGES = {
    "PySide6": "PySide6-Essentials",
    "pyqtgraph": "pyqtgraph",
    "qtawesome": "QtAwesome",
}


def has_display() -> bool:
    """Return whether there is a screen, and Qt to draw on it."""
    return _has_screen() and not qt_problem()


def require_window() -> None:
    """Say what a window lacks here, if anything."""
    problem = qt_problem()
    if not problem and not os.environ.get("QT_QPA_PLATFORM") and not _has_screen():
        problem = "There is no display for the window."
    if problem:
        raise InputError(f"{problem} `frontrace --help` lists commands.")


def qt_problem() -> str:
    """Return why Qt cannot be loaded and the remedy, or "" if it can."""
    if absent := " ".join(name for key, name in WINDOW_PACKAGES.items() if not find_spec(key)):
        return f"The window needs packages that this copy lacks: pip install {absent}."
    try:
        import_module("PySide6.QtWidgets")
    except ImportError as error:
        return f"Qt cannot be loaded ({error}). Install the system package that holds that library."
    return ""


def _has_screen() -> bool:
    if os.environ.get("QT_QPA_PLATFORM") in ("offscreen", "minimal"):
        return False
    if sys.platform in ("win32", "darwin") or os.environ.get("WAYLAND_DISPLAY"):
        return True
    return bool(os.environ.get("DISPLAY")) and _x_server_answers()


def _x_server_answers() -> bool:
    """A shell often outlives the server that its `DISPLAY` names, as after a remote login."""
    try:
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError:  # An installed copy brings its own, which only Qt finds.
        return True
    xcb.xcb_connect.restype = ctypes.c_void_p
    # It stays open: a bare server resets when its last client leaves, and could then refuse Qt.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    return not xcb.xcb_connection_has_error(connection)
