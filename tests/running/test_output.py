import numpy as np
import pytest

from frontrace.running.expected import Expected
from frontrace.running.output import read_output
from frontrace.runs import Status

FRONT = [[1.5, 20.0], [3.0, -4.25]]


@pytest.mark.parametrize(
    "output",
    [
        b"1.5 20\n3 -4.25\n",
        b"1.5,20\r\n3,-4.25",
        b"\xef\xbb\xbf 1.5\t20\t\n\n\n+3.0 ,  -425e-2\n",
        '"0.15D+01","20"\n3 −4.25\n'.encode(),
        b"1.5;20\r3;-4.25\r",
        b"Solving 3 items\n1.5 20\n# 7 7\ncaf\xe9 50%\n3 -4.25\nDone in 2 s\n",
        b"[1] 0x1.8p0 20\n[1] 3 -4.25\n",
        "1.5 20\r\n3 -4.25\r\n".encode("utf-16"),
    ],
)
def test_a_front_is_read_however_it_is_printed(output):
    assert read_output(output, Expected("front", 2)).front.tolist() == FRONT


@pytest.mark.parametrize(
    ("output", "cost", "time"),
    [
        (b"7\n", 7, None),
        (b"1 2 3\nlog\n-1e3 0.5\n\n", -1000, 0.5),
        (b"7,0.5", 7, 0.5),
        (b"10%\r99%\r7\n# bye\n", 7, None),
    ],
)
def test_a_cost_is_the_last_line(output, cost, time):
    outcome = read_output(output, Expected("cost"))
    assert (outcome.cost, outcome.time) == (cost, time)


@pytest.mark.parametrize(
    ("kind", "output"), [("cost", b"12,5\n"), ("front", b"1,5 2,5\n"), ("front", b"1,5;2\n")]
)
def test_decimal_commas_are_never_taken_for_separators(kind, output):
    outcome = read_output(output, Expected(kind))
    assert outcome.status is Status.JUNK
    assert "decimal commas" in outcome.problem


def test_text_between_points_becomes_the_log():
    outcome = read_output(b"start\n0.1 9\nbetter\n0.5 7\n", Expected("trace", 1))
    np.testing.assert_array_equal(outcome.trace, [[0.1, 9], [0.5, 7]])
    assert outcome.log == "start\nbetter"


@pytest.mark.parametrize(
    ("output", "errors", "cost", "time"),
    [
        (b"7\n0.5\n", b"", 7, 0.5),
        (b"\r\n 7\r\n\r\n0.5", b"a warning\n", 7, 0.5),
        (b"7", b"0.5\n", 7, 0.5),
        (b"", b"7 0.5\n", 7, 0.5),
        (b"7 0.5\n", b"3\n", 7, 0.5),
        (b"9\n8\n7\n", b"", 7, None),
    ],
)
@pytest.mark.parametrize("kind", [None, "cost"])
def test_irace_reads_a_cost_and_a_time_from_any_lines(kind, output, errors, cost, time):
    outcome = read_output(output, Expected(kind, irace=True), errors)
    assert (outcome.cost, outcome.time) == (cost, time)


def test_elsewhere_a_number_above_the_cost_is_progress():
    assert read_output(b"9\n7\n", Expected(None), b"3\n").cost == 7


def test_one_line_with_every_declared_objective_is_a_front():
    assert read_output(b"1.5 20\n", Expected(None, 2)).front.tolist() == FRONT[:1]


def test_a_count_above_the_points_does_not_make_them_a_cost():
    outcome = read_output(b"2\n1.5 20\n3 -4.25\n", Expected(None))
    assert outcome.problem == "The line '2' has 1 values, not 2."


@pytest.mark.parametrize("line", [b"100 12.5 -", b"100 12.5 e", b"100 1e", b"1 " * 500 + b"x"])
def test_a_line_that_only_starts_with_numbers_is_log(line):
    assert read_output(line + b"\n1.5 20\n3 -4.25\n", Expected("front")).front.tolist() == FRONT


@pytest.mark.parametrize("first", [b"inf", b"1.79769e+308"])
def test_a_trace_may_start_at_infinity(first):
    assert read_output(b"0 %b\n1 7\n" % first, Expected("trace")).trace.tolist() == [[1, 7]]
    assert read_output(b"0 %b\n" % first, Expected("trace")).status is Status.INFINITE
