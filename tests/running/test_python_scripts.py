import sys

import pytest

from frontrace.running.command_line import locate


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ignores a script's first line")
@pytest.mark.parametrize(
    ("first_line", "installed", "ours"),
    [
        ("#!/usr/bin/env python3", None, True),
        ("#!/usr/bin/env python3", "python3", False),
        ("#!/usr/bin/env python", "python3", True),
        ("#!/usr/bin/python3.0", "python3", True),
        ("#!/home/dm/environment/bin/python", None, False),
    ],
)
def test_frontraces_python_stands_in_only_for_a_missing_system_one(
    tmp_path, monkeypatch, first_line, installed, ours
):
    for name in filter(None, ("solver.py", installed)):
        (tmp_path / name).write_text(f"{first_line}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    script = str(tmp_path / "solver.py")
    assert locate("./solver.py", str(tmp_path)) == [sys.executable] * ours + [script]
