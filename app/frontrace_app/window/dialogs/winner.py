"""Asking what to run the winner on, and showing it in the forms that other programs take."""

from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QTabWidget,
    QWidget,
)

from frontrace.api import MOST_RUNS, WINNER_RUNS
from frontrace.reports import Recipe, recipe_json
from frontrace.scenarios import Scenario
from frontrace_app.window.widgets import button, code_box, column, copy_button, label, row


class NewInstanceDialog(QDialog):
    def __init__(self, parent: QWidget, scenario: Scenario) -> None:
        super().__init__(parent)
        self.setWindowTitle("Run the winner")
        self._folder = scenario.folder
        self.path = QLineEdit()
        self.path.setAccessibleName("Instance")
        self.runs = QSpinBox(minimum=1, maximum=MOST_RUNS, value=WINNER_RUNS)
        self.runs.setAccessibleName("Runs")
        self.start = button("Run", self.accept, icon="mdi6.play", primary=True)
        self.start.setDefault(True)
        form = QFormLayout()
        what = "This problem has no instances to choose from, so the winner runs on it again."
        if scenario.instances:
            what = "An instance is the data of one problem, such as next week's orders."
            self.path.setPlaceholderText(f"A file, or a name like {scenario.instances[0].name}")
            self.path.textChanged.connect(lambda text: self.start.setEnabled(bool(text.strip())))
            self.start.setEnabled(False)
            form.addRow("Instance", row((self.path, 1), button("Browse…", self._browse)))
        form.addRow("Runs", row(self.runs, label("each with another seed", "hint", wrap=False), 1))
        then = "You then pick among the plans that it finds. The tuning stays as it is."
        buttons = row(1, button("Cancel", self.reject), self.start)
        self.setLayout(column(label(f"{what} {then}"), form, 1, buttons, margin=16))
        self.setMinimumWidth(520)

    def instance(self) -> str | None:
        return self.path.text().strip() or None

    def _browse(self) -> None:
        if file := QFileDialog.getOpenFileName(self, "Instance", self._folder)[0]:
            self.path.setText(file)


class WinnerDialog(QDialog):
    """Accepting it asks to save a file."""

    def __init__(self, parent: QWidget, recipe: Recipe) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export the winner")
        texts = {
            "Command line": recipe.command or recipe.arguments,
            "JSON": recipe_json(recipe).decode(),
            "irace configurations": recipe.irace,
        }
        self.tabs = QTabWidget()
        for name, text in texts.items():
            box = code_box(name)
            box.setPlainText(text)
            self.tabs.addTab(box, name)
        where = f" The command runs in {recipe.folder}" if recipe.command else ""
        said = label(f"These are the settings of the winner, {recipe.name}.{where}")
        copy = copy_button(lambda: list(texts.values())[self.tabs.currentIndex()])
        save = button("Save as…", self.accept, icon="mdi6.export-variant", primary=True)
        buttons = row(copy, 1, button("Close", self.reject), save)
        self.setLayout(column(said, (self.tabs, 1), buttons, margin=16))
        self.resize(620, 340)
