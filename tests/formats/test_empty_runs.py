"""Skipping the runs that found nothing would flatter an algorithm."""

import numpy as np
import pytest

from frontrace import Archive, InputError
from frontrace.formats.reading import read_results

FRONT = "1.5,9\n4,3.5\n"


def sizes(results):
    return [(run.configuration, run.instance, len(run.front)) for run in results.runs]


@pytest.mark.parametrize(
    ("name", "top"),
    [
        ("a_seed{}.txt", ""),
        ("a/{}.txt", "\n"),
        ("a/run{}.csv", "cost,delay\n"),
        ("a/run{}/front.txt", "# cost delay\n"),
        ("a/FUN{}.csv", ""),
    ],
)
def test_an_empty_file_among_numbered_runs_counts(folder_of, name, top):
    files = {name.format(k): top + FRONT * (k != 1) for k in range(3)}
    others = {"notes.txt": "", "errors_seed1.txt": "", name.format(3): "Error: no memory"}
    results = folder_of(files | others | {"b.txt": top + FRONT})
    a = results.runs[0].configuration
    assert sizes(results) == [(a, "", 2), (a, "", 0), (a, "", 2), ("b", "", 2)]
    assert results.notes[0].startswith("Counted 1 file without points")


@pytest.mark.parametrize("nothing", [np.empty((0, 2)), [], None])
def test_an_empty_array_counts_among_named_files_too(tmp_path, nothing):
    paths = [tmp_path / f"F_seed{k}.npy" for k in range(2)]
    np.save(paths[0], nothing)
    np.save(paths[1], [[1, 9], [2, 7], [4, 3]])
    assert sizes(read_results(paths)) == [("F", "", 0), ("F", "", 3)]
    with pytest.raises(InputError, match="holds no points"):
        read_results(paths[:1])


def test_an_empty_file_among_files_of_many_runs_is_no_run(folder_of):
    assert len(folder_of({"a_1.txt": f"{FRONT}\n{FRONT}", "a_2.txt": ""}).runs) == 2


def test_an_algorithm_of_a_study_that_never_found_anything_is_kept(tmp_path, folder_of):
    texts = {"NSGAII": FRONT, "SPEA2": ""}
    folder_of({f"data/{a}/ZDT1/FUN{k}.csv": text for a, text in texts.items() for k in range(2)})
    archive = Archive()
    for _ in range(2):
        archive.import_results([tmp_path])
    assert [len(run) for run in archive.fronts()["SPEA2"]] == [0, 0]
    (tmp_path / "data/SPEA2/ZDT1/FUN1.csv").write_text(FRONT)
    archive.import_results([tmp_path])
    assert [len(run) for run in archive.fronts()["SPEA2"]] == [0, 2]
