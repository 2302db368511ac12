import json

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QInputDialog, QMenu
from support.fronts import aiming_project, three_aims

import frontrace
from frontrace_app.window.dialogs import trust
from frontrace_app.window.dialogs.winner import NewInstanceDialog
from frontrace_app.window.shell import plans as actions
from frontrace_app.window.views.plans.details import Details
from frontrace_app.window.views.plans.point_details import show_point

LEFT = Qt.MouseButton.LeftButton


def plans_of(user, path):
    user.open(path)
    page = user.show("decide")
    user.click(page.switches[page.plans])
    return page.plans


@pytest.fixture
def imported(tmp_path):
    def make(objectives):
        archive = frontrace.Archive(tmp_path / "runs.h5")
        archive.add_runs(three_aims(objectives=objectives, count=4))
        return archive

    return make


def test_from_a_click_to_an_exported_decision(user, qtbot, imported, tmp_path, monkeypatch):
    archive = imported(2)
    pane = plans_of(user, archive.location)
    assert pane.card.found == archive.solutions()[0]
    user.click(pane.card.keep)
    qtbot.keyClicks(pane.limits.fields[0], "0,3")
    user.press(pane.limits.fields[0], Qt.Key.Key_Return)
    within = archive.solutions({"f1": 0.3})
    assert pane.list.model().rowCount() == len(within) < len(archive.solutions())
    assert pane.card.found == within[0]

    last = archive.solutions().position(within.place(-1))
    qtbot.mouseClick(pane.plot.canvas.viewport(), LEFT, pos=pane.plot.pixel_of(last).toPoint())
    user.settle()
    assert pane.card.found == within[-1]
    assert pane.list.currentIndex().row() == len(within) - 1
    monkeypatch.setattr(QInputDialog, "getMultiLineText", lambda *_: ("<b>safe", True))
    user.click(pane.card.decide)
    assert (archive.decision.id, archive.decision.kept) == (within[-1].id, "B")
    assert pane.card.found.decided and pane.limits.values == {"f1": 0.3}
    monkeypatch.setattr(actions, "ask_where_to_save", lambda *_: (tmp_path / "plan.json", None))
    pane.card.export.menu().actions()[0].trigger()
    user.settle()
    (saved,) = json.loads((tmp_path / "plan.json").read_text())["solutions"]
    assert saved["note"] == "<b>safe"

    x, y = within[0].objectives
    show_point(pane, user.session, 0, [0, 1, 2], (x + 1e-6, y), (1e-3, 1e-3))
    user.settle()
    details = next(d for menu in pane.findChildren(QMenu) if (d := menu.findChild(Details)))
    assert within[0].configuration in details.origin.text()
    details.window().close()


def test_a_handle_of_the_parallel_coordinates_sets_a_limit(user, qtbot, imported):
    archive = imported(3)
    pane = plans_of(user, archive.location)
    across, heights = pane.parallel.pixels_of(np.array([[9, 9, 9], [0.5, 0.5, 0.5]]))
    start, end = (QPoint(round(across[0]), round(y)) for y in heights[:, 0])
    qtbot.mousePress(pane.parallel, LEFT, pos=start)
    qtbot.mouseMove(pane.parallel, end)
    qtbot.mouseRelease(pane.parallel, LEFT, pos=end)
    user.settle()
    assert pane.limits.values == {"f1": pytest.approx(0.5, abs=0.02)}
    assert pane.list.model().rowCount() == len(archive.solutions(pane.limits.values))


def test_running_the_winner_lands_on_the_new_instance(user, tmp_path, monkeypatch):
    archive = frontrace.Archive(tmp_path / "runs.h5")
    archive.tune(aiming_project(tmp_path, budget=40, instances=["1", "2"]), workers="here")
    pane = plans_of(user, archive.location)
    trust.trust(archive.contents.scenario)
    user.session.workers = 1
    monkeypatch.setattr(NewInstanceDialog, "exec", lambda self: self.path.setText("100") or 1)
    pane.winner.menu().actions()[0].trigger()
    user.settle()
    user.settle()
    assert pane.isVisible() and pane.instances.currentText() == "100"
    assert pane.card.found == archive.solutions(instance="100")[0]
