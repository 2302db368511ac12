"""Entries of the undo stack."""

from collections.abc import Callable

from PySide6.QtGui import QUndoCommand


class Done(QUndoCommand):
    """A change that has been made already, so that a refused one never gets on the stack."""

    def __init__(self, text: str, redo: Callable[[], None], undo: Callable[[], None]) -> None:
        super().__init__(text)
        self._redo, self._undo, self._undone = redo, undo, False

    def redo(self) -> None:
        if self._undone:  # Pushing it calls this too.
            self._redo()

    def undo(self) -> None:
        self._undone = True
        self._undo()
