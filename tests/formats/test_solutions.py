"""Decision variables become solutions, and constraints violations."""

import numpy as np
import pytest

from frontrace import outcome_checks
from frontrace.editing.importing import import_files
from frontrace.errors import InputError
from frontrace.formats.options import ImportOptions
from frontrace.formats.reading import read_results
from frontrace.storage.access import read_archive

F, X = np.array([[1.5, 9], [0.5, 0.5], [4.5, 3]]), np.array([[0.1, 0.2], [0.3, 0.4], [0.5, 0.6]])
G = np.array([[-1, 0], [0.5, 0.25], [-2, -1]])
TWO = "1 9\n4 3\n"


def solutions(run):
    return [run.outcome.solution(row) for row in run.outcome.scored_rows()]


def assert_feasible_part(run):
    assert run.front.tolist() == F[[0, 2]].tolist() and solutions(run) == X[[0, 2]].tolist()
    assert run.outcome.violations.tolist() == [0, 0.75, 0]


@pytest.mark.parametrize(
    "pattern", ["{}.txt", "a_{}_seed1.csv", "res{}.txt", "{}/run1.txt", "{}1.npy", "run1/{}.npy"]
)
def test_files_beside_the_objectives(tmp_path, pattern):
    for name, array in {"F": F, "X": X, "G": G, "CV": np.array([0, 0.75, 0])}.items():
        path = tmp_path / pattern.format(name)
        path.parent.mkdir(exist_ok=True)
        (np.save if path.suffix == ".npy" else np.savetxt)(path, array)
    (run,) = read_results([tmp_path]).runs
    assert_feasible_part(run)


@pytest.mark.parametrize(
    "arrays",
    [
        {"F": F, "X": X, "G": G, "H": np.empty((3, 0))},
        {"results": F, "X": X, "G": G},
        {f"{name}_{k}": a for k in (1, 2) for name, a in {"F": F, "X": X, "G": G}.items()},
        {"F": np.array([F, F]), "X": np.array([X, X]), "CV": np.array([[0, 0.75, 0]] * 2)},
    ],
)
def test_arrays_beside_the_objectives(tmp_path, arrays):
    np.savez(tmp_path / "a.npz", **arrays)
    for run in read_results([tmp_path]).runs:
        assert_feasible_part(run)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2 0 1 \n0 1 2 \n", [[2, 0, 1], [0, 1, 2]]),
        ("0.5,1.0E-1,\n0.25,2.0,\n", [[0.5, 0.1], [0.25, 2]]),
        (",0,1\n0,0.5,0.1\n1,0.25,2\n", [[0.5, 0.1], [0.25, 2]]),
        ("0011\n1010\n", ["0011", "1010"]),
        ("True False \nFalse False \n", [[True, False], [False, False]]),
        ("1 2 3\n4 5\n", ["1 2 3", "4 5"]),
        ("[1, 2] a\n[3] b\n", ["[1, 2] a", "[3] b"]),
        ("1 2\n", [None, None]),
    ],
)
def test_what_a_file_of_variables_may_hold(folder_of, text, expected):
    results = folder_of({"FUN.A.P": TWO, "VAR.A.P": text})
    assert [solutions(run) for run in results.runs] == [expected]
    assert ("lacks a solution" in " ".join(results.notes)) == (None in expected)


def test_constraints_that_do_not_fit_stop_the_import(folder_of):
    with pytest.raises(InputError, match=r"CV\.txt lacks a row"):
        folder_of({"F.txt": TWO, "CV.txt": "0\n"})


def test_letters_may_merely_name_algorithms(folder_of):
    assert len(folder_of({f"{letter}.txt": TWO for letter in "DEFGH"}).runs) == 5


@pytest.mark.parametrize(
    "constraints",
    [("g1,g2", "-1,0", "0.5,0.25", "-2,-1"), ("CV,rank", "0,1", "0.75,2", "0,1")],
)
def test_columns_of_variables_and_constraints(folder_of, constraints):
    rows = ["x1,x2,f1,f2", "0.1,0.2,1.5,9", "0.3,0.4,0.5,0.5", "0.5,0.6,4.5,3"]
    text = "".join(f"{row},{more}\n" for row, more in zip(rows, constraints, strict=True))
    (run,) = folder_of({"a.csv": text}).runs
    assert_feasible_part(run)
    assert run.outcome.variables == ("x1", "x2")


def test_a_column_may_say_whether_a_row_is_feasible(folder_of):
    results = folder_of({"a.csv": "run,a,b,feasible\n1,1,9,TRUE\n1,0,0,FALSE\n2,0,0,FALSE\n"})
    assert [run.front.tolist() for run in results.runs] == [[[1, 9]], []]


def test_a_violation_may_be_an_objective(folder_of):
    assert folder_of({"a.csv": "cost,violations\n1,9\n4,0\n"}).runs[0].front.shape == (2, 2)
    with pytest.raises(InputError, match=r"no row feasible.*--columns"):
        folder_of({"a.csv": "cost,delay,cv\n1.5,2.5,0.3\n4.5,1.5,0.2\n"})
    assert folder_of({}, columns=(1, 2, 3)).runs[0].front.shape == (2, 3)


def test_an_unknown_column_beside_numbered_objectives_is_a_question(folder_of):
    with pytest.raises(InputError, match=r"'width'.*variable.*--columns, such as 2,3"):
        folder_of({"a.csv": "width,f1,f2\n0.3,1,9\n0.7,4,3\n"})


def test_solutions_follow_a_log_into_the_archives_directions(tmp_path):
    (tmp_path / "a.csv").write_text("b,a\n1,1\n")
    (tmp_path / "b.csv").write_text("evals,a,b,x1,cv\n1,1,1,7,0\n2,5,5,8,0\n3,9,9,9,1\n")
    import_files(tmp_path / "a.h5", [tmp_path / "a.csv"], ImportOptions(maximise=(0, 1)))
    import_files(tmp_path / "a.h5", [tmp_path / "b.csv"], ImportOptions())
    outcome = read_archive(tmp_path / "a.h5").runs[1].outcome
    assert (outcome.front.tolist(), outcome.solution(0)) == ([[5, 5]], [8])


def test_a_log_with_nothing_feasible_is_a_run_without_points(folder_of):
    (run,) = folder_of({"a.csv": "evals,a,b,cv\n1,1,1,3\n2,5,5,2\n"}, columns=("a", "b")).runs
    assert (len(run.front), len(run.trace), run.outcome.least_violation) == (0, 0, 2)


def test_variables_that_come_later_join_their_runs(tmp_path):
    (tmp_path / "FUN").write_text(TWO)
    for text, expected in ("", None), ("1 2\n3 4\n", [3, 4]), ("1 2\n5 6\n", [5, 6]), ("", [5, 6]):
        (tmp_path / "VAR").write_text(text)
        files = [tmp_path / "FUN", tmp_path / "VAR"] if text else [tmp_path / "FUN"]
        import_files(tmp_path / "a.h5", files, ImportOptions())
        (run,) = read_archive(tmp_path / "a.h5").runs
        assert run.outcome.solution(1) == expected


def test_solutions_past_the_limit_leave_the_front(folder_of, monkeypatch):
    monkeypatch.setattr(outcome_checks, "SOLUTIONS_LIMIT", 8)
    results = folder_of({"FUN": TWO, "VAR": TWO})
    assert solutions(results.runs[0]) == [None, None]
    assert "Left out the solutions of 1 run" in results.notes[0]
