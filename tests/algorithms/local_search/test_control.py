from collections import Counter

import numpy as np
import pytest

from frontrace.algorithms.local_search.arm_use import format_arm_use, read_arm_use
from frontrace.algorithms.local_search.control import ARMS, Bandit, Control


def rewarded(gains, **settings):
    bandit = Bandit(Control(**settings), np.random.default_rng(1))
    for arm, gain in gains:
        bandit.reward(arm, gain)
    return bandit


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"control": "uniform"}, [1 / 3, 1 / 3, 1 / 3]),
        ({"control": "uniform", "arms": 2}, [0, 0.5, 0.5]),
        ({"control": "epsilon_greedy", "epsilon": 0.3}, [0.1, 0.8, 0.1]),
        ({"control": "fixed", "explor_strat": "imp"}, [1, 0, 0]),
    ],
)
def test_arms_are_chosen_with_the_stated_probabilities(settings, expected):
    bandit = rewarded(zip(ARMS, [1, 3, 2], strict=True), **settings)
    counts = Counter(bandit.choose() for _ in range(10_000))
    assert [counts[arm] / 10_000 for arm in ARMS] == pytest.approx(expected, abs=0.015)


def test_epsilon_greedy_first_plays_each_arm_once():
    bandit, played = rewarded([], control="epsilon_greedy"), []
    for _ in ARMS:
        played.append(bandit.choose())
        bandit.reward(played[-1], 1)
    assert sorted(played) == sorted(ARMS)


@pytest.mark.parametrize(("rival", "best"), [(1.9, "ndom"), (2.1, "imp_ndom")])
def test_a_rating_moves_towards_the_latest_reward(rival, best):
    gains = [("ndom", 10), ("ndom", 0), ("imp_ndom", rival)]
    assert rewarded(gains, control="epsilon_greedy", arms=2, epsilon=0).choose() == best


def test_the_lowest_mean_reward_is_dropped_once_all_are_known():
    bandit = rewarded([("imp", 9), ("imp", 0), ("ndom", 3)], drop="worst")
    bandit.drop()
    assert bandit.arms == list(ARMS)
    bandit.reward("imp_ndom", 4)
    bandit.drop()
    bandit.drop()
    assert bandit.arms == ["imp", "imp_ndom"]


def test_arm_use_is_read_back_from_among_other_text():
    summary = format_arm_use([("imp", 250), ("ndom", 600), ("imp", 1000)])
    use = read_arm_use(f"a warning\n{summary}".replace("\n", "\r\n").strip())
    assert use["imp"].tolist() == [1] * 12 + [0.5] + [0] * 17 + [1] * 20
    assert np.array_equal(use["ndom"], 1 - use["imp"])
    assert not use["imp_ndom"].any()
    assert read_arm_use(summary[20:]) == read_arm_use("something else") == {}
