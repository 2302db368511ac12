import hashlib
import shutil
import subprocess
from pathlib import Path

import pytest

import frontrace
from frontrace.reports.latex import latex_bytes
from frontrace.scenarios.reading import read_scenario
from frontrace.scenarios.writing import write_scenario
from frontrace.table import Table

SCENARIO = """
parameters = '''
x "--x " r (0, 1)
y "--y " r (0, 1) | x > 0.5
'''
instances = ["a", "b_1"]
[boxes.a]
ideal = [0, 0]
ref = [4, 4]
front = "front.csv"
[target]
function = "target:run"
"""
TARGET = """
import random
def run(p, instance, seed):
    shift = p["x"] + random.Random(seed).random()
    return [[shift, 1 + shift], [1 + shift, shift]]
"""
ODD = [r"\input{x}", "5% a_b & c", "[x] ~ ^ #$ {", "*a--b <|> ^^5c", "Pérez ß α 中"]


@pytest.fixture
def project(cli):
    Path("s.toml").write_text(SCENARIO, "utf-8")
    Path("target.py").write_text(TARGET, "utf-8")
    Path("front.csv").write_text("f2;f1\n1;0\n0,0;1\n", "utf-8")
    rows = (f"{name},0.{k + 1},0.5" for k, name in enumerate(ODD))
    Path("rivals.csv").write_text("\n".join(["Name,x,y", *rows]), "utf-8")
    return (
        "validate",
        "s.toml",
        "--against",
        "rivals.csv",
        "-o",
        "a.h5",
        "--runs",
        6,
        "--workers",
        1,
    )


@pytest.mark.filterwarnings("ignore:Glyph")
def test_rivals_are_compared_without_a_tuning(cli, project):
    found = cli.json(*project, "--plot", "ranks.svg")
    assert [rival["name"] for rival in found["rivals"]] == ODD
    assert all(r["interval"][0] < r["cost"] < r["interval"][1] for r in found["rivals"])
    assert found["boxes"]["a"] == {"ideal": [0, 0], "ref": [4, 4]}
    assert "Critical difference" in Path("ranks.svg").read_text("utf-8")
    assert cli.json(*project) == found
    archive = frontrace.Archive("a.h5")
    assert len(archive.contents.runs) == 30
    record = dict(archive.table("record").rows)
    assert (
        record["SHA-256 of target.py"] == hashlib.sha256(Path("target.py").read_bytes()).hexdigest()
    )
    seeds = {str(row["seed"]) for row in archive.table("runs") if row["instance"] == "a"}
    assert set(record["Validation seeds on a"].split(", ")) == seeds
    assert "logical cores" in record["Processor"] and "numpy" in record["Software"]
    archive.report("report.html")
    page = Path("report.html").read_text("utf-8")
    assert record["SHA-256 of target.py"] in page and "Holm" in page

    if not shutil.which("pdflatex"):
        return
    tables = "validation", "tests", "instances", "indicators", "record", "runs", "choices"
    for name in tables:
        archive.export(f"{name}.tex", name)
    archive.export("cited.bib")
    compiled("".join(f"\\input{{{name}}}" for name in tables) + CITING)
    subprocess.run(["bibtex", "paper"], check=True, capture_output=True)
    assert Path("paper.bbl").read_text("utf-8").count(r"\bibitem") == 4


CITING = r"\nocite{*}\bibliographystyle{plain}\bibliography{cited}"


def compiled(body):
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    Path("paper.tex").write_text(start + body + r"\end{document}", "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-2000:]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs a LaTeX engine")
def test_any_text_and_number_compiles_and_stays_text(cli):
    texts = [*ODD, "a\n\nb", "x" * 5000, *map(chr, range(0x400))]
    numbers = [1e-300, -1e300, float("inf"), float("nan"), None, 0.0, 12345]
    rows = [(text, numbers[k % len(numbers)]) for k, text in enumerate(texts)]
    table = Table(("[a]", "%"), rows, r"\end{table} %", frozenset({(0, 0), (2, 1)}))
    Path("x.tex").write_text(r"\errmessage{The cell was obeyed}", "utf-8")
    Path("table.tex").write_bytes(latex_bytes(table, "odd"))
    compiled(r"\input{table}")
    assert r"{\bfseries\boldmath \textbackslash{}input\{x\}}" in Path("table.tex").read_text(
        "utf-8"
    )


@pytest.mark.parametrize(
    ("text", "problem"),
    [("name x y\na 0.1 NA\na 0.2 NA", "names two rows"), ("name x y\na 0.7 NA", "has no value")],
)
def test_a_bad_file_is_refused_before_anything_is_made(cli, project, text, problem):
    Path("rivals.csv").write_text(text, "utf-8")
    assert problem in cli.refusal(*project) and not Path("a.h5").exists()


def test_boxes_survive_saving_a_scenario(project):
    scenario = read_scenario(Path("s.toml"))
    write_scenario(scenario, "copy.toml")
    assert read_scenario(Path("copy.toml")).boxes == scenario.boxes
    assert scenario.boxes["a"].front == ((0, 1), (1, 0))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs a LaTeX engine")
def test_long_names_wrap_to_fit_the_page(cli):
    name = "The winner of another tuner, at twice the budget"
    table = Table(("first", "second", name, *"abcdef"), [(name, name, *[-0.123456] * 7)])
    Path("table.tex").write_bytes(latex_bytes(table, "wide"))
    compiled(r"\setlength{\columnwidth}{178mm}\input{table}")
    assert "Overfull" not in Path("paper.log").read_text("utf-8", "replace")
