import json
from importlib import import_module
from math import inf

import pytest

import frontrace
from frontrace.studies.catalogue import STUDIES
from frontrace.studies.lab import Lab
from frontrace.studies.tables import averages, contrasts
from frontrace_app.cli.main import main


def test_an_interrupted_study_repeats_only_what_was_unfinished(tmp_path):
    lab, started = Lab(tmp_path), []

    def trial(folder, seed):
        assert not any(folder.iterdir())
        (folder / "runs.h5").touch()
        started.append(seed)
        if started == [1, 2]:
            raise KeyboardInterrupt
        return {"ERT": inf if seed == 1 else seed}

    with pytest.raises(KeyboardInterrupt):
        lab.repeat("tuning", 3, trial)
    assert lab.repeat("tuning", 3, trial) == [{"ERT": inf}, {"ERT": 2}, {"ERT": 3}]
    assert started == [1, 2, 2, 3]
    (tmp_path / "tuning-2" / "result.json").write_text("{")
    with pytest.raises(frontrace.FrontraceError, match="damaged"):
        lab.repeat("tuning", 3, trial)


def test_tables_pair_the_approaches_by_repetition():
    trials = [{"a": {"m": 100 * k + k}, "b": {"m": 100 * k}} for k in range(1, 7)]
    assert averages("", trials).rows == [("a", 353.5), ("b", 350)]
    assert contrasts(trials, [("m", "a", "b")]).rows == [("m", "a", "b", 6, 0, 0.031)]
    never = [{"a": {"m": inf}, "b": {"m": inf}}]
    assert contrasts(never, [("m", "a", "b")]).rows == [("m", "a", "b", 0, 0, 1)]


def test_every_study_has_a_script_and_a_place_in_the_manual(pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "studies.md").read_text("utf-8")
    for name in STUDIES:
        assert callable(import_module(f"frontrace.studies.{name.replace('-', '_')}").study)
        assert f"frontrace study {name}`" in manual


def test_each_side_of_wrots_wins_under_its_own_preference(tmp_path, capfd):
    words = ["study", "wrots", str(tmp_path), "--repetitions", "1", "--json"]
    assert main(words) == 0
    tables = json.loads(capfd.readouterr().out)["tables"]
    rows = {row[0]: dict(zip(tables[0]["header"], row, strict=True)) for row in tables[0]["rows"]}
    assert rows["C1's side"]["goal"] > rows["C2's side"]["goal"]
    assert rows["C2's side"]["exponential"] > rows["C1's side"]["exponential"]
    assert main(words) == 0
    out, progress = capfd.readouterr()
    assert json.loads(out)["tables"] == tables and not progress
