from pathlib import Path

import moocore
import numpy as np
import pytest

import frontrace
from frontrace.storage.access import read_archive

COMMAND = ("conditional", "designs.csv", "-o", "a.h5", "--variables", "x,y", "--objectives")


def write_designs(count, seed=0):
    """The true front is gain = √cost, where y = 0.3."""
    x, y = np.random.default_rng(seed).random((2, count))
    miss = 1 - np.cos(5 * (y - 0.3))
    rows = np.column_stack([np.arange(count), x, y, x * x + miss, x - miss / 2])
    np.savetxt("designs.csv", rows, "%.9f", ",", header="id,x,y,cost,gain", comments="")


def test_fronts_close_in_on_the_true_front_as_designs_are_added(cli):
    for count in (6, 14, 50):
        write_designs(count)
        frontrace.conditional_fronts(
            "designs.csv", "a.h5", ["x", "y"], ["cost", "gain"],
            maximise=(False, True), kernels=["matern52"], bounds=[(0, 1)] * 2, samples=20,
        )  # fmt: skip
    x = np.linspace(0, 1, 300)
    true = np.column_stack([x * x, x])
    distances = [
        np.mean([max(moocore.igd(front, true), moocore.igd(true, front)) for front in fronts])
        for fronts in frontrace.read_runs("a.h5").values()
    ]
    assert distances[0] > 2 * distances[1] > 4 * distances[2]
    assert distances[2] < 0.02


def test_each_setting_is_a_configuration_whatever_the_table_looks_like(cli):
    write_designs(10)
    options = ("cost,gain", "--maximise", 2, "--kernels", "rbf", "--lengths", 0.1, 1)
    names = [each["name"] for each in cli.json(*COMMAND, *options)["configurations"]]
    assert names == ["rbf length=0.1 (10 designs)", "rbf length=1 (10 designs)"]
    assert cli.json("diff", "a.h5", *names)["p_value"] < 0.01
    before = frontrace.read_runs("a.h5")[names[0]]
    assert cli.json(*COMMAND, *options)["runs"] == 2 * len(before)
    assert cli.json(*COMMAND, *options, "--seed", 5)["runs"] == 2 * len(before)
    assert not np.array_equal(frontrace.read_runs("a.h5")[names[0]][0], before[0])
    cli.json(*COMMAND, *options)
    assert [Path(each.path).name for each in read_archive("a.h5").header.sources] == ["designs.csv"]
    assert "another way" in cli.refusal(*COMMAND, "cost,gain")

    Path("a.h5").rename("clean.h5")
    text = Path("designs.csv").read_text().replace(",", ";").replace(".", ",").upper()
    Path("designs.csv").write_text(f"My designs\n\n{text}", "utf-16")
    cli(*COMMAND, *options)
    for clean, messy in zip(
        *(frontrace.read_runs(a)[names[0]] for a in ("clean.h5", "a.h5")), strict=True
    ):
        assert np.array_equal(clean, messy)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (("cost,profit",), "no column 'profit'"),
        (("cost,x",), "named twice"),
        (("cost",), "1 objectives"),
        (("cost,gain", "--kernels", "cubic"), "no kernel 'cubic'"),
        (("cost,gain", "--maximise", 3), "2 objectives"),
        (("cost,gain", "--bounds", 0, 1, 0, 0.5), "line 2: column 3 ('y') holds"),
        (("cost,gain", "--samples", 10**6), "samples"),
    ],
)
def test_bad_requests_write_nothing(cli, options, complaint):
    write_designs(10)
    assert complaint in cli.refusal(*COMMAND, *options)
    assert not Path("a.h5").exists()


def test_a_row_of_totals_is_not_taken_for_a_design(cli):
    Path("designs.csv").write_text(
        "id,x,y,cost,gain\na,1,2,3,4\nb,2,1,5,6\nc,3,3,1,1\nSum,6,6,9,11"
    )
    assert "line 5: this row holds the totals" in cli.refusal(*COMMAND, "cost,gain")


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        (",6,6,9,11\n,2,2,3,3.67", "line 5: this row holds the totals"),
        (",2,2,3,3.667", "line 5: this row holds the means"),
        ("Min,1,1,1,1\nMax,3,3,5,6", "line 5: 'Min' looks like a summary"),
    ],
)
def test_other_summaries_are_not_taken_for_designs(cli, rows, complaint):
    Path("designs.csv").write_text(f"id,x,y,cost,gain\na,1,2,3,4\nb,2,1,5,6\nc,3,3,1,1\n{rows}")
    assert complaint in cli.refusal(*COMMAND, "cost,gain")


@pytest.mark.parametrize("maximise", [["gain"], (1,), (2,), (False, True, False)])
def test_directions_are_one_flag_for_each_objective(cli, maximise):
    write_designs(10)
    with pytest.raises(frontrace.FrontraceError, match="maximise"):
        frontrace.conditional_fronts("designs.csv", "a.h5", [2, 3], [4, 5], maximise=maximise)


def test_fronts_of_other_objectives_are_not_mixed_in(cli):
    write_designs(6)
    cli(*COMMAND, "cost,gain", "--kernels", "rbf", "--samples", 2)
    Path("designs.csv").write_text(Path("designs.csv").read_text().replace("gain", "delay"))
    assert "'gain', but 'delay'" in cli.refusal(*COMMAND, "cost,delay", "--kernels", "matern32")


def test_a_column_that_says_min_on_every_row_is_no_summary(cli):
    rows = "min,1,2,3,4\nmin,2,1,5,6\nmin,3,3,1,1\nmin,4,1,2,9"
    Path("designs.csv").write_text(f"sense,x,y,cost,gain\n{rows}")
    assert "rbf (4 designs)" in cli(*COMMAND, "cost,gain", "--kernels", "rbf", "--samples", 2)
