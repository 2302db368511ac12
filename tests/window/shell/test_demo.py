import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from screens import virtual_screen


@pytest.mark.skipif(not all(map(shutil.which, ("Xvfb", "xdotool"))), reason="needs Xvfb, xdotool")
def test_the_demo_by_mouse_alone_in_a_real_window(tmp_path):
    command = [sys.executable, Path(__file__).with_name("demo_by_mouse.py"), "right"]
    with virtual_screen(tmp_path) as environment:
        seen = json.loads(subprocess.check_output(command, env=environment, timeout=240))
    assert seen["error"] == ""
    assert "departments" in seen["story"]
    assert "does this well or better in" in seen["crosshair"]
    assert seen["progress"] > 5
    assert seen["answers"] in (["right"] * count for count in (1, 2, 3))
    assert seen["winner"] in seen["headline"]
