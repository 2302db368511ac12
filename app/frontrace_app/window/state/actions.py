"""What the user can ask for. Menus, buttons and shortcuts all go through one list."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence

from frontrace_app.window.icons import icon

if TYPE_CHECKING:  # The frame shows before the session's numerical libraries are imported.
    from frontrace_app.window.state.session import Session


@dataclass(frozen=True, slots=True)
class Action:
    """One thing that the user can ask for.

    Attributes
    ----------
    callback
        A function of no arguments, or "module:function" for one that takes the workspace first.
        The latter is imported in the background, so it does not delay the frame.
    condition
        When it is offered. By default, always.
    """

    title: str
    callback: Callable[[], object] | str
    shortcut: QKeySequence.StandardKey | str | None = None
    condition: Callable[["Session"], bool] | None = None
    tip: str = ""
    icon: str = ""


class Actions(QObject):
    """The actions by name, each with a `QAction` that is enabled while its condition holds."""

    postponed = Signal()
    """An action has to wait for the workspace."""

    def __init__(self, parent: QObject, actions: Mapping[str, Action]) -> None:
        super().__init__(parent)
        self._actions = actions
        self._qt = {name: self._make(name, action) for name, action in actions.items()}
        self._callbacks: dict[str, Callable[..., object]] = {
            name: action.callback for name, action in actions.items() if callable(action.callback)
        }
        self._waiting: list[Callable[[], None]] = []

    def __getitem__(self, name: str) -> QAction:
        return self._qt[name]

    def trigger(self, name: str, *args: object, **options: object) -> None:
        """Call an action back with these arguments, as soon as the workspace is ready."""
        if name in self._callbacks:
            self._callbacks[name](*args, **options)
        else:
            self._waiting.append(partial(self.trigger, name, *args, **options))
            self.postponed.emit()

    def import_callbacks(self) -> dict[str, Callable[..., object]]:
        """Return the callbacks that are given by name. This is slow, and any thread may call it."""
        return {
            name: resolve_name(action.callback)
            for name, action in self._actions.items()
            if isinstance(action.callback, str)
        }

    def start(self, workspace: QObject, session: "Session") -> None:
        """Follow a session's state from now on, and carry out what has been waiting."""
        for name, callback in self.import_callbacks().items():
            self._callbacks[name] = partial(callback, workspace)
        self._session = session
        for signal in (session.changed, session.running_changed, session.undo.indexChanged):
            signal.connect(self._update)
        self._update()
        waiting, self._waiting = self._waiting, []
        for call in waiting:
            call()

    def _update(self) -> None:
        for name, action in self._actions.items():
            if action.condition:
                self._qt[name].setEnabled(action.condition(self._session))

    def _make(self, name: str, action: Action) -> QAction:
        made = QAction(action.title, self)
        made.setStatusTip(action.tip)
        if action.icon:
            made.setIcon(icon(action.icon))
        made.setEnabled(action.condition is None)
        if isinstance(action.shortcut, str):
            made.setShortcut(action.shortcut)
        elif action.shortcut is not None:
            made.setShortcuts(action.shortcut)
        made.triggered.connect(lambda: self.trigger(name))
        return made
