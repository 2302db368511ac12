from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs
from scipy.stats import binomtest

import frontrace
from frontrace.results.tabular.configurations import roster
from frontrace.results.tabular.instances import across, common_runs, pooled_chart
from frontrace.runs import Outcome
from frontrace.storage.access import read_archive
from frontrace.storage.records import Configuration
from fronts import runs_aimed_at
from planted import planted_tuning
from traces import archive_of


@pytest.mark.parametrize("sign", [1, -1])
def test_the_median_front_is_what_half_of_the_runs_attain(tmp_path, sign):
    runs = [sign * run for run in runs_aimed_at(0.5)]
    frontrace.write_archive(tmp_path / "a.h5", {"a": runs}, maximise=[sign < 0] * 2)
    contents = read_archive(tmp_path / "a.h5")
    x, y = pooled_chart(contents, ["a"], common_runs(contents, [0])).curves[0].table()[:2]
    assert np.isfinite(y).sum() > 100
    for point in sign * np.column_stack((x, y))[np.isfinite(y)]:
        below, above = (
            sum((sign * run <= np.add(point, (0, shift))).all(axis=1).any() for run in runs)
            for shift in (-1e-9, 1e-9)
        )
        assert below <= len(runs) / 2 < above


def test_instances_count_alike_whatever_their_scale_and_runs(tmp_path):
    runs = runs_aimed_at(0.5)
    charts = []
    for name, scale, repeats in (("plain", 1, 1), ("skewed", 1000, 3)):
        path = tmp_path / f"{name}.h5"
        frontrace.write_archive(path, {"a": runs_aimed_at(0.2)[:3]}, instance="one")
        frontrace.write_archive(
            path, {"a": [scale * r for r in runs[:4]] * repeats}, instance="two"
        )
        contents = read_archive(path)
        charts.append(pooled_chart(contents, ["a"], common_runs(contents, [0])).curves[0].table())
    assert charts[0][:2] == pytest.approx(charts[1][:2], nan_ok=True)


def test_the_median_curve_keeps_its_units_on_one_instance(tmp_path):
    contents = archive_of(
        tmp_path / "a.h5", {"a": [[(1, 9), (10, 5)], [(1, 8)], [(1, 7), (20, 1)]]}
    )
    x, y = pooled_chart(contents, ["a"], common_runs(contents, [0])).curves[0].table()[:2]
    assert set(y[(x >= 1) & (x < 10)]) == {8} and set(y[(x >= 10) & (x < 20)]) == {7}


def test_wins_are_counted_and_sign_tested(tmp_path):
    for k in range(8):
        good, bad = [[[1, 3], [3, 1]]], [[[2, 4], [4, 2]]]
        sides = {"a": good, "b": bad} if k else {"a": bad, "b": good}
        frontrace.write_archive(tmp_path / "a.h5", sides, instance=str(k))
    contents = read_archive(tmp_path / "a.h5")
    found = across(contents, ["a", "b"], common_runs(contents, [0, 1]))
    assert found.best == [[False, True]] + [[True, False]] * 7
    assert found.finding() == (
        "a beats b on 7 of 8 instances and loses on 1. That split could be luck "
        f"(sign test, p = {binomtest(7, 8).pvalue:.2g})."
    )


def test_the_winner_leads_and_the_barely_tried_come_last(tmp_path):
    contents = read_archive(planted_tuning(tmp_path / "project"))
    lucky = structs.replace(contents.runs[0], configuration=len(contents.configurations))
    lucky = structs.replace(lucky, outcome=Outcome(cost=-100.0))
    configurations = (*contents.configurations, Configuration("lucky"))
    contents = replace(contents, runs=(*contents.runs, lucky), configurations=configurations)
    found = roster(contents)
    assert tuple(found.order[: len(contents.elites)]) == contents.elites
    assert sorted(found.order) == list(contents.by_configuration)
    assert found.order[found.shown :] == [lucky.configuration]
