"""One configuration: its parameters beside another's, its runs, and the user's name and note."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QWidget

from frontrace.results import parameters_of, record_of, titles, written
from frontrace.storage import Contents
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.widgets import column, fill_table, label, table, tip

_NOTHING = "Select a configuration to see its parameters, and to give it a name of your own."


class Inspector(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._reader = session, Latest(self)
        self._shown: tuple[int, int | None] | None = None
        self.title, self.record = label(role="title"), label()
        self.name, self.note = QLineEdit(), QLineEdit()
        for field, text in ((self.name, "Your name for it"), (self.note, "Your note")):
            field.setAccessibleName(text)
            field.setPlaceholderText(text)
            field.editingFinished.connect(self._keep)
        self.against, self.table = label(role="hint"), table("Parameters")
        # Long names must not push the values out of sight.
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        parts = self.title, self.record, self.name, self.note, (self.table, 100), self.against
        self.setLayout(column(*parts, 1, margin=12))
        self.clear()
        session.switched.connect(self.clear)
        session.changed.connect(self._refresh)
        session.running_changed.connect(self._enable)

    def clear(self) -> None:
        self._shown = None
        self._reader.cancel()
        self.record.setText(_NOTHING)
        for widget in (self.title, self.name, self.note, self.table, self.against):
            widget.hide()

    def inspect(self, configuration: int, other: int | None = None) -> None:
        """Show it beside `other`; by default, the winner or else the user's own settings."""
        self._keep()
        self._shown = configuration, other
        for field in (self.name, self.note):
            field.setModified(False)
        self._refresh()

    def _refresh(self) -> None:
        contents = self._session.contents
        if contents is None or self._shown is None:
            return
        number, other = self._shown
        own = contents.configurations[number]
        self.title.setText(f"{own.label} ({own.name})" if own.label else own.name)
        for field, text in ((self.name, own.label), (self.note, own.note)):
            if not field.isModified():
                field.setText(text)
        for widget in (self.title, self.name, self.note):
            widget.show()
        self._enable()
        self._reader.request(
            lambda: (titles(contents), record_of(contents, number)),
            lambda found: self._show(contents, number, other, *found),
        )

    def _show(
        self,
        contents: Contents,
        number: int,
        other: int | None,
        named: dict[int, str],
        record: list[str],
    ) -> None:
        title = [f"{named[number].capitalize()}."] if number in named else []
        self.record.setText(" ".join([*title, *record]))
        other = next((c for c in named if c != number), None) if other is None else other
        mine = parameters_of(contents, number)
        theirs = {} if other is None else parameters_of(contents, other)
        sides = [mine, theirs] if theirs else [mine]
        differing = [k for k in mine | theirs if theirs and mine.get(k) != theirs.get(k)]
        names = dict.fromkeys([*differing, *mine])
        rows = [(name, *(written(side.get(name)) for side in sides)) for name in names]
        header = ["Parameter", *(contents.name(c) for c in (number, other) if c is not None)]
        fill_table(self.table, header[: len(sides) + 1], rows)
        bold = self.font()
        bold.setBold(True)
        for position, name in enumerate(names):
            for k, text in enumerate(rows[position]):
                if cell := self.table.item(position, k):
                    cell.setToolTip(tip(text))
            if (value := self.table.item(position, 1)) and name in differing:
                value.setFont(bold)
        self.table.setVisible(bool(mine))
        said = "" if mine else "Its runs were imported, so its parameters are not known."
        if mine and theirs and other is not None:
            role = f" ({named[other]})" if other in named else ""
            said = f"In bold: what differs from {contents.name(other)}{role}."
        self.against.setText(said)
        self.against.show()

    def _enable(self) -> None:
        for field in (self.name, self.note):
            field.setEnabled(self._session.can_edit)

    def _keep(self) -> None:
        if self._shown is None or not (self.name.isModified() or self.note.isModified()):
            return
        session, name, note = self._session, self.name.text(), self.note.text()
        old, archive = session.opened.configurations[self._shown[0]], session.archive
        for field in (self.name, self.note):
            field.setModified(False)
        session.edit(
            "Name a configuration",
            lambda: archive.label(old.name, name, note),
            lambda: archive.label(old.name, old.label, old.note),
        )
