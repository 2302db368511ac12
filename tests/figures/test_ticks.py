import numpy as np
import pytest

from frontrace.figures.axis_ticks import level_ticks, ticks
from frontrace.figures.viewport import Span


def width(label):
    return 7 * len(label)


@pytest.mark.parametrize(
    ("span", "labels"),
    [
        (Span(5.4e6, 6.6e6), ["5,500,000", "6,000,000", "6,500,000"]),
        (Span(-0.25, 0.25), ["−0.2", "−0.1", "0", "0.1", "0.2"]),
        (Span(0.9, 2e4, log=True), ["1", "10", "100", "1,000", "10,000"]),
        (Span(1.9e-9, 2.3e-9), ["2.0e−9", "2.1e−9", "2.2e−9"]),
    ],
)
def test_labels_are_round_numbers(span, labels):
    found = [label for _, label in ticks(span, 300, lambda label: width(label) + 10)]
    assert set(labels) <= set(found) and len(found) <= len(labels) + 2


def test_labels_state_their_values_and_never_overlap_at_any_zoom():
    random = np.random.default_rng(0)
    for _ in range(500):
        low = 10 ** random.uniform(-30, 30)
        span = Span(low, low * (1 + 10 ** random.uniform(-9, 9)), bool(random.integers(2)))
        found = ticks(span, 600, width)
        places = span.fractions([value for value, _ in found]) * 600
        read = [float(label.replace(",", "").replace("−", "-")) for _, label in found]
        assert len(found) >= 2
        np.testing.assert_allclose(span.fractions(read) * 600, places, atol=0.1)
        assert np.diff(places).min() >= min(width(label) for _, label in found)


def test_labels_keep_clear_of_a_neighbouring_panel():
    alone, touching = (level_ticks(Span(0, 10), 200, width, (False, n)) for n in (False, True))
    assert (alone[-1], touching[-1]) == ((10, "10"), (10, ""))


@pytest.mark.parametrize("home", [Span(-1, 1), Span(5e6, 6e6), Span(1e-90, 1e90, log=True)])
@pytest.mark.parametrize("part", [(0.25, 0.75), (-3, 4), (5, 6)])
def test_endless_zooming_and_panning_stay_drawable(home, part):
    span = home
    for _ in range(300):
        span = span.moved(*part, home)
    assert (np.diff(span.centres(4000)) > 0).all()
    assert (abs(home.fractions((span.low, span.high))) < 3.01).all()
