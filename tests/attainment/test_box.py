import subprocess
import sys

import msgspec
import numpy as np
import pytest

from frontrace.attainment.box import Box
from frontrace.errors import InputError

RUNS = [[[0, 10], [10, 30]], [], [[5, 20]]]


@pytest.mark.parametrize(
    ("maximise", "ideal", "ref", "expected"),
    [
        ((False, False), None, None, [(0, 10), (11, 32)]),
        ((False, True), None, None, [(0, 30), (11, 8)]),
        ((False, True), (-5, None), (None, 0), [(-5, 30), (11, 0)]),
        ((False, False), (20, None), (None, 0), [(20, -22), (31, 0)]),
    ],
)
def test_missing_bounds_come_from_the_runs(maximise, ideal, ref, expected):
    box = Box.around(RUNS, maximise, ideal, ref)
    assert np.allclose([box.ideal, box.ref], expected)
    assert box.maximise == maximise


def test_a_zero_range_counts_as_one():
    assert Box.around([[[2, 2, 2]]], (False, True, False)).ref == pytest.approx((3.1, 0.9, 3.1))


def test_unit_coordinates_are_minimised():
    box = Box((0, 10), (4, 5))
    assert box.to_unit([[0, 10], [1, 5]]).tolist() == [[0, 0], [0.25, 1]]
    assert box.from_unit([[0.25, 1]]).tolist() == [[1, 5]]
    assert box.volume == 20


def test_a_box_is_stored_as_json():
    box = Box(np.array([0, 10]), [4, 5.5])
    assert msgspec.json.decode(msgspec.json.encode(box), type=Box) == box


@pytest.mark.parametrize(
    "make",
    [
        lambda: Box((0, 0), (1, 0)),
        lambda: Box((0, 0), (1,)),
        lambda: Box((), ()),
        lambda: Box((0, 0), (1, np.inf)),
        lambda: Box.around([[]], (False, False)),
        lambda: Box.around(RUNS, (False, False), ref=(1, 2, 3)),
        lambda: Box.around(RUNS, (False, False), ref=(np.nan, 2)),
        lambda: Box.around(RUNS, (False, True), (0, 0), (9, 9)),
        lambda: Box.around(RUNS, (1, 2)),
    ],
)
def test_unusable_boxes_are_refused(make):
    with pytest.raises(InputError):
        make()


def test_importing_the_box_does_not_load_the_compiler():
    code = "import sys, frontrace.attainment.box; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
