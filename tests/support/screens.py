"""A virtual X screen of the smallest size that the window is made for."""

import os
import subprocess
from contextlib import contextmanager


@contextmanager
def virtual_screen(home):
    """Yield the environment for a program on that screen, with its settings kept under `home`."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield os.environ | {
                "DISPLAY": f":{int(server.stdout.readline())}",
                "QT_QPA_PLATFORM": "xcb",
                "XDG_CONFIG_HOME": str(home),
                "XDG_DATA_HOME": str(home),
            }
        finally:
            server.terminate()
