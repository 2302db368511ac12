"""The base of the workspace's steps and pages."""

from collections.abc import Callable, Generator
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.session import Session
from frontrace_app.window.widgets import button

Figures = dict[str, Callable[..., None]]
"""For each figure on show, a name for its file and a slow `save(path, greys, width=)`."""


class View(QWidget):
    """A view of the open archive that does no work while it is hidden."""

    pair_wanted = Signal(int, int)
    """The user wants to compare these two configurations."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.session, self.action_list = session, actions
        self._stale = True
        session.switched.connect(self.forget)
        session.changed.connect(self.invalidate)

    def build(self) -> Generator[None]:
        """Create any slow parts, pausing after each so that the window stays responsive."""
        yield from ()

    def action_button(
        self, name: str, text: str = "", hint: str = "", *, primary: bool = False
    ) -> QPushButton:
        """Return a button for an action, which is enabled whenever the action is."""
        action = self.action_list[name]
        trigger = partial(self.action_list.trigger, name)
        made = button(text or action.text(), trigger, hint, primary=primary)
        made.setEnabled(action.isEnabled())
        action.enabledChanged.connect(made.setEnabled)
        return made

    def forget(self) -> None:
        """Drop what is left of the previous archive."""

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError

    def figures(self) -> Figures:
        return {}

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._stale = False
            self.refresh()
