"""The ways in which each tool's files vary."""

import csv
import io
from collections import Counter

import openpyxl
import pytest

from frontrace.editing.importing import import_files
from frontrace.errors import InputError
from frontrace.formats.options import ImportOptions
from frontrace.formats.reading import preview_table, read_results
from frontrace.storage.memory import Memory

TWO = "1 9\n4 3\n"
FRONT = [[1, 9], [4, 3]]
OLD_HEADER = '"function evaluation" "current f(x)" "best-so-far f(x)"\n'
DEB = (
    "# of objectives = 2, # of constraints = 1, # of real_var = 1, # of bits of bin_var = 2, "
    "constr_violation, rank, crowding_distance\n"
)
POPULATION = "1\t9\t0.5\t0.1\t0\t1\t0\t1\t1e14\n0\t0\t-2\t0.2\t1\t1\t-2\t2\t0\n"


def fronts(results):
    return [run.front.tolist() for run in results.runs]


def places(results):
    return Counter((run.configuration, run.instance) for run in results.runs)


def names(results):
    return [objective.name for objective in results.objectives]


def save_book(path, sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("settings", "log", "maximise"),
    [
        ("", OLD_HEADER + "1 3 3\n9 8 8\n", True),
        ("", OLD_HEADER + "1 8 8\n9 3 3\n", False),
        ("suite = 'PBO', ", OLD_HEADER + "1 3 3\n", True),
        ("suite = 'BBOB', ", OLD_HEADER + "1 3 3\n", False),
        ("maximization = 1, ", OLD_HEADER + "1 3 3\n", True),
        (None, OLD_HEADER + "1 3 3\n2 1 3\n9 8 8\n", True),
        (None, "evaluations raw_y\n1 3\n9 8\n20 1\n", True),
        (None, "evaluations raw_y\n1 8\n9 3\n20 9\n", False),
    ],
)
def test_the_direction_of_an_iohprofiler_log(folder_of, settings, log, maximise):
    index = {} if settings is None else {"a.info": f"{settings}funcId = 1\n%\nd/f.dat, 1:9|8\n"}
    assert folder_of(index | {"d/f.dat": log}).objectives[0].maximise is maximise


def test_index_entries_share_out_one_data_file(folder_of):
    entry = "funcId = 1, DIM = 2, algId = '{}'\n%\nd/f.dat, {}\n".format
    log = {"d/f.dat": (OLD_HEADER + "1 3 3\n") * 3}
    results = folder_of(log | {"a.info": entry("A", "1:1|3, 2:1|3"), "b.info": entry("B", "1:1|3")})
    assert places(results) == {("A", "f1 d2 i1"): 1, ("A", "f1 d2 i2"): 1, ("B", "f1 d2 i1"): 1}
    twice = dict.fromkeys(["a.info", "b.info"], entry("A", "1:1|3, 2:1|3, 3:1|3"))
    assert len(folder_of(twice).runs) == 3


def test_cocos_older_logs_without_an_index(folder_of):
    top = "% function evaluation | noise-free fitness - Fopt ({}) | best noise-free fitness\n"
    log = top.format(7) + "1 8 8 15 15\n5 9 2 16 9\n" + top.format(3) + "1 4 4 7 7\n"
    results = folder_of({"f.dat": log, "f.mdat": top, "f.rdat": top, "f.tdat": log})
    assert [run.trace.tolist() for run in results.runs] == [[[1, 8], [5, 2]], [[1, 4]]]
    assert len(places(results)) == 2


def test_cocos_extreme_points_have_no_solution(folder_of):
    files = {
        "a.adat": "% instance = 1\n0\t1\t9\n5\t4\t3\t0.5\t0.25\t\n",
        "a.mdat": "% instance = 1\n",
    }
    (run,) = folder_of(files).runs
    assert [run.outcome.solution(row) for row in (0, 1)] == [None, [0.5, 0.25]]


@pytest.mark.parametrize("in_workbook", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        ",number,values,values,params,state\n,,0,1,x,\n0,0,1,9,.1,COMPLETE\n1,1,4,3,.2,COMPLETE\n",
        ",number,values,,params,state\n,,cost,risk,x,\n,,,,,\n0,0,1,9,.1,COMPLETE\n1,1,4,3,.2,COMPLETE\n",
        ",values,values\n,0,1\n0,1,9\n1,4,3\n2,5,5\n",
        "values_0,values_1,params_x\n1,9,.1\n,,.5\n4,3,.2\n-inf,0,.3\n5,5,.4\n",
        "Number,State,time,cost,Param seed\n0,COMPLETE,1,9,1\n1,FAIL,,,2\n2,COMPLETE,4,3,2\n",
        "number,values_0,values_1,system_attrs_constraints:a,system_attrs_constraints:b\n"
        "0,1,9,0,\n1,0,0,-1,2\n2,4,3,,\n",
        'number,values_0,values_1,system_attrs_constraints\n0,1,9,"[np.float64(-1e-05), 0]"\n'
        '1,0,0,"(-1, nan)"\n2,4,3,\n',
    ],
)
def test_optunas_layouts(tmp_path, folder_of, in_workbook, text):
    if in_workbook:
        save_book(tmp_path / "a.xlsx", {"Trials": csv.reader(io.StringIO(text))})
    assert fronts(folder_of({} if in_workbook else {"a.csv": text})) == [FRONT]


def test_a_study_with_one_named_objective(folder_of):
    results = folder_of({"a.csv": "value_loss,state\n3,COMPLETE\n0,PRUNED\n2,COMPLETE\n"})
    assert names(results) == ["loss"] and results.runs[0].trace.tolist() == [[0, 3], [2, 2]]


def test_a_column_called_value_does_not_make_a_study(folder_of):
    assert names(folder_of({"a.csv": "value,weight\n1,9\n4,3\n"})) == ["value", "weight"]
    with pytest.raises(InputError, match="--columns"):
        folder_of({"a.csv": "number,value,weight\n0,1,9\n1,4,3\n"})


def test_moea_framework_entries_with_properties_and_without_points(folder_of):
    text = (
        "# Problem = TSP\n# Variables = 1\n# Objectives = 2\n//Time=1\n2,0,1 1 9\n0,1,2 4 3\n#\n"
        "//\n#\n//Time=2\n1,0,2 2 7\n#\n"
    )
    results = folder_of({"a.txt": text})
    assert fronts(results) == [FRONT, [], [[2, 7]]] and places(results) == {("a", "TSP"): 3}
    assert results.runs[0].outcome.solution(0) == "2,0,1"


def test_moea_framework_definitions(folder_of):
    text = (
        "# Version=5\n# Problem=P\n# NumberOfVariables=1\n# NumberOfObjectives=2\n"
        '# NumberOfConstraints=2\n# Variable.1.Definition=RealVariable("w",0.0,1.0)\n'
        '# Objective.1.Definition=Minimize("cost")\n# Objective.2.Definition=Maximize("gain")\n'
        "# Constraint.1.Definition=GreaterThanOrEqual(2.0,1.0E-10)\n"
        "# Constraint.2.Definition=Between(0.0,1.0,1.0E-10)\n"
        ".1 1 9 2 1\n.2 0 0 1.5 0\n.3 0 0 3 3\n.4 4 3 5 0\n#\n"
    )
    results = folder_of({"a.txt": text})
    assert [(o.name, o.maximise) for o in results.objectives] == [("cost", False), ("gain", True)]
    outcome = results.runs[0].outcome
    assert outcome.violations.tolist() == [0, 0.5, 2, 0] and outcome.variables == ("w",)


def test_moea_framework_snapshots_are_one_run(folder_of):
    text = "# Variables = 1\n# Objectives = 2\n//NFE=100\n.1 5 5\n#\n//NFE={}\n.2 4 3\n#\n"
    (run,) = folder_of({"a.txt": text.format(200)}).runs
    assert run.trace.tolist() == [[100, 5, 5], [200, 4, 3]]
    assert len(folder_of({}, run_breaks="blank").runs) == 2
    assert len(folder_of({"a.txt": text.format(104)}).runs) == 2


def test_a_set_without_its_header_is_a_question(folder_of):
    with pytest.raises(InputError, match=r"may be variables.*--columns"):
        folder_of({"a.set": "//NFE=1\n.1 .2 1 9\n.3 .4 4 3\n#\n"})
    assert fronts(folder_of({}, columns=(3, 4))) == [FRONT]


def test_a_folder_of_debs_nsga2_is_one_run(folder_of):
    files = {f"{name}_pop.out": DEB + POPULATION for name in ("initial", "final", "all")}
    (run,) = folder_of(files | {"params.out": "Population size = 4\nSeed = 0.5\n"}).runs
    assert run.file.name == "final_pop.out" and run.outcome.violations.tolist() == [0, 2]
    assert run.outcome.solution(0) == [0.1, 0, 1]


def test_debs_generations_are_a_log(folder_of):
    text = f"{DEB}# gen = 1\n{POPULATION}# gen = 2\n4\t3\t0\t0.1\t0\t1\t0\t1\t0\n"
    assert folder_of({"all_pop.out": text}).runs[0].trace.tolist() == [[1, 1, 9], [2, 4, 3]]


def test_a_whole_jmetal_study(folder_of):
    others = [
        "S/QualityIndicatorSummary.csv",
        "S/P.csv",
        "S/referenceFronts/P.A.csv",
        "S/R/table.txt",
        "S/data/A/P/R2",
        "fronts/Q.ps",
    ]
    results = folder_of({"S/data/A/P/FUN0.csv": TWO} | dict.fromkeys(others, "1 2 3 4.5\n"))
    assert places(results) == {("A", "P"): 1}


def test_pisas_problems_and_generations_stay_apart(tmp_path, folder_of):
    files = {
        f"{p}_{s}.200": f"{TWO}\n{TWO}" for p in ("dtlz2", "knap_sack") for s in ("ibea", "my")
    }
    assert set(places(folder_of(files))) == {
        (s, p) for p in ("dtlz2", "knap_sack") for s in ("ibea", "my")
    }
    archive = Memory()
    (tmp_path / "dtlz2_ibea.100").write_text(TWO)
    for name in "dtlz2_ibea.200", "dtlz2_ibea.100":
        contents, _ = import_files(archive, [tmp_path / name], ImportOptions())
    assert [each.name for each in contents.configurations] == ["ibea", "ibea (generation 100)"]


def test_numbered_runs_are_not_pisas_generations(folder_of):
    assert places(folder_of({f"zdt_nsga2.{k}": TWO for k in (1, 2, 3)})) == {("zdt_nsga2", ""): 3}


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("# Study of May\n# weight price", ["weight", "price"]),
        ("# total weight,price", ["total weight", "price"]),
        ("# columns: weight time", ["weight", "time"]),
        ("# weight [kg] price (EUR)", ["weight [kg]", "price (EUR)"]),
        ("# Pareto front", ["f1", "f2"]),
        ("# problem ZDT1", ["f1", "f2"]),
    ],
)
def test_names_in_a_comment(folder_of, comment, expected):
    results = folder_of({"a.txt": f"{comment}\n{TWO}"})
    assert (names(results), fronts(results)) == (expected, [FRONT])


def test_comments_show_swapped_columns_but_remarks_do_not_clash(folder_of):
    files = {"a.txt": f"# weight price\n{TWO}", "b.txt": "# price weight\n9,1\n3,4\n"}
    assert fronts(folder_of(files)) == [FRONT, FRONT]
    assert names(folder_of({"b.txt": f"# simulated annealing\n{TWO}"})) == ["f1", "f2"]
    with pytest.raises(InputError, match=r"line 5: .*order of the columns"):
        folder_of({"a.txt": f"# weight price\n{TWO}# price weight\n{TWO}"})


@pytest.mark.parametrize(
    "text",
    [
        "GA 1,,GA 2,\ncost,delay,cost,delay\n1,9,2,7\n4,3,,\n",
        "GA 1;GA 1;;GA 2;GA 2\ncost;delay;;cost;delay\n1,0;9;;2;7\n4;3;;;\n",
        "Study\n,GA 1,,GA 2,\nrun,cost,delay,cost,delay\n,EUR,s,EUR,s\n1,1,9,2,7\n1,4,3,,\n",
        "algorithm,cost,delay,algorithm.1,cost.1,delay.1\nGA 1,1,9,GA 2,2,7\nGA 1,4,3,,,\n",
        "GA 1,,GA 2,\ncost,delay,delay,cost\n1,9,7,2\n4,3,,\n",
    ],
)
def test_tables_side_by_side(tmp_path, folder_of, text):
    results = folder_of({"a.csv": text})
    assert (names(results), fronts(results)) == (["cost", "delay"], [FRONT, [[2, 7]]])
    assert list(places(results)) == [("GA 1", ""), ("GA 2", "")]
    assert preview_table(tmp_path).question == ""


@pytest.mark.parametrize(
    "header", ["cost,delay,cost,delay", "A,,B,", "A cost,A delay,B cost,B delay", "c_1,d_1,c_2,d_2"]
)
def test_untitled_tables_side_by_side_are_a_question(folder_of, header):
    with pytest.raises(InputError, match=r"side by side.*--columns, such as 1,2"):
        folder_of({"a.csv": f"{header}\n1,9,2.5,7.5\n4,3,5.5,2.5\n"})
    assert fronts(folder_of({}, columns=(1, 2))) == [FRONT]


@pytest.mark.parametrize("header", ["", "a b c\n"])
def test_a_regular_front_has_no_run_numbers(folder_of, header):
    rows = (f"{i / 80} {j / 80} {(80 - i - j) / 80}\n" for i in range(81) for j in range(81 - i))
    assert folder_of({"a.pf": header + "".join(rows)}).runs[0].front.shape == (3321, 3)


def test_a_named_setting_is_still_a_question(folder_of):
    rows = (f"{rate},{k + rate},{9.5 - k}\n" for rate in (0.1, 0.2) for k in range(8))
    with pytest.raises(InputError, match=r"a setting\. Give --configuration-column 1"):
        folder_of({"a.csv": "rate,a,b\n" + "".join(rows)})


def test_letter_case_does_not_part_labels_across_files_or_imports(tmp_path, folder_of):
    rows = "solver,problem,a,b\n{},1,9\n".format
    results = folder_of({"a.csv": rows("Tabu,Lyon"), "b.csv": rows("TABU,lyon")})
    assert places(results) == {("Tabu", "Lyon"): 2}
    archive = Memory()
    for name in "a.csv", "b.csv", "b.csv":
        contents, _ = import_files(archive, [tmp_path / name], ImportOptions())
    assert (len(contents.configurations), contents.instances, len(contents.runs)) == (
        1,
        ("Lyon",),
        2,
    )


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("Sheet2", [[0.5], [0.25], [0.75], [1]]),
        ("Sheet2", [[0.5, 1.5, 2.5]]),
        ("Scratch", [[0.5, 1.5]] * 5),
        ("Summary", [["mean", "sd"], [0.5, 1.5]]),
    ],
)
def test_a_sheet_of_rough_work_is_skipped(tmp_path, name, rows):
    book = save_book(tmp_path / "a.xlsx", {name: rows, "Front": [["cost", "delay"], *FRONT]})
    results = read_results([book])
    assert fronts(results) == [FRONT] and name in results.notes[0]
    with pytest.raises(InputError, match="has no column 'risk'"):
        read_results([book], ImportOptions(columns=("risk", "cost")))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"F.csv": "1,9\n\n4,9\n", "X.csv": "0.1,0.2\n0.3,0.4\n"}, "X.csv has none.*--run-breaks"),
        ({"t.csv": "A,,B,\ncost,delay,price,delay\n1.5,8,2.5,7\n2.5,6,3.5,5\n"}, "side by side"),
    ],
)
def test_what_could_be_read_in_two_ways_is_asked_about(folder_of, files, message):
    with pytest.raises(InputError, match=message):
        folder_of(files)


def test_a_title_over_optunas_headings_makes_no_parameter_an_objective(folder_of):
    text = "Values,,,,\n,values_0,values_1,params_x,state\n0,1,9,.1,COMPLETE\n1,4,3,.2,COMPLETE\n"
    assert fronts(folder_of({"study.csv": text})) == [FRONT]
