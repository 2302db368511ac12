"""A study's results, as tables."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, median

from frontrace.metrics import paired_gaps, signed_rank_p
from frontrace.table import Table

Trial = Mapping[str, Mapping[str, float]]
"""The figures of one repetition, by approach and then by measure."""


def averages(title: str, trials: Sequence[Trial], *, medians: bool = False) -> Table:
    """Return the mean, or the median, of each measure for each approach."""
    middle = median if medians else fmean
    measures = tuple(next(iter(trials[0].values())))
    rows: list[tuple[str | float, ...]] = [
        (approach, *(middle([trial[approach][m] for trial in trials]) for m in measures))
        for approach in trials[0]
    ]
    kind = "medians" if medians else "means"
    return Table(("approach", *measures), rows, f"{title} ({kind} of {len(trials)})")


def contrasts(trials: Sequence[Trial], wanted: Iterable[tuple[str, str, str]]) -> Table:
    """Compare two approaches for each (measure, first, second), pairing them by trial."""
    rows: list[tuple[str | float, ...]] = []
    for measure, *pair in wanted:
        gaps = paired_gaps(*([trial[each][measure] for trial in trials] for each in pair))
        counts = int((gaps > 0).sum()), int((gaps < 0).sum())
        rows.append((measure, *pair, *counts, float(f"{signed_rank_p(gaps):.2g}")))
    header = ("measure", "first", "second", "first higher", "second higher", "p")
    return Table(header, rows, "Paired comparisons (Wilcoxon's signed-rank test, two-sided)")
