"""Files whose meaning rests on a convention: a constraint's sign, a folder's name, a shape."""

from itertools import product

import numpy as np
import openpyxl
import pytest

from frontrace import Archive
from frontrace.errors import InputError
from frontrace.formats.options import ImportOptions
from frontrace.formats.reading import read_results
from frontrace.scenarios.boxes import read_front

F, X, G = "1.5 9\n0.5 0.5\n4.5 3\n", "0.1 0.2\n0.3 0.4\n0.5 0.6\n", "-1\n2\n0\n"
ENDS = [[1.5, 9], [4.5, 3]]


def lines(rows, separator=" "):
    return "".join(separator.join(f"{value:g}" for value in row) + "\n" for row in rows)


def table(header, *cells):
    rows = zip(F.replace(" ", ",").split(), cells, strict=True)
    return {"a.csv": header + "\n" + "".join(f"{point},{cell}\n" for point, cell in rows)}


@pytest.mark.parametrize(
    ("header", "cells", "violated"),
    [
        ("f1,f2,c_1,c_2", ["-1,-2", "0.5,-1", "0,-3"], None),
        ("cost,mass,c1", [-1, 0.5, 0], None),
        ("cost,mass,constraint_load", [-1, 0.5, 0], None),
        ("f1,f2,h1", [1e-5, -0.5, 0], None),
        ("f1,f2,G", ["[-1. -2.]", "[ 5.e-01 -1.]", "[0. 0.]"], None),
        ("cost,mass,infeasible", [False, True, False], None),
        ("f1,f2,constr_violation", [0, -0.5, 0], None),
        ("Obj1, Obj2, Constr1", [0, -0.5, 0], None),
        ("Obj1, Obj2, Constr1", [-3, 0.5, -1], "positive"),
        ("f1,f2,g1", [3, -0.5, 1], "negative"),
    ],
)
def test_the_middle_point_is_infeasible(folder_of, header, cells, violated):
    (run,) = folder_of(table(header, *cells), violated=violated).runs
    assert run.front.tolist() == ENDS


@pytest.mark.parametrize("header", ["Obj1,Obj2,Constr1", "f1,f2,c1"])
def test_constraints_that_nothing_meets_are_a_question(folder_of, header):
    with pytest.raises(InputError, match="--violated"):
        folder_of(table(header, 2.5, 1.5, 3.5))
    assert folder_of({}, violated="never").runs[0].front.shape == (3, 2)


def test_c1_and_c2_alone_are_objectives(folder_of):
    assert folder_of({"a.csv": "c1,c2\n1.5,9\n4.5,3\n"}).runs[0].front.tolist() == ENDS


def test_a_rule_under_the_headings_is_not_the_header(folder_of):
    text = "Var1 Obj1 Obj2 \n---- ---- ---- \n0.25 1.5 9 \n0.75 4.5 3 \n"
    assert folder_of({"a.txt": text}).runs[0].front.tolist() == ENDS


def test_a_row_of_units_may_repeat_one(folder_of):
    results = folder_of({"a.csv": "cost,delay,wait\n$,s,s\n1.5,9,2.5\n4.5,3,1.5\n"})
    assert [each.name for each in results.objectives] == ["cost", "delay", "wait"]


@pytest.mark.parametrize(
    ("header", "cells", "message"),
    [
        ("f1,f2,x1", ["about 0.1", 0.2, 0.3], "line 2.*not a number"),
        ("cost,mass,price", ["$1", "$2", "$3"], "line 2.*not a number"),
        ("loss,size,params_rate", [0.1, 0.2, 0.3], "objective or a variable"),
        ("cost1,mass1,cost2,mass2", ["1.1,2.2", "1.2,2.1", "1.3,1.9"], "side by side"),
        ("delay,cost,delay", [0.1, 0.2, 0.3], "side by side"),
    ],
)
def test_doubtful_columns_stop_the_import(folder_of, header, cells, message):
    with pytest.raises(InputError, match=message):
        folder_of(table(header, *cells))


def test_numbered_columns_are_matched_by_number(folder_of):
    results = folder_of({"a.csv": "x10,x2,f2,f1\n７,8,9,1.5\n", "b.txt": "4.5 3\n"})
    assert [run.front.tolist() for run in results.runs] == [[[9, 1.5]], [[3, 4.5]]]
    assert results.runs[0].outcome.solution(0) == [8, 7]


def test_a_study_whose_objectives_were_renamed(folder_of):
    text = "params_a,loss,size,number,state\n.1,1.5,9,0,1\n.2,0,0,1,2\n.3,4.5,3,2,1\n"
    assert folder_of({"a.csv": text}).runs[0].front.tolist() == ENDS


@pytest.mark.parametrize("pattern", ["{}.txt", "{}/seed1.txt"])
def test_naming_the_objectives_brings_what_fits_beside_them(folder_of, tmp_path, pattern):
    folder_of({pattern.format(name): text for name, text in {"F": F, "X": X, "G": G}.items()})
    (tmp_path / pattern.format("CV")).parent.mkdir(exist_ok=True)
    (tmp_path / pattern.format("CV")).write_text("1\n")
    (run,) = read_results([tmp_path / pattern.format("F")]).runs
    assert run.front.tolist() == ENDS and run.outcome.solution(0) == [0.1, 0.2]


def test_an_empty_row_within_one_front_is_spacing_if_its_variables_have_none(folder_of):
    (run,) = folder_of({"F.csv": "1.5,9\n\n4.5,3\n", "X.csv": "0.1\n0.3\n"}).runs
    assert run.front.tolist() == ENDS


def test_companions_as_pandas_writes_them(folder_of):
    files = {
        "F.csv": ",0,1\n0,1.5,9\n1,0.5,0.5\n2,4.5,3\n",
        "CV.csv": ",0\n0,0.0\n1,2.0\n2,0.0\n",
        "H.csv": '""\n0\n1\n2\n',
    }
    assert folder_of(files).runs[0].front.tolist() == ENDS


def test_companions_on_other_sheets(tmp_path):
    book = openpyxl.Workbook()
    for name, text in {"X": X, "F": F, "G": G}.items():
        sheet = book.create_sheet(name)
        for line in text.splitlines():
            sheet.append([float(cell) for cell in line.split()])
    book.save(tmp_path / "a.xlsx")
    (run,) = read_results([tmp_path]).runs
    assert run.front.tolist() == ENDS and run.outcome.solution(0) == [0.1, 0.2]


def test_y_goes_with_an_x_of_as_many_rows(folder_of):
    assert folder_of({"a_X.txt": X, "a_Y.txt": F}).runs[0].outcome.solution(0) == [0.1, 0.2]
    assert len(folder_of({"a_Y.txt": F + "5 1\n"}).runs) == 2


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("study/Tabu/FUN0 study/SA/FUN0", {("Tabu", ""), ("SA", "")}),
        ("Beam/NSGAII/FUN0 Beam/Mine/FUN0", {("NSGAII", ""), ("Mine", "")}),
        ("ZDT1/Tabu/FUN0 ZDT2/Tabu/FUN0", {("Tabu", "ZDT1"), ("Tabu", "ZDT2")}),
        ("Mine/ZDT1/FUN0 Mine/ZDT2/FUN0", {("Mine", "ZDT1"), ("Mine", "ZDT2")}),
        ("A/P/run1/FUN.tsv B/P/run1/FUN.tsv", {("A", "P"), ("B", "P")}),
        ("FUN.Mine.Beam FUN.Mine.Truss", {("Mine", "Beam"), ("Mine", "Truss")}),
    ],
)
def test_jmetal_algorithms_and_problems(folder_of, names, expected):
    results = folder_of(dict.fromkeys(names.split(), F))
    assert {(run.configuration, run.instance) for run in results.runs} == expected


def test_folders_that_may_be_algorithms_or_problems(folder_of):
    with pytest.raises(InputError, match="--configuration Mine"):
        folder_of({"Mine/Beam/FUN0": F, "Mine/Truss/FUN0": F})
    assert [run.instance for run in folder_of({}, configuration="Mine").runs] == ["Beam", "Truss"]


def test_a_small_array_that_may_lie_on_its_side(tmp_path):
    upright = np.array([[1.5, 9], [2.5, 6], [4.5, 3]])
    np.save(tmp_path / "a.npy", upright.T)
    with pytest.raises(InputError, match=r"--transpose.*--no-transpose"):
        read_results([tmp_path])
    for transpose, front in (True, upright), (False, upright.T):
        (run,) = read_results([tmp_path], ImportOptions(transpose=transpose)).runs
        assert np.array_equal(run.front, front)
    np.save(tmp_path / "b.npy", np.full((4, 3), 0.5))
    assert len(read_results([tmp_path]).objectives) == 3


def test_lines_of_text_that_are_objectives(folder_of):
    first = np.arange(8) + 0.5
    with pytest.raises(InputError, match="--transpose"):
        folder_of({"a.txt": lines([first, 9 - first])})
    assert folder_of({}, transpose=True).runs[0].front.shape == (8, 2)


@pytest.mark.parametrize(
    "points",
    [
        [p for p in product(range(3), repeat=3) if sum(p) == 2],
        [(a, 10 * b, 7 * c) for a, b, c in product(range(6), repeat=3) if a + b + c == 5],
        [(10, 9, 2), (14, 3, 1), (12, 7, 2), (11, 20, 1)],
        [(10, 1, 20), (14, 1, 12), (12, 2, 7)],
        [(f1, 1 - f1**0.5) for f1 in np.linspace(0, 1, 12)],
    ],
)
def test_regular_fronts_are_read_whole(folder_of, points):
    (run,) = folder_of({"a.csv": lines(points, ",")}).runs
    assert np.allclose(run.front, points)


@pytest.mark.parametrize(
    "points",
    [
        [(100 + 7 * i - run, 200 - 9 * i - run, run) for run in range(4) for i in range(5)],
        [(i, 100 - i, (0, 1, 1, 2, 0)[i % 5]) for i in range(20, 40)],
        [(i, 100 + 3 * i, 100 - 2 * i) for i in (3, 0, 5, 1, 4, 2)],
    ],
)
def test_numbers_of_runs_or_rows_are_a_question(folder_of, points):
    with pytest.raises(InputError, match="--run-column"):
        folder_of({"a.txt": lines(points)})


@pytest.mark.parametrize("header", ["Delay Cost", "# delay cost"])
def test_a_boxs_front_is_ordered_by_its_headings(tmp_path, header):
    (tmp_path / "a.txt").write_text(f"{header}\n9 1.5\n")
    assert read_front(tmp_path / "a.txt", ["cost", "delay"]) == ((1.5, 9),)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Tabu cost,Tabu time,SA cost,SA time", "1.5,9,2.5,7"),
        ("Tabu cost,Tabu time,SA cost,SA time", "$,s,$,s\n1.5,9,2.5,7"),
        ("cost_Tabu,cost_SA,time_Tabu,time_SA", "1.5,2.5,9,7"),
    ],
)
def test_headings_that_name_algorithms_split_a_table(folder_of, header, row):
    results = folder_of({"a.csv": f"{header}\n{row}\n"})
    assert [objective.name for objective in results.objectives] == ["cost", "time"]
    found = {run.configuration: run.front.tolist() for run in results.runs}
    assert found == {"Tabu": [[1.5, 9]], "SA": [[2.5, 7]]}
    assert len(folder_of({}, columns=tuple(header.split(","))).objectives) == 4


@pytest.mark.parametrize("header", ["DE cost,DE time,FR cost,FR time", "GA min,GA sd,SA min,SA sd"])
def test_headings_that_may_name_something_else_are_a_question(folder_of, header):
    with pytest.raises(InputError, match="side by side"):
        folder_of({"a.csv": f"{header}\n1.5,9,2.5,7\n"})


def test_a_rising_log_is_not_cut_down_to_its_worst_point(tmp_path):
    log, archive = tmp_path / "a.csv", tmp_path / "a.h5"
    log.write_text(
        "number,value,params_x,state\n"
        + "".join(f"{k},{k + k % 3}.5,1,COMPLETE\n" for k in range(1, 21))
    )
    with pytest.raises(InputError, match=r"value mostly rises.*--maximise"):
        Archive(archive).import_results([log])
    for maximise, best in (([0], 22.5), ([], 2.5)):
        (held := Archive()).import_results([log], maximise=maximise)
        assert held.solutions()[0].objectives == (best,)
