import shutil
from itertools import product

import numpy as np
import pytest

import frontrace
from frontrace.explanations.ablation import ablate, stored_ablation, switches
from frontrace.explanations.differences import contrasts
from frontrace.explanations.explainer import EXPLANATIONS, Explainer
from frontrace.explanations.importance import importance
from frontrace.explanations.observations import comparable_means
from frontrace.figures.palette import DARK
from frontrace.figures.render.figure import to_png
from frontrace.metrics.ranks import superiority
from frontrace.progress import finish
from frontrace.running.resources import Resources
from frontrace.spaces.parameter_file import parse_parameters
from frontrace.storage.access import read_archive
from frontrace.storage.records import Purpose
from frontrace.tuning import starting as tuning
from frontrace.tuning.validation import validate
from fronts import aiming_project, three_aims
from planted import made_up_tuning, planted_tuning
from projects import function_project


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    return planted_tuning(tmp_path_factory.mktemp("planted"))


@pytest.fixture
def archive(tuned, tmp_path):
    return shutil.copy(tuned, tuned.with_name(f"{tmp_path.name}.h5"))


def test_importance_finds_the_planted_effects(tuned):
    contents = read_archive(tuned)
    assert any(run.outcome.failed for run in contents.runs)
    found = Explainer(contents).importance()
    shares = {name: share for name, share, *_ in found.rows}
    assert all(low <= share <= high for _, share, low, high in found.rows)
    assert found.rows[0][2] > found.rows[-1][3]
    assert list(shares)[:2] == ["major", "minor"]
    assert shares["idle"] < 0.05 and shares["child"] < 0.05
    assert found.text.startswith("major matters most")


def test_a_conditional_parameter_gets_its_own_credit_only():
    random = np.random.default_rng(1)
    units = random.random((300, 3))
    active = units[:, 0] > 0.5
    units[:, 0], units[~active, 1:] = active, np.nan
    parent, idle, useful = importance(units, active + np.nan_to_num(units[:, 2] - 0.5)).shares
    assert parent > useful > 0.03 > idle


def test_noise_is_not_explained():
    random = np.random.default_rng(2)
    assert importance(random.random((200, 5)), random.random(200)).fit < 0.1


def test_levels_and_scales_of_instances_are_removed_from_a_race():
    truth = np.linspace(0, 1, 40)
    pairs = [(c, i) for i in range(8) for c in range(40 if i < 2 else 40 // i)]
    configurations, instances = np.transpose(pairs)
    costs = 10.0**instances * (5 + truth[configurations])
    assert np.corrcoef(comparable_means(configurations, instances, costs), truth)[0, 1] > 0.99


def test_ablation_finds_the_planted_effects_and_resumes(archive):
    work = ablate(archive, Resources(1))
    while next(work).done < 1:
        pass
    work.close()
    assert Explainer(read_archive(archive)).ablation().needs_runs
    found = finish(ablate(archive, Resources(1)))
    assert [next(iter(step.changes)) for step in found.steps[1:3]] == ["major", "minor"]
    before, after = found.steps[1].changes["major"]
    gain = found.steps[0].cost - found.steps[1].cost
    assert gain == pytest.approx(10 * (before - after), abs=0.2)
    contents = read_archive(archive)
    assert found.steps[-1].configuration == contents.name(contents.elites[0])
    assert stored_ablation(contents) == found == finish(ablate(archive, Resources(1)))
    made = [(r.configuration, r.seed) for r in contents.runs if r.purpose is Purpose.ABLATION]
    assert len(made) == len(set(made)) and len(read_archive(archive).runs) == len(contents.runs)


def test_ablation_of_many_parameters_stays_linear(tmp_path):
    parameters = "".join(f'p{k} "" r (0, 1)\n' for k in range(40))
    body = "return 100 * parameters['p7'] + sum(parameters.values()) / 100"
    scenario = tuning.load_scenario(function_project(tmp_path, body, parameters=parameters), 400)
    finish(tuning.tune(scenario, tmp_path / "a.h5", Resources(1)))
    steps = finish(ablate(tmp_path / "a.h5", Resources(1), 1)).steps
    runs = read_archive(tmp_path / "a.h5").runs
    assert list(steps[1].changes) == ["p7"] and len(steps) == 13
    assert sum(len(step.changes) for step in steps) == 40
    assert sum(run.purpose is Purpose.ABLATION for run in runs) <= 2 + 40 + 10 * 8


def test_ablation_passes_over_an_imported_baseline_and_draws_the_score(tmp_path):
    frontrace.write_archive(archive := tmp_path / "a.h5", three_aims())
    frontrace.choose(archive, "low", "high", "right")
    scenario = aiming_project(tmp_path / "project", budget=60, initial=[{"aim": 0.2}])
    frontrace.tune(scenario, archive, workers="here")
    first, last = finish(ablate(archive, Resources(1), 3)).steps
    assert last.changes["aim"][0] == 0.2 and last.cost < first.cost
    [diagram] = Explainer(read_archive(archive)).ablation().diagrams
    assert "regret" in diagram.label and not diagram.maximise
    assert diagram.values == [first.cost, last.cost]


def test_switches_adjust_dependants_and_skip_what_is_forbidden():
    space = parse_parameters(
        'a "" c (x, y)\nb "" i (1, 9) | a == "y"\nc "" i (1, 9)\n[forbidden]\na == "x" & c == 5\n'
    )
    assert switches(space, ("x", None, 1), ("y", 3, 5)) == {0: ("y", 3, 1)}
    assert switches(space, ("y", 3, 1), ("x", None, 2)) == {0: ("x", None, 1), 2: ("y", 3, 2)}


def test_box_plots_carry_an_effect_size(archive):
    (contrast,) = contrasts(finish(validate(archive, Resources(1), 12)))
    assert "12 of 12" in contrast.verdict and "A = 1.00" in contrast.verdict
    before, after = np.array([1.0, 2, 2, 5]), np.array([2.0, 0, 4])
    wins = [(b > a) + (b == a) / 2 for b, a in product(before, after)]
    assert superiority(before, after) == pytest.approx(np.mean(wins))


@pytest.mark.parametrize(("parameters", "pages"), [(1, 1), (200, 25)])
def test_one_parameter_and_two_hundred(tmp_path, parameters, pages):
    explainer = Explainer(made_up_tuning(tmp_path / "a.h5", parameters, 1000))
    found = {name: explain(explainer) for name, (_, explain) in EXPLANATIONS.items()}
    assert found["importance"].rows[0][0] == "p0"
    assert len(found["parallel"].diagrams) == len(found["sampling"].diagrams) == pages
    for name in found.keys() - {"ablation"}:
        assert to_png(found[name].diagrams[0], palette=DARK, dpi=50).startswith(b"\x89PNG")


def test_too_few_configurations_are_not_modelled(tmp_path):
    found = Explainer(made_up_tuning(tmp_path / "a.h5", 2, 40)).importance()
    assert not found.diagrams and "there are 4" in found.text
