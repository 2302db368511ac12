import re

import moocore
import numpy as np
import pytest

from frontrace import Archive, FrontraceError, Real, Space
from frontrace.objectives import Objective
from frontrace.preferences.belief.criteria import WORST, Criteria
from frontrace.preferences.belief.evidence import SLIP, chance_of_left
from frontrace.preferences.belief.hypotheses import usual_hypotheses
from frontrace.preferences.belief.planning import Plan
from frontrace.storage.records import Purpose

AXES = [Objective("profit", True), Objective("risk")]


def near(place, seed, width=0.08):
    """A few points around a place on a convex front, from safe (0) to profitable (1)."""
    random = np.random.default_rng(seed)
    angles = np.clip(place + np.linspace(-width, width, 5), 0, 1) * np.pi / 2
    reach = 1 - width / 4 - random.random(5) / 50
    return np.column_stack([1000 * reach * np.sin(angles), 1 - reach * np.cos(angles)])


@pytest.fixture
def specialists():
    archive = Archive()
    runs = {str(k): [near(k / 10, seed) for seed in range(10)] for k in range(11)}
    wide = [np.vstack([near(p, seed, 0.16) for p in (0.1, 0.5, 0.9)]) for seed in range(10)]
    archive.add_runs(runs | {"wide": wide}, names=["profit", "risk"], maximise=[True, False])
    return archive


def best_specialist(archive):
    return next(int(name) for name in archive.standings()["configuration"] if name != "wide")


def test_criteria_cost_what_their_definitions_say():
    random = np.random.default_rng(0)
    front, w = random.random((9, 3)), np.array([[0.2, 0.5, 0.3]])
    limit = Criteria.limits(np.array([[0.3, np.nan, np.nan]]), np.array([[0, 0.5, 0.5]]))
    criteria = Criteria.joined([Criteria.sums(w), Criteria.ways(w), limit])
    expected = [
        (front @ w[0]).min(),
        -((WORST - front) / (w / np.linalg.norm(w))).min(axis=1).max(),
        (front[:, 1:].mean(axis=1) + 8 * np.maximum(front[:, 0] - 0.3, 0)).min(),
    ]
    assert criteria.costs(front, np.array([9]))[0] == pytest.approx(expected, abs=0.004)


@pytest.mark.parametrize("objectives", [2, 3])
def test_the_whole_front_is_the_hypervolume(objectives):
    front, usual = np.random.default_rng(1).random((30, objectives)), usual_hypotheses(objectives)
    volume = -usual.criteria.costs(front, np.array([30]))[0] @ usual.mixtures[:, 0]
    exact = moocore.hypervolume(front, ref=WORST) / WORST**objectives
    assert volume == pytest.approx(exact, rel=0.04)


def test_the_last_questions_value_is_that_of_enumerating_its_answers():
    random = np.random.default_rng(2)
    regrets, belief = random.random((5, 7)) / 5, random.dirichlet(np.ones(7))
    plan = Plan(regrets, range(5))
    values = plan.values(belief, 2, np.ones(10, bool))
    for (left, right), value in zip(plan.pairs, values, strict=True):
        chance = chance_of_left(regrets[left], regrets[right], SLIP / 2)
        after = sum((regrets @ (belief * each)).min() for each in (chance, 1 - chance))
        assert 0 <= value - ((regrets @ belief).min() - after) <= 0.002  # Bits break ties.


@pytest.mark.parametrize("place", [3, 5, 8])
def test_answers_find_the_imported_algorithm_for_a_goal_and_then_stop(specialists, place):
    def utility(name):
        gaps = (np.array(fronts[name]) - near(place / 10, 0)[2]) * (-0.001, 1)
        return -gaps.max(axis=2).min(axis=1).mean()

    fronts = specialists.fronts()
    assert "is worth asking" in specialists.learned()
    for _ in range(8):
        question = specialists.question()
        question.answer("left" if utility(question.left) > utility(question.right) else "right")
        if "hardly worth" in specialists.learned():
            break
    assert 3 <= len(specialists.choices()) < 8
    assert specialists.standings()["configuration"][0] in sorted(fronts, key=utility)[-3:]


def test_neither_a_marked_area_a_goal_and_a_limit_are_evidence(specialists):
    specialists.choose("4", "10", "neither")
    assert best_specialist(specialists) in (6, 7, 8)
    specialists.remove_choice()
    specialists.choose("wide", "5", "left", area=((0, 300), (0, 0.15)))
    assert best_specialist(specialists) <= 3
    specialists.remove_choice()
    specialists.prefer("goal", goal=(950, 0.69))
    assert best_specialist(specialists) == 8
    specialists.prefer("limit", limits={"risk": 0.12})
    assert best_specialist(specialists) in (2, 3)
    assert "profit" in specialists.learned() and "question" in specialists.learned()


@pytest.mark.parametrize("chosen", ["0", "5", "10"])
def test_a_chosen_specialist_ranks_above_the_all_rounder_that_was_turned_down(specialists, chosen):
    specialists.choose(chosen, "wide", "left")
    order = specialists.standings()["configuration"]
    assert order.index(chosen) < order.index("wide")


def test_a_statement_overrules_earlier_answers(specialists):
    specialists.choose("1", "5", "left")
    specialists.choose("3", "7", "left")
    specialists.prefer("goal", goal=(950, 0.69))
    assert specialists.standings()["configuration"][0] == "8"


def test_a_slip_is_pointed_out_and_outvoted(specialists):
    for left, right in (("8", "2"), ("8", "5"), ("3", "7"), ("9", "4")):
        specialists.choose(left, right, "left")
    assert [line[:8] for line in specialists.contradictions()] == ["Choice 3"]
    assert best_specialist(specialists) >= 7


def test_a_reversed_answer_is_said_to_count_no_longer(specialists):
    for side in ("left", "right"):
        specialists.choose("8", "2", side)
    [said] = specialists.contradictions()
    assert said.startswith("Choice 1 no longer counts")


def test_an_answer_that_was_taken_for_a_slip_can_be_confirmed_once(specialists):
    for left, right in (("8", "2"), ("8", "5"), ("8", "5")):
        specialists.choose(left, right, "left")
    assert len(specialists.choices()) == 2
    for _ in range(3):
        specialists.choose("3", "7", "left")
    assert specialists.choices()["choice"][2:] == ["3 over 7"] * 2


@pytest.mark.parametrize(
    "area", [((np.nan, 1), (0, 1)), ((0, np.inf), (0, 1)), ((0, 1),), ((-9, -8), (0, 1))]
)
def test_neither_refuses_an_unusable_area_as_a_side_does(tmp_path, specialists, area):
    specialists.save(tmp_path / "a.h5")
    with pytest.raises(FrontraceError, match="The marked area"):
        Archive(tmp_path / "a.h5").choose("2", "8", "neither", area=area)
    assert not len(Archive(tmp_path / "a.h5").choices())


def test_what_is_out_of_reach_is_said_with_the_best_value(specialists):
    specialists.prefer("limit", limits={"profit": 5000})
    most = max(run[:, 0].max() for runs in specialists.fronts().values() for run in runs)
    assert f"within your limits: the best profit is {most:.0f}." in specialists.learned()
    assert "at the extreme" in specialists.verdict().gain.lower()
    specialists.prefer("goal", goal=(900, 0.1))
    assert "reaches your goal: each value has been reached, but not" in specialists.learned()
    specialists.prefer("limit", limits={"risk": 0.05})
    said = r"You seem to want risk near 0\.0[45]\d*, and to accept profit near 2\d\d(\.\d)? "
    assert re.match(said, specialists.learned())


def test_answers_that_teach_nothing_are_not_said_to_have(specialists):
    for left, right in (("4", "6"), ("3", "7"), ("2", "8")):
        specialists.choose(left, right, "neither")
    assert "is worth asking" not in specialists.learned()
    archive = tuned()
    assert "usually worth asking" in archive.learned()
    archive.prefer("uniform")
    assert "usually" not in archive.learned() and "Another" not in archive.learned()


def test_models_are_chosen_by_name_and_only_regions_have_a_strength(specialists):
    def model(**settings):
        specialists.set_score(**settings)
        return specialists.contents.scoring.model_name

    specialists.choose("8", "2", "left")
    assert model() == "belief" and model(published=True) == "published"
    assert model(published=False) == "belief" and model(strength=10) == "regions"
    for wrong in ({"model": "guess"}, {"model": "belief", "strength": 3}):
        with pytest.raises(FrontraceError, match="regions"):
            model(**wrong)


def run(parameters, instance, seed):
    front = near(parameters["place"], seed, parameters["width"])
    return front * (100 if instance == "large" else 1)


def tuned(method="guided", location=None):
    archive, space = Archive(location), Space(place=Real(0, 1), width=Real(0.02, 0.5))
    options = {"objectives": AXES, "instances": ["small", "large"], "method": method}
    archive.tune(run, space, budget=150, seed=1, **options)
    return archive


@pytest.mark.parametrize("method", ["guided", "race"])
def test_answers_on_one_instance_steer_a_tuning_on_all(method):
    def risk(parameters):
        front = run(parameters, "small", 0)
        return (front[:, 1] + np.maximum(950 - front[:, 0], 0) / 100).min()

    archive = tuned(method)
    unasked = archive.result.best
    for budget in (250, 350):
        question = archive.question("small")
        better = risk(question.left_parameters) < risk(question.right_parameters)
        question.answer("left" if better else "right")
        asked = archive.resume(budget=budget).best
    assert risk(asked) < risk(unasked) - 0.02


def test_a_question_stopped_halfway_ends_as_an_unbroken_one_and_is_made_once():
    whole, broken = tuned(), tuned()
    expected = whole.question("small")
    for _ in (steps := broken.steps.question("small")):
        if len(broken.contents.runs_for(Purpose.BREEDING)) > 20:
            steps.close()
    assert len(broken.contents.runs) < len(whole.contents.runs) <= 250
    for _ in range(2):
        assert broken.question("small").table().rows == expected.table().rows
        assert len(broken.contents.runs) == len(whole.contents.runs)
