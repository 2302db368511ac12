"""Imports into an archive that has runs."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import frontrace
from frontrace.errors import InputError
from frontrace.storage.access import edit_archive, read_archive

HIT, MISS = "1 1\n", "5 5\n"
TABLE = "algorithm,run,cost,delay\na,1,1,5\na,2,2,4\nb,1,5,1\n"


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")


def add(files, *paths, archive="r.h5", **options):
    """Write files, import them or other paths, and return each configuration's number of runs."""
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    held = frontrace.import_results(paths or list(files), archive, **options)
    return {each.name: each.runs for each in held.configurations}


def fronts(name):
    return [front.tolist() for front in frontrace.read_runs("r.h5")[name]]


def refused(message, files, **options):
    before = Path("r.h5").read_bytes()
    with pytest.raises(InputError, match=message):
        add(files, **options)
    return Path("r.h5").read_bytes() == before


def test_a_log_is_reduced_in_the_archives_directions():
    log = "evaluations,gain\n1,3.5\n2,9.5\n3,1.5\n"
    add({"a.csv": log}, maximise=(0,), time_column=1)
    add({"b.csv": log}, time_column=1)
    for run in read_archive("r.h5").runs:
        assert run.outcome.front.tolist() == [[9.5]]
        assert run.outcome.trace.tolist() == [[1, 3.5], [2, 9.5]]
    assert refused("maximises 'gain'", {"c.csv": log}, maximise=(), time_column=1)


def test_objectives_are_matched_by_name():
    add({"t.csv": TABLE}, maximise=(1,))
    add({"c.csv": "delay,cost\n7.5,8.5\n"})
    frontrace.write_archive("r.h5", {"d": [[[7.5, 8.5]]]}, names=["Delay", "Cost"])
    assert fronts("c") == fronts("d") == [[[8.5, 7.5]]]
    other = {"e.csv": "price,weight\n1.5,2.5\n"}
    assert refused("'cost', but 'price'", other)
    assert add(other, names=("cost", "delay"))["e"] == 1
    with pytest.raises(InputError, match="maximises 'delay'"):
        frontrace.write_archive("r.h5", {"f": [[[1, 2]]]}, maximise=(False, False))


@pytest.mark.parametrize(
    "name", ["res/a_seed{}.txt", "res/a/run{}", "res/a_{}.txt", "res/a/{}.txt", "res/a/run{}/f.txt"]
)
def test_new_runs_join_their_fellows_even_with_an_equal_front(name):
    (first,) = add({name.format(1): HIT, name.format(2): MISS}, "res")
    assert add({name.format(3): HIT}) == {first: 3}
    assert add({name.format(4): HIT}, "res") == {first: 4}
    assert add({}, "res") == add({}, name.format(1)) == {first: 4}
    assert add({name.format(2): HIT}) == {first: 4}
    assert fronts(first) == [[[1, 1]]] * 4


def test_a_lone_run_joins_the_others_once_they_come():
    assert add({"res/a_seed1.txt": HIT}) == {"a_seed1": 1}
    assert add({"res/a_seed2.txt": HIT}, "res") == {"a": 2}


def test_arrays_are_new_unless_a_whole_series_repeats():
    def write(*runs):
        return frontrace.write_archive("r.h5", {"a": [[[run, run]] for run in runs]}).runs

    assert [write(1, 5), write(1, 5), write(1, 5, 1), write(1), write(1, 1)] == [2, 2, 3, 4, 6]
    runs = {"noisy": [[[1, 2]], [[2, 1]]], "exact": [[[1, 1]]] * 2, "once": [[[3, 3]]]}
    assert [frontrace.write_archive("s.h5", runs).runs for _ in range(2)] == [5, 5]


def test_a_corrected_file_replaces_only_what_changed():
    add({"t.csv": TABLE, "u.csv": TABLE.replace("\na", "\nc").replace("\nb", "\nd")})
    frontrace.choose("r.h5", "c", "d", "left")
    assert add({"t.csv": TABLE.replace("2,4", "3,3").replace("\nb", "\nB2")})["B2"] == 1
    assert fronts("a") == [[[1, 5]], [[3, 3]]] and "b" not in frontrace.read_runs("r.h5")
    contents = read_archive("r.h5")
    (choice,) = contents.scoring.choices
    assert [contents.points(run).tolist() for run in choice.left_runs] == fronts("c")
    grown = Path("u.csv").read_text() + "c,3,1,5\n"
    assert add({"u.csv": grown})["c"] == 3
    assert refused("choice 1, between 'c' and 'd'", {"u.csv": grown.replace("2,4", "9,9")})


def test_one_file_under_two_given_names_stays_twice():
    add({"out.txt": HIT}, configuration="x")
    assert add({"out.txt": MISS}, configuration="y") == {"x": 1, "y": 1}
    assert add({"out.txt": MISS}, configuration="x") == add({}, "out.txt") == {"x": 1, "y": 1}
    assert fronts("x") == [[[5, 5]]]


@pytest.mark.parametrize("second", [HIT, MISS])
def test_same_named_files_in_two_folders_stay_apart(second):
    add({"A/res.txt": HIT})
    expected = {"res": 1, "B/res": 1}
    assert add({"B/res.txt": second}) == add({}, "A", "B") == add({"B/res.txt": "2 2"}) == expected
    assert (fronts("res"), fronts("B/res")) == ([[[1, 1]]], [[[2, 2]]])


def test_same_named_arrays_in_two_files_stay_apart():
    for name in ("mon", "tue"):
        np.savez(name, ga=np.eye(3, 2) + 0.5, es=np.eye(3, 2) + 1.5)
        add({}, f"{name}.npz")
    assert add({}, "tue.npz", "mon.npz") == {"ga": 1, "es": 1, "tue/ga": 1, "tue/es": 1}


def test_algorithms_of_one_name_with_other_settings_stay_apart():
    for info in ("slow", "fast"):
        scenarios = [{"dimension": 2, "path": "d/f.dat"}]
        index = json.dumps({"algorithm": {"name": "ea", "info": info}, "scenarios": scenarios})
        files = {
            f"{info}/IOHprofiler_f1.json": index,
            f"{info}/d/f.dat": "evaluations raw_y\n1 2\n",
        }
        add(files, info)
    assert add({}, "slow", "fast") == add({}, "fast") == {"ea": 1, "ea (fast)": 1}
    assert len(read_archive("r.h5").header.sources) == 4


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_moved_or_copied_project_knows_its_files(carry, tmp_path, monkeypatch):
    add({"res/a_seed1.txt": HIT, "res/a_seed2.txt": MISS}, "res")
    monkeypatch.chdir(carry(tmp_path / "project", tmp_path / "other"))
    assert add({"res/a_seed3.txt": HIT}, "res") == add({"res/a_seed2.txt": HIT}) == {"a": 3}
    Path("res").rename("old")
    assert add({}, "old") == {"a": 3}


def test_an_archive_that_recorded_no_files_takes_each_run_once():
    add({"res/a_seed1.txt": HIT, "res/a_seed2.txt": MISS, "res/b.txt": HIT}, "res")
    with edit_archive("r.h5") as archive:
        archive.update_header(sources=())
    assert refused("may correct them or add", {"res/b.txt": MISS})
    assert add({"res/b.txt": HIT, "res/a_seed3.txt": HIT}, "res") == {"a": 3, "b": 1}


@pytest.mark.parametrize(
    ("scale", "objectives"), [(1e307, 2), (-1e307, 2), (1e-200, 2), (1e90, 4), (1e-40, 9)]
)
def test_values_that_cannot_be_measured_are_refused(scale, objectives):
    points = np.eye(objectives) * scale
    np.savetxt("a.txt", points)
    with pytest.raises(InputError, match="cannot be measured"):
        add({}, "a.txt", columns=tuple(range(1, objectives + 1)))
    with pytest.raises(InputError, match="cannot be measured"):
        frontrace.write_archive("r.h5", {"a": [points]})
    assert not Path("r.h5").exists()


def test_a_huge_constant_scores_as_a_small_one():
    def shares(constant):
        left, right = [[[1, constant]]], [[[2, constant]], [[3, constant]]]
        preference = frontrace.eaf_difference(left, right).prefer("left")
        return [preference.share([[x, constant]]) for x in (1, 1.5, 2, 3)]

    assert shares(1e17) == pytest.approx(shares(1))
