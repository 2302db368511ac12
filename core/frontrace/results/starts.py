"""What an archive's last stage starts from, besides the earlier stages' runs."""

from frontrace.results.scoring import model_name
from frontrace.spaces import Values
from frontrace.storage import Contents, Purpose, Run


def prior_runs(contents: Contents) -> list[Run]:
    """Return the runs from outside the budget that a method may learn from, in a fixed order."""
    stage = contents.stages[-1]
    earlier = contents.runs[: stage.first_run]
    found = [run for run in earlier if run.purpose is Purpose.INHERITED]
    if stage.scoring.steers and model_name(contents, stage.scoring) == "belief":
        asked = (run for run in earlier if run.purpose in (Purpose.BREEDING, Purpose.TOP_UP))
        found += sorted(asked, key=lambda run: (run.configuration, run.instance, run.seed))
    return found


def starting_points(contents: Contents) -> list[Values]:
    """Return the sides that were chosen and can be run, the newest first."""
    chosen = (choice.chosen for choice in reversed(contents.stages[-1].scoring.choices))
    values = (contents.configurations[side].values for side in chosen if side is not None)
    return list(filter(None, values))
