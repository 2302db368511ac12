import itertools

import numpy as np
import pytest

import oracles
from frontrace.attainment.difference import Difference
from frontrace.attainment.sampling import Rays


@pytest.mark.parametrize("seed", range(6))
def test_p_value_approaches_that_of_all_labellings(seed):
    left, right, _, maximise = oracles.awkward_case(seed, most_runs=5)
    runs = left + right
    points = oracles.everywhere(runs, 2)
    peaks = []
    for chosen in itertools.combinations(range(len(runs)), len(left)):
        sides = [[run for k, run in enumerate(runs) if (k in chosen) == s] for s in (True, False)]
        peaks.append(np.abs(oracles.difference(*sides, points, maximise)).max())
    result = Difference(left, right, maximise).test(5000, seed)
    assert result.statistic == peaks[0]
    assert result.p_value == pytest.approx(np.mean(np.array(peaks) >= peaks[0]), abs=0.025)
    assert np.quantile(peaks, 0.93, method="lower") <= result.critical
    assert result.critical <= np.quantile(peaks, 0.97, method="higher")


@pytest.mark.parametrize(("objectives", "points"), [(2, 20), (3, 4)])
def test_an_algorithm_differs_from_itself_about_one_time_in_twenty(objectives, points):
    random = np.random.default_rng(0)
    alarms = 0
    for seed in range(200):
        sides = (oracles.noisy_fronts(random, runs, points, objectives) for runs in (20, 17))
        result = Difference(*sides).test(199, seed)
        assert (result.p_value <= 0.05) == (result.statistic > result.critical)
        alarms += result.p_value <= 0.05
    assert 3 <= alarms <= 18


@pytest.mark.parametrize("objectives", [2, 3, 5])
def test_a_real_difference_is_found_repeatably(objectives):
    random = np.random.default_rng(0)
    sides = [oracles.noisy_fronts(random, 20, 30, objectives, tilt) for tilt in (0.08, -0.08)]
    result = Difference(*sides).test(200, seed=3)
    assert result.p_value < 0.01
    assert result.sampled == (objectives > 2)
    assert result == Difference(*sides).test(200, seed=3)


@pytest.mark.parametrize("objectives", [2, 3])
def test_progress_rises_to_the_end_and_can_cancel(objectives):
    difference = Difference(*oracles.awkward_case(0, objectives)[:2])
    reports = []
    difference.test(3000, progress=lambda *report: reports.append(report))
    assert reports == sorted(reports) and reports[-1] == (3000, 3000)

    def cancel(done, total):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        difference.test(progress=cancel)


def test_very_many_runs_are_tested_on_a_sample_that_agrees_with_the_sweep(monkeypatch):
    random = np.random.default_rng(0)
    sides = [oracles.noisy_fronts(random, 600, 10, 2, tilt) for tilt in (0.01, -0.01)]
    sampled, extremes = Difference(*sides).test(200), Difference(*sides).extremes()
    monkeypatch.setattr("frontrace.attainment.difference.MAX_SWEPT_RUNS", 1200)
    swept = Difference(*sides).test(200)
    assert (sampled.sampled, swept.sampled) == (True, False)
    assert sampled.statistic == np.abs(extremes).max() <= swept.statistic
    assert sampled.statistic == pytest.approx(swept.statistic, rel=0.05)
    assert sampled.critical == pytest.approx(swept.critical, rel=0.05)


def test_lines_meet_staircases_where_they_would_with_a_third_objective_that_repeats_one():
    random = np.random.default_rng(0)
    sizes = random.integers(0, 12, 40)
    points = random.integers(0, 17, (sizes.sum(), 2)) / 16
    weights = random.integers(-3, 4, (40, 50), np.int32)
    plane, solid = (Rays(each, sizes, 0) for each in (points, points[:, [0, 1, 1]]))
    assert np.array_equal(plane.extremes(weights), solid.extremes(weights))
