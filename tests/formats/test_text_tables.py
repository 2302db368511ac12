import lzma

import numpy as np
import pytest

from frontrace.errors import InputError
from frontrace.formats import delimited
from frontrace.formats.headings import Role
from frontrace.formats.options import ImportOptions
from frontrace.formats.reading import preview_table, read_results

TWO_RUNS = [[[1, 9], [4, 3]], [[2, 7]]]
CLEAN = (
    "algorithm,coût,delay,run\n"
    "Génétique 2,1250.5,9.25,1\nGénétique 2,4400,-3.5,1\nTabu,2100.25,7,1\nTabu,0.5,8.5,2\n"
)
EXCEL = CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n")


@pytest.fixture(params=[200_000, 20], ids=["whole", "in pieces"])
def read(request, tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "_PIECE", request.param)

    def read(content, name="a.txt", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_results([path], ImportOptions(**options))

    return read


def fronts(results):
    return [run.front.tolist() for run in results.runs]


def summary(results):
    labels = [(run.configuration, run.instance) for run in results.runs]
    return [objective.name for objective in results.objectives], labels, fronts(results)


@pytest.mark.parametrize(
    "text",
    [
        "1 9\n4 3\n\n2 7\n",
        "# my results\n1 9\n4 3\n# run 2\n2 7",
        "\n\n  1\t9 \n4   3\t\n \n\n#\n2.0e+000 +7.\n\n",
        "1 9\r4 3\r\r2 7\r",
        "1 9\r\r\n4 3\r\r\n\r\r\n2 7\r\r\n",
        "1,9\n4,3\n\n2,7\n",
        "1, 9\n4, 3\n\n2, 7\n",
        "1,0 9,0\n4,0 3,0\n\n2,0 7,0\n",
        "1;9;\n4;3;\n;;\n2;7;\n",
        "Run 1\n1 9\n4 3\nRun 2\n2 7\n",
        "1 9 # best\n4 3\n-----\n2 7\n",
        "Results of 3 May\n1 9\n4 3\n\n2 7\n",
        "cost delay\n1 9\n4 3\n\n2 7\n",
        "cost,delay\n1,9\n4,3\ncost,delay\n2,7\n",
        "# f1 f2 run\n1 9 1\n2 7 2\n4 3 1\n",
        'run cost delay\n"1" 1 1 9\n"2" 1 4 3\n"3" 2 2 7\n',
        '"","Run ID","a","b"\n"1",1,1,9\n"2",1.0,4,3\n"3",2,2,7\n',
        'seed,a,b,notes\n7,1,9,"one,\ntwo"\n7,4,3\n8,2,7,x\n',
        "seed,a,b\n12345678901234567890,1,9\n12345678901234567890,4,3\n12345678901234567891,2,7\n",
    ],
)
def test_ways_to_write_two_runs(read, text):
    assert fronts(read(text)) == TWO_RUNS


@pytest.mark.parametrize(
    "content",
    [
        EXCEL.encode("cp1252"),
        EXCEL.encode("utf-8-sig"),
        EXCEL.replace(";", "\t").encode("utf-16"),
        EXCEL.replace("1250", "1.250").replace("4400", "4.400"),
        EXCEL.replace("1250", "1\u00a0250").replace("-", "−"),
        CLEAN.replace("1250.5", '"1,250.5"').replace("4400", '"4,400"'),
        "sep=;\nStudy of 2024;;;\n;;;\n" + EXCEL.replace("Tabu", ";;;\nTabu"),
        "".join('"' + line.replace(";", '","') + '"\n' for line in EXCEL.splitlines()),
        CLEAN.replace("run\n", "run\n,€,s,\n"),
        CLEAN.replace("algorithm", "ALGORITHM").replace(" 2,4400", "\u00a02 ,4400"),
    ],
)
def test_spreadsheets_equal_the_clean_file(read, content):
    assert summary(read(content, "a.csv")) == summary(read(CLEAN, "a.csv"))


def test_runs_are_keyed_on_configuration_instance_and_run(read):
    text = "run,Problem,solver,a,b\n1,p,1.1,1,2\n1,q,1.1,3,4\n1,p,1.10,5,6\n1,p,1.1,7,8\n"
    assert summary(read(text)) == (
        ["a", "b"],
        [("1.1", "p"), ("1.1", "q"), ("1.10", "p")],
        [[[1, 2], [7, 8]], [[3, 4]], [[5, 6]]],
    )


@pytest.mark.parametrize(("name", "title"), [("a.txt.xz", "a"), ("l10_dat.xz", "l10_dat")])
def test_a_lone_file_names_its_configuration(read, name, title):
    assert read(lzma.compress(b"1 2\n"), name).runs[0].configuration == title


@pytest.mark.parametrize(
    ("text", "option", "answer", "expected"),
    [
        ("1 9 1\n4 3 1\n2 7 2\n", "--run-column 3", {"run_column": 3}, TWO_RUNS),
        ("1 9 1\n2 7 2\n", "--columns", {"columns": ("1", 2, 3)}, [[[1, 9, 1], [2, 7, 2]]]),
        ("a;b\n1.234;5\n", "line 2.*--decimal", {"decimal": ","}, [[[1234, 5]]]),
        ("a\tb\n1,234\t5\n", "--decimal", {"decimal": ","}, [[[1.234, 5]]]),
        ("0,1\n0.5,0.25\n", "--header", {"header": "yes"}, [[[0.5, 0.25]]]),
        ("0,1\n0.5,0.25\n", "--header", {"header": "no"}, [[[0, 1], [0.5, 0.25]]]),
        ("1 9\n4 3\nnext one\n2 7\n", "line 3", {"run_breaks": "text"}, TWO_RUNS),
        ("1 9\n4 3\nnext\n2 7\n", "--run-breaks text", {"run_breaks": "text"}, TWO_RUNS),
        (
            "a,b\n1,1\n1,1\n\n2,2\n",
            "--run-breaks",
            {"run_breaks": "none"},
            [[[1, 1]] * 2 + [[2, 2]]],
        ),
        ("Lauf,a,b\nx,1,9\nx,4,3\ny,2,7\n", "--run-column 1", {"run_column": "lauf"}, TWO_RUNS),
        ("time,a,b\n.5,1,9\n.7,1,8\n", "--time-column 1", {"time_column": "time"}, [[[1, 8]]]),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(read, text, option, answer, expected):
    with pytest.raises(InputError, match=option):
        read(text)
    assert fronts(read(text, **answer)) == expected


def test_empty_rows_in_a_spreadsheet_split_only_what_is_not_one_front(read):
    assert fronts(read("a,b\n1,9\n\n4,3\n")) == [[[1, 9], [4, 3]]]
    assert fronts(read("a,b\n1,9\n4,3\n\n1,8\n5,4\n")) == [[[1, 9], [4, 3]], [[1, 8], [5, 4]]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 9\n\n# c\n4 x\n2 7\n", "line 4: column 2 holds 'x'"),
        ("1 x\n4 3\n2 7\n", "line 1: column 2 holds 'x'"),
        ("x 9\n4 3\n2 7\n", "line 1: column 1 holds 'x'"),
        ("1\n4 3\n2 7\n", "line 1: expected 2 values"),
        ("1 9\n4 3 5\n2 7\n", "line 2: expected 2 values"),
        ("1 9\n4 3\n2\n", "line 3: expected 2 values"),
        ("1 9\n4 nan\n", "line 2: column 2 holds nan"),
        ("1 9\n4 1e999\n", "line 2: column 2 holds inf"),
        ("a,b\n#DIV/0!,9\n4,3\n5,2\n", "line 2: .*'#DIV/0!'"),
        ("a,b\n1 kg,9\n4 kg,3\n", "line 2: .*'1 kg'"),
        ("a,b,run\n1,9,1\n4,,1\n", r"line 3: column 2 \('b'\) is empty"),
        ("a,b,run\n1,9,1\n4,3,\n", "line 3: .*Name the run"),
        ('a,b,notes\n1,9,"x\ny"\n4,z,\n5,1,\n', "line 4: .*'z'"),
        ("a;b\n1,5;2,5\n1.25;3\n", "line 3: .*'1.25'.*decimal mark"),
        ("solver,a,b\nA,1,9\nA,4,3\nTotal,5,12\n", "line 4: 'Total' looks like a summary"),
        ("", "no table of numbers"),
        ("a,b\n", "no table of numbers"),
    ],
)
def test_a_malformed_file_gives_its_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": ("nope", 2)}, "no column 'nope'.*algorithm, coût"),
        ({"run_column": 9}, "from 1 to 4"),
        ({"columns": (2, 2)}, "twice"),
        ({"columns": (2, 3), "run_column": 3}, "two roles"),
        ({"names": ("a",)}, "2 different names"),
        ({"maximise": (2,)}, "no objective 3"),
    ],
)
def test_bad_options_are_explained(read, options, message):
    with pytest.raises(InputError, match=message):
        read(CLEAN, **options)


def test_options_name_order_and_direct_the_objectives(read):
    options = {"columns": ("delay", 2), "names": ("=1+1", "<b>"), "maximise": (1,)}
    results = read(CLEAN, **options, configuration="all", instance="i", run_column="")
    assert [(o.name, o.maximise) for o in results.objectives] == [("=1+1", False), ("<b>", True)]
    assert summary(results)[1] == [("all", "i")] * 2
    assert fronts(results)[1] == [[7, 2100.25], [8.5, 0.5]]


def test_random_runs_survive_exactly(read):
    rng = np.random.default_rng(1)
    runs = [rng.normal(0, 10.0 ** rng.integers(-9, 9), (rng.integers(1, 9), 3)) for _ in range(40)]
    text = "\n".join("".join(f"{x} {y} {z}\n" for x, y, z in run) for run in runs)
    assert fronts(read(text)) == [run.tolist() for run in runs]


def test_damage_gives_a_result_or_a_message_but_never_a_crash(read):
    rng = np.random.default_rng(1)
    outcomes = set()
    for _ in range(400):
        text = list(rng.choice([CLEAN, EXCEL, "# c\n1 9\n4 3\n\n2 7\n"]))
        for _ in range(rng.integers(1, 6)):
            text[rng.integers(len(text))] = rng.choice([*'\n\r\t ,;"#%|.-e1x\x0c\x85', ""])
        try:
            outcomes.add(all(np.isfinite(run.front).all() for run in read("".join(text)).runs))
        except InputError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_the_preview_shows_an_ambiguous_file(tmp_path):
    (tmp_path / "a.txt").write_text("1 9 1\n4 3 1\n2 7 2\n")
    preview = preview_table(tmp_path / "a.txt")
    assert preview.columns == ("Column 1", "Column 2", "Column 3")
    assert preview.rows[2] == ("2", "7", "2")
    assert preview.roles == (Role.OBJECTIVE, Role.OBJECTIVE, Role.UNSURE)
    assert "--run-column 3" in preview.question
    assert preview_table(tmp_path, ImportOptions(run_column=3)).question == ""
