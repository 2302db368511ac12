"""Whether a window can be shown. Qt aborts the process when it cannot, so ask first."""

import os
import sys


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or bool(
        os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    )
