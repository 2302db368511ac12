import numpy as np
import pytest

from frontrace.editing.importing import add_results
from frontrace.formats.options import ImportOptions
from frontrace.formats.reading import read_results
from frontrace.objectives import Objective
from frontrace_app.window.dialogs.importing import ImportDialog

RUNS = "algorithm,run,cost,gain\n<b>x,1,1,9\n<b>x,1,2,8\n<b>x,2,3,7\ny,1,4,6\n"


@pytest.fixture
def opened(qtbot, settle, tmp_path):
    def open_dialog(files, archive=None):
        for name, text in files.items():
            if text:
                (tmp_path / name).write_text(text)
        dialog = ImportDialog(None, [tmp_path / name for name in files], archive)
        qtbot.addWidget(dialog)
        dialog.show()
        settle(dialog)
        return dialog

    return open_dialog


@pytest.fixture
def imported(settle):
    def confirm(dialog):
        settle(dialog)
        assert dialog.confirm.isEnabled(), dialog.notice.text
        dialog.confirm.click()
        return dialog.results

    return confirm


def asks(dialog, words):
    text = dialog.notice.text
    return words in text and "--" not in text and not dialog.confirm.isEnabled()


def test_runs_are_counted_and_objectives_named(opened, imported, retype, pick, tmp_path):
    (tmp_path / "runs.h5").touch()
    dialog = opened({"runs.csv": RUNS})
    assert dialog.found.text() == "Found 3 runs of 2 configurations on 1 instance, with 4 points."
    assert [dialog.summary.item(0, k).text() for k in range(4)] == ["<b>x", "1", "2", "3"]
    name, direction = dialog.objectives.rows[1]
    retype(name, "Profit")
    pick(direction, "Higher")
    assert not dialog.confirm.isEnabled()
    assert imported(dialog).objectives == (Objective("cost"), Objective("Profit", True))
    assert dialog.archive == tmp_path / "runs-2.h5"


def test_every_doubtful_column_must_be_settled(opened, imported, settle, pick):
    dialog = opened({"t.csv": "kind,site,a,b\nu,p,1,9\nu,q,2,8\nv,p,3,7\nv,q,4,6\n"})
    assert asks(dialog, "kind")
    pick(dialog.mapper.boxes[0], "Configuration")
    settle(dialog)
    assert asks(dialog, "site")
    pick(dialog.mapper.boxes[1], "Configuration")
    settle(dialog)
    assert asks(dialog, "Keep one")
    pick(dialog.mapper.boxes[1], "Instance")
    found = [(run.configuration, run.instance, *run.front[0]) for run in imported(dialog).runs]
    assert found == [("u", "p", 1, 9), ("u", "q", 2, 8), ("v", "p", 3, 7), ("v", "q", 4, 6)]


def test_a_column_can_be_ignored(opened, imported, pick):
    dialog = opened({"runs.csv": RUNS})
    pick(dialog.mapper.boxes[1], "Ignore")
    assert [len(run.front) for run in imported(dialog).runs] == [3, 1]


@pytest.mark.parametrize(
    ("text", "option", "words", "choice", "front"),
    [
        ("a;b\n1,234;5,678\n", "decimal", "decimal mark", "Comma", [[1.234, 5.678]]),
        ("0,1\n1.5,0.5\n", "header", "first row", "Column names", [[1.5, 0.5]]),
        ("0,1\n1.5,0.5\n", "header", "first row", "A point", [[0, 1], [1.5, 0.5]]),
    ],
)
def test_a_question_is_settled_in_place(opened, imported, pick, text, option, words, choice, front):
    dialog = opened({"t.csv": text})
    assert asks(dialog, words)
    assert dialog.choices[option].isVisible()
    pick(dialog.choices[option], choice)
    assert imported(dialog).runs[0].front.tolist() == front


@pytest.mark.parametrize(("choice", "shape"), [("Points", (2, 8)), ("Objectives", (8, 2))])
def test_a_wide_array_is_read_either_way(opened, imported, pick, tmp_path, choice, shape):
    np.save(tmp_path / "wide.npy", np.random.default_rng(0).random((2, 8)))
    dialog = opened({"wide.npy": None})
    assert asks(dialog, "rows hold")
    pick(dialog.choices["transpose"], choice)
    assert imported(dialog).runs[0].front.shape == shape


def test_the_sign_of_a_constraint_is_asked_for(opened, imported, pick):
    dialog = opened({"a.csv": "Obj1,Obj2,Constr1\n1.5,9,-2\n4.5,3,1\n"})
    assert asks(dialog, "when it is violated") and dialog.choices["violated"].isVisible()
    assert [box.currentText() for box in dialog.mapper.boxes][1:] == ["Objective", "Constraint"]
    pick(dialog.choices["violated"], "Below")
    assert imported(dialog).runs[0].front.tolist() == [[4.5, 3]]


def test_differing_names_can_be_confirmed(opened, imported):
    dialog = opened({"a.csv": "cost,gain\n1.5,2\n", "b.csv": "price,use\n3.5,4\n"})
    assert asks(dialog, "confirm their names")
    dialog.use_objectives.click()
    assert [each.name for each in imported(dialog).objectives] == ["cost", "gain"]


def test_the_open_archive_lends_its_directions_or_is_left(
    opened, imported, retype, settle, tmp_path
):
    archive = tmp_path / "open.h5"
    (tmp_path / "old.csv").write_text(RUNS)
    add_results(archive, read_results([tmp_path / "old.csv"], ImportOptions(maximise=(1,))))
    dialog = opened({"more.txt": "1.5 2\n"}, archive)
    assert imported(dialog).objectives == (Objective("cost"), Objective("gain", True))
    assert dialog.archive == archive

    dialog = opened({"three.txt": "1.5 2.5 3.5\n"}, archive)
    assert dialog.into_new.isChecked() and "do not fit the open archive" in dialog.notice.text
    dialog.into_open.click()
    settle(dialog)
    assert asks(dialog, "has 2 objectives")
    dialog.into_new.click()
    assert len(imported(dialog).objectives) == 3
    assert dialog.archive == tmp_path / "three.h5"

    dialog = opened({"more.txt": None})
    retype(dialog.archive_field.edit, "open")
    assert asks(dialog, "open.h5 exists")


def test_a_log_is_reduced_and_replaced_as_the_open_archive_needs(opened, imported, tmp_path):
    archive, head = tmp_path / "open.h5", "evaluations,gain,cost\n"
    (tmp_path / "old.csv").write_text(RUNS)
    add_results(archive, read_results([tmp_path / "old.csv"], ImportOptions(maximise=(1,))))
    add_results(archive, imported(opened({"log.csv": head + "1,7.5,7.5\n"}, archive)))
    dialog = opened({"log.csv": head + "1,1.5,2.5\n2,9.5,2.5\n"}, archive)
    assert "Replaced 1 run" in dialog.notes.toPlainText()
    contents, _ = add_results(archive, imported(dialog))
    assert [run.outcome.front.tolist() for run in contents.runs[3:]] == [[[2.5, 9.5]]]
    assert opened({"other.csv": "price,use\n1.5,2.5\n"}, archive).into_new.isChecked()
    assert asks(opened({"huge.txt": "1e308 2.5\n"}), "cannot be measured")


@pytest.mark.parametrize(
    "name", ["fronts/wrots_l10w100_dat", "fronts/tpls50x20_1_MWT.csv", "formats/coco"]
)
def test_real_files_are_read_as_the_reader_reads_them(opened, imported, data, name):
    expected = read_results([data / name])
    results = imported(opened({data / name: None}))
    assert [run.front.tolist() for run in results.runs] == [
        run.front.tolist() for run in expected.runs
    ]


def test_directions_that_leave_most_points_dominated_are_asked_about(
    opened, imported, settle, pick
):
    rising = {"t.csv": "cost,gain\n1.5,2.5\n2.5,4.5\n3.5,5.5\n4.5,5.7\n5.5,5.9\n"}
    dialog = opened(rising)
    assert asks(dialog, "80% of the points are beaten")
    dialog.directions_right.click()
    assert dialog.confirm.isEnabled()
    dialog = opened(rising)
    pick(dialog.objectives.rows[1][1], "Higher")
    assert imported(dialog).objectives[1].maximise
    assert not dialog.directions_right.isVisible()
