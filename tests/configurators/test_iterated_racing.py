from collections import Counter
from itertools import pairwise
from statistics import fmean

import pytest

from frontrace.configurators.diverse_elites import diversity
from frontrace.configurators.protocol import Eliminated, RaceBegan, RaceEnded, Request
from frontrace.runs import Outcome
from tunings import SPACE, loss, problem_of, tune


def test_the_first_race_has_iraces_size():
    """Six tuned parameters give 4 iterations, so 250 runs for 250 // 6 candidates."""
    assert len(tune("race", problem_of(budget=1000)).of(RaceBegan)[0].members) == 41


def test_an_elite_is_safe_until_its_rivals_have_as_many_runs():
    runs, elites = Counter(), ()
    for news in tune("race", problem_of(budget=600, post_selection=False)).said:
        if isinstance(news, Request):
            runs[news.values] += 1
        elif isinstance(news, RaceEnded):
            elites = news.elites
        elif isinstance(news, Eliminated) and news.values in elites and news.rival:
            assert runs[news.rival] >= runs[news.values]


def test_races_without_elitism_never_return_to_an_entry():
    tuning = tune("race", problem_of(budget=600, elitist=False, post_selection=False))
    entries = []
    for news in tuning.said:
        if isinstance(news, RaceBegan):
            entries.append(set())
        elif isinstance(news, Request):
            entries[-1].add(news.entry)
    assert len(entries) > 2 and all(a.isdisjoint(b) for a, b in pairwise(entries))
    assert loss(tuning.elites[0]) < 0.25


def test_blocks_are_run_whole():
    tuning = tune(
        "race",
        problem_of(budget=1000, block_size=2, first_test=2, elitist=False, post_selection=False),
    )
    sides = Counter((r.values, r.entry.instance // 2, r.entry.instance % 2) for r in tuning.runs)
    assert all(
        count == sides[values, block, 1 - side] for (values, block, side), count in sides.items()
    )


def test_fixed_iterations_and_candidates():
    tuning = tune("race", problem_of(budget=900, iterations=3, candidates=12, post_selection=False))
    assert [len(race.members) for race in tuning.of(RaceBegan)] == [12] * 3
    assert "iterations" in tuning.ending


def test_post_selection_keeps_the_runners_up():
    tuning = tune("race", problem_of(budget=900, iterations=2, candidates=12))
    assert "final" in tuning.of(RaceBegan)[-1].note
    assert len(set(tuning.elites)) == 4


@pytest.mark.parametrize("rule", ["random", "entropy", "gower"])
def test_diverse_elites_keep_the_winner(rule):
    def first_elites(rule, seed):
        problem = problem_of(budget=400, seed=seed, elites=rule)
        return tune("race", problem, lambda _: Outcome(cost=1.0)).of(RaceEnded)[0].elites

    best, diverse = ([first_elites(r, seed) for seed in range(5)] for r in ("best", rule))
    assert [elites[0] for elites in best] == [elites[0] for elites in diverse] and best != diverse
    if rule != "random":
        before, after = (fmean(diversity(SPACE, e) for e in each) for each in (best, diverse))
        assert after > 1.05 * before
