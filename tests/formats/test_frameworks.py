"""The files and folders that optimisation frameworks write."""

import json
from collections import Counter

import numpy as np
import pytest

from frontrace.errors import InputError
from frontrace.formats.options import ImportOptions
from frontrace.formats.reading import preview_table, read_results

HEADER = "evaluations raw_y F2 x0\n"
LOG = f"{HEADER}1 9 4 0\n2 3 5 0\n3 9 9 0\n4 2 5 0\n{HEADER}1 7 5 0\n"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    return folder


def counts(results):
    return Counter((run.configuration, run.instance) for run in results.runs)


def index(path="data/f.dat", instances=(1, 1), info="", maximization=False):
    scenario = {"dimension": 2, "path": path, "runs": [{"instance": k} for k in instances]}
    algorithm = {"name": "A", "info": info}
    return json.dumps(
        {"maximization": maximization, "algorithm": algorithm, "scenarios": [scenario]}
    )


@pytest.mark.parametrize(
    ("name", "configurations", "runs", "points", "objectives"),
    [
        ("fronts/wrots_l10w100_dat", 1, 100, 3262, 2),
        ("fronts/wrots_l100w10_dat", 1, 100, 888, 2),
        ("fronts/example1_dat", 1, 10, 65, 2),
        ("fronts/CPFs.txt.xz", 1, 100, 2967, 2),
        ("fronts/spherical-250-10-3d.txt", 1, 10, 2500, 3),
        ("fronts/tpls50x20_1_MWT.csv", 7, 105, 1511, 2),
        ("formats/jmetal/FUN.NSGAII.ZDT1", 1, 1, 99, 2),
        ("formats/jmetal/FUN0_3objectives.csv", 1, 1, 100, 3),
        ("formats/jmetal/data", 1, 3, 300, 2),
        ("formats/iohprofiler", 1, 5, 161, 2),
        ("formats/coco", 1, 1, 1, 2),
        ("formats/pymoo/kursawe.pf", 1, 1, 100, 2),
    ],
)
def test_real_files(data, name, configurations, runs, points, objectives):
    results = read_results([data / name])
    assert (len(counts(results)), len(results.runs)) == (configurations, runs)
    assert np.vstack([run.front for run in results.runs]).shape == (points, objectives)


def test_a_jmetal_study_counts_only_its_runs(tmp_path):
    names = ["FUN0.csv", "FUN10.csv", "FUN2.csv", "VAR0.csv", "BEST_HV_FUN.csv", "HV", "IGD+"]
    files = {f"data/{a}/P/{name}": f"{len(name)},2\n\n3,1\n" for a in "AB" for name in names}
    results = read_results([write(tmp_path, files | {"README.md": "1 2"})])
    assert counts(results) == {("A", "P"): 3, ("B", "P"): 3}
    assert [run.front[0, 0] for run in results.runs[:3]] == [8, 8, 9]
    assert counts(read_results(list((tmp_path / "data/A/P").iterdir()))) == {("A", "P"): 3}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["a.txt", "b.txt"], {"a": 1, "b": 1}),
        (["alg1.txt", "alg2.txt"], {"alg1": 1, "alg2": 1}),
        (["a_seed1.txt", "a_seed2.txt", "b_seed1.txt"], {"a": 2, "b": 1}),
        (["A/run1.txt", "A/run2.txt", "B/run1.txt"], {"A": 2, "B": 1}),
        (["A/0.txt", "A/1.txt", "B/0.txt", "B/1.txt"], {"A": 2, "B": 2}),
        (["A/seed_1/f.txt", "A/seed_2/f.txt", "B/seed_1/f.txt"], {"A": 2, "B": 1}),
        (
            ["A/p.txt", "A/q.txt", "B/p.txt", "B/q.txt"],
            dict.fromkeys(["A/p", "A/q", "B/p", "B/q"], 1),
        ),
        (["fun1.txt", "fun2.txt"], {"fun1": 1, "fun2": 1}),
        (["a.txt", "a.csv"], {"a.txt": 1, "a.csv": 1}),
    ],
)
def test_files_in_a_folder_are_named_by_what_tells_them_apart(tmp_path, names, expected):
    results = read_results([write(tmp_path, dict.fromkeys(names, "1 2\n"))])
    assert Counter(run.configuration for run in results.runs) == expected


def test_a_folder_skips_what_holds_no_results_but_not_what_is_malformed(tmp_path):
    write(tmp_path, {"a.txt": "1 2\n", "notes.txt": "Hello\n", "r.pkl": "", "core": "\0\0\0"})
    results = read_results([tmp_path, tmp_path / "a.txt"])
    assert len(results.runs) == 1 and len(results.notes) == 3
    with pytest.raises(InputError, match=r"b\.txt, line 2"):
        read_results([write(tmp_path, {"b.txt": "1 2\n3\n4 1\n"})])


def test_objectives_are_matched_by_name_across_files(tmp_path):
    write(tmp_path, {"a.csv": "cost,delay\n1,2\n", "b.csv": "Delay,Cost\n4,3\n"})
    assert [run.front.tolist() for run in read_results([tmp_path]).runs] == [[[1, 2]], [[3, 4]]]
    with pytest.raises(InputError, match="--names"):
        read_results([write(tmp_path, {"c.csv": "cost,risk\n1,2\n"})])
    with pytest.raises(InputError, match="has 3 objectives"):
        read_results([write(tmp_path, {"c.csv": "1.5,2.5,3.5\n"})])


def test_pisa_files_with_their_directions(tmp_path):
    files = {"dtlz_spea2.200": "1 9\n4 3\nnext\n2 7\n", "hyp_param.txt": "dim 2\nobj - +\n"}
    results = read_results([write(tmp_path, files | {"pisa_ini": "3\n0 1 9\nEND\n"})])
    assert counts(results) == {("spea2", "dtlz"): 2}
    assert [objective.maximise for objective in results.objectives] == [False, True]


def test_an_iohprofiler_log_gives_a_front_and_its_improvements(tmp_path):
    results = read_results([write(tmp_path, {"IOHprofiler_f1.json": index(), "data/f.dat": LOG})])
    assert counts(results) == {("A", "f1 d2 i1"): 2}
    assert results.runs[0].front.tolist() == [[9, 4], [2, 5]]
    assert results.runs[0].trace.tolist() == [[1, 9, 4], [2, 3, 5], [4, 2, 5]]
    assert preview_table(tmp_path / "data/f.dat") is None


def test_directions_apply_before_a_log_is_filtered(tmp_path):
    write(tmp_path, {"IOHprofiler_f1.json": index(maximization=True), "data/f.dat": LOG})
    assert read_results([tmp_path / "data/f.dat"]).runs[0].front.tolist() == [[9, 9]]
    results = read_results([tmp_path], ImportOptions(maximise=(0,)))
    assert results.runs[0].front.tolist() == [[9, 4]]


def test_iohprofiler_instances_and_variants_stay_apart(tmp_path):
    for info in ("10", "20"):
        write(tmp_path / info, {"a.json": index(instances=(1, 2), info=info), "data/f.dat": LOG})
    assert set(counts(read_results([tmp_path]))) == {
        (f"A ({info})", f"f1 d2 i{k}") for info in (10, 20) for k in (1, 2)
    }


def test_the_older_iohprofiler_index(tmp_path):
    info = "funcId = 3, DIM = 16, maximization = 'T', algId = 'RLS'\n%\nd\\f.dat, 1:9|5, 1:9|6\n"
    log = '"function evaluation" "current f(x)" "best-so-far f(x)"\n1 4 4\n2 3 4\n5 6 6\n' * 2
    results = read_results([write(tmp_path, {"a.info": info, "d/f.dat": log})])
    assert counts(results) == {("RLS", "f3 d16 i1"): 2}
    assert results.runs[0].trace.tolist() == [[1, 4], [5, 6]]


def test_an_index_cannot_point_outside_its_folder(tmp_path):
    write(tmp_path, {"x/a.json": index("../f.dat"), "f.dat": LOG})
    with pytest.raises(InputError, match="outside its own folder"):
        read_results([tmp_path / "x"])


def test_coco_blocks_are_instances(tmp_path):
    text = (
        "% instance = 1, name = toy\n% columns\n6\t4e+001\t80\t0.1\t 2\t\n0\t1\t99\n"
        "1\t90\t90\t0.5\t-1\t\n% evaluations = 10\n% instance = 2, name = toy\n1\t5\t5\t0\t0\t"
    )
    write(tmp_path, {f"{name}/archive/f{k}.adat": text for name in "AB" for k in (1, 2)})
    results = read_results([tmp_path])
    assert set(counts(results)) == {(name, f"toy i{k}") for name in "AB" for k in (1, 2)}
    assert results.runs[0].trace.tolist() == [[0, 1, 99], [1, 90, 90], [6, 40, 80]]


def test_an_optuna_study_is_one_run_of_its_completed_trials(tmp_path):
    text = (
        ",number,values_cost,values_risk,duration,params_x,state\n0,0,,,0 days,0.9,FAIL\n"
        "1,1,0.4,7.0,0 days,0.2,COMPLETE\n2,2,0.1,0.1,0 days,0.2,PRUNED\n"
        "3,3,0.3,7,0 days,1,COMPLETE\n"
    )
    results = read_results([write(tmp_path, {"study.csv": text})])
    assert [objective.name for objective in results.objectives] == ["cost", "risk"]
    assert [run.trace.tolist() for run in results.runs] == [[[1, 0.4, 7], [3, 0.3, 7]]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.mat", "", "writematrix"),
        ("a.pkl", "", "numpy.save"),
        ("a.mdat", "% instance = 1\n", "recommendations or restarts"),
        ("ini", "3\n0 1 9\nEND\n", "PISA exchange file"),
        ("a.json", "[1, 2]", "not an IOHprofiler index"),
        ("a.xlsx", "1 2", "cannot be read as a workbook"),
        ("a.npz", "PK\3\4", "cannot be read as a numpy file"),
        ("a.h5", "1 2", "not an HDF5 file"),
    ],
)
def test_refusals_give_the_reason(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read_results([write(tmp_path, {name: content}) / name])


def test_nothing_to_read(tmp_path):
    for paths in [], [tmp_path], [tmp_path / "missing"]:
        with pytest.raises(InputError, match=r"Name a file|Check the path"):
            read_results(paths)
