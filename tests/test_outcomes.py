"""An outcome's rows, and what users may give as solutions and violations."""

import numpy as np
import pytest

from frontrace import outcome_checks
from frontrace.outcome_checks import with_solutions
from frontrace.runs import Outcome, Status

FRONT = np.array([[1.0, 9], [2, 8]])
TWO, ONE = Outcome(FRONT), Outcome(cost=1.0)


def test_the_first_argument_is_a_front_or_a_status():
    outcome = Outcome(FRONT, ["a", "b"], np.array([1.0, 0]))
    assert outcome.front is FRONT and not outcome.failed
    assert outcome.feasible_front.tolist() == [[2, 8]]
    assert Outcome(Status.CRASH).failed and not Outcome(Status.CRASH).feasible
    assert TWO.feasible_front is FRONT and TWO.least_violation == 0


@pytest.mark.parametrize("solutions", [["a", "b"], [[1, 2], [3, 4]]])
@pytest.mark.parametrize("kind", ["front", "trace"])
def test_taking_rows_keeps_them_aligned(kind, solutions):
    outcome = with_solutions(Outcome(**{kind: FRONT}), solutions, [0, 3])
    for rows in ([1], [False, True]):
        taken = outcome.take(rows)
        assert getattr(taken, kind).tolist() == [[2, 8]]
        assert (taken.solution(0), taken.least_violation) == (solutions[1], 3)
    assert outcome.take([]).row_count == 0 and not outcome.take([]).feasible


def test_a_trace_takes_over_the_solutions_of_its_front():
    trace = np.array([[1.0, 5, 9], [2, 2, 8], [3, 1, 9]])
    alone = Outcome(FRONT, np.array([[1], [2]]), trace=trace).without_front()
    assert [alone.solution(row) for row in alone.scored_rows()] == [None, [2], [1]]


@pytest.mark.parametrize(
    ("outcome", "given", "expected"),
    [
        (TWO, np.array([[1, 2], [3, 4]], np.uint8), [[1, 2], [3, 4]]),
        (TWO, np.array([[1, 2], [3, 4]], object), [[1, 2], [3, 4]]),
        (TWO, [np.array([True]), np.array([False])], [[True], [False]]),
        (TWO, [0.5, 1.5], [[0.5], [1.5]]),
        (TWO, [np.arange(3), []], [[0, 1, 2], []]),
        (TWO, np.array(["1", "02"]), ["1", "02"]),
        (TWO, [None, "a"], [None, "a"]),
        (TWO, None, [None, None]),
        (ONE, "a plan", ["a plan"]),
        (ONE, (3, 1, 2), [[3, 1, 2]]),
        (ONE, [[3, 1, 2]], [[3, 1, 2]]),
    ],
)
def test_solutions_come_back_as_they_were(outcome, given, expected):
    found = with_solutions(outcome, given)
    assert repr([found.solution(row) for row in range(found.row_count)]) == repr(expected)


def test_solutions_are_copied():
    given = np.zeros((2, 1))
    outcome = with_solutions(TWO, given)
    given += 1
    assert outcome.solution(0) == [0]


@pytest.mark.parametrize(
    ("outcome", "given", "expected"),
    [
        (TWO, [[0.0], [2.0]], [0, 2]),
        (TWO, [[-5, 1, 2], [-1, 0, -np.inf]], [3, 0]),
        (TWO, [True, False], [1, 0]),
        (TWO, np.empty((2, 0)), [0, 0]),
        (ONE, -2, [0]),
    ],
)
def test_positive_violations_add_up(outcome, given, expected):
    assert with_solutions(outcome, None, given).violations.tolist() == expected


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ({"solutions": np.ones((3, 2))}, "3 solutions for 2 points"),
        ({"solutions": "ab"}, "1 solution for 2 points"),
        ({"solutions": []}, "0 solutions for 2 points"),
        ({"solutions": [[1], [np.nan]]}, "NaN in a solution"),
        ({"solutions": [[1, 2], [np.inf]]}, "infinite value"),
        ({"solutions": np.ones((2, 2, 2))}, "Flatten it"),
        ({"solutions": [{"x": 1}, {"x": 2}]}, "neither a vector"),
        ({"solutions": np.ones((2, 70_000))}, "more than the 1 MB"),
        ({"solutions": ["x" * 2**20, "y"]}, "more than the 1 MB"),
        ({"solutions": FRONT, "variables": ["x"]}, "a solution has 2 numbers"),
        ({"solutions": FRONT, "variables": ["x", "x"]}, "a name of its own"),
        ({"violations": [0, 0, 0]}, "3 violations for 2 points"),
        ({"violations": [0, np.nan]}, "NaN as a violation"),
        ({"violations": [0, None]}, "Its violations are"),
        ({"violations": [[0], [0, 1]]}, "Its violations are"),
    ],
)
def test_bad_input_fails_the_run_and_says_why(given, problem, monkeypatch):
    monkeypatch.setattr(outcome_checks, "SOLUTIONS_LIMIT", 2**20)
    outcome = with_solutions(TWO, **given)
    assert outcome.failed and problem in outcome.problem
