import shutil
from importlib.resources import files
from itertools import product

import moocore
import numpy as np
import pytest

import frontrace
from frontrace.algorithms.bayesian import optimiser
from frontrace.algorithms.bayesian.entries import ALGORITHMS
from frontrace.algorithms.evolution.problems import PROBLEMS

DEFAULTS = ALGORITHMS["bayesian"].defaults


def test_the_expected_gain_is_the_mean_gain_of_drawn_points():
    front = np.array([[0.1, 0.8], [0.4, 0.5], [0.7, 0.1]])
    mean, spread = np.array([[0.4, 0.4]]), np.array([[0.3, 0.1]])
    volume = moocore.Hypervolume(ref=[1, 1])
    drawn = np.random.default_rng(0).normal(mean, spread, (4000, 2))
    gain = np.mean([volume(np.vstack([front, point])) for point in drawn]) - volume(front)
    assert optimiser.expected_gain(front, mean, spread) == pytest.approx([gain], rel=0.06)


@pytest.mark.parametrize(
    ("acquisition", "search"), list(product(optimiser.ACQUISITIONS, optimiser.SEARCHES))
)
def test_every_design_beats_as_many_random_evaluations(acquisition, search):
    volume = moocore.Hypervolume(ref=[1.1, 4])
    parameters = {**DEFAULTS, "acquisition": acquisition, "search": search}
    found = [volume(optimiser.run(parameters, "zdt1-3", seed).front) for seed in range(2)]
    designs = np.random.default_rng(0).random((50, 24, 3))
    assert min(found) > np.median([volume(PROBLEMS["zdt1"].evaluate(x)) for x in designs])


def test_the_example_goes_from_a_choice_of_kernel_to_a_validated_winner(tmp_path):
    folder, archive = tmp_path / "example", tmp_path / "runs.h5"
    shutil.copytree(files("frontrace_resources") / "examples" / "gp-fronts", folder)
    runs = {
        kernel: [
            run.front
            for run in frontrace.run(
                folder, DEFAULTS | {"kernel": kernel}, range(15), workers="here"
            )
        ]
        for kernel in ("exponential", "rbf")
    }
    frontrace.write_archive(archive, runs)
    frontrace.choose(archive, "exponential", "rbf", "right")
    frontrace.tune(folder, archive, budget=60, seed=1, method="race", workers="here")
    validation = frontrace.validate(archive, runs=15, workers="here")
    assert validation.chosen.name == "rbf"
    assert validation.best.failed == 0
    rough = frontrace.eaf_difference(*runs.values()).prefer("right")
    assert validation.best.share > np.mean([rough.share(front) for front in runs["exponential"]])
