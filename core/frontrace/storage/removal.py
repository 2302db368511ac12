"""Taking runs out of an archive's lists."""

from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from frontrace.errors import InputError
from frontrace.preferences import Scoring
from frontrace.storage.layout import Tables


def without_runs(path: Path, tables: Tables, positions: Iterable[int]) -> Tables:
    """Return the lists without some runs, and with every reference to the others renumbered."""
    gone = set(positions)
    ordered = sorted(gone)

    def moved(run: int) -> int:
        return run - bisect_left(ordered, run)

    def kept(runs: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(moved(run) for run in runs if run not in gone)

    def renumbered(scoring: Scoring, where: str, remedy: str) -> Scoring:
        for number, choice in enumerate(scoring.choices, 1):
            if not gone.isdisjoint(choice.left_runs + choice.right_runs):
                names = [tables["configurations"][c].name for c in (choice.left, choice.right)]
                problem = f"choice {number}{where}, between {names[0]!r} and {names[1]!r}, rests on"
                raise InputError.at(path, None, f"{problem} runs that would be removed. {remedy}")
        choices = tuple(
            replace(c, left_runs=kept(c.left_runs), right_runs=kept(c.right_runs))
            for c in scoring.choices
        )
        return replace(scoring, choices=choices)

    (header,) = tables["header"]
    for number, solution in enumerate(header.kept, 1):
        if solution.run in gone:
            problem = f"kept solution {number} comes from a run that would be removed."
            raise InputError.at(path, None, f"{problem} Stop keeping it, or use a new archive.")
    header = replace(
        header,
        kept=tuple(replace(solution, run=moved(solution.run)) for solution in header.kept),
        scoring=renumbered(header.scoring, "", "Delete that choice, or use a new archive."),
        sources=tuple(replace(source, runs=kept(source.runs)) for source in header.sources),
    )
    stages = [
        replace(
            stage,
            scoring=renumbered(stage.scoring, f" of stage {number}", "Use a new archive."),
            first_run=moved(stage.first_run),
        )
        for number, stage in enumerate(tables["stages"], 1)
    ]
    runs = [run for k, run in enumerate(tables["runs"]) if k not in gone]
    return tables | {"header": [header], "stages": stages, "runs": runs}
