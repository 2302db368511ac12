"""Solutions and violations, as a program prints them and as a function returns them."""

import numpy as np
import pytest

from frontrace import Outcome, outcome_checks
from frontrace.running.expected import Expected
from frontrace.running.output import read_output
from frontrace.running.returned import read_result

BOTH = {"constraints": 1, "solutions": True}
FRONT = Expected("front", 2, **BOTH)


def rows(outcome):
    return [outcome.solution(row) for row in outcome.scored_rows()]


def test_a_line_holds_objectives_then_constraints_then_text():
    printed = "3 generations\n1 9 -2 a  b;c −1\n# 0 0 0 x\n0 0 0.5 no\n−4;5;0;7 8\r\nnan inf 2\n"
    outcome = read_output(printed.encode(), FRONT)
    assert outcome.feasible_front.tolist() == [[1, 9], [-4, 5]]
    assert rows(outcome) == ["a  b;c −1", "7 8"]
    assert outcome.violations.tolist() == [0, 0.5, 0, 2]
    assert outcome.log == "3 generations\n# 0 0 0 x"


def test_named_variables_are_numbers():
    expected = Expected("front", 2, solutions=True, variables=("x", "y"))
    outcome = read_output(b"1 2 3 4\n2 1 [5, 6]\n", expected)
    assert (rows(outcome), outcome.variables) == ([[3, 4], [5, 6]], ("x", "y"))
    assert "a solution has 3 numbers" in read_output(b"1 2 3 4 5\n", expected).problem


def test_a_cost_and_a_trace_have_them_too():
    cost = read_output(b"9 0 old\n7 0.25 new\n# done\n\n", Expected("cost", **BOTH))
    assert (cost.cost, cost.least_violation, cost.solution(0)) == (7, 0.25, "new")
    trace = read_output(b"0 inf 0 -\n1 2 3 a\n2 8 0 b\n3 5 0 c\n", Expected("trace", 1, **BOTH))
    assert (trace.feasible_trace.tolist(), rows(trace)) == ([[2, 8], [3, 5]], ["b", "c"])


def test_constraints_alone_leave_the_output_to_be_found():
    expected = Expected(None, constraints=2)
    assert read_output(b"7 1 2\n", expected).least_violation == 3
    assert read_output(b"1 2 0 -1\n0 0 0 1\n", expected).feasible_front.tolist() == [[1, 2]]


@pytest.mark.parametrize(
    "outcome",
    [
        read_output(b"", FRONT),
        read_output(b"no feasible solution\n", Expected("cost", constraints=1)),
        read_result(Outcome(None, None, None), Expected(None, 2)),
        read_result(Outcome(np.empty((0, 2)), violations=[]), Expected("front", 2)),
    ],
)
def test_finding_nothing_is_no_failure(outcome):
    assert outcome.infeasible and not outcome.failed and not len(outcome.feasible_front)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (b"1 2 0 a\n2 1 0\n", "no solution after its values"),
        (b"1 2 plan\n", "has 2 values, not 3, counting constraints = 1"),
        (b"1 2 nan a\n", "NaN as a violation"),
        (b"nan 2 0 a\n", "It gave NaN"),
        (b"1 2 0,5 a\n", "decimal commas"),
        (b"1 2 0 " + b"x" * 200, "Its solutions take more than"),
        (Outcome([[1, 2], [2, 1]], ["a"], [0, 0]), "1 solution for 2 points"),
        (Outcome([[1, 2], [2, 1]], None, [0, 0, 0]), "3 violations for 2 points"),
        (Outcome([[1, 2]], None, [np.nan]), "NaN as a violation"),
        (Outcome([[1, 2]], np.zeros((1, 50)), [0]), "Its solutions take more than"),
        ([[1, 2]], "no violations"),
    ],
)
def test_bad_input_fails_the_run(given, said, monkeypatch):
    monkeypatch.setattr(outcome_checks, "SOLUTIONS_LIMIT", 100)
    outcome = (read_output if isinstance(given, bytes) else read_result)(given, FRONT)
    assert outcome.failed and said in outcome.problem


def test_solutions_follow_the_output_that_is_scored():
    whole = Outcome([[1, 3], [3, 1]], ["a", "b"], trace=[[1, 4, 4], [2, 3, 1], [3, 1, 3]])
    assert rows(read_result(whole, Expected("trace", 2))) == [None, "b", "a"]
    steps = Outcome(cost=3, trace=[[1, 9], [2, 3]], solutions=["a", "b"])
    assert rows(read_result(steps, Expected("cost"))) == ["b"]
    single = read_result(Outcome(np.array([2.5]), np.array([1, 2]), np.zeros(1)), Expected(None))
    assert (single.cost, rows(single)) == (2.5, [[1, 2]])


def test_a_trace_may_follow_the_quality_of_a_front_with_solutions():
    whole = Outcome(np.array([[1, 4], [2, 3], [3, 1]]), ["a", "b", "c"], trace=[[5, 0.5], [9, 0.2]])
    outcome = read_result(whole, Expected("trace", 1))
    assert (outcome.trace.tolist(), outcome.solutions) == ([[5, 0.5], [9, 0.2]], None)
