"""A timed program does not win by giving up."""

from contextlib import closing

import pytest

import frontrace
from frontrace.running.answers import missing_answer
from frontrace.running.calls import Calls
from frontrace.running.local_executor import LocalExecutor
from frontrace.running.target import Call
from frontrace.runs import Outcome
from frontrace.scenarios.reading import read_scenario
from frontrace.tuning.endings import EndingWatch
from projects import shell_project

SPACE = 'x "" c (quits, works)\n'


@pytest.mark.parametrize(
    ("output", "errors", "answered"),
    [
        ("c restarts : 9\ns UNKNOWN\nc exit 0", "", False),
        ("CPU time : 0 s\n\nINDETERMINATE\n", "", False),
        ("SCIP Status : solving was interrupted [time limit reached]\nGap : 9 %", "", False),
        ("", "Error: the step is too small", False),
        ("searching\nGave up after 10 steps", "", False),
        ("s UNSATISFIABLE", "warning: unknown flag", True),
        ("error: 1e-9", "", True),
        ("errors found: none", "", True),
        ("timeout = 60", "", True),
        ("", "", True),
    ],
)
def test_the_usual_ways_of_giving_up_are_known(output, errors, answered):
    said = output.encode(), errors.encode()
    assert (not missing_answer(*said, None, timed=True)) == answered
    assert not missing_answer(*said, None, timed=False) + missing_answer(*said, (), timed=True)


@pytest.mark.parametrize(
    ("quits", "target"),
    [("echo s UNKNOWN", {}), ("echo unsolved", {"success_text": "solved"})],
)
def test_the_winner_has_an_answer(tmp_path, quits, target):
    body = f"[ $2 = quits ] && {{ {quits}; exit; }}; sleep 0.02; echo solved"
    scenario = shell_project(tmp_path, body, parameters=SPACE, measure="wall", budget=6, **target)
    result = frontrace.Archive().tune(scenario, method="exhaustive", workers=1)
    assert (result.best, result.failed) == ({"x": "works"}, 3)


@pytest.mark.parametrize(
    ("ending", "cost"), [("exit 0", 0.05), ("exit 124", 0.05), ("kill -SEGV $$", None)]
)
def test_a_solver_that_stops_at_its_bound_has_not_crashed(tmp_path, ending, cost):
    path = shell_project(tmp_path, f"sleep 0.05; {ending}", measure="cpu", success_codes=[10, 20])
    with closing(LocalExecutor(read_scenario(path), 1)) as pool:
        late, early = (pool.submit(Call({}, [], (), 1, bound=b)).result() for b in (0.05, 1e6))
    assert early.failed and late.failed == (cost is None)
    assert late.failed or late.cost >= cost


def test_statuses_that_differ_on_one_instance_stop_the_tuning_until_it_is_resumed(tmp_path):
    body, archive = "[ $2 = quits ] || exit 10", frontrace.Archive()
    settings = {"measure": "wall", "success_codes": [0, 10, 20], "budget": 12}
    scenario = shell_project(tmp_path, body, parameters=SPACE, **settings)
    with pytest.raises(frontrace.FrontraceError, match=r"quits: \S+ s, status 0, no output"):
        archive.tune(scenario, method="exhaustive", workers=1)
    assert archive.resume(workers=1).runs == 12


@pytest.mark.parametrize(
    ("quick", "stops"),
    [("", True), ("bad option", True), ("length 17", False), ("quits: length 9", False)],
)
def test_a_quick_ending_unlike_the_others_is_noticed(tmp_path, quick, stops):
    watch = EndingWatch(Calls(read_scenario(shell_project(tmp_path, measure="cpu"))))
    runs = ("works", 1.0, "works: length 12"), ("quits", 0.1, quick)
    said = [
        bool(watch.note(Call({}, [word], (), seed), Outcome(cost=time, log=f"start\n{log}")))
        for seed in range(4)
        for word, time, log in runs
    ]
    assert said == [False] * 5 + [stops, False, False]
