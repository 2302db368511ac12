import moocore
import numpy as np
import pytest

import oracles
from frontrace.attainment.expectation import vorobev


def test_statistics_follow_the_definition():
    for seed in range(60):
        runs, _, _, maximise = oracles.awkward_case(seed)
        ref = np.where(maximise, -1, 9)
        centres, volumes = oracles.cells(runs, 8 - ref, ref)
        attained = np.array([oracles.counts([run], centres, maximise) for run in runs])
        counts, mean = attained.sum(axis=0), (attained @ volumes).mean()
        level = max(k for k in range(1, len(runs) + 1) if volumes @ (counts >= k) >= mean - 1e-9)
        result = vorobev(runs, ref, maximise)
        assert result.threshold == pytest.approx(100 * level / len(runs))
        assert result.mean_hypervolume == pytest.approx(mean)
        assert result.deviation == pytest.approx(((attained != (counts >= level)) @ volumes).mean())
        assert (oracles.counts([result.expectation], centres, maximise) == (counts >= level)).all()


def test_real_runs_agree_with_moocore(data):
    table = moocore.read_datasets(data / "fronts" / "CPFs.txt.xz")
    points, sets = table[:, :2], table[:, 2]
    result = vorobev([points[sets == k] for k in np.unique(sets)], (2, 200))
    theirs = moocore.vorob_t(points, sets, ref=(2, 200))
    assert result.threshold == pytest.approx(theirs["threshold"], abs=1)
    assert result.mean_hypervolume == pytest.approx(theirs["avg_hyp"])
    deviation = moocore.vorob_dev(points, sets, ref=(2, 200), ve=result.expectation)
    assert result.deviation == pytest.approx(deviation)
