import json

import pytest

from frontrace_app.cli.main import main


class CommandLine:
    def __init__(self, capfd):
        self._capfd = capfd

    def __call__(self, *words):
        """Run a command that must succeed, and return its output."""
        assert main([str(word) for word in words]) == 0, self._capfd.readouterr().err
        return self._capfd.readouterr().out

    def json(self, *words):
        return json.loads(self(*words, "--json"))

    def refusal(self, *words):
        """Run a command with bad input, and return its one line of complaint."""
        assert main([str(word) for word in words]) == 2
        out, err = self._capfd.readouterr()
        assert out == "" and err.count("\n") == 1
        return err


@pytest.fixture
def cli(capfd, tmp_path, monkeypatch):
    """The command line, working in an empty folder without a display."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    return CommandLine(capfd)
