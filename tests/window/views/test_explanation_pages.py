import json

from PySide6.QtWidgets import QFileDialog

from frontrace.storage.access import read_archive
from frontrace_app.window.dialogs import trust
from planted import made_up_tuning, planted_tuning


def open_page(user, name):
    page = user.show("explanation")
    page.topic.setCurrentIndex(page.topic.findData(name))
    page.topic.activated.emit(0)
    user.settle()
    return page


def test_every_page_explains_and_ablation_runs(user, tmp_path, qtbot):
    archive = planted_tuning(tmp_path / "project")
    trust.trust(read_archive(archive).scenario)
    user.open(archive)
    page = open_page(user, "ablation")
    assert not page.plot.isVisible()
    user.click(page.ablate)
    assert page.table.item(1, 0).text().startswith("major") and not page.ablate.isVisible()
    for name in map(page.topic.itemData, range(page.topic.count())):
        page = open_page(user, name)
        qtbot.waitUntil(lambda page=page: not page.plot.image.isNull(), timeout=30_000)
    assert open_page(user, "importance").text.text().startswith("major matters most")
    made_up_tuning(tmp_path / "other.h5", 20, 2000)
    user.open(tmp_path / "other.h5")
    assert open_page(user, "importance").text.text().startswith("p0 matters most")
    assert open_page(user, "sampling").parameters.count() == 3


def test_the_file_menu_writes_reports_and_tables(user, tmp_path, monkeypatch):
    def choose(entry, kind, name):
        def answer(dialog):
            dialog.selectNameFilter(dialog.nameFilters()[kind])
            dialog.selectFile(str(tmp_path / name))
            return True

        monkeypatch.setattr(QFileDialog, "exec", answer)
        menu = user.window.menuBar().actions()[0].menu()
        next(action for action in menu.actions() if action.text() == entry).trigger()
        user.settle()

    made_up_tuning(tmp_path / "a.h5", 2, 40)
    user.open(tmp_path / "a.h5")
    choose("&Report…", 1, "r.pdf")
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF")
    choose("Export &tables…", -1, "t.json")
    assert len(json.loads((tmp_path / "t.json").read_bytes())["runs"]) == 40
    choose("&Report…", 0, "missing/r.html")
    assert "cannot be written" in user.message
