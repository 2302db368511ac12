import pytest
from PySide6.QtCore import QSettings, Qt

from frontrace_app.window.shell.main_window import MainWindow
from frontrace_app.window.state.jobs import Latest


class User:
    """Works the real window with mouse and keyboard, and waits for what that sets off."""

    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        qtbot.waitUntil(lambda: window.workspace is not None, timeout=120_000)
        self.workspace = window.workspace
        self.session = window.workspace.session

    def settle(self):
        def quiet():
            return self.session.idle and all(job.idle for job in self.window.findChildren(Latest))

        for _ in range(2):
            self.qtbot.wait(10)
            self.qtbot.waitUntil(quiet, timeout=120_000)

    def open(self, path):
        self.window.open_paths([path])
        self.settle()

    def click(self, widget, settle=True):
        assert widget.isVisible() and widget.isEnabled()
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)
        if settle:
            self.settle()

    def press(self, widget, *keys, modifier=Qt.KeyboardModifier.NoModifier):
        for key in keys:
            self.qtbot.keyClick(widget, key, modifier)
        self.settle()

    def show(self, view):
        """Go to a step or a page of the evidence, given as itself or by name, and return it."""
        views = self.workspace.views
        name = view if view in views else next(name for name in views if views[name] is view)
        self.workspace.show_view(name)
        self.settle()
        return views[name]

    @property
    def message(self):
        return "" if self.window.banner.isHidden() else self.window.banner.message.text()


@pytest.fixture
def window(qtbot, qapp, tmp_path, monkeypatch):
    """The main window at 1366×768, with settings and data folders of its own."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    qapp.setOrganizationName("frontrace-tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    window = MainWindow()
    window.resize(1366, 740)
    window.show()
    window.activateWindow()
    qtbot.waitUntil(lambda: window.workspace is not None, timeout=120_000)
    yield window
    window.quit_now()
    window.deleteLater()


@pytest.fixture
def user(window, qtbot):
    return User(window, qtbot)
