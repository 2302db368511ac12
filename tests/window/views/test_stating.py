from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

import frontrace
from frontrace.storage.access import read_archive


def test_a_goal_is_stated_mapped_switched_off_and_undone(user, tmp_path):
    archive, panel, said = tmp_path / "a.h5", user.workspace.compare.answers, []
    frontrace.write_archive(archive, {"knee": [[[3, 3], [9, 0]]], "corner": [[[1, 6]]]})
    user.open(archive)

    def answer():
        dialog = QApplication.activeModalWidget()
        user.qtbot.keyClick(dialog.kind, Qt.Key.Key_Down)
        for texts in (("soon", "6"), ("1,250", "6"), ("1,5", "6.5")):
            for field, text in zip(dialog.goal, texts, strict=True):
                field.setText(text)
            user.qtbot.keyClick(dialog, Qt.Key.Key_Return)
            said.append(dialog.notice.text)
        if dialog.isVisible():
            dialog.reject()

    QTimer.singleShot(0, answer)
    user.click(panel.state)
    assert "not a number" in said[0] and "comma" in said[1]
    assert read_archive(archive).scoring.statement.goal == (1.5, 6.5)
    assert user.show("configurations").table.item(0, 1).text() == "corner"
    user.show("answer")
    assert panel.map.picture() is not None

    panel.history.setCurrentRow(0)
    user.press(panel.history, Qt.Key.Key_Space)
    assert not read_archive(archive).scoring.steers
    user.click(panel.undo)
    user.click(panel.undo)
    assert read_archive(archive).scoring.statement is None


def test_a_limit_is_stated_for_one_objective(user, tmp_path):
    frontrace.write_archive(tmp_path / "a.h5", {"knee": [[[3, 3], [9, 0]]], "corner": [[[1, 6]]]})
    user.open(tmp_path / "a.h5")

    def answer():
        dialog = QApplication.activeModalWidget()
        user.qtbot.keyClicks(dialog.limits[0], "2")
        user.qtbot.keyClick(dialog, Qt.Key.Key_Return)
        if dialog.isVisible():
            dialog.reject()

    QTimer.singleShot(0, answer)
    user.click(user.workspace.compare.answers.state)
    assert read_archive(tmp_path / "a.h5").scoring.statement.limits == (2, None)
