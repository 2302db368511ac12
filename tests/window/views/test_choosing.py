import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel

import frontrace
from frontrace.quantities import readable
from frontrace.reports.choice_picture import choice_pictures
from frontrace.storage.access import read_archive
from frontrace_app.window.dialogs.saving import FigureDialog
from fronts import brute_force_scores, runs_aimed_at, three_aims

Key = Qt.Key
CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def runs():
    return three_aims()


@pytest.fixture
def archive(tmp_path, runs):
    frontrace.write_archive(tmp_path / "runs.h5", runs)
    return tmp_path / "runs.h5"


def ranking(user):
    before, table = user.workspace.currentWidget(), user.show("configurations").table
    rows = [(table.item(k, 1).text(), table.item(k, 2).text()) for k in range(table.rowCount())]
    user.show(before)
    return [(name, float(score)) for name, score in rows]


def expected(runs, preferences, strength):
    scores = brute_force_scores(runs, preferences, strength)
    ordered = sorted(scores.items(), key=lambda item: -item[1])
    return [(name, pytest.approx(score, rel=1e-3)) for name, score in ordered]


def test_ranking_follows_choices_strength_undo_and_reopening(user, archive, runs):
    compare, panel = user.workspace.compare, user.workspace.compare.answers
    frontrace.Archive(archive).set_score(model="regions")
    user.open(archive)
    assert ranking(user) == expected(runs, [], 10)

    user.workspace.show_pair(0, 2)
    user.settle()
    user.click(compare.prefer_left)
    first = frontrace.eaf_difference(runs["low"], runs["high"]).prefer("left")
    assert ranking(user) == expected(runs, [first], 10)
    assert ranking(user)[0][0] == "low"

    user.workspace.show_pair(1, 2)
    user.settle()
    compare.pane.mark.trigger()
    corners = [Key.Key_Space, *[Key.Key_Right] * 18, *[Key.Key_Down] * 19, Key.Key_Space]
    user.press(compare.pane.plot, *corners)
    area = compare.pane.area
    user.click(compare.prefer_right)
    second = frontrace.eaf_difference(runs["middle"], runs["high"]).prefer("right", area=area)
    assert area is not None
    assert ranking(user) == expected(runs, [first, second], 10)
    assert ranking(user)[0][0] == "high"
    assert panel.map.picture() is not None

    user.press(panel.strength, Key.Key_Home)
    assert ranking(user) == expected(runs, [first, second], 0)
    user.press(user.window, Key.Key_Z, modifier=CONTROL)
    assert ranking(user) == expected(runs, [first, second], 10)

    panel.history.setCurrentRow(0)
    user.press(panel.history, Key.Key_Space)
    assert ranking(user) == expected(runs, [first], 10)
    user.click(panel.undo)
    user.press(panel.strength, Key.Key_Left, Key.Key_Left)
    assert ranking(user) == expected(runs, [first, second], 5)

    user.press(user.window, Key.Key_W, modifier=CONTROL)
    assert user.window.start_page.isVisible()
    user.open(archive)
    assert ranking(user) == expected(runs, [first, second], 5)
    assert read_archive(archive).scoring.choices[1].area == area


@pytest.mark.parametrize("where", ["Only &here", "&Everywhere", "Cancel"])
def test_a_zoomed_answer_asks_where_it_holds(user, archive, where):
    def reply():
        buttons = QApplication.activeModalWidget().buttons()
        next(each for each in buttons if each.text().endswith(where)).click()

    user.open(archive)
    compare = user.workspace.compare
    user.press(compare.pane.plot, Key.Key_Plus)
    QTimer.singleShot(0, reply)
    user.click(compare.prefer_left)
    areas = {"Only &here": [compare.pane.plot.view()], "&Everywhere": [None], "Cancel": []}
    assert [choice.area for choice in read_archive(archive).scoring.choices] == areas[where]


def test_the_button_says_when_a_lead_may_be_luck(user, archive, runs, tmp_path):
    user.open(archive)
    assert user.workspace.compare.prefer_left.text() == "I prefer the &left"
    frontrace.write_archive(tmp_path / "few.h5", {name: own[:2] for name, own in runs.items()})
    user.open(tmp_path / "few.h5")
    assert user.workspace.compare.prefer_left.text().endswith("(may be luck)")


def test_a_side_can_be_chosen_by_keyboard_alone(user, archive):
    user.open(archive)
    compare = user.workspace.compare
    for _ in range(40):
        user.qtbot.keyClick(QApplication.focusWidget() or user.window, Key.Key_Tab)
        focused = QApplication.focusWidget()
        assert focused.accessibleName() or focused.text()
        if focused is compare.pane.plot:
            assert "does this well or better in" in compare.pane.remark.text()
        if focused is compare.prefer_right:
            break
    user.press(QApplication.focusWidget(), Key.Key_Return)
    assert [choice.side for choice in read_archive(archive).scoring.choices] == ["right"]


def test_neither_is_recorded_and_the_gallery_opens_a_pair(user, archive):
    user.open(archive)
    compare = user.workspace.compare
    first = compare.pane.compared.names
    user.click(compare.neither)
    user.click(compare.answers.ask)
    assert compare.pane.compared.names != first
    assert [choice.side for choice in read_archive(archive).scoring.choices] == ["neither"]
    user.click(compare.all_pairs)
    assert compare.gallery.currentItem().text().endswith("on show")
    user.press(compare.gallery, Key.Key_End, Key.Key_Return)
    assert compare.pane.compared.names == first


def test_a_change_of_mind_replaces_the_answer_and_a_contradiction_is_named(user, archive):
    frontrace.Archive(archive).set_score(model="regions")
    user.open(archive)
    compare = user.workspace.compare
    user.click(compare.prefer_left)
    user.click(compare.prefer_right)
    [choice] = read_archive(archive).scoring.choices
    assert choice.side == "right" and compare.answers.warning.isHidden()
    user.workspace.show_pair(choice.right, choice.left)
    user.settle()
    user.click(compare.prefer_right)
    assert "contradict" in compare.answers.warning.text()


def test_a_side_that_is_nowhere_better_cannot_be_chosen(user, tmp_path):
    good = runs_aimed_at(0.5)
    frontrace.write_archive(tmp_path / "a.h5", {"good": good, "bad": [run + 1 for run in good]})
    user.open(tmp_path / "a.h5")
    assert "good is simply better" in user.workspace.compare.pane.verdict.text()
    user.click(user.workspace.compare.prefer_right)
    assert "nowhere better" in user.message
    assert not read_archive(tmp_path / "a.h5").scoring.choices


def test_three_objectives_are_seen_through_slices(user, tmp_path):
    runs = three_aims(objectives=3)
    frontrace.write_archive(tmp_path / "a.h5", runs, names=["cost", "time", "risk"])
    user.open(tmp_path / "a.h5")
    compare = user.workspace.compare
    user.press(compare.slices.up, Key.Key_Down)
    user.press(compare.slices.sliders[1], Key.Key_End)
    assert [o.name for o in compare.pane.plot.picture().objectives] == ["cost", "risk"]
    user.press(compare.pane.plot, Key.Key_Up)
    assert "time" in compare.pane.remark.text()
    user.click(compare.prefer_left)
    assert ranking(user)[0][0] == compare.pane.compared.names[0]
    assert user.workspace.compare.answers.map.picture() is not None


def test_a_choice_is_mapped_onto_another_instance(user, tmp_path):
    path = tmp_path / "a.h5"
    frontrace.write_archive(path, three_aims(), instance="small")
    frontrace.write_archive(path, three_aims(scale=1000), instance="large")
    user.open(path)
    user.click(user.workspace.compare.prefer_left)
    small = np.array(user.workspace.compare.answers.map.view())
    user.session.pick_instance(1)
    user.settle()
    assert user.workspace.compare.pane.compared.instance == 1
    assert np.array(user.workspace.compare.answers.map.view()) == pytest.approx(1000 * small)


def test_names_stay_text(user, tmp_path, runs):
    names = {"<b>x": runs["low"], "=1+1 &a": runs["high"]}
    frontrace.write_archive(tmp_path / "a.h5", names, names=["<i>cost", "$x^$"])
    user.open(tmp_path / "a.h5")
    user.click(user.workspace.compare.prefer_left)
    user.show(user.workspace.views["indicators"])
    table = user.workspace.views["indicators"].table
    assert {table.item(row, 0).text() for row in (0, 1)} == set(names)
    assert user.workspace.compare.answers.history.item(0).text() == "1. <b>x over =1+1 &a"
    labels = [label for label in user.window.findChildren(QLabel) if label.text()]
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)


def test_the_shortcut_saves_the_comparison(user, archive, monkeypatch):
    user.open(archive)
    for dialog in (FigureDialog, QFileDialog):
        monkeypatch.setattr(dialog, "exec", lambda _: True)
    user.press(user.window, Key.Key_S, modifier=CONTROL)
    assert archive.with_name("runs-difference.pdf").read_bytes().startswith(b"%PDF")


def test_the_report_draws_the_slice_and_zoom_that_were_on_screen(user, tmp_path, monkeypatch):
    frontrace.write_archive(archive := tmp_path / "three.h5", three_aims(objectives=3))
    user.open(archive)
    compare = user.workspace.compare
    user.press(compare.slices.up, Key.Key_Down)
    user.press(compare.slices.sliders[1], Key.Key_PageUp)
    monkeypatch.setattr(compare, "_ask_where", lambda _: (True, None))
    user.press(compare.pane.plot, Key.Key_Plus)
    seen, held = compare.pane.plot.view(), compare.slices.slice().at[1]
    shading = compare.pane.plot.picture().panels[0].shading
    user.click(compare.prefer_left)
    user.press(compare.pane.plot, Key.Key_Plus)
    user.click(compare.prefer_left)

    contents = read_archive(archive)
    [choice] = contents.scoring.choices
    (_, whole, caption), (picture, viewport, _) = choice_pictures(contents, choice)
    assert viewport.view == seen != whole.view
    assert f"slice at f2 = {readable(held)}." in caption
    drawn, grid = picture.panels[0].shading, (*seen, (40, 40), (False, False))
    assert np.array_equal(drawn.raster(*grid), shading.raster(*grid))
    assert drawn.critical == shading.critical
    assert contents.scoring.in_force().choices[0].sight is None


def test_changes_made_elsewhere_appear(user, archive):
    user.open(archive)
    frontrace.choose(archive, "high", "low", "left")
    user.qtbot.waitUntil(
        lambda: user.workspace.compare.answers.history.count() == 1, timeout=20_000
    )
    user.settle()
    assert ranking(user)[0][0] == "high"
