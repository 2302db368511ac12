"""What a comparison's means and intervals cannot be trusted to show."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from frontrace.quantities import counted
from frontrace.results.captions import few_runs, on_instances
from frontrace.results.evidence import tally
from frontrace.results.measure import Measure
from frontrace.storage import Contents, Run


def unseen_failures(contents: Contents, made: Mapping[str, Sequence[Run]]) -> Iterator[str]:
    """No interval can allow for a penalty that its runs never met, so say when that is likely."""
    yield from few_runs(min(map(len, made.values()), default=0))
    stored: dict[int, list[Run]] = defaultdict(list)
    for run in contents.runs:
        if run.bound in (None, contents.require_scenario().tuning.bound):  # Not capped.
            stored[run.configuration].append(run)
    for name, runs in made.items():
        total, failed, _ = tally(contents, stored[runs[0].configuration])
        if failed and not tally(contents, runs)[1]:
            yield (
                f"{name} never failed here, but did in {failed:,} of its "
                f"{counted(total - len(runs), 'other run')}, so its mean and interval may flatter."
            )


def outside_boxes(
    measure: Measure, samples: Mapping[str, Mapping[str, Sequence[float]]]
) -> Iterator[str]:
    empty = [name for name, sides in samples.items() if not any(map(any, sides.values()))]
    if empty and measure.name.endswith("hypervolume"):
        where = on_instances(empty) if len(empty) < 4 else f" on {len(empty):,} instances"
        yield f"No run reaches the box{where}, so all score 0 there."
