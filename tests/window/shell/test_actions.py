import subprocess
import sys

import frontrace
from frontrace_app.window.shell.main_window import MainWindow
from fronts import three_aims


def test_a_button_and_its_menu_entry_follow_one_condition(user, tmp_path):
    actions, undo = user.window.action_list, user.workspace.compare.answers.undo
    assert not actions["report"].isEnabled()
    frontrace.write_archive(tmp_path / "a.h5", three_aims())
    user.open(tmp_path / "a.h5")
    assert actions["report"].isEnabled() and not actions["validate"].isEnabled()
    assert not undo.isEnabled() and not actions["undo"].isEnabled()
    user.click(user.workspace.compare.prefer_left)
    assert undo.isEnabled() and actions["undo"].isEnabled()


def test_an_early_request_waits_for_the_workspace(window, qtbot, tmp_path):
    frontrace.write_archive(tmp_path / "a.h5", three_aims())
    early = MainWindow()
    qtbot.addWidget(early)
    early.open_paths([tmp_path / "a.h5"])
    assert early.workspace is None
    qtbot.waitUntil(lambda: early.windowTitle() == "a.h5", timeout=120_000)


def test_the_frame_needs_no_heavy_library():
    check = (
        "import sys, frontrace_app.window.shell.application;"
        "assert not {'numba', 'matplotlib', 'pyqtgraph', 'h5py', 'scipy'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", check], check=True)
