import itertools
import math
import random
from collections import Counter

import pytest

from frontrace.errors import InputError
from frontrace.spaces.parameter_file import parse_parameters
from frontrace.spaces.space import ForbiddenError

MIXED = parse_parameters("""
depth  "--depth "  i     (1, "size / 2") | mode != "flat"
size   "--size "   i,log (2, 1000)
mode   "--"        c     (flat, tree, "very deep")
rate   "--rate="   r,log (1e-7, 10)
share  "--share "  r     (-0.5, 0.5)
part   "--part "   r     ("share / 3", 0.1)
effort "-e "       o     (low, medium, high) | depth > 2
quiet  ""          c     (-q)
[forbidden]
effort == "high" & share > 0
""")
SOUND = {"size": 10, "mode": "flat", "rate": 1, "share": 0, "part": 0}


def test_values_lie_within_bounds_and_survive_the_unit_cube():
    rng = random.Random(1)
    built = 0
    for _ in range(5000):
        values = MIXED.from_unit([rng.choice([0, 1, rng.random(), rng.random()]) for _ in range(8)])
        if values is None:
            continue
        built += 1
        depth, size, mode, rate, share, part, effort, quiet = values
        assert (depth is None) == (mode == "flat")
        assert (effort is None) == (depth is None or depth <= 2)
        assert depth is None or (type(depth) is int and 1 <= depth <= size // 2)
        assert type(size) is int and 2 <= size <= 1000 and quiet == "-q"
        assert 1e-7 <= rate <= 10 and rate == round(rate, 7)
        assert share / 3 - 1e-15 <= part <= 0.1 and part == round(part, 4)
        assert not (effort == "high" and share > 0)
        unit = MIXED.to_unit(values)
        assert [math.isnan(u) for u in unit] == [value is None for value in values]
        assert unit[-1] == 0.5
        assert MIXED.from_unit(unit) == values == MIXED.values_of(MIXED.as_dict(values))
    assert 2000 < built < 5000


def test_draw_sees_active_parameters_in_dependency_order_with_current_bounds():
    calls = {}

    def draw(index, low, high):
        calls[MIXED.names[index]] = low, high
        return 0.5

    assert MIXED.build(draw)[:3] == (12, 44, "tree")
    assert list(calls).index("depth") > list(calls).index("size")
    assert (calls["depth"], calls["effort"], calls["part"]) == ((1, 22), (0, 2), (0, 0.1))
    assert "quiet" not in calls


@pytest.mark.parametrize("domain", ["i (-1, 2)", "o (a, b, c, d)", "c (a, b, c, d)"])
def test_every_discrete_value_has_an_equal_share(domain):
    space = parse_parameters(f'x "" {domain}')
    shares = Counter(space.from_unit([(k + 0.5) / 400]) for k in range(400))
    assert list(shares.values()) == [100] * 4


def test_enumeration_matches_brute_force():
    space = parse_parameters("""
        c "" i (2, a) | b == "x"
        a "" i,log (1, 5)
        b "" c (x, y)
        r "" r,log (0.1, 0.4) | c > 2
        [forbidden]
        a == 4 & b == "y"
        [global]
        digits = 1
    """)
    grid = itertools.product([None, 2, 3, 4, 5], range(1, 6), "xy", [None, 0.1, 0.2, 0.3, 0.4])
    expected = [
        (c, a, b, r)
        for c, a, b, r in grid
        if (c is not None and c <= a if b == "x" else c is None and a != 4)
        and (r is not None) == (c is not None and c > 2)
    ]
    assert Counter(space.enumerate(len(expected))) == Counter(expected)
    assert space.size() == len(expected)
    assert space.enumerate(len(expected) - 1) is None


def test_sizes_at_the_extremes():
    assert MIXED.size() is None
    assert parse_parameters('a "" c (x)').size() == 1
    assert parse_parameters('a "" c (x, y)\n[forbidden]\na != "z"').size() == 0
    assert parse_parameters('a "" c (x, y)\nb "" i (1, 1e9) | a == "y"').size() is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sise": 3}, "Did you mean 'size'"),
        ({"size": 1}, "whole number from 2 to 1000"),
        ({"size": 2.5}, "whole number"),
        ({"size": None}, "size is active"),
        ({"depth": 2}, "depth is inactive"),
        ({"mode": "tree", "depth": 6}, "from 1 to 5"),
        ({"mode": "tre"}, "Did you mean 'tree'"),
        ({"share": 0.5}, "empty"),
        ({"rate": math.nan}, "rate cannot be"),
        ({"quiet": "-v"}, "quiet cannot be"),
    ],
)
def test_unsound_configurations_are_explained(change, message):
    with pytest.raises(InputError, match=message):
        MIXED.values_of(SOUND | change)


def test_forbidden_configurations_have_their_own_error():
    change = {"mode": "tree", "depth": 3, "effort": "high", "share": 0.03, "part": 0.1}
    with pytest.raises(ForbiddenError):
        MIXED.values_of(SOUND | change)


def test_command_line_leaves_out_what_is_absent_and_writes_plain_numbers():
    given = {"rate": 1e-7, "share": -0.0, "size": 5.0, "mode": "very deep", "depth": None}
    expected = ["--size", "5", "--very", "deep", "--rate=0.0000001", "--share", "0"]
    assert MIXED.command_line(given) == expected


@pytest.mark.parametrize(
    ("level", "words"),
    [
        ("a; rm x", ["a;", "rm", "x"]),
        ("'two words'", ["two words"]),
        ("it's", ["it's"]),
        ("$(id) `id` *", ["$(id)", "`id`", "*"]),
        ("#1", ["#1"]),
        ("", []),
    ],
)
def test_values_reach_the_target_as_plain_words(level, words):
    space = parse_parameters(f'a "-a " c ("{level}", z)\nb "-b " c ("{level}", z)')
    assert space.command_line({"a": level, "b": level}) == ["-a", *words, "-b", *words]


def test_a_quote_may_span_switches():
    space = parse_parameters("""a "--step 'size " i (1, 9)\nend "'" c ("")""")
    assert space.command_line({"a": 3, "end": ""}) == ["--step", "size 3 "]
    assert space.command_line({"a": 3}) == ["--step", "'size", "3"]
