from frontrace.formats.reading import read_results

LOG = """%
% index = 3, name = toy
% instance = 1, reference value = 8e-001
% function evaluation | indicator value | target hit
1\t5e+002\t6e+002
4\t-1e-003\t0
%
% index = 4, name = other
% instance = 2, reference value = 7e-001
% function evaluation | indicator value | target hit
1\t7\t8"""


def test_an_indicator_log_gives_a_curve_for_each_instance(tmp_path):
    (tmp_path / "a_hyp.dat").write_text(LOG)
    results = read_results([tmp_path / "a_hyp.dat"])
    assert [objective.name for objective in results.objectives] == ["hypervolume gap"]
    traces = {run.instance: run.trace.tolist() for run in results.runs}
    assert traces == {"toy i1": [[1, 500], [4, -0.001]], "other i2": [[1, 7]]}


def test_a_real_indicator_log(data):
    results = read_results([data / "formats/coco/bbob-biobj_f03_d02_hyp.dat"])
    assert [run.trace[:, 0].tolist() for run in results.runs] == [[1, 2, 4]] * 2
