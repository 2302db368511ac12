import json
import os
import subprocess
import sys

from frontrace.algorithms.examples import EXAMPLES
from frontrace_app.cli import installed
from frontrace_app.cli.main import main


def test_this_installation_passes_and_every_kernel_is_reached(tmp_path):
    environment = {k: v for k, v in os.environ.items() if not k.endswith("DISPLAY")}
    words = [sys.executable, "-m", "frontrace_app", "self-test", "--json"]
    done = subprocess.run(words, capture_output=True, cwd=tmp_path, env=environment)
    checks = json.loads(done.stdout)["checks"]
    assert [check for check in checks if not check["passed"]] == []
    expected = {
        "kernels",
        "window",
        "from question to plan",
        *(f"example {name}" for name in EXAMPLES),
    }
    assert expected <= {check["name"] for check in checks}
    assert done.returncode == 0
    assert not list(tmp_path.iterdir())


def test_a_failed_check_is_named_and_the_rest_still_run(monkeypatch, capsys):
    checks = [("broken", lambda: __import__("no_such_package")), ("sound", lambda: "fine")]
    monkeypatch.setattr(installed, "all_checks", lambda *_, **__: checks)
    assert main(["self-test"]) == 1
    printed = capsys.readouterr()
    assert printed.out.endswith("Failed: broken.\n")
    assert "no_such_package" in printed.err
    assert "sound: fine" in printed.err
