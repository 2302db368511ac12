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
    assert seen["sides"] == ["length=1", "length=100"]
    assert "does this well or better in" in seen["crosshair"]
    assert len(seen["progress"]) > 5
    assert int(seen["arguments"].removeprefix("--length ")) >= 10
    assert seen["findings"].startswith("Gained: ")
