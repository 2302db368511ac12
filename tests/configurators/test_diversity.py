from collections import Counter
from itertools import combinations
from math import log

import numpy as np
import pytest

from frontrace.configurators.diverse_elites import choose_elites, diversity
from frontrace.spaces.parameter_file import parse_parameters

SPACE = parse_parameters('x "" r (0, 10)\nc "" c (a, b, c)\ny "" r (0, 1) | c == "a"\nf "" c (z)')


def sample(seed, count):
    return [SPACE.from_unit(row) for row in np.random.default_rng(seed).random((count, 4)).tolist()]


def test_gower_distance():
    assert diversity(SPACE, [(0, "a", 0.5, "z"), (5, "b", None, "z")]) == pytest.approx(2.5 / 3)
    assert diversity(SPACE, [(0, "c", None, "z"), (0, "b", None, "z")]) == pytest.approx(1 / 3)
    assert diversity(SPACE, sample(0, 1)) == 0


def test_gower_adds_the_farthest():
    ranked = [(x, "b", None, "z") for x in (0, 1, 6, 10, 9)]
    assert [values[0] for values in choose_elites(SPACE, "gower", None, ranked, 3)] == [0, 6, 10]


@pytest.mark.parametrize("seed", range(5))
def test_entropy_against_brute_force(seed):
    def entropy(subset):
        bins = [(int(x * 0.4), c, y and int(y * 4)) for x, c, y, _ in subset]
        counts = (n for column in zip(*bins, strict=True) for n in Counter(column).values())
        return -sum(n / 4 * log(n / 4) for n in counts)

    ranked = sample(seed, 9)
    most = max(entropy([ranked[0], *rest]) for rest in combinations(ranked[1:], 3))
    assert entropy(choose_elites(SPACE, "entropy", None, ranked, 4)) == pytest.approx(most)


@pytest.mark.parametrize("rule", ["best", "random", "entropy", "gower"])
def test_many_survivors_stay_in_rank_order(rule):
    ranked = sample(1, 200)
    elites = choose_elites(SPACE, rule, np.random.default_rng(0), ranked, 6)
    places = [ranked.index(values) for values in elites]
    assert places == sorted(set(places)) and len(places) == 6 and places[0] == 0
