import numpy as np
import pytest

from frontrace.algorithms import bqap
from frontrace.errors import InputError

TINY = "facilities = 2 objectives = 2\n0 3\n5 0\n\n0 1\n2 0\n\n0 7\n0 0\n"


def test_costs_of_an_asymmetric_instance(tmp_path):
    (tmp_path / "a.dat").write_text(TINY)
    instance = bqap.read_instance(tmp_path / "a.dat")
    assert instance.costs(np.array([0, 1])).tolist() == [13, 21]
    assert instance.costs(np.array([1, 0])).tolist() == [11, 35]


def test_reproduces_every_published_optimum(data):
    checked = 0
    for path in (data / "instances/bqap").glob("*.PO"):
        instance = bqap.read_instance(path.with_suffix(".dat"))
        for row in np.loadtxt(path, dtype=np.int64, ndmin=2):
            assert instance.costs(row[:-2] - 1).tolist() == row[-2:].tolist()
            checked += 1
    assert checked == 374


@pytest.mark.parametrize("generate", [bqap.uniform_instance, bqap.real_like_instance])
def test_generated_instances_are_symmetric_and_survive_a_file(tmp_path, generate):
    instance = generate(20, 0.4, seed=1)
    (tmp_path / "a.dat").write_text(bqap.format_instance(instance))
    copy = bqap.read_instance(tmp_path / "a.dat")
    assert np.array_equal(copy.distances, instance.distances)
    assert np.array_equal(copy.flows, generate(20, 0.4, seed=1).flows)
    for matrix in (copy.distances, *copy.flows):
        assert np.array_equal(matrix, matrix.T) and not matrix.diagonal().any()


@pytest.mark.parametrize(("correlation", "pearson"), [(0, 0), (0.8, 0.94), (-0.8, -0.94), (1, 1)])
def test_uniform_flows_correlate(correlation, pearson):
    rows, columns = np.triu_indices(150, 1)
    flows = bqap.uniform_instance(150, correlation, seed=1).flows[:, rows, columns]
    assert (flows.min(), flows.max()) == (1, 100)
    assert np.corrcoef(flows)[0, 1] == pytest.approx(pearson, abs=0.03)


def test_real_like_flows_without_overlap_avoid_each_other():
    first, second = bqap.real_like_instance(60, 0.7, seed=1, overlap=0).flows
    assert not (first * second).any()
    assert np.mean(first == 0) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: .*starts with its size"),
        (TINY.replace("objectives = 2", "objectives = 3"), "line 1: .*two objectives"),
        (TINY.replace("0 7", "0 x"), "line 8: 'x' is not a whole number"),
        (TINY.replace("0 7", "0 7.000"), "line 8: '7.000'"),
        (TINY[:-4], "holds 10 numbers"),
    ],
)
def test_bad_files_are_explained(tmp_path, text, message):
    (tmp_path / "a.dat").write_text(text)
    with pytest.raises(InputError, match=message):
        bqap.read_instance(tmp_path / "a.dat")
