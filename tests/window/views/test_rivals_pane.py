from PySide6.QtWidgets import QFileDialog

import frontrace
from frontrace_app.window.dialogs import trust
from fronts import aiming_project


def test_rivals_from_a_file_are_run_and_shown(user, tmp_path, monkeypatch):
    archive, file = frontrace.Archive(tmp_path / "a.h5"), tmp_path / "rivals.csv"
    archive.attach(aiming_project(tmp_path / "p", initial=[{"aim": 0.9}]), workers=1)
    archive.validate(2, against={"first": {"aim": 0.5}}, workers=1)
    trust.trust(archive.contents.scenario)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(file), ""))
    user.open(tmp_path / "a.h5")
    pane = user.show("decide").rivals
    assert pane.table.isVisible() and "first" in pane.headline.text()
    file.write_text("name,aim\ntheirs,7\n")
    user.click(pane.choose)
    assert "line 2" in user.message and "first" in pane.headline.text()
    file.write_text("name,aim\n<b>theirs,0.4\n")
    user.click(pane.choose)
    shown = [pane.table.item(k, 0).text() for k in range(pane.table.rowCount())]
    assert shown == archive.table("validation")["configuration"] and "<b>theirs" in shown
    assert "30 runs each" in pane.notes.text() and list(pane.figures()) == ["rivals"]
