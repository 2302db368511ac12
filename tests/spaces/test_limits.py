import pytest

from frontrace.errors import InputError
from frontrace.scenarios.irace_file import read_irace_scenario
from frontrace.spaces.parameter_file import parse_parameters

LEVELS = f'x "" c ({"a" * 40}b, two_opt_12_3)\nn "" i (1, 9)\n'


def condition(text):
    return parse_parameters(f'{LEVELS}y "" r (0, 1) | {text}').parameters[2].condition


@pytest.mark.parametrize(
    "pattern",
    [
        "(a+)+$",
        "(a|aa)*c",
        "(a|a)+$",
        "a*" * 12 + "c",
        "a?" * 40 + "c",
        "(){4000000000}",
        "(?=(a*)*c)",
    ],
)
@pytest.mark.parametrize("subject", ["x", "as.character(x)", "ifelse(n > 1, x, 'b')"])
def test_patterns_that_backtrack_are_refused(pattern, subject):
    with pytest.raises(InputError, match=r"line 3.*too many ways"):
        condition(f'grepl("{pattern}", {subject})')


@pytest.mark.parametrize(
    "pattern", ["opt", "^[a-z]+_[a-z]+_[0-9]+_[0-9]+$", ".*opt.*", "^(one|two)_", "(two|opt|_x)?_1"]
)
def test_ordinary_patterns_match(pattern):
    holds = condition(f'grepl("{pattern}", x)').holds
    assert (holds(("two_opt_12_3", 1)), holds(("a" * 40 + "b", 1))) == (True, False)


@pytest.mark.parametrize(
    "text",
    [
        "n %in% c(n, 1:99999)",
        "n %in% c(" + "1:99999, " * 10_000 + "1)",
        "n > 1\n[forbidden]\n" + "n %in% 10:99999\n" * 10_000,
        "x == paste(" + "1, " * 20_000 + "sep='" + "-" * 90_000 + "')",
    ],
    ids=["varying", "ranges", "lines", "paste"],
)
def test_expressions_that_would_fill_memory_are_refused(text):
    with pytest.raises(InputError, match="limit"):
        condition(text)


@pytest.mark.parametrize(
    "option",
    ["nbIterations", "nbConfigurations", "firstTest", "blockSize", "boundDigits", "parallel", "mu"],
)
def test_huge_counts_are_refused(tmp_path, option):
    (tmp_path / "parameters.txt").write_text(LEVELS)
    (tmp_path / "target-runner").touch(0o755)
    (tmp_path / "instances.txt").write_text("1\n")
    head = 'trainInstancesDir = ""\ntrainInstancesFile = "instances.txt"\nmaxExperiments = 100\n'
    (tmp_path / "scenario.txt").write_text(f"{head}{option} = 1000000000\n")
    with pytest.raises(InputError, match=f"line 4: {option}.*at most"):
        read_irace_scenario(tmp_path / "scenario.txt")
