"""A drop-down list of the archive's instances, hidden while there is only one."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from frontrace_app.window.state.session import Session
from frontrace_app.window.widgets import combo, fill_combo, row


class InstanceBox(QWidget):
    def __init__(self, session: Session, show_all: Callable[[], object] | None = None) -> None:
        super().__init__()
        self._session, self._show_all = session, show_all
        self.box = combo("Instance", self._picked, 12)
        self.setLayout(row(self.box))
        session.changed.connect(self._fill)
        session.instance_changed.connect(self._fill)

    def _fill(self) -> None:
        if contents := self._session.contents:
            names = ((contents.instances[k] or "Imported runs", k) for k in contents.groups)
            everything = [("All instances", None)] if self._show_all else []
            fill_combo(self.box, [*everything, *names], self._session.instance)
            self.setVisible(len(contents.groups) > 1)

    def _picked(self) -> None:
        if self._show_all and self.box.currentData() is None:
            self._fill()
            self._show_all()
        else:
            self._session.pick_instance(self.box.currentData())
