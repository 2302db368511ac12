import numpy as np
import pytest

import oracles
from frontrace.attainment.box import Box
from frontrace.errors import InputError
from frontrace.preferences.comparison import eaf_difference
from frontrace.preferences.recency import contradiction, recency_weights
from frontrace.preferences.volumes import hypervolume


@pytest.mark.parametrize(("objectives", "cases"), [(2, 150), (3, 30)])
@pytest.mark.parametrize("marked", [False, True])
@pytest.mark.parametrize("published", [False, True])
def test_scores_follow_the_definition(objectives, cases, marked, published):
    area = ((1.5, 6), (-3, 5), (2, 7))[:objectives] if marked else None
    for seed in range(cases):
        left, right, front, maximise = oracles.awkward_case(
            seed, objectives, 7, 11 - 2 * objectives
        )
        difference = eaf_difference(left, right, maximise)
        ideal, ref = np.where(maximise, 7, 1), np.where(maximise, -1, 9)
        box = Box(ideal, ref)
        side, *runs = ("left", left, right) if seed % 3 else ("right", right, left)
        attained, total = oracles.weight(*runs, front, box, area, 1e-9 if published else 0.2)
        if not total:
            with pytest.raises(InputError, match="cannot be preferred"):
                difference.prefer(side, ideal, ref, area=area, published=published)
            continue
        preference = difference.prefer(side, ideal, ref, area=area, published=published)
        plain = oracles.hypervolume(front, box)
        expected = plain / box.volume + 10 * attained / total
        if published:
            expected = plain + 0.1 * box.volume * attained
        assert preference.share(front) == pytest.approx(attained / total, abs=1e-11)
        assert preference.score(front) == pytest.approx(expected, abs=1e-9)
        assert preference.error == 0


@pytest.mark.parametrize("decimals", [2, 12])
def test_share_is_exact_across_many_profiles(decimals):
    random = np.random.default_rng(1)
    left, right = (
        np.round(oracles.noisy_fronts(random, runs, 20, tilt=tilt), decimals)
        for runs, tilt in [(9, 0.05), (7, 0)]
    )
    preference = eaf_difference(left, right).prefer("left")
    for front in left[0], right[0], right[1][:2]:
        attained, total = oracles.weight(left, right, front, preference.box)
        assert preference.share(front) == pytest.approx(attained / total, abs=1e-12)


def test_three_objective_share_is_exact_for_a_front_of_several_blocks():
    random = np.random.default_rng(2)
    left, right = (np.round(oracles.noisy_fronts(random, n, 40, 3), 1) for n in (6, 4))
    front = np.round(oracles.noisy_fronts(random, 1, 600, 3)[0] * 30) / 30
    preference = eaf_difference(left, right).prefer("left")
    attained, total = oracles.weight(left, right, front, preference.box)
    assert preference.share(front) == pytest.approx(attained / total, abs=1e-11)


@pytest.mark.parametrize("objectives", [2, 3])
def test_scores_survive_a_distant_reference_point(objectives):
    box = Box([0] * objectives, [1e9] * objectives)
    for seed in range(30):
        left, right, front, _ = oracles.awkward_case(seed, objectives, 4, 5)
        attained, total = oracles.weight(left, right, front, box)
        if total:
            preference = eaf_difference(left, right).prefer("left", box.ideal, box.ref)
            assert preference.share(front) == pytest.approx(attained / total, abs=1e-6)


def test_sampled_shares_are_repeatable_and_within_their_stated_error():
    deviations = []
    for seed in range(1, 16, 2):
        left, right, _, maximise = oracles.awkward_case(seed, 4, 4)
        front = left[0] + np.where(maximise, -1, 1)
        difference = eaf_difference(left, right, maximise)
        preference = difference.prefer("left")
        attained, total = oracles.weight(left, right, front, preference.box)
        deviations.append((preference.share(front) - attained / total) / preference.error)
        assert 0 < preference.error < 0.02
    assert np.abs(deviations).max() < 3
    assert difference.prefer("left").score(front) == preference.score(front)


def test_three_objective_choices_have_weight_maps_and_contradictions():
    difference = eaf_difference([[[0, 2, 1]]], [[[2, 0, 1]]])
    left, right = (difference.prefer(side, (0, 0, 0), (4, 4, 4)) for side in ("left", "right"))
    picture = left.raster((0, 4), (0, 4), (2, 4), axes=(2, 0), at=(0, 3, 0))
    assert picture == pytest.approx(np.array([[0, 1, 1, 1], [0, 0, 0, 0]]) * 64 / 12)
    assert not left.raster((0, 4), (0, 4), (2, 4), axes=(2, 0), at=(0, 5, 0)).any()
    assert (contradiction(left, right), contradiction(left, left)) == (1, 0)


def test_a_distant_reference_point_does_not_drown_an_enclosed_region():
    ends = [[0.1, 0.9], [0.9, 0.1]]
    preference = eaf_difference([[*ends, [0.3, 0.3]]], [ends]).prefer("left", ref=(1e15, 1e15))
    assert preference.share([[0.6, 0.6]]) == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("left", "options", "message"),
    [
        ([[[3, 3]]], {}, "nowhere better"),
        ([[[1, 1]], *[[[2, 2]]] * 9], {}, "largest lead is 0.1"),
        ([[[1, 1]]], {"ideal": (3, 3), "ref": (4, 4)}, "outside the box"),
        ([[[1, 1]]], {"ref": (4, 4), "area": ((3, 4), (3, 4))}, "inside the marked area"),
        ([[[1, 1]]], {"area": ((30, 40), (3, 4))}, "area lies outside"),
        ([[[1, 1]]], {"area": ((2, 1), (1, 2))}, r"\(low, high\)"),
        ([[[1, 1]]], {"strength": -1}, "strength"),
        ([[[1, 1]]], {"side": "top"}, "no side 'top'"),
    ],
)
def test_an_impossible_choice_says_why(left, options, message):
    with pytest.raises(InputError, match=message):
        eaf_difference(left, [[[2, 2]]]).prefer(**{"side": "left", **options})


@pytest.fixture(scope="module")
def trade_off():
    random = np.random.default_rng(0)
    left, right = (oracles.noisy_fronts(random, 10, 30, tilt=tilt) for tilt in (0.1, -0.1))
    flip = np.array([1, -1])
    return eaf_difference(left * flip, right * flip, (False, True)), left[0] * flip


def test_a_carried_choice_scores_the_mapped_front_alike(trade_off):
    difference, front = trade_off
    preference = difference.prefer("left")
    box = Box((1e6, 50), (3e6, -20))
    carried = preference.carried_to(box)
    mapped = box.from_unit(preference.box.to_unit(front))
    assert carried.box == box and preference.box == difference.box()
    assert carried.score(mapped) == pytest.approx(preference.score(front))
    assert carried.carried_to(preference.box).share(front) == pytest.approx(preference.share(front))
    with pytest.raises(InputError, match="directions"):
        preference.carried_to(Box((0, 0), (1, 1)))


def test_the_weight_map_averages_one_over_the_box_and_gives_the_share(trade_off):
    difference, front = trade_off
    preference = difference.prefer("left", area=((0.5, 0.9), (-9, 9)))
    picture = preference.carried_to(Box((0, 5), (100, 4))).raster((0, 100), (4, 5), (500, 600))
    unit = np.stack(np.meshgrid(np.arange(0.5, 600) / 600, 1 - np.arange(0.5, 500) / 500), axis=-1)
    attained = oracles.counts([preference.box.to_unit(front)], unit, (False, False))
    assert picture.mean() == pytest.approx(1, rel=0.01)
    assert (picture.ravel() * attained).mean() == pytest.approx(preference.share(front), abs=0.01)


def test_opposite_choices_contradict_and_equal_ones_do_not(trade_off):
    left, right = (trade_off[0].prefer(side) for side in ("left", "right"))
    assert contradiction(left, right) == pytest.approx(1)
    assert contradiction(left, left) == 0


def test_contradiction_is_the_larger_rejected_share():
    wide = eaf_difference([[[0, 0]]], [[[4, 0]]]).prefer("left", (0, 0), (8, 8))
    other = eaf_difference([[[0, 7], [3, 0]]], [[[0, 0]]]).prefer("right", (0, 0), (8, 8))
    against = eaf_difference([[[6, 0]]], [[[3, 4]]]).prefer("left", (0, 0), (8, 8))
    assert contradiction(wide, other) == 0
    assert contradiction(wide, against) == pytest.approx(1 / 8, abs=0.01)
    assert contradiction(against, wide) == contradiction(wide, against)


def test_each_older_choice_counts_half():
    assert recency_weights(3) == pytest.approx([1 / 7, 2 / 7, 4 / 7])
    assert len(recency_weights(0)) == 0
    assert recency_weights(5000)[-1] == pytest.approx(0.5)


@pytest.mark.parametrize("objectives", [1, 2, 3, 4])
def test_hypervolume_follows_the_definition(objectives):
    for seed in range(20):
        *_, front, maximise = oracles.awkward_case(seed, objectives)
        box = Box(np.where(maximise, 6, 2), np.where(maximise, 1, 7))
        assert hypervolume(front, box) == pytest.approx(
            oracles.hypervolume(front, box) / box.volume
        )
