"""Asking before the first run of a command that came in an archive."""

from hashlib import sha256

import msgspec
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from frontrace.api import first_command
from frontrace.scenarios import Scenario
from frontrace_app.window.state.remembered import texts

_MOST_REMEMBERED = 500


def trust(scenario: Scenario) -> None:
    """Remember that the user set this scenario up, or has agreed to it."""
    QSettings().setValue("trusted", [*texts("trusted"), _digest(scenario)][-_MOST_REMEMBERED:])


def may_run(scenario: Scenario, parent: QWidget) -> bool:
    if _digest(scenario) in texts("trusted"):
        return True
    evaluator = " ".join(scenario.target.evaluator)
    commands = first_command(scenario) + (f"\n{evaluator}" if evaluator else "")
    question = QMessageBox(
        QMessageBox.Icon.Question, "Run this archive's command?", "", parent=parent
    )
    question.setTextFormat(Qt.TextFormat.PlainText)
    question.setText(
        f"This archive runs commands like\n\n{commands}\n\nin the folder {scenario.folder}\n\n"
        "They can do anything that you can. Run them only if you trust where the archive came from."
    )
    run = question.addButton("Run", QMessageBox.ButtonRole.AcceptRole)
    question.setDefaultButton(question.addButton(QMessageBox.StandardButton.Cancel))
    question.exec()
    if agreed := question.clickedButton() is run:
        trust(scenario)
    return agreed


def _digest(scenario: Scenario) -> str:
    """Identify everything that can end up on a command line."""
    target = msgspec.structs.replace(scenario.target, output=None)
    parts = scenario.folder, scenario.parameters, scenario.instances, scenario.test_instances
    return sha256(msgspec.json.encode((target, *parts))).hexdigest()
