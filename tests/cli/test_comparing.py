import csv
import json
from pathlib import Path

import h5py
import numpy as np
import openpyxl
import pytest

import frontrace
from fronts import runs_aimed_at, three_aims


def write_sets(name, runs):
    Path(name).write_text(
        "\n\n".join("\n".join(f"{x!r} {y!r}" for x, y in r.tolist()) for r in runs)
    )


@pytest.fixture
def archive(cli):
    for name, runs in three_aims().items():
        write_sets(f"{name}.txt", runs)
    cli("import", "low.txt", "middle.txt", "high.txt", "-o", "a.h5")
    return "a.h5"


def test_info_counts_runs_and_points(cli, archive):
    held = cli.json("info", archive)
    assert (held["runs"], held["failed"]) == (60, 0)
    assert {(c["name"], c["runs"], c["points"]) for c in held["configurations"]} == {
        (name, 20, 160) for name in ("low", "middle", "high")
    }


def test_importing_again_adds_only_what_is_new(cli, archive):
    write_sets("other.txt", runs_aimed_at(0.3, count=5))
    assert cli.json("import", "low.txt", "other.txt", "-o", archive)["runs"] == 65


def test_diff_and_pairs_agree_with_the_api(cli, archive):
    runs = three_aims()
    found = cli.json("diff", archive, "low", "middle")
    difference = frontrace.eaf_difference(runs["low"], runs["middle"])
    assert (found["smallest"], found["largest"]) == difference.extremes()
    assert found["p_value"] == difference.test().p_value < 0.01
    listed = cli.json("pairs", archive, "--ref", 2, 2)["pairs"]
    assert [p["value"] for p in listed] == [p.value for p in frontrace.rank_pairs(runs, ref=(2, 2))]


def test_the_real_wrots_pair(cli, data):
    expected = json.loads((data / "fronts" / "expected.json").read_text())["wrots"]
    sides = expected["left"], expected["right"]
    held = cli.json("import", *(data / "fronts" / side for side in sides), "-o", "w.h5")
    assert [c["points"] for c in held["configurations"]] == expected["points"]
    found = cli.json("diff", "w.h5", *sides, "--plot", "w.png")
    assert found["largest"] == pytest.approx(expected["largest_difference"])
    assert found["smallest"] == pytest.approx(expected["smallest_difference"])
    assert found["p_value"] < 0.01
    assert Path("w.png").read_bytes().startswith(b"\x89PNG")
    assert cli.json("pairs", "w.h5")["pairs"][0]["value"] == pytest.approx(expected["pair_value"])


def test_workbooks_arrays_and_hdf5_give_the_same_differences(cli, archive):
    runs = {name: np.round(runs, 6) for name, runs in three_aims().items()}
    book = openpyxl.Workbook()
    book.active.append(["algorithm", "run", "f1", "f2"])
    with h5py.File("own.hdf5", "w") as file:
        for name, stack in runs.items():
            np.save(f"{name}.npy", stack)
            for number, run in enumerate(stack):
                file[f"{name}/run{number}"] = run
                for point in run.tolist():
                    book.active.append([name, number, *point])
    book.save("book.xlsx")
    frontrace.write_archive("arrays.h5", runs)
    cli("import", "book.xlsx", "-o", "book.h5")
    cli("import", "own.hdf5", "-o", "own.h5")
    cli("import", "low.npy", "middle.npy", "-o", "npy.h5")
    tables = set()
    for name in ("arrays", "book", "own", "npy"):
        cli("diff", f"{name}.h5", "low", "middle", "--plot", f"{name}.csv")
        tables.add(Path(f"{name}.csv").read_bytes())
    assert len(tables) == 1


@pytest.mark.parametrize("kind", ["overlay", "attainment", "surfaces", "vorobev", "fronts"])
def test_every_plot_of_a_slice(cli, kind):
    frontrace.write_archive("a.h5", three_aims(objectives=3), names=["cost", "time", "risk"])
    options = ["--kind", kind, "--axes", "1,3", "--at", 0.6, "--greys", "--log", "xy"]
    cli("diff", "a.h5", "low", "high", "--plot", "a.svg", *options)
    assert b"<svg" in Path("a.svg").read_bytes()


def test_indicators_of_known_fronts(cli):
    fronts = {"=best": [[[0, 1], [1, 0]]], "worse": [[[1, 1]], [[1, 1]]]}
    frontrace.write_archive("a.h5", fronts)
    best, worse = cli.json("indicators", "a.h5", "--plot", "a.csv")["configurations"]
    assert best["hypervolume"] == pytest.approx(0.21 / 1.21)
    assert (best["igd+"], best["epsilon"]) == (0, 0)
    assert (worse["igd+"], worse["epsilon"]) == pytest.approx((1 / 1.1, 1 / 1.1))
    with Path("a.csv").open(encoding="utf-8-sig") as file:
        assert [row[0] for row in csv.reader(file)] == ["name", "'=best", "worse", "worse"]


def test_choices_can_be_switched_weighed_and_undone(cli, archive):
    cli("choose", archive, "low", "high", "--side", "left")
    assert cli.json("choose", archive, "low", "high", "--side", "right")["warnings"]

    def leader(*options):
        return cli.json("choices", archive, *options)["ranking"][0]["configuration"]

    assert leader("--plot", "map.png") == "high"
    assert leader("--off", 2) == "low"
    assert leader("--strength", 0) == "middle"
    assert leader("--strength", 10, "--on", 2) == "high"
    assert leader("--undo") == "low"


def test_bad_input_gives_one_message_and_changes_nothing(cli, archive, tmp_path):
    Path("bad.txt").write_text("1 2\n3 4 5\n6 7\n")
    Path("three.csv").write_text("a,b,c\n0.1,0.2,0.3\n")
    with h5py.File("foreign.h5", "w") as file:
        file["x"] = [1, 2]
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for words, cause in [
        (("import", "low.txt", "missing.txt", "-o", "new.h5"), "missing.txt"),
        (("import", "bad.txt", "-o", archive), "bad.txt, line 2"),
        (("import", "three.csv", "-o", archive), "2 objectives"),
        (("import", "low.txt", "-o", archive, "--maximise", 1), "minimises"),
        (("import", "low.txt", "-o", "foreign.h5"), "not a Frontrace archive"),
        (("import", "low.txt", "-o", "high.txt"), "not an HDF5 file"),
        (("info", "foreign.h5"), "not a Frontrace archive"),
        (("info", "missing.h5"), "missing.h5"),
        (("diff", archive, "low", "hihg"), "'high'"),
        (("diff", archive, "low", "high", "--plot", "a.bmp"), ".pdf"),
        (("diff", archive, "low", "high", "--plot", "a.png", "--view", 1, 0, 0, 1), "low first"),
        (("choose", archive, "low", "low", "--side", "left"), "Both sides are"),
        (("choose", archive, "low", "high", "--side", "up"), "--side"),
        (("choices", archive, "--undo"), "holds no choices"),
        (("choices", archive, "--strength", "nan"), "strength"),
        (("resume", archive), "no scenario"),
        (("tune", "missing.toml", "-o", "new.h5"), "missing.toml"),
        (("example", "nothing", "folder"), "wrots"),
        (("infp", archive), "infp"),
        ((), "no display"),
    ]:
        assert cause in cli.refusal(*words)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_negative_number_may_have_an_exponent(cli, archive):
    plain = cli.json("pairs", archive, "--ideal", -1000, -0.5)
    assert cli.json("pairs", archive, "--ideal", "-1e3", "-.5e0") == plain
