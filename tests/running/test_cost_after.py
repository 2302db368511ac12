import pytest

from frontrace.running.expected import Expected
from frontrace.running.output import cost_markers, read_output
from frontrace.runs import Status


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("best(.): 9\nbest(.)   : 12   (3 /sec)\ndone 5\n", 12),
        ("best(.)=-1.5e3ms", -1500),
        ("best(.) info for x1: 7, 8", 7),
        ("best(.):\r\n  4\r\n", 4),
        ("best(.): none\ntime: 3\n", Status.JUNK),
        ("best(.): 1,234", Status.JUNK),
        ("best: 1\n2\n", Status.JUNK),
        ("best(.): nan after 3 s", Status.NAN),
        ("best(.): inf", Status.INFINITE),
        ("best(.): 1.79769e+308", Status.INFINITE),
        ("best(.): 1e300", 1e300),
    ],
)
def test_the_cost_follows_the_last_occurrence_of_plain_text(output, expected):
    outcome = read_output(output.encode(), Expected(None, cost_after="best(.)"))
    assert (outcome.status if outcome.failed else outcome.cost) == expected


def test_markers_leave_out_padding_and_give_what_would_be_read():
    log = "| 1 | 2 |\ncoût     : 5   (0.1 % random) (9 /sec)\ngen=1 best=4\ngen=2 best=3\n"
    assert cost_markers(log) == {"coût": 5, "gen=": 2, "best=": 3}


@pytest.mark.parametrize(
    "output",
    [
        "time: 5\ntotal runtime 99\ntimeouts 0\ntime_limit 60\n",
        "time \x1b[1;32m5\x1b[0m\n",
        "runtime 9\nruntime 5\n",
    ],
)
def test_longer_words_and_colours_are_not_taken_for_the_label(output):
    assert read_output(output.encode(), Expected(None, cost_after="time")).cost == 5


def test_a_closing_remark_does_not_make_a_feasible_run_infeasible():
    expected = Expected("cost", constraints=1)
    assert "'Done.'" in read_output(b"12 0\nDone.\n", expected).problem
    assert read_output(b"12 3\nNothing feasible.\n", expected).infeasible
