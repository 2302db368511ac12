"""Whether a window can be shown. Qt aborts the process when it cannot, so ask first."""

import ctypes
import os
import sys


def has_display() -> bool:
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
