import pytest

from frontrace.errors import InputError
from frontrace.spaces.parameter_file import read_parameter_text, read_parameters

OLD = """\
search-kind {tabu, anneal, walk} [tabu]  # Comment
tenure [1, 100] [10]il
heat [0.001, 10][0.123456]l
steps [1,5] [2]i
@1:cool {0.5, 0.9}[0.9]
Conditionals:
tenure | search-kind in {tabu}
heat | search-kind in {anneal, walk}
@1:cool | search-kind in {anneal}
@1:cool | steps in {1, 3}
Forbidden:
{search-kind=walk, steps=5}
"""
NEW = """\
search-kind categorical {tabu, anneal, walk} [tabu]
tenure integer [1, 100] [10] log
heat real [0.001, 10] [0.123456]log
steps integer [1, 5] [2]
@1:cool categorical {0.5, 0.9} [0.9]
tenure | search-kind == tabu
heat | search-kind != tabu
@1:cool | search-kind == anneal && steps == 1 || search-kind in {anneal} && steps == 3
{ (search-kind == walk) && (steps > 4) }
"""


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "space.PCS").write_text(text)
        return tmp_path / "space.PCS"

    return write


@pytest.mark.parametrize("text", [OLD, NEW], ids=["old", "new"])
def test_both_dialects(write, text):
    path = write(text)
    space, default = read_parameters(path), read_parameter_text(path)[1]
    assert [row.kind for row in space.rows()] == ["c", "i,log", "r,log", "i", "c"]
    assert space.command_line(default) == ["-search-kind", "tabu", "-tenure", "10", "-steps", "2"]
    assert space.digits == 6
    for k, kind in enumerate(["tabu", "anneal", "walk"]):
        for steps in range(1, 6):
            values = space.from_unit([(k + 0.5) / 3, 0, 0, (steps - 0.5) / 5, 0])
            if (kind, steps) == ("walk", 5):
                assert values is None
            else:
                cool = "0.5" if kind == "anneal" and steps in (1, 3) else None
                tenure, heat = (1, None) if kind == "tabu" else (None, 0.001)
                assert values == (kind, tenure, heat, steps, cool)


def test_ordinals_compare_by_position(write):
    text = "heat ordinal {cold, warm, hot} [cold]\nfan {on} [on]\nfan | heat > cold\n"
    expected = [("cold", None), ("warm", "on"), ("hot", "on")]
    assert read_parameters(write(text)).enumerate(9) == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("b real [0, 1]", "line 2: cannot read"),
        ("b [5, 1] [2]", "line 2: b: the lower bound"),
        ("b [0, 1] [2]", "default configuration: b cannot be '2'"),
        ("a {u} [u]", "line 2: a is defined twice"),
        ("b | a in {x}", "line 2: there is no parameter 'b'"),
        ("{a=z}", "line 2: a cannot be 'z'"),
        ("{a=x}", "default configuration.*forbids"),
    ],
)
def test_nothing_vanishes_silently(write, line, message):
    with pytest.raises(InputError, match=message):
        read_parameters(write(f"a {{x, y}} [x]\n{line}\n"))
