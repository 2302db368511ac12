import pytest

from frontrace.errors import InputError
from frontrace.spaces.parameter_file import format_parameters, parse_parameters, read_parameters
from frontrace.spaces.space import ParameterRow

TEXT = """\
# A comment.
pop-size '-p '   I, log (1, 2^7)   # It's (really) a | comment.
kind     "--é="  c("a|b", "c#d", "e,f", g(1), "")
rate     "-r "   r (0.00001, "(`pop-size` + 1) * 2") | kind == "c#d" && `pop-size` > 2 # Why.
[global]
digits = 2
[forbidden]
kind == "" || rate > 3
"""


def test_plain_meanings_are_accepted():
    size, kind, rate = parse_parameters(TEXT).parameters
    assert (size.name, size.switch, size.kind, size.log, size.high) == (
        ("pop-size", "-p ", "i", True, 128)
    )
    assert kind.levels == ("a|b", "c#d", "e,f", "g(1)", "")
    assert (rate.dependent, rate.digits, rate.bounds((4,))) == (True, 5, (0.00001, 10))
    assert rate.condition.text == 'kind == "c#d" && `pop-size` > 2'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_editors_save_them(tmp_path, encoding, newline):
    path = tmp_path / "parameters.txt"
    path.write_text(TEXT, encoding=encoding, newline=newline)
    assert read_parameters(str(path)).parameters == parse_parameters(TEXT).parameters


def test_rows_round_trip():
    space = parse_parameters(TEXT)
    again = parse_parameters(format_parameters(space.rows(), [space.forbidden[0].text], 2))
    assert (again.parameters, again.forbidden) == (space.parameters, space.forbidden)


def test_typed_rows_may_have_brackets_and_row_n_is_line_n():
    rows = [ParameterRow("a", '-a="x" ', "i", "(1, 5)"), ParameterRow("b", "", "r", "(a), (a + 1)")]
    space = parse_parameters(format_parameters(rows))
    assert space.command_line(space.as_dict(space.from_unit([0, 1]))) == ["-a=x", "1", "2"]
    with pytest.raises(InputError, match="line 3"):
        parse_parameters(format_parameters([*rows, ParameterRow("c", "", "i", "5, 1")]))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("b -b i (1, 5)", "switch in straight quotes"),
        ('a "" i (1, 5)', "defined twice"),
        ('b "" x (1, 5)', "expected a type"),
        ('b "" c,log (1, 5)', "expected a type"),
        ('b "" i (5, 1)', "Swap them"),
        ('b "" i (5, 5)', "use type c"),
        ('b "" i (1.5, 5)', "not whole"),
        ('b "" r (0,5, 1,5)', "point for decimals"),
        ('b "" r (0, Inf)', "out of range"),
        ('b "" r (0, nan)', "not defined"),
        ('b "" r (0, 1), (2)', "cannot read the domain"),
        ('b "" r,log (0, 1)', "positive"),
        ('b "" i (0, a)', "must be numbers"),
        ('b "" c ()', "lacks a value"),
        ('b "" c (x,, y)', "lacks a value"),
        ('b "" c (x, x)', "appears 2 times"),
        ('b "" c ("x, y)', "Close its brackets"),
        ('b "" c (x, y) a %in% c("x")', r"put \| before"),
        ('b "" c ((x, y)', "Close its brackets"),
        ('b "" o (2, 1)', "ascend"),
        ('b "" i (1, 5) | # why', "no condition"),
        ('b "" i (1, 5) | b > 2', "cycle"),
    ],
)
def test_faults_name_the_line(line, message):
    with pytest.raises(InputError, match=f"^p.txt, line 3: .*{message}"):
        parse_parameters(f'a "" c (x, y)\n\n{line}\n', "p.txt")


def test_long_chains_work_and_oversized_files_are_refused():
    lines = [f'p{k} "" i (1, 2) | p{k + 1} > 0' for k in range(2000)] + ['p2000 "" i (1, 2)']
    assert parse_parameters("\n".join(lines)).from_unit([0] * 2001) == (1,) * 2001
    with pytest.raises(InputError, match="limit"):
        parse_parameters("\n".join(lines * 11))
