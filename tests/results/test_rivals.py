from itertools import combinations

import moocore
import numpy as np
import pytest
from scipy import stats

import frontrace
from frontrace import Archive, Categorical, FrontraceError, Real, Space
from frontrace.results.scoring import metric_of

SPACE = Space(x=Real(0, 1, default=0.9), fast=Categorical([False, True], default=False))
RIVALS = {"near": {"x": 0.3, "fast": True}, "far": {"x": 0.36, "fast": True}}


def noisy(given, instance, seed):
    noise = np.random.default_rng([seed, int(given["x"] * 1e4)]).normal(0, 0.1)
    return instance * (1 + abs(given["x"] - 0.3) - 0.1 * given["fast"] + noise)


def line(given, instance, seed):
    along = np.sort(np.random.default_rng(seed).random(5))
    return instance * (np.column_stack((along, 1 - along)) + given["x"] / 2)


@pytest.mark.parametrize("maximise", [False, True])
def test_the_statistics_are_scipys(maximise):
    archive = Archive()
    archive.attach(
        noisy, SPACE, instances=[9], test_instances=[1, 2, 3, 4], seed=1, maximise=maximise
    )
    found = archive.validate(against=RIVALS)
    runs = archive.table("runs").to_pandas()
    table = runs.pivot(index=["instance", "seed"], columns="configuration", values="reported_cost")
    table = table.rename(columns={side.configuration: side.name for side in found.sides})
    names, sign = [side.name for side in found.sides], -1 if maximise else 1
    assert table.shape == (32, 3) and not table.isna().any().any() and found.over == "seeds"
    assert names == list(table.mean().sort_values(ascending=not maximise).index)
    means = table.groupby("instance").mean()
    ranks = (sign * means).rank(axis=1).mean()
    for side in found.sides:
        assert (side.cost, side.rank) == pytest.approx((table[side.name].mean(), ranks[side.name]))
        assert side.across[0] < side.interval[0] < side.cost < side.interval[1] < side.across[1]
    assert found.friedman_p == pytest.approx(stats.friedmanchisquare(*means.T.to_numpy()).pvalue)

    def corrected(values):
        scaled = {p: sum(q >= p for q in values) * p for p in values}
        return [min(1, max(scaled[q] for q in values if q <= p)) for p in values]

    pairs = list(combinations(names, 2))
    by_t = [stats.ttest_rel(table[b], table[a]) for a, b in pairs]
    by_ranks = [stats.wilcoxon(table[b], table[a]).pvalue for a, b in pairs]
    assert [t.holm_p for t in found.tests] == pytest.approx(corrected([t.pvalue for t in by_t]))
    assert [t.rank_p for t in found.tests] == pytest.approx(corrected(by_ranks))
    for test, oracle, (a, b) in zip(found.tests, by_t, pairs, strict=True):
        assert test.interval == pytest.approx(oracle.confidence_interval())
        each = (sign * runs for _, runs in table.groupby("instance"))
        wins = [stats.mannwhitneyu(runs[b], runs[a]).statistic / 64 for runs in each]
        assert test.a12 == pytest.approx(np.mean(wins)) and test.lead == (test.holm_p < 0.05)


def test_a_rival_that_beats_the_winner_shows_in_the_verdict():
    def hidden(given, instance, seed):
        return noisy(given, instance, seed) - 5 * (given["x"] == 0.1234)

    archive = Archive()
    archive.tune(hidden, SPACE, budget=80, seed=1, instances=[1], method="race")
    plain, count = archive.validate(10), len(archive.contents.runs)
    found = archive.validate(10, against={"theirs": {"x": 0.1234, "fast": True}})
    assert len(archive.contents.runs) == count + 10
    assert [side.name for side in found.sides] == ["Frontrace", "theirs", "default"]
    assert found.sides[0].cost == pytest.approx(plain.best.cost)
    assert "loses to theirs" in found.headline() and archive.table("validation").best == {(1, 1)}
    assert "it loses to theirs" in " ".join(archive.verdict().warnings)
    archive.validate(10, against={"theirs": {"x": 0.99, "fast": False}})
    runs = archive.table("runs")
    assert {row["x"] for row in runs if row["configuration"] == "theirs"} == {0.99}


def test_failures_count_and_repeats_do_not():
    def blind(given, instance, seed):
        return 1 / (given["x"] - 0.3 * (instance == 2)) ** 2

    archive = Archive()
    archive.attach(blind, SPACE, instances=[1], test_instances=[1, 2, 3], failure_cost=1000)
    found = archive.validate(6, against=RIVALS)
    near = found.rivals[-1]
    assert (near.name, near.failed, found.over) == ("near", 2, "instances")
    assert near.cost == pytest.approx((1000 + 2 / 0.09) / 3) and "counts once" in repr(found)
    with pytest.raises(FrontraceError, match="The rival 'a' cannot be run"):
        archive.validate(against={"a": {"x": 7, "fast": True}})


def test_fixed_boxes_hold_in_tuning_tables_and_indicators(tmp_path):
    front = [[0, 3], [1.5, 1.5], [3, 0]]
    boxes = {"1": {"ideal": [0, 0], "ref": [2, 4]}}
    boxes["3"] = {"ideal": [0, 0], "ref": [8, 8], "front": front}
    archive = Archive(tmp_path / "a.h5")
    options = {"instances": [1], "test_instances": [3], "boxes": boxes, "method": "race"}
    archive.tune(line, SPACE, budget=60, seed=1, **options)
    found, contents = archive.validate(4, against=RIVALS), Archive(tmp_path / "a.h5").contents
    assert [metric_of(contents).box(k).ref for k in (0, 1)] == [(2, 4), (8, 8)]
    race = contents.races[-1]
    own = archive.fronts("1")[contents.name(race.elites[0])]
    assert -race.cost == pytest.approx(np.mean([moocore.hypervolume(f, [2, 4]) / 8 for f in own]))
    fronts = archive.fronts("3")["near"]
    volume = np.mean([moocore.hypervolume(f, [8, 8]) / 64 for f in fronts])
    distance = np.mean([moocore.igd_plus(f, front) / 8 for f in fronts])
    assert found.rivals[0].cost == pytest.approx(volume)
    for table in archive.indicators("3"), archive.table("indicators"):
        row = next(row for row in table if row["configuration"] == "near")
        assert (row["hypervolume"], row["igd+"]) == pytest.approx((volume, distance))
        assert "ideal (0, 0) to reference (8, 8)" in table.title
    assert set(archive.table("runs")["f2_ref"]) == {4, 8}


@pytest.mark.parametrize(
    ("box", "problem"),
    [
        ({"2": {"ref": [1, 1]}}, "no instance"),
        ({"1": {"ref": [1, 1, 1]}}, "for each objective"),
        ({"1": {"ideal": [0, 2], "ref": [1, 1]}}, "ideal must be below"),
    ],
)
def test_a_box_that_cannot_hold_is_refused(box, problem):
    with pytest.raises(frontrace.FrontraceError, match=problem):
        Archive().attach(line, SPACE, instances=[1], boxes=box)


def test_few_runs_and_unseen_failures_are_said():
    def flaky(given, instance, seed):
        if instance == 9 and given["x"] == 0.9:
            raise RuntimeError
        return noisy(given, 1, seed)

    archive = Archive()
    archive.tune(
        flaky, SPACE, instances=[8, 9], test_instances=[1], budget=60, seed=1, method="race"
    )
    said = repr(archive.validate(10, against=RIVALS))
    assert "10 runs can miss a failure or outlier that comes in up to 26%" in said
    assert "default never failed here, but did in" in said and "near never" not in said
    assert "can miss" not in repr(archive.validate(30, against=RIVALS))


def test_a_second_run_on_some_instances_does_not_narrow_the_interval():
    archive = Archive()
    archive.attach(noisy, SPACE, instances=[1, 2, 4, 8], seed=1)
    found = archive.validate(7, against=RIVALS)
    assert found.over == "instances"
    assert all(np.ptp(s.interval) == pytest.approx(np.ptp(s.across)) for s in found.sides)


def test_two_sides_are_ranked_by_the_sign_test_and_an_empty_box_is_said():
    archive, tiny = Archive(), {"ideal": [0, 0], "ref": [0.01, 0.01]}
    archive.attach(line, SPACE, instances=[1, 2, 3, 4, 5, 6], seed=1, boxes={6: tiny})
    found = archive.validate(6, against={"near": RIVALS["near"]})
    assert found.friedman_p == pytest.approx(stats.binomtest(5, 5).pvalue)
    assert "No run reaches the box on instance 6" in repr(found)
