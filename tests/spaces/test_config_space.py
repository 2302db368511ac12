import json

import pytest

from frontrace.errors import InputError
from frontrace.spaces.command_line import CommandLine
from frontrace.spaces.parameter_file import parse_parameters, read_parameter_text

KIND = {"type": "categorical", "name": "kind", "choices": ["a", "b", None], "default": "b"}
SIZE = {"type": "ordinal", "name": "size", "sequence": ["small", "big", "huge"]}
DEPTH = {"type": "normal_int", "name": "net:depth", "lower": 1, "upper": 2, "default_value": 2}
FAST = {"type": "constant", "name": "fast", "value": True}


@pytest.fixture
def read(tmp_path):
    def read(*hyperparameters, **rules):
        path = tmp_path / "space.json"
        path.write_text(json.dumps({"hyperparameters": hyperparameters, **rules}))
        text, default = read_parameter_text(path)
        return parse_parameters(text), default

    return read


def test_conditions_and_forbidden_clauses_mean_what_they_do_in_config_space(read):
    space, default = read(
        *(KIND, SIZE, DEPTH, FAST),
        conditions=[
            {"type": "GT", "child": "net:depth", "parent": "size", "value": "small"},
            {"type": "NEQ", "child": "fast", "parent": "net:depth", "value": 2},
        ],
        forbiddens=[
            {
                "type": "AND",
                "clauses": [
                    {"type": "IN", "name": "kind", "values": ["a", None]},
                    {"type": "EQUALS", "name": "size", "value": "huge"},
                ],
            }
        ],
    )
    assert set(space.enumerate(100)) == {
        (kind, size, depth, None if depth == 2 else "True")
        for kind in ("a", "b", "None")
        for size in ("small", "big", "huge")
        for depth in ([None] if size == "small" else [1, 2])
        if size != "huge" or kind == "b"
    }
    assert space.command_line(default) == ["--kind=b", "--size=small", "--fast=True"]


def test_ranges_keep_their_scale_and_steps(read):
    rate = {"type": "uniform_float", "name": "rate", "lower": 1e-8, "upper": 1, "log": True}
    steps = {"type": "uniform_int", "name": "steps", "lower": 5, "upper": 15, "q": 5, "default": 10}
    space, default = read(rate | {"default_value": 1.5e-8}, steps)
    assert (space.parameters[0].log, space.parameters[1].levels) == (True, ("5", "10", "15"))
    assert default == {"rate": 1.5e-8, "steps": "10"}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"type": "normal_float", "name": "x", "mu": 0}, "Give it lower and upper"),
        (KIND | {"name": 'x "" c (1) #'}, "cannot name a parameter"),
        ({"name": "x"}, "not ConfigSpace's JSON"),
    ],
)
def test_faults_are_named(read, entry, message):
    with pytest.raises(InputError, match=f"space.json: .*{message}"):
        read(entry)


@pytest.mark.parametrize("value", ["a b", "it's", "[64, 64]", "c:\\x", " "])
def test_a_value_reaches_the_program_as_one_word(read, value):
    space, default = read({"type": "categorical", "name": "kind", "choices": [value, "plain"]})
    assert CommandLine(space.parameters).words(default) == [f"--kind={value}"]


def test_a_whole_number_names_the_equal_level(read):
    step = {"type": "ordinal", "name": "step", "sequence": [0.5, 1.0], "default": 1}
    _, default = read(
        step, FAST, conditions=[{"type": "EQ", "child": "fast", "parent": "step", "value": 1}]
    )
    assert default == {"step": "1.0", "fast": "True"}
