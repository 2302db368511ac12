import pytest

from frontrace.errors import InputError
from frontrace.spaces.expressions import compile_condition, compile_node
from frontrace.spaces.parameter_file import parse_parameters, variables
from frontrace.spaces.r_functions import as_text
from frontrace.spaces.r_syntax import parse, statements

SPACE = parse_parameters('n "" i (1, 9)\ns "" c (10, b)\noff "" c (u, v) | n > 9\n')
NAMES = variables(SPACE.parameters)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-2^2", -4),
        ("2^-1", 0.5),
        ("2^3^2", 512),
        ("2 ** 3 - 1 - 1", 6),
        ("-1:1", (-1, 0, 1)),
        ("3:1", (3, 2, 1)),
        ("seq(1, 7, by = 3)", (1, 4, 7)),
        ("2 * 5 %% 3", 4),
        ("-7 %/% 2", -4),
        ("0x10 + 1L + .5", 17.5),
        ("round(2.5) + round(0.126, digits = 2)", 2.13),
        ("1 / 0 > 1e300", True),
        ("0 / 0", None),
        ("sqrt(-n)", None),
        ("!n == 3", True),
        ("T | F & F", True),
        ("n > 3 && n < 5 || FALSE", True),
        ("max(c(n, 7), 2)", 7),
        ("n %in% 2:5", True),
        ("4 %in% c(1, n)", True),
        ("n %in% c('4')", True),
        ("s > 5", False),
        ("as.numeric(s) > 5", True),
        ("s == 10", True),
        ("'a' < 'B'", True),
        ("grepl('^1', s)", True),
        ("grepl('u', off)", False),
        ("ifelse(n > 3, 1, 2)", 1),
        ("off == 'u'", None),
        ("!(off == 'u')", None),
        ("off == 'u' | n == 4", True),
        ("off == 'u' | n == 5", None),
        ("off == 'u' & n == 5", False),
        ("!(off %in% c('u'))", True),
        ("is.na(off)", True),
        ("xor(n == 4, off == 'u')", None),
        ("paste('a', 1:2, sep = '-')", ("a-1", "a-2")),
        ("file.path('a', paste0('b', 1e5))", "a/b1e+05"),
    ],
)
def test_values_follow_r(text, expected):
    assert compile_node(parse(text), NAMES).evaluate((4, "10", None)) == expected


def test_numbers_become_the_shorter_text():
    numbers = [10000, 100000, 0.0001, 0.001, 123456, 0.1 + 0.2, -0.0, 1500000, True]
    texts = ["10000", "1e+05", "1e-04", "0.001", "123456", "0.3", "0", "1500000", "TRUE"]
    assert list(map(as_text, numbers)) == texts


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("n = 1", '"=="'),
        ("n<-1", '"< -"'),
        ("n > 0,5", "decimals with a point"),
        ("(n > 1", "ends too soon"),
        ("s == b", "Put text in quotes"),
        ("of == 'u'", "Did you mean 'off'"),
        ("s * 2 > 1", "as.numeric"),
        ("s == c('a', 'b')", "%in%"),
        ("s", "not true or false"),
        ("system('ls')", "needs R"),
        ("grepl('(', s)", "pattern"),
        ("n %in% 1:1e9", "range"),
        ("!" * 5000 + "n", "nested"),
        ("n" + " + 1" * 5000, "nested"),
        ("n " * 200_000, "longer"),
    ],
    ids=lambda text: text[:20],
)
def test_faults_are_explained(text, message):
    with pytest.raises(InputError, match=message):
        compile_condition(text, NAMES)


def test_long_disjunctions_are_not_deep():
    condition = compile_condition(" | ".join(f"n == {k}" for k in range(5, 2000)), NAMES)
    assert (condition.holds((4,)), condition.holds((9,))) == (False, True)


def test_statements_span_lines_and_drop_comments():
    text = "a = 1; b = 'x # ; y' # it's\n\nc = f(1, # one\n  2)\nd = 1 +\n 2\n"
    expected = [(1, "a = 1"), (1, "b = 'x # ; y'"), (3, "c = f(1, 2)"), (5, "d = 1 + 2")]
    assert list(statements(text)) == expected
