"""The logs of irace, SMAC and Optuna: imported, explained, and used to start a tuning."""

import json
import shutil
from math import inf
from pathlib import Path

import pytest

import frontrace
from frontrace.errors import InputError
from frontrace.formats.reading import read_results
from frontrace.formats.trials import Domain
from frontrace.storage.records import Purpose

IRACE = Path(__file__).parent / "cases" / "irace"
RATES = {str(k): {"rate": k / 10} for k in range(1, 5)}


def history(folder, data, **beside):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in {"runhistory": {"data": data, "configs": RATES}, **beside}.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return folder / "runhistory.json"


def trial(config, cost, instance=None, seed=0, budget=None, status=1):
    keys = "config_id", "cost", "instance", "seed", "budget", "status"
    return dict(zip(keys, (config, cost, instance, seed, budget, status), strict=True))


@pytest.mark.parametrize("name", ["version3.Rdata", "version4.Rdata"])
def test_irace_gives_a_run_for_each_experiment(name):
    results = read_results([IRACE / name])
    first = [(r.instance, r.seed, r.outcome.cost) for r in results.runs[:3]]
    assert first == [("a.txt", 11, 100.05), ("b.txt", 22, 200.05), ("a.txt", 33, 100.05)]
    assert len(results.runs) == 27
    assert [run.configuration for run in results.runs if run.outcome.failed] == ["irace 12"]
    test = results.runs[-1]
    assert (test.configuration, test.instance, test.seed) == ("irace 1", "c.txt", 44)
    (trials,) = results.tunings.values()
    assert trials.domains[1] == Domain("rate", "r", (), 0.01, 1, True)
    assert trials.settings(0) == {"kind": "x", "rate": 0.05, "size": None}
    assert (trials.elites, trials.spent) == (((1, 0), (0, 1)), (24, 26))


def test_two_irace_logs_share_no_configuration(tmp_path):
    archive = frontrace.Archive()
    for folder in "aba":
        (tmp_path / folder).mkdir(exist_ok=True)
        held = archive.import_results(shutil.copy(IRACE / "version4.Rdata", tmp_path / folder))
    assert (held.runs, len(held.configurations)) == (54, 24)


def test_damaged_r_files_are_refused(tmp_path):
    whole = (IRACE / "version4.Rdata").read_bytes()
    for content in (whole[:500], b"RDX3\nX\n\0\0", b"1 2\n"):
        (path := tmp_path / "irace.Rdata").write_bytes(content)
        with pytest.raises(InputError, match=r"irace\.Rdata: "):
            read_results([path])


@pytest.mark.parametrize(
    "entry",
    [
        lambda k, cost: trial(k, cost),
        lambda k, cost: [k, None, 0, None, cost, 1.0, 1, 0.0, 1.0, {}],
        lambda k, cost: [k, None, 0, None, cost, 1.0, 0.0, 1, 0.0, 1.0, {}],
        lambda k, cost: [
            [k, None, 0, 0.0],
            [cost, 1, {"__enum__": "StatusType.SUCCESS"}, 0, 1, {}],
        ],
    ],
)
def test_each_version_of_smac_gives_its_front(tmp_path, entry):
    costs = [2.5, 9.5], [5.5, 4.5], [6.5, 7.5]
    (run,) = read_results([history(tmp_path, [*map(entry, (1, 2, 3), costs)])]).runs
    assert run.front.tolist() == [[2.5, 9.5], [5.5, 4.5]]
    assert run.outcome.solution(1) == [0.2]


def test_smac_counts_only_finished_trials_on_the_whole_budget(tmp_path):
    data = [
        trial(1, [0, 0], budget=1),
        trial(2, [1, 8], budget=9),
        trial(2, [3, 6], budget=9, seed=1),
        trial(3, [inf, inf], budget=9, status=2),
        trial(4, 2147483647.0, budget=9, status=0),
    ]
    for seed in "01":
        history(tmp_path / "study" / seed, data, scenario={"objectives": ["loss", "size"]})
    results = read_results([tmp_path])
    assert [(r.configuration, r.front.tolist()) for r in results.runs] == [("study", [[2, 7]])] * 2
    assert [objective.name for objective in results.objectives] == ["loss", "size"]
    assert not any("Skipped" in note for note in results.notes)


def test_smac_keeps_instances_apart(tmp_path):
    data = [trial(1, 5, "a"), trial(1, 50, "b"), trial(2, 4, "a"), trial(3, inf, "a", status=2)]
    results = read_results([history(tmp_path, data, intensifier={"incumbent_ids": [2]})])
    assert [(r.configuration, r.instance, r.outcome.cost) for r in results.runs] == [
        ("SMAC 1", "a", 5),
        ("SMAC 1", "b", 50),
        ("SMAC 2", "a", 4),
        ("SMAC 3", "a", None),
    ]
    assert [trials.best([False]) for trials in results.tunings.values()] == [(1,)]


@pytest.fixture
def study(tmp_path):
    rows = (f"{k},{k / 40},{k / 40},{'xy'[k % 2]},COMPLETE\n" for k in range(1, 31))
    path = tmp_path / "study.csv"
    path.write_text("number,value,params_rate,params_kind,state\n" + "".join(rows))
    return path


def test_an_imported_tuning_is_explained_after_saving(tmp_path, study):
    frontrace.Archive(tmp_path / "a.h5").import_results(study, maximise=[])
    archive = frontrace.Archive(tmp_path / "a.h5")
    assert archive.explain().text.startswith("rate matters most")
    assert archive.explain("parallel").rows[0] == ("trial 1", 1, 0.025, "y")
    assert archive.explain("sampling").rows[0] == ("rate", 0.1, 0.65)
    assert "needs the target" in archive.explain("ablation").text


def target(parameters, instance, seed):
    return parameters["rate"]


@pytest.mark.parametrize("source", ["irace", "maximised"])
def test_an_imported_tuning_starts_a_new_one(study, source):
    earlier, best = IRACE / "version4.Rdata", [("x", 0.05), ("y", 0.1)]
    if source == "maximised":
        earlier, best = frontrace.Archive(), [("x", 0.75), ("y", 0.725)]
        earlier.import_results(study, maximise=[0])
    space = frontrace.Space(kind=frontrace.Categorical(["x", "y"]), rate=frontrace.Real(0, 1))
    archive = frontrace.Archive()
    archive.tune(target, space, budget=60, seed=1, workers=1, method="race", earlier=earlier)
    contents = archive.contents
    assert set(best) <= {contents.values_of(run.configuration) for run in contents.runs}
    assert not contents.runs_for(Purpose.INHERITED)
    with pytest.raises(InputError, match="its parameters are"):
        other = frontrace.Space(speed=frontrace.Real(0, 1))
        frontrace.Archive().tune(lambda p, i, s: p["speed"], other, budget=60, earlier=earlier)
