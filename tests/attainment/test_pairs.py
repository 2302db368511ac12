import pytest

import oracles
from frontrace.attainment import pairs as ranking
from frontrace.attainment.box import Box
from frontrace.attainment.pairs import rank_pairs
from frontrace.errors import InputError


def contest(seed, objectives):
    a, b, _, maximise = oracles.awkward_case(seed, objectives, 6, 5)
    c, d, *_ = oracles.awkward_case(seed + 100, objectives, 6, 5)
    configurations = {"a": a, "b": b, "empty": [[]], "c": c, "d": d, "a again": a[::-1]}
    return configurations, Box.around(a + b + c + d, maximise)


@pytest.mark.parametrize(("objectives", "seeds"), [(2, range(20)), (3, [1, 3, 5])])
def test_pairs_are_ranked_by_their_smaller_area(objectives, seeds):
    for seed in seeds:
        configurations, box = contest(seed, objectives)
        pairs = rank_pairs(configurations, maximise=box.maximise)
        assert len({frozenset([pair.left, pair.right]) for pair in pairs}) == len(pairs) == 15
        assert [p.value for p in pairs] == sorted((p.value for p in pairs), reverse=True)
        for pair in pairs:
            areas = oracles.areas(configurations[pair.left], configurations[pair.right], box)
            found = pair.left_area, pair.right_area, pair.value, pair.error
            assert found == pytest.approx((*areas, min(areas), 0), rel=1e-9, abs=0)


@pytest.mark.parametrize("objectives", [3, 4])
def test_sampled_values_are_within_their_stated_error(objectives, monkeypatch):
    monkeypatch.setattr(ranking, "MAX_EXACT_WORK", 0)
    configurations, box = contest(1, objectives)
    for pair in rank_pairs(configurations, maximise=box.maximise):
        areas = oracles.areas(configurations[pair.left], configurations[pair.right], box)
        assert abs(pair.value - min(areas)) < 4 * pair.error < box.volume / 100


def test_progress_counts_pairs():
    reports = []
    rank_pairs(contest(0, 2)[0], progress=lambda *report: reports.append(report))
    assert reports == [(done, 15) for done in (5, 9, 12, 14, 15)]


def test_fewer_than_two_configurations_make_no_pair():
    assert rank_pairs({}) == rank_pairs({"a": [[[1, 2]]]}) == []


def test_a_bad_run_is_named():
    with pytest.raises(InputError, match="b: Run 1"):
        rank_pairs({"a": [[[1, 2]]], "b": [[[1, 2, 3]]]})
