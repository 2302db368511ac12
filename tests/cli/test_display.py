import shutil
import sys

import pytest

from frontrace.errors import InputError
from frontrace_app.display import has_display, require_window
from screens import virtual_screen


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_a_display_counts_only_while_its_server_answers(cli, tmp_path, monkeypatch):
    with virtual_screen(tmp_path) as environment:
        monkeypatch.setenv("DISPLAY", environment["DISPLAY"])
        assert has_display()
    assert not has_display()


def test_without_qt_there_is_no_window_and_the_remedy_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyqtgraph", None)
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    monkeypatch.delenv("QT_QPA_PLATFORM", raising=False)
    assert not has_display()
    with pytest.raises(InputError, match=r"pip install pyqtgraph\."):
        require_window()
