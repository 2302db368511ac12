import csv
import json
from collections import defaultdict

import moocore
import numpy as np
import pytest

from frontrace.attainment.pairs import rank_pairs
from frontrace.errors import InputError
from frontrace.preferences.comparison import eaf_difference


@pytest.fixture(scope="module")
def expected(data):
    return json.loads((data / "fronts" / "expected.json").read_text())


def read_runs(path):
    table = moocore.read_datasets(path)
    return [table[table[:, -1] == k, :-1] for k in np.unique(table[:, -1])]


def check(case, left, right, fronts):
    difference = eaf_difference(left, right)
    for side in "left", "right":
        if case[f"share_{side}"] is None:
            with pytest.raises(InputError):
                difference.prefer(side, case["ideal"], case["ref"])
        else:
            preference = difference.prefer(side, case["ideal"], case["ref"])
            assert list(map(preference.share, fronts)) == pytest.approx(case[f"share_{side}"], 1e-9)
    [pair] = rank_pairs({"left": left, "right": right}, case["ideal"], case["ref"])
    assert pair.value == pytest.approx(case["pair_value"], 1e-9)
    return difference


def test_small_cases(expected):
    for case in expected["small"]:
        difference = check(case, case["left"], case["right"], case["fronts"])
        assert difference.at(case["points"]) == pytest.approx(case["difference"])


def test_the_wrots_pair(expected, data):
    case = expected["wrots"]
    left, right = (read_runs(data / "fronts" / case[side]) for side in ("left", "right"))
    difference = check(case, left, right, left[:3] + right[:3])
    assert np.allclose([difference.box().ideal, difference.box().ref], [case["ideal"], case["ref"]])
    assert difference.extremes() == (case["smallest_difference"], case["largest_difference"])
    assert difference.test().p_value < 0.002


def test_the_tpls_ranking(expected, data):
    case = expected["tpls"]
    runs = defaultdict(lambda: defaultdict(list))
    with (data / "fronts" / case["file"]).open() as file:
        for name, x, y, run in list(csv.reader(file))[1:]:
            runs[name][run].append([float(x), float(y)])
    configurations = {name: list(runs[name].values()) for name in sorted(runs)}
    pairs = rank_pairs(configurations, case["ideal"], case["ref"])
    assert [[pair.left, pair.right, pair.value] for pair in pairs] == case["pairs"]
