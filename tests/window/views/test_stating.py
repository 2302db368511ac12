from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

import frontrace
from frontrace.storage.access import read_archive


def test_a_goal_is_stated_mapped_switched_off_and_undone(user, tmp_path):
    archive, panel, said = tmp_path / "a.h5", user.workspace.preferences, []
    frontrace.write_archive(archive, {"knee": [[[3, 3], [9, 0]]], "corner": [[[1, 6]]]})
    user.open(archive)

    def answer():
        dialog = QApplication.activeModalWidget()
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
    assert user.workspace.archive.tree.topLevelItem(0).child(0).text(0) == "corner"
    assert panel.map.picture() is not None

    panel.history.setCurrentRow(0)
    user.press(panel.history, Qt.Key.Key_Space)
    assert not read_archive(archive).scoring.steers
    user.click(panel.undo)
    user.click(panel.undo)
    assert read_archive(archive).scoring.statement is None
