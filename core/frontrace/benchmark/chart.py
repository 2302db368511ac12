"""The benchmark's figure: test score against budget, with a panel for each target."""

from collections.abc import Sequence
from io import BytesIO
from math import ceil
from pathlib import Path

from matplotlib.figure import Figure

from frontrace.benchmark.scores import Summary
from frontrace.figures import LIGHT
from frontrace.outputs import write_file

_COLUMNS = 4
_METHODS = {"guided": LIGHT.hue("left"), "race": LIGHT.hue("right")}
_BASELINES = {"irace": "s", "optuna": "^"}


def save_chart(summaries: Sequence[Summary], path: Path) -> None:
    """Draw means with their standard errors. Recorded baselines are grey."""
    targets = list(dict.fromkeys(summary.target for summary in summaries))
    columns = min(_COLUMNS, len(targets))
    rows = ceil(len(targets) / columns)
    figure = Figure((max(6.5, 2.8 * columns), 2.2 * rows + 0.8), layout="constrained")
    keys = {}
    for position, target in enumerate(targets, 1):
        axes = figure.add_subplot(rows, columns, position, title=target, xscale="log")
        shown = [summary for summary in summaries if summary.target == target]
        for tuner in dict.fromkeys(summary.tuner for summary in shown):
            points = sorted((s.budget, s.mean, s.error) for s in shown if s.tuner == tuner)
            recorded = tuner in _BASELINES
            runs, means, errors = zip(*points, strict=True)
            keys[tuner + " (recorded)" * recorded] = axes.errorbar(
                runs,
                means,
                errors,
                color=LIGHT.muted if recorded else _METHODS.get(tuner, LIGHT.ink),
                marker=_BASELINES.get(tuner, "o"),
                linestyle="dashed" if recorded else "solid",
                linewidth=1.2,
                markersize=4,
                capsize=2,
            ).lines[0]
        budgets = sorted({summary.budget for summary in shown})
        axes.set_xticks(budgets, [f"{budget:,}" for budget in budgets])
        axes.minorticks_off()
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("Target runs")
    figure.supylabel("Test score (lower is better)")
    figure.legend(keys.values(), keys, loc="outside upper center", ncols=len(keys), frameon=False)
    figure.savefig(image := BytesIO(), format=path.suffix.removeprefix("."), dpi=150)
    write_file(path, image.getvalue())
