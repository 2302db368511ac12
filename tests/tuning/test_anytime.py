import json

import numpy as np
import pytest

from frontrace.editing.metric_choice import with_metric
from frontrace.results.anytime import study
from frontrace.results.comparing import compare
from frontrace.storage.access import read_archive
from frontrace_app.cli.main import main
from traces import archive_of, patient_project

HITS = {"a": [[(1, 0), (10, 5)], [(1, 1), (30, 6)], [(1, 0), (20, 4)]], "b": [[(2, 3)]]}


@pytest.fixture
def command(capfd):
    def run(*words):
        assert main([*map(str, words), "--json"]) == 0
        return json.loads(capfd.readouterr().out)

    return run


def test_tables_and_charts_of_known_runs(tmp_path):
    contents = archive_of(tmp_path / "a.h5", HITS, maximise=True)
    scoring = with_metric(contents, contents.scoring, horizon="100", target=5, floor=5)
    found = study(contents, [0, 1], 0, scoring)
    a, b = found.summary().values()
    assert (a["successes"], a["ert"], a["auc"], a["final"]) == (2, 70, pytest.approx(0.54), 5)
    assert b["ert"] == np.inf
    assert found.fixed_budget(np.array([1, 20])) == {"a": [0, 4], "b": [-np.inf, 3]}
    assert found.fixed_target(np.array([3, 6])) == {"a": [20, 230], "b": [2, np.inf]}
    assert found.ecdf_chart(log=False).curves[0].y.mean() == pytest.approx(a["auc"])


def test_fronts_at_a_moment(tmp_path):
    contents = archive_of(tmp_path / "a.h5", {"a": [[(1, 5, 5), (2, 1, 9), (3, 4, 4)]]})
    found = study(contents, [0], 0)
    fronts = [found.fronts_chart(t).curves[0].table().T.tolist() for t in (0, 2, 3)]
    assert fronts == [[], [[5, 5], [1, 9]], [[1, 9], [4, 4]]]


def test_only_improvements_set_the_box_of_a_comparison(tmp_path):
    contents = archive_of(
        tmp_path / "a.h5", {"a": [[(10, 0), (99, 1e6), (1, 10)]], "b": [[(2, 3)]]}
    )
    assert compare(contents, 0, 1).box.ref == pytest.approx((10.9, 11))


def test_changing_the_metric_rescores_and_reruns_nothing(tmp_path, command):
    path = tmp_path / "a.h5"
    quick = command("tune", patient_project(tmp_path), "-o", path)["best"]["patience"]
    runs = len(read_archive(path).runs)
    patient = command("resume", path, "--metric", "final")["best"]["patience"]
    contents = read_archive(path)
    assert quick < 30 < 70 < patient
    assert len(contents.runs) == runs
    assert [stage.rescored for stage in contents.stages] == [True, True]
    roles = [each["role"] for each in command("anytime", path)["configurations"]]
    assert all(word in "".join(roles) for word in ("default", "anytime HV", "final quality"))
    assert command("metric", path, "--reset")["metric"]["name"] == "anytime"
    assert read_archive(path).scoring == contents.stages[0].scoring


def test_validation_reports_the_real_ert(tmp_path, command, capfd):
    path, scenario = tmp_path / "a.h5", patient_project(tmp_path)
    scenario.write_text(scenario.read_text().replace("[metric]", '[metric]\nname="ert"\ntarget=40'))
    patience = command("tune", scenario, "-o", path)["best"]["patience"]
    result = command("validate", path)
    assert 41 <= patience <= 50
    assert patience <= result["best"]["value"] <= patience + 3
    assert (result["best"]["successes"], result["baseline"]["successes"]) == (30, 0)
    main(["validate", str(path)])
    assert "against ∞ for patience=5" in capfd.readouterr().out


@pytest.mark.parametrize(
    ("kind", "name"), [("quality", "a.svg"), ("ecdf", "a.csv"), ("ert", "a.svg")]
)
def test_plots_name_their_curves(tmp_path, command, kind, name):
    archive_of(tmp_path / "a.h5", {"$first_": HITS["a"]}, maximise=True)
    command("anytime", tmp_path / "a.h5", "--kind", kind, "--log", "--plot", tmp_path / name)
    assert "$first_" in (tmp_path / name).read_text()


def test_real_iohprofiler_logs(tmp_path, data, command):
    command("import", data / "formats/iohprofiler", "-o", tmp_path / "a.h5")
    [found] = command("anytime", tmp_path / "a.h5")["configurations"]
    assert found["runs"] == 5
    assert found["fixed_budget"] == sorted(set(found["fixed_budget"]))
