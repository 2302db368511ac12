import csv
import json
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

import frontrace
from frontrace.reports.choice_picture import choice_pictures
from frontrace.storage.access import read_archive
from fronts import aiming_project, three_aims
from planted import made_up_tuning, planted_tuning


def both_reports(cli, archive):
    """Return the web page, and the text of both formats on one line."""
    cli("report", archive, "-o", "r.html")
    cli("report", archive, "-o", "r.PDF")
    page = BeautifulSoup(Path("r.html").read_bytes(), "html.parser")
    pages = PdfReader("r.PDF").pages
    assert not page.find_all(["b", "i", "script", "link"])
    assert all(image["src"].startswith("data:image/png") for image in page.find_all("img"))
    assert sum(len(each.images) for each in pages) == len(page.find_all("img"))
    texts = page.get_text(" "), " ".join(each.extract_text() for each in pages)
    return page, [" ".join(text.split()) for text in texts]


def rows_of(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def import_sides(cli, seed=0, file="in.csv"):
    random, lines = np.random.default_rng(seed), ["algorithm,run,f1,f2"]
    for name, slope in (("<b>x", 0.5), ("=1+1", 2)):
        for run in range(5):
            lines += [f"{name},{run},{x / slope},{(1 - x) * slope}" for x in random.random(4)]
    Path(file).write_text("\n".join(lines))
    cli("import", file, "-o", "a.h5")


def test_a_tuning_is_explained_reported_and_exported(cli, tmp_path):
    archive = planted_tuning(tmp_path)
    assert "--ablate" in cli("explain", archive)
    assert "nothing to plot" in cli.refusal("explain", archive, "--kind=ablation", "--plot=a.png")
    found = cli.json("explain", archive, "--ablate", "--runs", 3, "--plot", "a.svg")
    assert found["importance"]["rows"][0]["parameter"] == "major"
    step = found["ablation"]["rows"][1]["step"]
    assert step.startswith("major: 1.0 → ") and step in Path("a.svg").read_text(encoding="utf-8")
    cli("validate", archive, "--runs", 8)
    page, texts = both_reports(cli, archive)
    assert page.pre.text.startswith("--idle ") and len(page.find_all("img")) == 7
    for text in texts:
        for wanted in ('("<b>x", "=1+1")', "<i>too idle", "effect size", step, "irace", "numpy"):
            assert wanted in text
    cli("export", archive, "-o", "runs.csv")
    runs, rows = read_archive(archive).runs, rows_of("runs.csv")
    assert [int(row["seed"]) for row in rows] == [run.seed for run in runs]
    good = [run.outcome.cost for run in runs if not run.outcome.failed]
    assert [float(row["cost"]) for row in rows if row["status"] == "ok"] == good
    assert min(float(row["cost"]) for row in rows if row["status"] != "ok") > max(good)
    cli("export", archive, "-o", "c.csv", "--table", "configurations")
    assert {row["mode"] for row in rows_of("c.csv")} == {"<b>x", "'=1+1"}


def test_an_imported_archive_with_a_choice(cli):
    import_sides(cli)
    cli("choose", "a.h5", "<b>x", "=1+1", "--side", "left", "--area", 0.5, 2, 0, 0.5)
    page, texts = both_reports(cli, "a.h5")
    assert len(page.find_all("img")) == 2
    first = " ".join(PdfReader("r.PDF").pages[0].extract_text().split())
    said = cli.json("verdict", "a.h5")
    assert all(said[part] in first for part in ("headline", "gain", "price"))
    assert first.index("Gain: ") < first.index(said["gain"]) < first.index("Price: ")
    assert str(date.today()) in first and len(PdfReader("r.PDF").pages[0].images) == 1
    assert said["gain"] in cli("verdict", "a.h5", "--details")
    assert all("Choice 1: <b>x over =1+1" in t and "f1 0.5 to 2; f2 0 to 0.5" in t for t in texts)
    cli("export", "a.h5", "-o", "all.json")
    tables = json.loads(Path("all.json").read_bytes())
    assert [len(tables[name]) for name in tables] == [10, 2, 40, 1, 0]
    assert (tables["choices"][0]["right"], tables["choices"][0]["f1_area_low"]) == ("=1+1", 0.5)
    assert {(run["seed"], run["seconds"]) for run in tables["runs"]} == {(None, None)}
    cli("export", "a.h5", "-o", "p.csv", "--table", "points")
    given = sorted(float(row["f2"]) for row in rows_of("in.csv"))
    assert sorted(float(row["f2"]) for row in rows_of("p.csv")) == given
    assert "no tuning" in cli.refusal("explain", "a.h5")


def test_neither_side_and_the_decision_are_reported(cli):
    import_sides(cli)
    cli("choose", "a.h5", "<b>x", "=1+1", "--side", "neither")
    archive = frontrace.Archive("a.h5")
    archive.keep(plan := archive.solutions()[0], note="<i>cheap")
    archive.decide(plan)
    for text in both_reports(cli, "a.h5")[1]:
        assert "Neither side was preferred" in text and "Kept plans" in text
        assert "The decision is plan A" in text and "<i>cheap" in text
    cli("export", "a.h5", "-o", "s.csv", "--table", "solutions")
    assert len(rows_of("s.csv")) == len(archive.solutions())


@pytest.mark.filterwarnings("ignore:Glyph")  # Figures need a font that may not be installed.
def test_east_asian_names_stay_text(cli):
    names = "算法甲", "ひらがなと漢字", "한국어"
    frontrace.write_archive("a.h5", {name: [[[k, -k]]] for k, name in enumerate(names)})
    for text in both_reports(cli, "a.h5")[1]:
        assert all(name in text for name in names)


def test_a_stated_preference_is_exported(cli):
    import_sides(cli)
    frontrace.prefer("a.h5", "goal", goal=(0.5, 0.25))
    cli("export", "a.h5", "-o", "p.csv", "--table", "preference")
    [row] = rows_of("p.csv")
    assert (row["kind"], row["f1_goal"], row["f2_goal"], row["mean"]) == ("goal", "0.5", "0.25", "")


def test_a_preference_on_a_test_instance_is_reported_but_never_the_default(cli, tmp_path):
    instances = {"instances": list("123456"), "test_instances": ["9"]}
    cli("tune", aiming_project(tmp_path / "p", budget=60, **instances), "-o", "a.h5")
    cli("validate", "a.h5")
    cli("explain", "a.h5", "--ablate", "--runs", 2)
    assert not cli("prefer", "a.h5", "--goal", 2, 2).startswith(
        "You prefer the goal f1 2, f2 2 on 9"
    )
    cli("prefer", "a.h5", "--exponential", "--instance", "9")
    for text in both_reports(cli, "a.h5")[1]:
        assert "scored by its regret" in text and "Auger" in text and "From end to end" in text


def test_several_indicators_are_reported_and_validated(cli, tmp_path):
    scenario = aiming_project(tmp_path / "p", metric={"indicators": ["f1", "f2"]})
    scenario.write_text(f'objectives = [{{name = "f1"}}, {{name = "f2"}}]\n{scenario.read_text()}')
    members = cli.json("tune", scenario, "-o", "a.h5", "--method", "mo-paramils")["pareto"]
    assert set(cli.json("validate", "a.h5", "--runs", 5)["best"]["indicators"]) == {"f1", "f2"}
    assert len(members) > 1
    for text in both_reports(cli, "a.h5")[1]:
        assert "Winner chosen by f1 (less is better)" in text and "mean f1" in text
        assert all(f"{each['name']}: {each['arguments']}" in text for each in members)


def test_the_published_formula_scores_the_ranking_too(cli):
    runs = three_aims(scale=100)
    frontrace.write_archive("a.h5", runs)
    frontrace.choose("a.h5", "low", "high", "left")
    preference = frontrace.eaf_difference(runs["low"], runs["high"]).prefer("left", published=True)
    for row in cli.json("choices", "a.h5", "--formula", "published")["ranking"]:
        scores = list(map(preference.score, runs[row["configuration"]]))
        assert row["score"] == pytest.approx(np.mean(scores))


def test_later_runs_do_not_change_the_plot_of_a_choice(cli):
    def plot():
        contents = read_archive("a.h5")
        [(picture, _, caption)] = choice_pictures(contents, contents.scoring.choices[0])
        return len(contents.runs), picture.panels[0].shading.rectangles().tolist(), caption

    import_sides(cli)
    cli("choose", "a.h5", "<b>x", "=1+1", "--side", "left")
    before = plot()
    import_sides(cli, seed=1, file="more.csv")
    assert plot() == (20, *before[1:])


@pytest.mark.parametrize("output", ["front", "trace"])
def test_fronts_and_traces_are_reported(cli, tmp_path, output):
    made_up_tuning(tmp_path / "a.h5", 2, 200, output)
    cli("report", "a.h5", "-o", "r.html")
    text = BeautifulSoup(Path("r.html").read_bytes(), "html.parser").get_text()
    for wanted in ("p0 matters most", "2 of 200 runs failed", "<script>boom", "not been validated"):
        assert wanted in text


def test_bad_destinations_are_refused(cli):
    import_sides(cli)
    assert ".html or .pdf" in cli.refusal("report", "a.h5", "-o", "r.docx")
    assert "cannot be written" in cli.refusal("export", "a.h5", "-o", "missing/r.csv")
    Path("a.h5").rename("a.json")
    assert "archive itself" in cli.refusal("export", "a.json", "-o", "a.json")
