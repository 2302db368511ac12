import h5py
import numpy as np
import openpyxl
import pytest

from frontrace.errors import InputError
from frontrace.formats.options import ImportOptions
from frontrace.formats.reading import preview_table, read_results

RNG = np.random.default_rng(1)
RUNS = [(1e3 * RNG.random((n, 2))).round(9) for n in (3, 1, 4, 2, 2, 5, 3, 1, 2, 2, 3)]
POINTS = np.vstack(RUNS)
NUMBERS = np.repeat(np.arange(1, 12), list(map(len, RUNS)))
BY_NAME = {f"run{k}": run for k, run in enumerate(RUNS)}
STACK = np.array([np.vstack([run, np.full((5 - len(run), 2), np.nan)]) for run in RUNS])
RECORDS = np.rec.fromarrays([NUMBERS, *POINTS.T], names="run,cost,delay")
ROWS = [["run", "cost", "delay"], *map(list, RECORDS.tolist())]


def save(path, content):
    if path.suffix == ".npy":
        np.save(path, content)
    elif path.suffix == ".npz":
        np.savez(path, **content)
    elif path.suffix == ".h5":
        with h5py.File(path, "w") as file:
            file.update(content)
    else:
        book = openpyxl.Workbook()
        for name, rows in content.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(path)
    return path


@pytest.mark.parametrize(
    ("suffix", "content", "options"),
    [
        (".xlsx", {"Data": ROWS, "About": [["Made by hand"]]}, {}),
        (".xlsx", {"Data": [[], [None, "Study 7"], [], *([None, *row] for row in ROWS)]}, {}),
        (".xlsx", {name: run.tolist() for name, run in BY_NAME.items()}, {}),
        (".npy", STACK, {}),
        (".npy", RECORDS, {}),
        (".npy", np.column_stack([POINTS, NUMBERS]), {"run_column": 3}),
        (".npy", np.column_stack([POINTS, NUMBERS]).T, {"run_column": 3, "transpose": True}),
        (".npz", BY_NAME, {}),
        (".npz", {"F": POINTS, "X": np.ones((len(POINTS), 7)), "runs": NUMBERS}, {}),
        (".h5", BY_NAME, {}),
        (".h5", {"results/fronts": STACK, "version": 3}, {}),
        (".h5", {"table": RECORDS}, {}),
        (".h5", {"cost": POINTS[:, 0], "delay": POINTS[:, 1], "run": NUMBERS}, {}),
        (".h5", {f"{k}/{name}": run for k, run in enumerate(RUNS) for name in "FX"}, {}),
    ],
)
def test_every_container_gives_the_same_runs(tmp_path, suffix, content, options):
    results = read_results([save(tmp_path / f"a{suffix}", content)], ImportOptions(**options))
    assert [run.front.tolist() for run in results.runs] == [run.tolist() for run in RUNS]
    assert {run.configuration for run in results.runs} == {"a"}


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".xlsx", {"A": ROWS, "B": ROWS}),
        (".npz", {"A": STACK, "B": STACK}),
        (".h5", {f"{group}/{name}": run for group in "AB" for name, run in BY_NAME.items()}),
        (".h5", {f"{group}_{k}": run for group in "AB" for k, run in enumerate(RUNS)}),
    ],
)
def test_sheets_and_groups_name_configurations(tmp_path, suffix, content):
    results = read_results([save(tmp_path / f"a{suffix}", content)])
    assert [run.configuration for run in results.runs] == ["A"] * 11 + ["B"] * 11


def test_arrays_that_only_look_alike_are_not_pooled_as_runs(tmp_path):
    path = save(tmp_path / "a.npz", {"F": RUNS[0], "front": RUNS[2], "pf": RUNS[3]})
    assert [run.configuration for run in read_results([path]).runs] == ["F", "front"]


def test_a_run_without_points_counts(tmp_path):
    path = save(
        tmp_path / "a.h5", {"run1": RUNS[0], "run2": np.empty((0, 2)), "run3": np.array([])}
    )
    assert [run.front.shape for run in read_results([path]).runs] == [(3, 2), (0, 2), (0, 2)]


def test_a_sheet_keeps_its_row_numbers_and_shows_a_preview(tmp_path):
    path = save(tmp_path / "a.xlsx", {"Data": [[], [], *ROWS[:4], [1, "soon", 2]]})
    assert preview_table(path).columns == ("run", "cost", "delay")
    with pytest.raises(InputError, match=r"\[Data\], line 7: .*'soon'"):
        read_results([path])


def test_a_stray_cell_in_the_far_corner_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ100000"] = 1
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="reaches cell ZZ100000"):
        read_results([tmp_path / "a.xlsx"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (np.array([RUNS[0], RUNS[1]], dtype=object), "pickled"),
        (POINTS.T, "--transpose"),
        (np.column_stack([POINTS, NUMBERS]), "--run-column 3"),
        (np.array([[1, 2], [3, np.nan]]), "row 2, column 2 holds nan"),
        (np.arange(5), "holds no points"),
    ],
)
def test_unusable_arrays_are_explained(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_results([save(tmp_path / "a.npy", content)])
