import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog

from frontrace_app.window.state.jobs import Latest


@pytest.fixture
def settle(qtbot):
    """Wait until a dialog has nothing left to compute."""

    def wait(dialog):
        def quiet():
            timers = [t for t in dialog.children() if isinstance(t, QTimer)]
            idle = all(latest.idle for latest in dialog.findChildren(Latest))
            return idle and not any(timer.isActive() for timer in timers)

        qtbot.waitUntil(quiet, timeout=60_000)

    return wait


@pytest.fixture
def retype(qtbot):
    def type_over(field, text):
        field.selectAll()
        qtbot.keyClicks(field, text)

    return type_over


@pytest.fixture
def pick():
    """Choose the item of a drop-down list that starts with some text, as a user would."""

    def choose(box, text):
        index = next(k for k in range(box.count()) if box.itemText(k).startswith(text))
        box.setCurrentIndex(index)
        box.activated.emit(index)

    return choose


@pytest.fixture
def answer(monkeypatch):
    """Make the system's file choosers return a path."""

    def choose(path):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))

    return choose
