import os
import subprocess
import sys

import pytest

PROGRAM = """
import sys
from PySide6.QtWidgets import QApplication
import frontrace
from frontrace_app.window.shell.application import configure

configure(QApplication([]))
frontrace.write_example("scip-anytime", sys.argv[1])
"""


def test_qt_leaves_a_locale_in_which_scip_can_write_its_example(tmp_path):
    pytest.importorskip("pyscipopt")
    environment = os.environ | {"LC_ALL": "C.UTF-8", "QT_QPA_PLATFORM": "offscreen"}
    subprocess.run([sys.executable, "-c", PROGRAM, tmp_path], env=environment, timeout=120)
    assert (tmp_path / "scenario.toml").exists()
