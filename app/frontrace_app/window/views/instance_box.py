"""A drop-down list of the archive's instances, hidden while there is only one."""

from PySide6.QtWidgets import QWidget

from frontrace_app.window.state.session import Session
from frontrace_app.window.widgets import combo, fill_combo, row


class InstanceBox(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.box = combo("Instance", lambda: session.pick_instance(self.box.currentData()), 12)
        self.setLayout(row(self.box))
        session.changed.connect(self._fill)
        session.instance_changed.connect(self._fill)

    def _fill(self) -> None:
        if contents := self._session.contents:
            names = ((contents.instances[k] or "Imported runs", k) for k in contents.groups)
            fill_combo(self.box, names, self._session.instance)
            self.setVisible(self.box.count() > 1)
