import itertools

import moocore
import numpy as np
import pytest

from frontrace.attainment.box import Box
from frontrace.metrics.distances import shortfalls
from frontrace.metrics.growth_curve import growth
from frontrace.metrics.indicators import measure
from frontrace.preferences.volumes import hypervolume


def sphere(random, points, objectives):
    normal = abs(random.normal(size=(points, objectives)))
    return 0.9 * (1 - normal / np.linalg.norm(normal, axis=1, keepdims=True))


def unit_box(objectives):
    return Box((0.0,) * objectives, (1.0,) * objectives)


def by_inclusion_and_exclusion(points):
    return sum(
        (-1) ** (size + 1) * np.prod(1 - np.max(some, axis=0))
        for size in range(1, len(points) + 1)
        for some in itertools.combinations(points, size)
    )


@pytest.mark.parametrize("objectives", [2, 3, 7])
@pytest.mark.parametrize("points", [1, 16, 17, 300])
def test_distances_are_those_of_all_pairs_even_with_ties(objectives, points):
    random = np.random.default_rng(points)
    front, targets = (sphere(random, n, objectives).round(2) for n in (points, 200))
    for shift in (0, 1):
        gaps = front[:, None] - (targets + shift)
        igd = np.linalg.norm(np.maximum(gaps, 0), axis=2).min(axis=0).mean()
        epsilon = gaps.max(axis=2).min(axis=0).max()
        assert shortfalls(front, targets + shift) == pytest.approx((igd, epsilon))


@pytest.mark.parametrize(("objectives", "error"), [(5, 1e-9), (6, 0.01), (10, 0.02)])
def test_hypervolumes_are_near_the_true_ones(objectives, error):
    front = sphere(np.random.default_rng(0), 8, objectives)
    true = [by_inclusion_and_exclusion(front[:count]) for count in (4, 8)]
    assert hypervolume(front, unit_box(objectives)) == pytest.approx(true[1], rel=error)
    times, volumes = growth(np.arange(1.0, 9), front, 1.0)
    assert volumes[np.isin(times, (4, 8))] == pytest.approx(true, rel=2 * error)


def test_one_large_front_makes_every_hypervolume_of_a_table_an_estimate_and_says_so():
    random, box = np.random.default_rng(0), unit_box(10)
    small, large = sphere(random, 6, 10), sphere(random, 200, 10)
    values, caveat = measure([small, small[:0]], box)
    assert values["hypervolume"] == pytest.approx([by_inclusion_and_exclusion(small), 0])
    assert not caveat
    values, caveat = measure([small, large], box)
    assert values["hypervolume"].tolist() == [hypervolume(small, box), hypervolume(large, box)]
    assert "Hypervolumes are estimates" in caveat


def test_a_sampled_reference_set_is_shared_and_named(monkeypatch):
    monkeypatch.setattr("frontrace.metrics.indicators._MOST_BY_RUNS", 0)
    front, rest = np.split(sphere(np.random.default_rng(0), 5000, 3), [100])
    values, caveat = measure([front, rest, front], unit_box(3))
    true = moocore.igd_plus(front, np.vstack((front, rest)))
    assert values["igd+"][0] == values["igd+"][2] == pytest.approx(true, rel=0.05)
    assert "2,000 of 5,000 reference points" in caveat
