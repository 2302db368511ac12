import re
import tomllib

import numpy as np
import pytest
import tomli_w
from scipy import stats

import frontrace
from frontrace.explanations.ablation import ablate
from frontrace.explanations.differences import contrasts
from frontrace.progress import finish
from frontrace.reports.tables import TABLES
from frontrace.results.anytime import study
from frontrace.results.comparing import compare
from frontrace.results.tabular.indicators import indicator_table
from frontrace.results.tabular.ranks import rank_table
from frontrace.results.validating import stored_validation
from frontrace.results.validation_result import NO_SETTINGS, Performance, Validation
from frontrace.running.resources import Resources
from frontrace.storage.access import read_archive
from frontrace.tuning.extra_runs import top_up
from fronts import aiming_project, runs_aimed_at
from projects import function_project
from traces import patient_project

NOISE = "np.random.default_rng([seed, int(1e6 * parameters['x'])]).normal()"


def validated(tmp_path, body, tuning=(), **settings):
    scenario = function_project(tmp_path, body, parameters='x "" r (0, 1)\n')
    document = tomllib.loads(scenario.read_text()) | {"initial": [{"x": 0.9}]} | settings
    document["tuning"].update(tuning)
    solver = tmp_path / "solver.py"
    solver.write_text(solver.read_text().replace("seed):", "seed, bound=None):"))
    scenario.write_text(tomli_w.dumps(document))
    frontrace.tune(scenario, tmp_path / "a.h5", budget=100, seed=1, workers=1)
    return frontrace.validate(tmp_path / "a.h5", workers=1)


def test_a_gain_has_the_paired_interval_and_names_its_grounds(tmp_path):
    body = f"return 1 + parameters['x'] + {NOISE} / 10"
    found = validated(tmp_path, body, instances=["seen"], test_instances=["berlin"])
    oracle = stats.ttest_rel(found.baseline.samples["cost"], found.best.samples["cost"])
    low, high = oracle.confidence_interval()
    assert found.p_value == pytest.approx(oracle.pvalue)
    verdict, grounds = found.findings()
    said = re.search(r"interval (\S+) to (\S+)\)", verdict).groups()
    assert verdict.startswith("Gained")
    assert list(map(float, said)) == pytest.approx([low, high], abs=(high - low) / 100)
    assert f"{1 - found.best.cost / found.baseline.cost:.1%}" in verdict
    assert "on instance berlin, which the tuning did not see" in grounds


def test_noise_is_no_gain(tmp_path):
    found = validated(tmp_path, f"return 10 + {NOISE}")
    assert found.p_value > 0.05 and found.findings()[0].startswith("No clear difference")


def test_without_settings_of_ones_own_no_gain_is_claimed(tmp_path):
    found = validated(tmp_path, f"return 1 + parameters['x'] + {NOISE} / 100", initial=[])
    verdict, *rest = found.findings()
    assert found.baseline_is == "first" and NO_SETTINGS in rest
    assert verdict.startswith("No baseline") and verdict.count("%") == verdict.count("95%")


def test_a_winner_that_mostly_fails_on_unseen_instances_is_a_loss(tmp_path):
    works = "instance == 'seen' or parameters['x'] > 0.5 or seed % 5 == 0"
    body = f"return parameters['x'] / ({works}) + seed / 1e12"
    tuning = {"failure_cost": 7}
    found = validated(tmp_path, body, tuning, instances=["seen"], test_instances=["unseen"])
    assert found.best.samples["cost"].count(7) == found.best.failed > 15
    verdict, failures, _ = found.findings()
    assert verdict.startswith("Lost") and f"failed in {found.best.failed} of 30" in failures
    assert "counts as cost 7" in failures
    header, *rows = TABLES["runs"](read_archive(tmp_path / "a.h5"))
    assert {row[header.index("cost")] for row in rows if "crash" in row} == {7}


def test_time_outs_are_counted_and_penalised_everywhere(tmp_path):
    body = "x = parameters['x']; return 3 if x > 0.5 and instance == 'b' else 1 + x + seed / 1e18"
    found = validated(tmp_path, body, {"bound": 3, "bound_penalty": 10}, instances=["a", "b"])
    assert (found.baseline.cost, found.baseline.timed_out) == (pytest.approx(15.95), 15)
    first = finish(ablate(tmp_path / "a.h5", Resources(1))).steps[0]
    assert (first.cost, first.timed_out) == (pytest.approx(15.95), 5)


def test_ranks_and_means_are_both_shown_where_ranks_decide(tmp_path):
    body = (
        "x = parameters['x']; return 2 if x > 0.5 else 99 if instance == 'c' else x + seed / 1e10"
    )
    names = {"instances": ["a"], "test_instances": [*"abcdefghij"]}
    found = validated(tmp_path, body, {"test": "F-test"}, **names)
    oracle = stats.wilcoxon(
        found.baseline.samples["cost"], found.best.samples["cost"], correction=True
    )
    assert found.best.cost > found.baseline.cost and found.margins["own"].rank_lead == 1
    assert found.margins["own"].rank_p == pytest.approx(oracle.pvalue, rel=0.5)
    assert "ranks and means disagree" in found.findings()[0]


def test_repeats_of_a_seed_blind_target_are_no_evidence(tmp_path):
    objectives = [{"name": "profit", "maximise": True}]
    found = validated(tmp_path, "return 10 - parameters['x']", objectives=objectives)
    verdict, grounds = found.findings()
    assert found.p_value == 1 and "repeats are no evidence" in grounds
    assert verdict.startswith("Untested: mean profit ") and "against 9.1 for" in verdict
    [contrast] = contrasts(found)
    assert (contrast.label, contrast.samples["Your settings"]) == ("Profit (more is better)", [9.1])
    contents = read_archive(tmp_path / "a.h5")
    sides = [contents.find_configuration(side.name) for side in found.sides().values()]
    ranks = rank_table(contents, sides).pooled
    assert (ranks.runs, ranks.ranks) == (1, (1, 1))


def test_a_comparison_claims_only_what_is_beyond_noise(tmp_path):
    good = runs_aimed_at(0.5)
    bad = [run + 1 for run in good]
    runs = {"a": good[:2], "b": bad[:2], "c": good[:1] * 20, "d": bad[:1] * 20, "e": good[:1]}
    frontrace.write_archive(tmp_path / "a.h5", runs, instance="berlin")
    contents = read_archive(tmp_path / "a.h5")
    for sides, words in (((0, 1), "could be luck"), ((2, 3), "no evidence")):
        compared = compare(contents, *sides)
        verdict = compared.verdict(test := compared.test())
        assert test.p_value > 0.05 and words in verdict and "berlin" in verdict
        assert "better" not in verdict
    header, rows = indicator_table(contents, 0).summary()
    assert [row[0] for row in rows if row[header.index("hypervolume sd")] is None] == ["e"]


def test_a_failed_front_attains_nothing(tmp_path):
    body = "return [[1.5, 2.5], [2.5, 1.5]] if parameters['x'] > 0.5 or seed % 2 else 1 / 0"
    scenario = function_project(
        tmp_path, body, parameters='x "" r (0, 1)\n', output="front", objectives=2
    )
    scenario.write_text(f"initial = [{{x = 0.9}}, {{x = 0.1}}]\n{scenario.read_text()}")
    frontrace.tune(scenario, tmp_path / "a.h5", workers=1)
    header, rows = indicator_table(read_archive(tmp_path / "a.h5"), 0).summary()
    assert any(row[header.index("failed")] for row in rows)
    for _, runs, failed, _, hypervolume, *rest in rows:
        assert hypervolume == pytest.approx(0.21 / 1.21 * (1 - failed / runs))
        assert np.isfinite(rest[1])


def test_a_validation_keeps_its_box_and_compares_with_the_chosen_side_too(tmp_path):
    path = tmp_path / "a.h5"
    frontrace.tune(aiming_project(tmp_path, initial=[{"aim": 0.1}, {"aim": 0.9}]), path, workers=1)
    found, contents = frontrace.validate(path, workers=1), read_archive(path)
    [(instance, box)] = found.boxes.items()
    fronts = [run.outcome.front for run in contents.runs]
    assert box.ideal == tuple(np.concatenate(fronts).min(axis=0))
    stored = stored_validation(contents)
    assert stored.boxes == found.boxes and stored.best == found.best
    frontrace.write_archive(path, {"wide": [fronts[0] * 50]}, instance=instance)
    assert indicator_table(read_archive(path), 0).box != box
    assert stored_validation(read_archive(path)) == stored
    other = next(k for k, c in enumerate(contents.configurations) if c.values == (0.9,))
    finish(top_up(path, [other], 0, Resources(1)))
    frontrace.choose(path, found.baseline.name, contents.name(other), "right")
    after = frontrace.validate(path, workers=1)
    assert (after.baseline.name, after.chosen.name) == (found.baseline.name, contents.name(other))
    assert list(after.sides()) == ["Your settings", "Chosen side", "Winner"]


def test_an_untuned_choice_is_not_called_unbeaten():
    same = Performance("c1", 1, 0, -1, 0.5, 0.5, {})
    finding, _ = Validation(same, same, p_value=1, paired=True, outdated=True).findings()
    assert "not tuned for your present choices" in finding


def test_curves_and_tables_leave_out_the_runs_that_picked_the_winner(tmp_path):
    archive = frontrace.Archive()
    archive.tune(patient_project(tmp_path), budget=60, workers="here")
    pair = list(dict.fromkeys([archive.contents.elites[0], 0, 1]))[:2]
    assert "flatter a winner" in study(archive.contents, pair, 0).caveat
    assert "flatters them" in " ".join(rank_table(archive.contents, pair).notes)

    archive.top_up(list(map(archive.contents.name, pair)), runs=7)
    contents, name = archive.contents, archive.contents.name(pair[0])
    fresh = [r for r in contents.runs if r.configuration == pair[0] and r.stage < 0]
    found = study(contents, pair, 0)
    assert found.caveat == "Tuning runs are left out."
    median = np.median([run.outcome.trace[-1, 1] for run in fresh])
    assert found.fixed_budget(np.array([100.0]))[name] == [median]
    assert indicator_table(contents, 0).tallies[name][0] == 7
    assert rank_table(contents, pair).pooled.runs == 7
