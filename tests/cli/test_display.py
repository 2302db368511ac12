import shutil

import pytest

from frontrace_app.display import has_display
from screens import virtual_screen


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_a_display_counts_only_while_its_server_answers(cli, tmp_path, monkeypatch):
    with virtual_screen(tmp_path) as environment:
        monkeypatch.setenv("DISPLAY", environment["DISPLAY"])
        assert has_display()
    assert not has_display()
