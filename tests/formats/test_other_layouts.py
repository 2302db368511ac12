"""The same results, as other scripts and other options of their writers lay them out."""

import json

import numpy as np
import pytest

from frontrace.errors import InputError
from frontrace.formats.options import ImportOptions
from frontrace.formats.reading import read_results

F = [[1.5, 8.5], [2.5, 6.5], [4.5, 3.5]]
X = [[0.1, 0.9], [0.4, 0.6], [0.7, 0.3]]


def text(rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def fronts(results):
    return [run.front.tolist() for run in results.runs]


def test_whole_numbers_in_a_reference_front_count_no_runs(folder_of):
    plane = [[a / 2, b, 1.5 * (4 - a - b)] for a in range(5) for b in range(5 - a)]
    assert fronts(folder_of({"WFG.3D.pf": text(plane)})) == [plane]


def test_names_above_a_rule(folder_of):
    results = folder_of({"a.txt": "# weight evaluations\n# -----\n" + text(F)})
    assert [each.name for each in results.objectives] == ["weight", "evaluations"]


@pytest.mark.parametrize(
    "names",
    [
        ("pareto_front", "pareto_set"),
        ("objectives", "decisions"),
        ("a_objective_values", "a_decision_variables"),
    ],
)
def test_longer_names_for_objectives_and_variables(folder_of, names):
    (run,) = folder_of({f"{names[0]}.txt": text(F), f"{names[1]}.txt": text(X)}).runs
    assert run.front.tolist() == F and run.outcome.solution(0) == X[0]


@pytest.mark.parametrize("verdicts", ["True\nFalse\nTrue\n", "1\n0\n1\n"])
def test_a_file_that_says_which_points_are_feasible(folder_of, verdicts):
    assert fronts(folder_of({"F.txt": text(F), "feasible.txt": verdicts})) == [[F[0], F[2]]]


def test_variables_without_their_objectives_are_no_run(folder_of, tmp_path):
    results = folder_of({"F_1.txt": text(F), "X_1.txt": text(X), "X_2.txt": text(X)})
    assert fronts(results) == [F] and any("X_2.txt" in note for note in results.notes)
    with pytest.raises(InputError, match=r"variables of F_1\.txt.*--columns"):
        read_results([tmp_path / "X_1.txt"])
    assert fronts(read_results([tmp_path / "X_1.txt"], ImportOptions(columns=(1, 2)))) == [X]


def test_other_arrays_beside_a_pair_are_no_runs(tmp_path):
    np.savez(tmp_path / "a.npz", res_F=F, res_X=X, res_feasible=[True, False, True], ref_dirs=X)
    assert fronts(read_results([tmp_path])) == [[F[0], F[2]]]


@pytest.mark.parametrize("arrays", [{"F": F[0], "X": X[0]}, {"F": [1.5, 2.5, 3.5], "X": X}])
def test_variables_do_not_stand_in_for_a_vector_of_objectives(tmp_path, arrays):
    np.savez(tmp_path / "a.npz", **arrays)
    with pytest.raises(InputError, match=r"shape \(points, objectives\)"):
        read_results([tmp_path])


def test_a_pivot_table_does_not_turn_objectives_into_algorithms(folder_of):
    files = {"a.csv": "cost,cost,delay,delay\nTabu,SA,Tabu,SA\n1.5,1.6,8.5,8.7\n2.5,2.7,6.5,6.6\n"}
    with pytest.raises(InputError, match=r"cost, delay seem to be the objectives.*such as 1,3"):
        folder_of(files)
    assert fronts(folder_of(files, columns=(1, 3))) == [F[:2]]


@pytest.mark.parametrize("selector", ["mine", "ibea_eps"])
def test_pisa_problems_are_instances_whatever_the_selector(folder_of, selector):
    results = folder_of({f"{name}_{selector}.200": text(F) for name in ("knapsack", "lotz")})
    places = [(run.configuration, run.instance) for run in results.runs]
    assert places == [(selector, "knapsack"), (selector, "lotz")]


@pytest.mark.parametrize(
    "table",
    [
        ",values,values,params\n,0,1,x\nnumber,,,\n0,1.5,8.5,0.1\n1,2.5,6.5,0.2\n",
        "values,values,params,note\n0,1,x,a\n1.5,8.5,0.1,b\n2.5,6.5,0.2,c\n",
        'values_0,values_1,user_attrs_constraint\n1.5,8.5,"(0,)"\n1,1,"(2,)"\n2.5,6.5,"(-1,)"\n',
    ],
)
def test_optuna_tables(folder_of, table):
    assert fronts(folder_of({"study.csv": table})) == [F[:2]]


def test_an_iohprofiler_experiment_that_was_cut_off(folder_of):
    scenario = {"dimension": 2, "path": "data/a.dat", "runs": [{"instance": 1}, {"instance": 2}]}
    index = {"algorithm": {"name": "a"}, "maximization": True, "scenarios": [scenario]}
    log = "".join(f"evaluations raw_y\n1 0\n9 {best}\n" for best in (7, 8, 1))
    results = folder_of({"IOHprofiler_f1.json": json.dumps(index), "data/a.dat": log})
    assert fronts(results) == [[[7]], [[8]]] and "last run" in results.notes[0]


def test_smac_lists_of_instances_are_no_runs(folder_of):
    trial = [[1, None, 0], [2.5, 1, {"__enum__": "StatusType.SUCCESS"}, None]]
    history = json.dumps({"data": [trial], "configs": {"1": {"x": 0.1}}})
    assert fronts(folder_of({"runhistory.json": history, "train_insts.txt": "1\n2\n"})) == [[[2.5]]]


def test_file_names_that_differ_in_case_are_pointed_out(folder_of):
    results = folder_of({"Tabu_seed1.txt": text(F), "tabu_seed2.txt": text(X)})
    assert "letter case" in results.notes[0]


def test_tables_with_a_maximised_objective_are_no_pivot_table(folder_of):
    table = "Tabu,,SA,\ncost,profit,cost,profit\n1.5,2.5,3.6,8.7\n4.5,7.5,1.6,3.9\n"
    assert [run.configuration for run in folder_of({"a.csv": table}).runs] == ["Tabu", "SA"]


def test_joined_moea_framework_files(folder_of):
    entry = "# Problem = {}\n# Variables = {}\n# Objectives = {}\n0.1 0.2 1.5 8.5\n#\n".format
    results = folder_of({"a.set": entry("A", 2, 2) + entry("B", 2, 2)})
    assert [run.instance for run in results.runs] == ["A", "B"]
    with pytest.raises(InputError, match="Variables = 1' changes the columns"):
        folder_of({"a.set": entry("A", 2, 2) + entry("B", 1, 3)})
