import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QComboBox, QFileDialog, QLabel

import frontrace
from frontrace.storage.access import read_archive
from frontrace_app.window.dialogs.help_window import HelpWindow
from fronts import three_aims
from planted import made_up_tuning

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def imported(tmp_path):
    frontrace.write_archive(tmp_path / "imported.h5", three_aims(), names=["price", "delay"])
    return tmp_path / "imported.h5"


def steps(user):
    return [name for name, step in user.workspace.steps.buttons.items() if step.isVisible()]


def column(table, k):
    return [table.item(row, k).text() for row in range(table.rowCount())]


def test_steps_fit_the_archive_and_nothing_of_the_last_one_stays(user, imported, tmp_path):
    user.open(imported)
    assert steps(user) == ["set_up", "answer", "decide", "evidence"]
    user.click(user.workspace.compare.prefer_left)
    user.click(user.workspace.compare.answers.decide)
    assert user.workspace.steps.buttons["decide"].isChecked()
    for name in ("set_up", "indicators", "configurations"):
        user.show(name)
    made_up_tuning(tmp_path / "cost.h5", 2, 40)
    user.open(tmp_path / "cost.h5")
    assert steps(user) == ["set_up", "tune", "decide", "evidence"]
    for name in steps(user):
        user.click(user.workspace.steps.buttons[name])
        shown = " ".join(
            each.text() for each in user.window.findChildren(QLabel) if each.isVisible()
        )
        assert "delay" not in shown and "middle over" not in shown and "imported.h5" not in shown


def test_the_table_sorts_follows_the_lines_and_takes_a_name(user, tmp_path):
    made_up_tuning(path := tmp_path / "a.h5", 3, 60)
    user.open(path)
    page, contents = user.show("configurations"), user.session.contents
    page.everything.setChecked(True)
    page.table.horizontalHeader().setSortIndicator(6, Qt.SortOrder.DescendingOrder)
    values = [contents.values_of(member)[0] for member in page.listed]
    assert values == sorted(values, reverse=True) and len(values) == len(contents.by_configuration)

    xs, ys = page.plot.places()
    at = QPoint(round(xs[0]), round(ys[:, 0].min()))
    user.qtbot.mouseClick(page.plot, Qt.MouseButton.LeftButton, pos=at)
    user.settle()
    [picked] = (page.listed[index.row()] for index in page.table.selectionModel().selectedRows())
    assert contents.values_of(picked)[0] == pytest.approx(values[0], rel=0.03)
    assert page.inspector.title.text() == contents.name(picked)

    user.press(page.inspector.name, *"bold", Qt.Key.Key_Return)
    assert read_archive(path).name(picked) == "bold"
    user.qtbot.keyClicks(page.search, "BOL")
    assert page.listed == [picked]
    user.window.action_list.trigger("undo")
    user.settle()
    assert read_archive(path).name(picked) == contents.name(picked)

    user.press(page.inspector.name, *"a_long_name_" * 4, Qt.Key.Key_Return)
    page.inspector.inspect(picked)
    user.settle()
    values = page.inspector.table
    assert values.horizontalHeader().length() <= values.viewport().width()


def test_a_direction_is_corrected_in_a_copy_and_not_after_an_answer(user, imported, monkeypatch):
    def turn():
        user.press(user.show("set_up").findChildren(QComboBox)[-1], Qt.Key.Key_Down)

    user.open(imported)
    monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
    user.window.action_list.trigger("save_as")
    user.settle()
    turn()
    copy = imported.with_stem("imported-copy")
    assert read_archive(copy).maximise == (False, True) != read_archive(imported).maximise
    user.press(user.window, Qt.Key.Key_Z, modifier=CONTROL)
    assert read_archive(copy).maximise == (False, False)
    user.click(user.show("answer").prefer_left)
    turn()
    assert "answers rest on that direction" in user.message
    assert user.workspace.views["set_up"].findChildren(QComboBox)[-1].currentData() is False


def test_the_evidence_opens_on_all_instances(user, tmp_path):
    for name, scale in (("small", 1), ("large", 1000)):
        frontrace.write_archive(tmp_path / "a.h5", three_aims(scale=scale), instance=name)
    user.open(tmp_path / "a.h5")
    user.click(user.workspace.steps.buttons["evidence"])
    page = user.workspace.views["instances"]
    assert page.isVisible() and column(page.table, 0) == ["small", "large"]
    assert "on 2 of 2 instances" in page.finding.text() and "could be luck" in page.finding.text()
    page.table.setCurrentCell(1, 0)
    user.press(page.table, Qt.Key.Key_Return)
    assert "large" in user.workspace.views["indicators"].caption.text()


def test_the_manual_is_searched(qtbot):
    qtbot.addWidget(manual := HelpWindow(None))
    qtbot.keyClicks(manual.search, "ctrl+z")
    assert manual.topics.currentItem().text() == "The window"
    assert manual.browser.textCursor().selectedText() == "Ctrl+Z"
    qtbot.keyClicks(manual.search, "qq")
    assert manual.found.text() == "Not found."
