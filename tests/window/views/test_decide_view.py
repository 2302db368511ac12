import numpy as np
from PySide6.QtCore import Qt

import frontrace
from fronts import aiming_project, three_aims


def test_an_earlier_verdict_can_be_read_and_returned_to(user, tmp_path):
    archive = frontrace.Archive(tmp_path / "a.h5")
    archive.tune(aiming_project(tmp_path / "p", budget=60, initial=[{"aim": 0.9}]), workers=1)
    archive.validate(8, workers=1)
    plain = archive.verdict()
    archive.prefer("goal", goal=(0.1, 0.9))
    archive.resume(budget=140, workers=1)
    user.open(tmp_path / "a.h5")
    page = user.show("decide")
    assert page.validate.isVisible() and "unproven" in page.headline.text()
    user.click(page.switches[page.history])
    table = page.history.table
    first = table.visualItemRect(table.item(0, 0)).center()
    user.qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=first)
    user.settle()
    assert plain.gain in page.history.said.text()
    user.click(page.history.back)
    assert (page.headline.text(), page.gain.text()) == (plain.headline, plain.gain)
    assert page.gists[0].text() == f"Gain: {plain.duels[0].gain.gist}"
    assert 0 < len(plain.duels[0].gain.gist) < len(plain.gain) / 2
    assert not archive.contents.scoring.steers
    user.session.undo.undo()
    user.settle()
    assert "unproven" in page.headline.text() and archive.contents.scoring.steers
    race = user.show("tune")
    said = race.lead.text() + race.best.chart.y_label
    assert "shortfall from what you want" in said and "% for " in said and "regret" not in said
    winner = plain.figure().keys[0]
    assert winner.role == race.results.chart.colour_of(0) == race.best.chart.colour_of(0) == "right"


def test_imported_runs_show_who_wins_where(user, tmp_path):
    archive = frontrace.Archive(tmp_path / "a.h5")
    for scale in (1, 2, 3):
        archive.add_runs(three_aims(count=6, scale=scale), instance=f"size {scale}")
    user.open(tmp_path / "a.h5")
    page = user.show("decide")
    assert "use middle" in page.headline.text() and "on 3 of 3 instances" in page.where.text()
    assert page.leads.isVisible() and np.all(np.array(page.leads.figure.leads) > 0)
    page.by_instance.setCurrentCell(2, 0)
    name = page.by_instance.item(2, 0).text()
    user.press(page.by_instance, Qt.Key.Key_Return)
    assert page.plans.isVisible() and user.session.opened.instances[user.session.instance] == name
    user.click(page.compare)
    assert user.workspace.views["instances"].isVisible()
