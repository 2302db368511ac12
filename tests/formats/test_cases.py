"""Result files as people have them, imported into an archive and read back."""

from pathlib import Path

import pytest

from frontrace.editing.importing import import_files
from frontrace.formats.options import ImportOptions
from frontrace.storage.access import read_archive
from frontrace.storage.memory import Memory

CASES = Path(__file__).parent / "cases"
BEAM = [[1.5, 8.5], [2.5, 6.5], [4.5, 3.5]]
PLANE = [[x, y, 1 - x - y] for x in (0, 0.25, 0.5) for y in (0, 0.25, 0.5)]


def beam(*firsts):
    return [[[first, 8.5], *BEAM[1:]] for first in firsts]


@pytest.mark.parametrize("in_memory", [False, True])
@pytest.mark.parametrize(
    ("case", "fronts", "solution", "note"),
    [
        ("coco-single-objective/de", {"de": [[[0.5]]]}, [3, 4], ""),
        ("comment-header/front.txt", {"front": [[[1.5, 80], [2.5, 60]]]}, None, ""),
        ("ioh-direction/ea", {"bitflip": [[[16]], [[15]]]}, None, ""),
        ("ioh-repeated-entry/w", {"walk": [[[1.5]], [[2.5]], [[3.5]], [[4.5]]]}, None, ""),
        (
            "jmetal-study/exp",
            dict.fromkeys(["NSGAII", "SMPSO"], beam(1.05, 1.15)),
            [0.01, 0.9],
            "reference fronts",
        ),
        ("label-case/runs.csv", {"tabu": [BEAM[:2], [[3.5, 4.5]]]}, None, "letter case"),
        ("moea-set/beam.set", {"beam.set": [BEAM, [[1.75, 8.25], [5.5, 2.5]]]}, [0.11, 0.92], ""),
        ("nsga2-population/final_pop.out", {"final_pop": [[*BEAM, [7.5, 1.5]]]}, [0.03], ""),
        (
            "optuna-dashboard/study.csv",
            {"study": [[[2.5, 9.5], [5.5, 4.5], [8.5, 2.5]]]},
            [0.11],
            "",
        ),
        (
            "optuna-infeasible/study.csv",
            {"study": [[[2, 9], [5, 4], [8, 2]]]},
            [0.1],
            "1 infeasible",
        ),
        ("optuna-infinite/study.csv", {"study": [[[2, 9], [5, 4]]]}, [0.1], "1 trial with an inf"),
        ("optuna-layout/study.csv", {"study": [[[2.5, 9.5], [5.5, 4.5]]]}, [0.11, 0.52], ""),
        ("reference-front/plane.pf", {"plane": [PLANE]}, None, ""),
        (
            "side-by-side/fronts.csv",
            {"Tabu": [BEAM], "Anneal": [[[1.6, 8.7], [2.7, 6.6], [4.6, 3.9]]]},
            None,
            "",
        ),
        (
            "variable-files/res",
            dict.fromkeys(["moead", "nsga"], beam(1.15, 1.25)),
            [0.11, 0.9],
            "X_seed1.csv",
        ),
        ("workbook-side-sheet/book.xlsx", {"book": [BEAM]}, None, "Scratch"),
    ],
)
def test_a_case_gives_its_fronts_once(tmp_path, in_memory, case, fronts, solution, note):
    archive = Memory() if in_memory else tmp_path / "a.h5"
    options = ImportOptions(columns=("cost", "delay") if case.endswith(".xlsx") else None)
    notes = import_files(archive, [CASES / case], options)[1]
    import_files(archive, [CASES / case], options)
    contents, found = read_archive(archive), {}
    for run in contents.runs:
        found.setdefault(contents.name(run.configuration), []).append(run.outcome.front.tolist())
    assert found == fronts
    assert contents.runs[0].outcome.solution(0) == solution
    assert note in " ".join(notes) and "alphabetically" not in " ".join(notes)
