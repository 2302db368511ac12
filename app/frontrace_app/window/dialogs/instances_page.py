"""The page that lists the training and the test instances."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractItemView, QFileDialog, QListWidget, QWidget

from frontrace.scenarios import Draft, Instance, distinct, list_instances, read_instance_list
from frontrace_app.window.dialogs.fields import named
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.widgets import button, column, label, row


class InstanceList(QWidget):
    changed = Signal()
    failed = Signal(Exception)

    def __init__(self, title: str, purpose: str) -> None:
        super().__init__()
        self.instances: tuple[Instance, ...] = ()
        self._title, self._heading, self._usual = title, label(), ""
        self._reading = Latest(self)

        def action(text: str, act: Callable[[], object], hint: str) -> QWidget:
            return button(text, act, hint, accessibleName=f"{title}: {hint}")

        self.list = named(QListWidget(), title)
        self.list.setUniformItemSizes(True)
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.tidy = button(
            "", lambda: self._keep(_suffix(i) == self._usual for i in self.instances)
        )
        self.setLayout(
            column(
                self._heading,
                label(purpose, "hint"),
                row(
                    action("Files…", self._add_files, "Add files"),
                    action("Folder…", self._add_folder, "Add every file in a folder"),
                    action("List…", self._add_list, "Add the instances that a text file lists"),
                ),
                (self.list, 1),
                row(self.tidy, 1, action("Remove", self._remove, "Remove the selected instances")),
            )
        )

    def set_instances(self, instances: Iterable[Instance]) -> None:
        self.instances = tuple(instances)
        self.list.clear()
        self.list.addItems([instance.name for instance in self.instances])
        self._heading.setText(f"{self._title}: {len(self.instances) or 'none'}")
        # A folder of instances often holds a few notes and scripts as well.
        self._usual, count = (Counter(map(_suffix, self.instances)).most_common(1) or [("", 0)])[0]
        self.tidy.setText(f"Keep only {self._usual}".replace("&", "&&"))
        self.tidy.setVisible(bool(self._usual) and count < len(self.instances) < 2 * count)
        self.changed.emit()

    def add(self, instances: Sequence[Instance]) -> None:
        held = {instance.words for instance in self.instances}
        new = (instance for instance in instances if instance.words not in held)
        self.set_instances(distinct([*self.instances, *new]))

    def _keep(self, flags: Iterable[bool]) -> None:
        self.set_instances(each for each, kept in zip(self.instances, flags, strict=True) if kept)

    def _remove(self) -> None:
        selected = {index.row() for index in self.list.selectedIndexes()}
        self._keep(k not in selected for k in range(len(self.instances)))

    def _add_files(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(self, self._title)
        self.add([Instance(name=Path(name).name, words=(name,)) for name in names])

    def _add_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, self._title):
            self._reading.request(lambda: list_instances(name), self.add, self.failed.emit)

    def _add_list(self) -> None:
        if name := QFileDialog.getOpenFileName(self, f"List of {self._title.lower()}")[0]:
            self._reading.request(lambda: _read_list(Path(name)), self.add, self.failed.emit)


class InstancesPage(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.training = InstanceList("Training instances", "The problems to tune on.")
        self.testing = InstanceList("Test instances", "Optional: others, to check the winner on.")
        self.split = button("Set aside every third training instance for testing", self._split)
        for each in (self.training, self.testing):
            each.changed.connect(self._changed)
        lists = row((self.training, 1), (self.testing, 1))
        lists.setSpacing(20)
        self.setLayout(column((lists, 1), self.split, margin=10))

    def show_draft(self, draft: Draft) -> None:
        self.training.set_instances(draft.instances)
        self.testing.set_instances(draft.test_instances)

    def applied_to(self, draft: Draft) -> Draft:
        return replace(
            draft, instances=self.training.instances, test_instances=self.testing.instances
        )

    def _changed(self) -> None:
        self.split.setEnabled(len(self.training.instances) > 2 and not self.testing.instances)
        self.changed.emit()

    def _split(self) -> None:
        instances = self.training.instances
        self.training.set_instances(each for k, each in enumerate(instances) if k % 3 < 2)
        self.testing.add(instances[2::3])


def _suffix(instance: Instance) -> str:
    _, dot, suffix = instance.name.rpartition(".")
    return dot and dot + suffix


def _read_list(path: Path) -> tuple[Instance, ...]:
    """Read a list. If it names files beside itself, the target is given their full paths."""
    instances = read_instance_list(path)
    names = [Path(instance.words[0]) for instance in instances]
    beside = all(not name.is_absolute() and (path.parent / name).exists() for name in names)
    return read_instance_list(path, path.parent) if beside else instances
