import itertools
import math

import numpy as np
import pytest

from frontrace.errors import FrontraceError
from frontrace.running.binding import Binding
from frontrace.spaces.parameter_file import parse_parameters
from frontrace.spaces.python_space import Categorical, Integer, Ordinal, Real, Space

VALUES = {
    "flag": [False, True],
    "kind": ["a", 'say "b"', None, "1", 1],
    "size": [2, 10, 100000],
    "n": [-1, 0, 1, 2],
}


def domains():
    given = {name: Categorical(VALUES[name]) for name in ("flag", "kind", "size")}
    return given | {"n": Integer(-1, 2)}


def configurations(space):
    return [Binding(None, space.levels).values(space.as_dict(v)) for v in space.enumerate(1000)]


@pytest.mark.parametrize(
    "condition",
    [
        "flag",
        "flag == True",
        "not flag and n",
        "flag is False or kind is None",
        "kind != 'a'",
        "kind == 1",
        "kind in ('1', 'say \"b\"')",
        "kind not in ['a', None]",
        "size > 5",
        "100000 == size",
        "-1 < n <= 1",
        "size * n >= 20 or abs(n) % 2 == 1",
        "n in {-1, 2}",
        "-n ** 2 < -1",
    ],
)
def test_conditions_mean_what_they_mean_in_python(condition):
    everything = [dict(zip(VALUES, v, strict=True)) for v in itertools.product(*VALUES.values())]
    expected = [each for each in everything if eval(condition, {}, each)]
    found = configurations(Space(**domains(), child=Categorical(["on"], when=condition)))
    active = [each for each in found if each.pop("child")]
    assert sorted(map(repr, active)) == sorted(map(repr, expected))
    allowed = configurations(Space(**domains(), forbidden=[condition]))
    assert sorted(map(repr, allowed + expected)) == sorted(map(repr, everything))


def test_ordinals_compare_by_place_and_an_inactive_parameter_meets_no_test():
    space = Space(
        effort=Ordinal(["low", "medium", "high"]),
        pick=Categorical([min, max], when="effort >= 'medium'"),
        leaf=Categorical([0], when="pick != min"),
    )
    found = {tuple(each.values()) for each in configurations(space)}
    later = {(e, *rest) for e in ("medium", "high") for rest in ((min, None), (max, 0))}
    assert found == {("low", None, None), *later}


@pytest.mark.parametrize(
    "real",
    [Real(1e-8, 1, log=True), Real(0, 1e-20), Real(-math.e, math.e), Real(1e9, 1e12, log=True)],
)
def test_reals_are_fine_enough_everywhere_in_their_range(real):
    space = parse_parameters(Space(x=real).text)
    values = [space.from_unit([u])[0] for u in np.linspace(0, 1, 501)]
    assert len(set(values)) == 501
    assert real.low <= min(values) < max(values) <= real.high


def test_defaults_are_exact_and_the_rest_is_filled_in():
    space = Space(
        x=Real(0, 1, default=0.123456789),
        kind=Categorical([1, True, None], default=True),
        off=Integer(1, 9, default=3, when="kind is None"),
        n=Integer(1, 9),
    )
    given = Binding(None, space.levels).values(space.default)
    assert repr(given) == repr({"x": 0.123456789, "kind": True, "off": None, "n": 5})
    assert Space(x=Real(0, 1)).default is None


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (Space, "by name"),
        (lambda: Space(x=(0, 1)), "Give Real"),
        (lambda: Space({"a b": Real(0, 1)}), "cannot name"),
        (lambda: Real(1, 0), "Swap"),
        (lambda: Real("0", 1), "not a finite number"),
        (lambda: Real(0, math.nan), "not a finite number"),
        (lambda: Real(0, 1, log=True), "positive"),
        (lambda: Real(0, 1, default=2), "outside"),
        (lambda: Integer(0, 1.5), "not whole"),
        (lambda: Categorical("abc"), "Give a list"),
        (lambda: Categorical([]), "no values"),
        (lambda: Categorical(["a", "a"]), "twice"),
        (lambda: Categorical([1], default=2), "one of"),
        (lambda: Space(x=Real(0, 1, when=len)), "Give text"),
        (lambda: Space(x=Real(0, 1, when="y = 1")), "Write it in Python"),
        (lambda: Space(x=Real(0, 1, when="y > 1")), "no parameter 'y'"),
        (lambda: Space(x=Real(0, 1, when="print(1)")), "cannot use"),
        (lambda: Space(k=Categorical(["ab"]), forbidden="k == 'c'"), "never"),
        (lambda: Space(x=Real(0, 1, default=1), forbidden="x > 0.5"), "forbids"),
    ],
)
def test_a_wrong_space_is_refused_with_the_remedy(make, message):
    with pytest.raises(FrontraceError, match=message):
        make()
