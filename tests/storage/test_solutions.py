"""Solutions and violations stay with their points, wherever a run goes."""

import pickle
import re
import shutil
import tracemalloc
from pathlib import Path

import h5py
import numpy as np
import pytest

import frontrace
from frontrace.errors import InputError
from frontrace.objectives import Objective
from frontrace.runs import Outcome, Status
from frontrace.storage import store
from frontrace.storage.access import edit_archive, read_archive
from frontrace.storage.copying import copy_archive
from frontrace.storage.memory import Memory
from frontrace.storage.records import KeptSolution, Purpose, Run

FRONT = np.array([[1.0, 9], [2, 8], [3, 7]])
SOLUTIONS = [
    [[0.1, -0.0], [1e-300, 2.0], [1 / 3, 5.0]],
    None,
    [[2**62 + 1, 0], [1, 2], [-3, 4]],
    [[True, False], [False, False], [True, True]],
    ["déjà\nvu", "", "007"],
    [[1, 2, 3], None, [0.5]],
    [[True, False], [False, False], [True, True]],
]
VIOLATIONS = [[0, 0.5, 0], None, [1, 2, np.inf], None, [0, 0, 0], None, None]
VARIABLES = [("x", "ÿ"), (), ("a", "b"), (), (), (), ("x", "ÿ")]


def add(archive, outcome):
    place = archive.configuration("a"), archive.instance("i")
    archive.add("runs", Run(*place, 0, Purpose.IMPORTED, outcome))
    archive.commit()


def fill(archive):
    archive.update_header(objectives=(Objective("f"), Objective("g")))
    for solutions, violations, names in zip(SOLUTIONS, VIOLATIONS, VARIABLES, strict=True):
        add(archive, Outcome(FRONT, solutions, violations, variables=names))


def check(runs, first=0):
    expected = zip(SOLUTIONS[first:], VIOLATIONS[first:], VARIABLES[first:], strict=True)
    for run, (solutions, violations, names) in zip(runs, expected, strict=True):
        outcome = run.outcome
        assert repr([outcome.solution(row) for row in range(3)]) == repr(solutions or [None] * 3)
        assert (None if outcome.violations is None else outcome.violations.tolist()) == violations
        assert outcome.variables == names


@pytest.fixture
def path(tmp_path):
    with edit_archive(tmp_path / "runs.h5", create=True) as archive:
        fill(archive)
    return tmp_path / "runs.h5"


def test_they_pass_through_journal_fold_memory_copy_and_pickle(tmp_path):
    live, memory = tmp_path / "live" / "runs.h5", Memory()
    with edit_archive(live, create=True) as archive:
        fill(archive)
        killed = shutil.copytree(live.parent, tmp_path / "killed") / "runs.h5"
    with edit_archive(memory) as archive:
        fill(archive)
    for number, location in enumerate((killed, live, memory)):
        contents, copy = read_archive(location), tmp_path / f"{number}.h5"
        copy_archive(contents, copy)
        pickled = pickle.dumps(read_archive(copy).runs)
        copy.unlink()
        check(pickle.loads(pickled))
        check(contents.runs)


def test_only_feasible_points_are_read(path):
    contents = read_archive(path)
    assert [contents.rows(run).tolist() for run in range(3)] == [[0, 2], [0, 1, 2], []]
    fronts = frontrace.read_runs(path)["a"]
    assert fronts[0].tolist() == [[1, 9], [3, 7]] and fronts[2].shape == (0, 2)


def test_the_rows_of_a_trace_are_its_feasible_improvements():
    trace = np.array([[4.0, 2], [1, 0], [2, 5], [3, 6]])
    with edit_archive(Memory()) as archive:
        archive.update_header(objectives=(Objective("f"),))
        add(archive, Outcome(trace=trace, solutions=list("abcd"), violations=[0, 1, 0, 0]))
        contents = archive.contents
    assert contents.points(0).tolist() == [[2, 5], [4, 2]]
    assert contents.rows(0).tolist() == [2, 0]


def test_a_single_cost_a_failure_and_finding_nothing_are_told_apart(path):
    with edit_archive(path) as archive:
        add(archive, Outcome(Status.CRASH, ["lost"], [1.0]))
        add(archive, Outcome(cost=1.0, solutions="plan", violations=0.25))
        add(archive, Outcome(violations=[]))
        journalled = read_archive(path)
    for contents in (journalled, read_archive(path)):
        crash, cost, nothing = (run.outcome for run in contents.runs[-3:])
        assert crash.failed and crash.solutions is None
        assert (cost.solution(0), cost.least_violation) == ("plan", 0.25)
        assert not nothing.failed and not nothing.feasible


def test_solutions_that_do_not_match_are_refused_and_nothing_is_lost(path):
    with pytest.raises(InputError, match="2 solutions for 3 points"), edit_archive(path) as archive:
        add(archive, Outcome(FRONT, ["a", "b"]))
    check(read_archive(path).runs)


def test_a_reader_outlives_the_file_that_it_opened(path):
    before = read_archive(path).runs
    check(before)
    with edit_archive(path) as archive:
        archive.remove_runs([0, 1])
    check(before[2:], 2)
    check(read_archive(path).runs, 2)
    with pytest.raises(InputError, match="their run has been removed"):
        before[0].outcome.solution(0)


def test_damaged_solutions_are_never_read_as_data(path):
    with h5py.File(path, "r+") as file:
        file["solutions/data"][3] ^= 1
    with edit_archive(path) as archive:
        archive.instance("another")
    runs = read_archive(path).runs
    with pytest.raises(InputError, match="damaged"):
        runs[0].outcome.solution(0)
    check(runs[1:], 1)


def test_kept_solutions_follow_their_runs_and_protect_them(path):
    with edit_archive(path) as archive:
        archive.update_header(kept=(KeptSolution(3, 0), KeptSolution(4, 2, "cheap")), decision=1)
        for wrong in ({"decision": 2}, {"kept": (KeptSolution(3, 0), KeptSolution(4, 3))}):
            with pytest.raises(InputError, match="no such solution"):
                archive.update_header(**wrong)
        with pytest.raises(InputError, match="kept solution 2"):
            archive.remove_runs([4])
        archive.remove_runs([0])
    contents = read_archive(path)
    decision = contents.header.kept[contents.header.decision]
    assert contents.runs[decision.run].outcome.solution(decision.row) == "007"
    assert decision.note == "cheap"


def test_a_copy_replaces_an_earlier_copy_and_nothing_else(path):
    copy, notes = path.with_name("copy.h5"), path.with_name("notes.txt")
    notes.write_text("mine")
    earlier = read_archive(path)
    copy_archive(earlier, copy)
    with edit_archive(path) as archive:
        add(archive, Outcome(FRONT))
    copy_archive(read_archive(path), copy)
    copy_archive(earlier, path)
    for other in (copy, notes):
        with pytest.raises(InputError):
            copy_archive(earlier, other)
    assert len(read_archive(copy).runs) == len(read_archive(path).runs) == len(SOLUTIONS) + 1
    assert notes.read_text() == "mine"


def test_writing_opening_and_editing_hold_few_solutions_in_memory(path, monkeypatch):
    monkeypatch.setattr(store, "WAITING_BYTES", 2**22)
    tracemalloc.start()
    try:
        with edit_archive(path) as archive:
            for k in range(50):
                add(archive, Outcome(np.ones((100, 2)), np.full((100, 1250), k + 0.5)))
        with edit_archive(path) as archive:
            archive.instance("another")
        assert read_archive(path).runs[-9].outcome.solution(99) == [41.5] * 1250
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 2
    finally:
        tracemalloc.stop()


def test_the_guides_example_reads_every_solution(path, monkeypatch, capsys):
    guide = (Path(__file__).parents[2] / "docs" / "archive.md").read_text("utf-8")
    monkeypatch.chdir(path.parent)
    exec(re.findall(r"```python\n(.*?)```", guide, re.DOTALL)[1], {})
    assert capsys.readouterr().out.splitlines() == [repr(each) for each in SOLUTIONS if each]


@pytest.mark.parametrize("value", [127, 128, -128, -129, 2**15, -(2**31) - 1, -(2**63)])
def test_integers_of_any_size_come_back(value):
    with edit_archive(Memory()) as archive:
        add(archive, Outcome(cost=1.0, solutions=[value, 0]))
        assert archive.run(0).outcome.solution(0) == [value, 0]
